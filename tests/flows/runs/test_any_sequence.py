"""Whatever is done to a home, its warehouse equals a clean rebuild, or a run names the damage."""

import random
import shutil
from datetime import date, timedelta

import duckdb
import pytest
from typer.testing import CliRunner

from etl.archive.imports import read_records
from etl.simulation.league import SimulatedLeague
from tests.conftest import small_site
from tests.helpers import APP, cli, contents, shots_of
from warehouse.home import HomeFolder

LEAGUE = SimulatedLeague("EPL", clubs=4)
CLUBS = sorted(set(shots_of(LEAGUE, 2020)["h_team"]))


class Analyst:
    """Does things to a home at random. Each command returns its words."""

    def __init__(self, home, site, save, chance):
        self.home, self.site, self.save, self.chance = home, site, save, chance
        self.harmed = set()
        """The names of the files that have been damaged or deleted."""

    def command(self):
        return self.chance.choice([self.night, self.night, self.ingest, self.load, self.withdraw])()

    def night(self):
        self.site.today += timedelta(self.chance.choice([0, 1, 30]))
        return "run", *self.site.options("2020-2021")

    def ingest(self):
        return "ingest", *self.site.options(self.chance.choice(["2020", "2021"]))

    def load(self):
        shots = shots_of(LEAGUE, self.chance.choice([2019, 2020]))
        shots = shots[shots["h_a"].isin([*self.chance.choice(["h", "ha", "ha"])])]
        shots = shots.assign(minute=shots["minute"].astype(int) + self.chance.choice([0, 1]))
        options = self.chance.choice([["--no-model"], ["--today", self.site.today]])
        return "import", self.save("EPL.csv", shots), "--replace", *options

    def withdraw(self):
        imports = read_records(self.home.archive)
        return (
            ("imports", "--remove", self.chance.choice(imports).import_id)
            if imports
            else self.load()
        )

    def meddle(self):
        self.chance.choice([self.edit_rulings, self.edit_a_table, self.damage, self.damage])()

    def edit_rulings(self):
        line = f"EPL,2020,deduction,{self.chance.choice(CLUBS)},{self.chance.randint(1, 9)}"
        self.home.rulings.write_text(f"league,season,kind,team,points_deducted\n{line}\n")

    def edit_a_table(self):
        table = self.chance.choice(["shots", "matches", "shot_xg", "forecasts", "coverage"])
        with duckdb.connect(self.home.database) as db:
            db.execute(f"delete from {table} where rowid % 2 = 0")

    def damage(self):
        patterns = ["archive/*/*/*", "archive/catalogue", "models/**/*.json", "forecasts/**/*.parquet", "published.json", "journal.json", "shotbase.duckdb"]  # fmt: skip
        files = sorted(self.home.path.glob(self.chance.choice(patterns)))
        if files:
            file = self.chance.choice(files)
            self.harmed.add(file.name[:10] if "forecasts" in file.parts else file.name)
            if self.chance.random() < 0.3:
                file.unlink()
            else:
                file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def clean_rebuild(home, folder):
    """Return the tables that the home's files give, with no database or cache to start from."""
    caches = shutil.ignore_patterns("*.duckdb", "published.json", "catalogue")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(home.path, folder, ignore=caches)
    cli("rebuild", home=HomeFolder(folder))
    return contents(HomeFolder(folder))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_any_sequence(home, tmp_path, save, monkeypatch, seed):
    monkeypatch.setattr("warehouse.model.splits.MIN_ATTEMPTS", 100)
    with (site := small_site()).served() as site.url:
        site.today = date(2021, 11, 1)
        analyst = Analyst(home, site, save, chance := random.Random(seed))
        cli(*analyst.night(), home=home)
        for _ in range(12):
            if chance.random() < 0.7:
                analyst.meddle()
            words = [*map(str, analyst.command()), "--home", str(home.path)]
            result = CliRunner().invoke(APP, words, catch_exceptions=False)
            if result.exit_code == 0:
                assert contents(home) == clean_rebuild(home, tmp_path / "clean"), words
            else:
                assert any(name in result.stderr for name in analyst.harmed), result.stderr
                # Take the advice: delete what cannot be read, and go on without it.
                for file in home.forecasts.rglob("*.parquet"):
                    if str(file) in result.stderr:
                        file.unlink()
                CliRunner().invoke(
                    APP, ["rebuild", "--home", str(home.path)], catch_exceptions=False
                )
