"""Write the small simulated home that stands for a release, with that release's own code.

In a checkout of the release:  PYTHONPATH=. python -P write_home.py format_2.tar.xz

This script is written against the newest release. Git has the scripts that wrote the older homes.
"""

import json
import subprocess
import sys
import tarfile
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from etl.simulation.league import SimulatedLeague
from tests.flows.test_mirror import release
from tests.helpers import FaultySite, shots_of

TODAY = date(2022, 3, 10)
ANALYSTS_WORK = """
    create table notes (id integer primary key, note text); insert into notes values (1, 'mine');
    create view my_goals as from shots where result = 'goal';
    create macro twice(x) as 2 * x;
"""
RESULTS = """\
date,home_team,away_team,home_goals,away_goals,home_xg,away_xg
2021-09-04,Lille,Lyon,2,1,1.5,0.75
2021-09-11,Lyon,Les Aiglons,0,0,,
2022-03-15,Les Aiglons,Lille,,,,
"""
RULINGS = "league,season,kind,team,points_deducted\nLigue_1,2021,deduction,Lille,2\n"


def season_file(league, season):
    """A season as openfootball would have it."""
    matches = []
    for match in league.listing(season, TODAY)["dates"]:
        row = {"date": match["datetime"][:10]}
        row |= {"team1": match["h"]["title"], "team2": match["a"]["title"]}
        if match["isResult"]:
            row["score"] = {"ft": [int(match["goals"][side]) for side in "ha"]}
        matches.append(row)
    return json.dumps({"matches": matches}).encode()


def write(folder):
    home = folder / "home"

    def shotbase(*arguments):
        command = [sys.executable, "-P", "-c", "from flows.cli.main import main; main()"]
        subprocess.run([*command, *map(str, arguments), "--home", home], check=True, cwd=folder)

    def import_table(name, text, *options):
        (folder / name).write_text(text)
        shotbase("import", name, "--no-model", *options)

    # Imports: a match in two parts, a replacement, a withdrawal, and results with the user's files.
    italian = shots_of(SimulatedLeague("Serie_A", clubs=4), 2020)
    for side in "ha":
        import_table(f"Serie_A_{side}.csv", italian[italian["h_a"] == side].to_csv(index=False))
    first_match = italian[italian["match_id"] == italian["match_id"][0]]
    import_table("Serie_A_new.csv", first_match.assign(Y=0.5).to_csv(index=False), "--replace")
    later = shots_of(SimulatedLeague("Serie_A", clubs=4), 2021)
    import_table("Serie_A_2021.csv", later.to_csv(index=False))
    shotbase("imports", "--remove", 4)
    (home / "club_names.csv").write_text("name,club\nLes Aiglons,Nice\n")
    (home / "rulings.csv").write_text(RULINGS)
    import_table("results.csv", RESULTS)

    site = FaultySite([SimulatedLeague("EPL", clubs=8)], range(2020, 2022), TODAY)
    site.files["/la_liga_shot_data.rds"] = release("La_liga")
    site.files["/2021-22/de.1.json"] = season_file(SimulatedLeague("Bundesliga", clubs=4), 2021)
    with site.served() as url:
        addresses = [f"--{name}-url={url}" for name in ("base", "mirror", "openfootball")]
        for command, source, league, seasons in (
            ("ingest", "mirror", "La_liga", "2020"),
            ("ingest", "openfootball", "Bundesliga", "2021"),
            ("run", "understat", "EPL", "2020-2021"),
        ):
            scope = ("--leagues", league, "--seasons", seasons, "--today", TODAY)
            shotbase(command, "--source", source, *addresses, "--rate", 0, *scope)
    with duckdb.connect(home / "shotbase.duckdb") as db:
        db.execute(ANALYSTS_WORK)
    return home


def without_prefect(entry):
    if "prefect" in entry.name:
        return None
    return entry


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, tarfile.open(sys.argv[1], "w:xz") as packed:
        packed.add(write(Path(scratch)), ".", filter=without_prefect)
