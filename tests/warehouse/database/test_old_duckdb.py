"""Stored views hold syntax of the DuckDB that made them, so only a real older one can tell."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import rows
from warehouse.database import definitions

OLD_DUCKDB = Path(sys.prefix) / "old-duckdb"
CLIENT = """
import json, sys, duckdb
path, way, *queries = sys.argv[1:]
db = duckdb.connect(path, read_only=True) if way == "direct" else duckdb.connect()
if way == "attached":
    db.execute(f"attach '{path}' as other (read_only); use other")
print(json.dumps([duckdb.__version__, *(db.execute(query).fetchone() for query in queries)]))
"""
MACROS = [
    "league_table('EPL', 2020)",
    "(select shot_distance_m(0.9, 0.4), shot_angle_rad(0.9, 0.4), fold_name('Á'))",
]


@pytest.mark.skipif(not OLD_DUCKDB.is_dir(), reason="no DuckDB 1.4: see docs/development.md")
@pytest.mark.parametrize("way", ["direct", "attached"])
def test_duckdb_1_4_reads_every_column(modelled, way):
    sources = [*definitions.public_tables_and_views(), *MACROS]
    queries = [f"select count(columns(*)) from {source}" for source in sources]
    client = subprocess.run(
        [sys.executable, "-c", CLIENT, modelled.database, way, *queries],
        env=os.environ | {"PYTHONPATH": str(OLD_DUCKDB)},
        capture_output=True,
        text=True,
    )
    assert client.returncode == 0, client.stderr
    version, *counts = json.loads(client.stdout)
    assert version.startswith("1.4.")
    assert counts == [list(rows(modelled, query)[0]) for query in queries]
