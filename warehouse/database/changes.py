"""Which matches each run added, revised or removed: a file for each run, and `match_changes`."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from warehouse.connection import Connection
from warehouse.database import definitions, schema
from warehouse.names import counted

log = logging.getLogger(__name__)

_MOST_NAMED = 10
_MANY = 50
_NAMED_OF_MANY = 3


def played_matches(db: Connection) -> pa.Table:
    """Return what the changes are judged by: each played match's score, file and rows' hashes."""
    return db.sql(definitions.step("played_matches")).to_arrow_table()


def find_changes(db: Connection, before: pa.Table, run_id: str) -> pa.Table:
    """Return the rows of `match_changes` for a run that found these played matches published."""
    db.register("held", before).register("loaded", played_matches(db))
    changes = db.sql(definitions.step("compare_matches")).to_arrow_table()
    return changes.append_column("run_id", pa.repeat(run_id, len(changes)))


def warn_of_moved_matches(changes: pa.Table) -> None:
    moved = changes.filter(changes["previous_league"].is_valid()).to_pylist()
    if moved:
        log.warning(
            "%s matches were held under the wrong league, and have been moved. For one, %s went "
            "from %s to %s.",
            f"{len(moved):,}",
            _name(moved[0]),
            moved[0]["previous_league"],
            moved[0]["league"],
        )


def in_words(changes: pa.Table) -> list[str]:
    """Return a sentence for each kind of change, which names the latest of its matches."""
    rows, sentences = changes.to_pylist(), []
    for kind in ("added", "revised", "removed"):
        matches = [row for row in rows if row["change"] == kind]
        if not matches:
            continue
        named = matches[-_NAMED_OF_MANY:] if len(matches) > _MANY else matches[-_MOST_NAMED:]
        names = ", ".join(map(_name, named))
        if len(matches) > len(named):
            names += f" and {len(matches) - len(named):,} more in `match_changes`"
        sentences.append(f"{kind.capitalize()} {counted(len(matches), 'match', 'es')}: {names}.")
    return sentences


def _name(match: dict[str, Any]) -> str:
    return f"{match['home_team']} v {match['away_team']} ({match['match_id']})"


def file_of(runs_folder: Path, run_id: str) -> Path:
    return runs_folder / f"{run_id}.parquet"


def load_earlier(db: Connection, runs_folder: Path, run_ids: Iterable[str]) -> None:
    """Add the changes of these runs to `match_changes`, unless it has them already."""
    loaded = db.execute("select distinct run_id from main.match_changes").fetchall()
    tables = []
    for run_id in sorted(set(run_ids) - {run_id for (run_id,) in loaded}):
        file = file_of(runs_folder, run_id)
        if not file.exists():
            continue  # that run changed no match
        try:
            tables.append(pq.ParquetFile(file).read())
        except (pa.ArrowException, OSError):
            log.warning("%s is damaged, so that run's changes are left out.", file)
    if tables:
        schema.insert(db, "main.match_changes", pa.concat_tables(tables))
