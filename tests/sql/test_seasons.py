from itertools import permutations

import pyarrow as pa
import pytest

from tests.sql.conftest import DEFAULTS
from warehouse.database import schema
from warehouse.xg.training import finished_season


def add_season(given, season, held, unplayed=0, league="EPL", clubs=6):
    pairs = sorted(
        permutations(range(1, clubs + 1), 2), key=lambda pair: (pair[0] - pair[1]) % clubs
    )
    rows = [
        DEFAULTS["matches"]
        | {"league": league, "season": season, "match_id": hash((league, season, place)) % 10**9}
        | {"home_team_id": home, "away_team_id": away, "is_played": place < held}
        for place, (home, away) in enumerate(pairs[: held + unplayed])
    ]
    schema.insert(given.db, "main.matches", pa.Table.from_pylist(rows))


@pytest.mark.parametrize(
    ("held", "unplayed", "missing", "is_over"),
    [(30, 0, 0, True), (29, 0, 1, True), (27, 0, 3, False), (29, 1, 0, False), (1, 0, 1, False)],
)
def test_a_season_is_over_when_less_than_a_round_is_missing(
    given, held, unplayed, missing, is_over
):
    add_season(given, 2020, held, unplayed)
    assert given.rows("select missing, is_over, is_finished from seasons") == [
        (missing, is_over, is_over and not missing)
    ]


def test_a_real_league_has_its_size_before_every_club_is_seen(given):
    given.add("internal.club_names", team_id=1, alias="Northby")
    given.add("internal.league_rules", league="EPL", from_season=2014, clubs=20)
    given.add("internal.league_rules", league="EPL", from_season=2021, clubs=6, stopped_after=20)
    add_season(given, 2020, 30)
    add_season(given, 2021, 20)
    assert given.rows("select clubs, missing, is_stopped, is_finished from seasons") == [
        (20, 350, False, False), (6, 0, True, True),
    ]  # fmt: skip


def test_stray_matches_neither_finish_a_season_nor_hold_one_back(given):
    add_season(given, 2019, 1)
    add_season(given, 2020, 30)
    add_season(given, 2020, 1, league="Serie_A")
    add_season(given, 2025, 1)
    assert given.rows("select season from seasons where is_finished") == [(2020,)]
    assert finished_season(given.db) == 2020
