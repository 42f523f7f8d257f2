import shutil

import duckdb
import pytest

from warehouse.database import schema

DEFAULTS = {
    "matches": {
        "match_id": 1, "league": "EPL", "season": 2020, "match_date": "2020-09-01",
        "home_team": "Northby", "away_team": "Southby", "home_team_id": 1, "away_team_id": 2,
        "is_played": True, "home_goals": 0, "away_goals": 0, "data_status": "complete",
        "is_reliable": True, "is_placeholder": False, "source_time": "2020-09-01 15:00:00",
        "source": "understat",
    },
    "shots": {
        "match_id": 1, "league": "EPL", "season": 2020, "minute": 10, "side": "home", "team_id": 1,
        "team": "Northby", "player_id": 7, "player": "Ada", "x": 0.9, "y": 0.5,
        "result": "missed_shots", "situation": "open_play", "body_part": "right_foot",
        "last_action": "pass", "is_own_goal": False, "understat_xg": 0.1,
    },
    "appearances": {
        "match_id": 1, "player_id": 7, "player": "Ada", "side": "home", "team_id": 1,
        "team": "Northby", "position": "fw", "minutes": 90, "yellow_cards": 0, "red_cards": 0,
    },
    "internal.league_rules": {"ranked_by": "points", "relegated": 1, "play_off_places": 0},
    "shot_xg": {"match_id": 1, "blend_xg": 0.1, "model_id": "m"},
    "forecasts": {
        "made_on": "2020-09-01", "is_backtest": True, "league": "EPL", "season": 2020,
        "match_date": "2020-09-01", "home_team": "Northby", "away_team": "Southby", "home_xg": 1,
        "away_xg": 1, "likeliest_home_goals": 1, "likeliest_away_goals": 1,
        "over_2_5_prob": 0.5, "both_score_prob": 0.5,
    },
}  # fmt: skip


class Given:
    """A real database, given a few rows. Shots get ids in the order in which they are added."""

    def __init__(self, db):
        self.db = db
        self._shots = 0

    def add(self, table, **row):
        row = DEFAULTS.get(table, {}) | row
        marks = ", ".join("?" * len(row))
        self.db.execute(f"insert into {table} ({', '.join(row)}) values ({marks})", [*row.values()])

    def shot(self, xg=None, **row):
        self._shots += 1
        away = {"team_id": 2, "team": "Southby", "player_id": 9, "player": "Cy"}
        row = (away if row.get("side") == "away" else {}) | {"shot_id": self._shots} | row
        self.add("shots", is_own_goal=row.get("result") == "own_goal", **row)
        if xg is not None:
            self.add("shot_xg", shot_id=row["shot_id"], match_id=row.get("match_id", 1), xg=xg)

    def rows(self, query):
        schema.refresh(
            self.db, ["main.matches", "main.shots", "main.appearances", "main.forecasts"]
        )
        found = self.db.execute(query).fetchall()
        return [tuple(round(v, 4) if isinstance(v, float) else v for v in row) for row in found]


@pytest.fixture(scope="session")
def empty_warehouse(tmp_path_factory):
    file = tmp_path_factory.mktemp("empty") / "empty.duckdb"
    with duckdb.connect(file) as db:
        schema.create_all(db)
    return file


@pytest.fixture
def given(empty_warehouse, tmp_path):
    with duckdb.connect(shutil.copy(empty_warehouse, tmp_path)) as db:
        db.execute("pragma disable_checkpoint_on_shutdown")
        yield Given(db)
