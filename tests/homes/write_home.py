"""Writes the small simulated home that stands for a release, with that release's own code.

In a checkout of the release:  PYTHONPATH=. python -P write_home.py format_1.tar.xz
"""

import subprocess
import sys
import tarfile
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd

from etl.simulated_site import SimulatedSite
from etl.simulation import SimulatedLeague

TODAY = date(2022, 3, 10)
ANALYSTS_WORK = """
    create table notes (id integer primary key, note text); insert into notes values (1, 'mine');
    create view my_goals as from shots where result = 'goal';
    create macro twice(x) as 2 * x;
"""


def write(folder):
    home = folder / "home"

    def shotbase(*arguments):
        command = [sys.executable, "-P", "-c", "from flows.cli.main import main; main()"]
        subprocess.run([*command, *map(str, arguments), "--home", home], check=True)

    other = SimulatedLeague("Serie_A", clubs=4)
    sides = [side for f in other.fixtures(2020) for side in other.match(f)["shots"].values()]
    table = folder / "Serie_A.csv"
    pd.DataFrame([shot for side in sides for shot in side]).to_csv(table, index=False)
    shotbase("import", table, "--no-model")
    with SimulatedSite([SimulatedLeague("EPL", clubs=8)], range(2020, 2022), TODAY).served() as url:
        scope = ("--leagues", "EPL", "--seasons", "2020-2021", "--today", TODAY)
        shotbase("run", "--base-url", url, "--rate", 0, *scope)
    with duckdb.connect(home / "shotbase.duckdb") as db:
        db.execute(ANALYSTS_WORK)
    return home


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, tarfile.open(sys.argv[1], "w:xz") as packed:
        packed.add(write(Path(scratch)), ".", filter=lambda e: None if "prefect" in e.name else e)
