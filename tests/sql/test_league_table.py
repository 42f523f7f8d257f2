import random
from datetime import date
from itertools import permutations

import duckdb
import pytest

from etl.understat.leagues import shipped_rules
from warehouse.forecasts.held_season import HeldSeason
from warehouse.forecasts.outlook import Outlook
from warehouse.forecasts.targets import printed_chances

CLUBS = "ABCD"


def play(given, ranked_by, results):
    """A result such as AB20 is A 2, B 0. They are played on the days of September, in order."""
    given.add("internal.league_rules", league="EPL", from_season=2014, clubs=4, ranked_by=ranked_by)
    for day, (home, away, *goals) in enumerate(results.split(), 1):
        given.add(
            "matches", match_id=day, match_date=f"2020-09-{day:02d}", home_team=home, away_team=away,
            home_team_id=CLUBS.index(home), away_team_id=CLUBS.index(away),
            home_goals=int(goals[0]), away_goals=int(goals[1]),
        )  # fmt: skip


def rule(given, kind, team, **more):
    given.add(
        "rulings",
        league="EPL",
        season=2020,
        kind=kind,
        team=team,
        team_id=CLUBS.index(team),
        **more,
    )


def order(given, more=""):
    return "".join(
        team for (team,) in given.rows(f"select team from league_table('EPL', 2020{more})")
    )


H2H = "points h2h_points h2h_goal_difference goal_difference goals"


@pytest.mark.parametrize(
    ("ranked_by", "results", "table"),
    [
        ("points goal_difference", "AB10 BA00 BC90", "BAC"),
        (H2H, "AB10 BA00 BC90", "ABC"),
        (H2H, "AB10 BC90", "BAC"),  # they have met only once
        (H2H, "AB30 BA10 BC90 AC10", "ABC"),
        (H2H, "AB10 BA00 BC10 CB00 CA50 AC00 BD90 AD10 CD10", "CBAD"),  # three level
        ("points goal_difference h2h_away_goals", "AB21 BA10", "BA"),
        ("points goal_difference h2h_points goals", "AB10 BA00 BC50", "BAC"),
        ("points_per_game", "AC10 BC10 BD10 DB00", "ABDC"),
    ],
)
def test_tie_breaks(given, ranked_by, results, table):
    play(given, ranked_by, results)
    assert order(given) == table


def test_a_play_off_settles_a_tie(given):
    play(given, "points play_off goal_difference", "AC50 BC10")
    rule(given, "play_off", "B", ruled_on="2020-10-01")
    assert (order(given), order(given, ", to_date := '2020-09-30'")) == ("BAC", "ABC")


@pytest.mark.parametrize(
    ("more", "points"),
    [
        ("", (1, 5)),
        (", to_date := '2020-09-01'", (3, 0)),
        (", to_date := '2020-09-02'", (-1, 4)),
        (", to_date := '2020-09-03'", (1, 5)),  # the one with no date counts from the last match
        (", from_date := '2020-08-01'", (1, 5)),
        (", from_date := '2020-09-02'", (3, 0)),
        (", venue := 'home'", (6, 0)),
    ],
)
def test_deductions_belong_to_the_standings(given, more, points):
    play(given, "points", "AB10 BC00 AC10")
    rule(given, "deduction", "A", points_deducted=4, ruled_on="2020-09-02")
    rule(given, "deduction", "A", points_deducted=1)
    query = f"select points, points_deducted from league_table('EPL', 2020{more}) where team = 'A'"
    assert given.rows(query) == [points]


def test_an_awarded_match_counts_as_awarded_and_keeps_its_score_in_matches(given):
    play(given, "points", "AB21 CD00")
    rule(given, "awarded", "B", match_id=1, home_goals=0, away_goals=3)
    rule(given, "awarded", "D", match_id=2, home_goals=0, away_goals=0)
    assert given.rows("select won, lost, goals_for, points from league_tables order by team") == [
        (0, 1, 0, 0), (1, 0, 3, 3), (0, 1, 0, 0), (1, 0, 0, 3)
    ]  # fmt: skip
    assert given.rows("select home_goals from matches where match_id = 1") == [(2,)]


def test_a_league_and_season_as_people_write_them(given):
    play(given, "points", "AB10")
    for written in (
        "'Premier League', '2020/21'",
        "'ENG-Premier League', '2020-2021'",
        "'epl', '2020'",
    ):
        assert given.rows(f"from league_table({written})") == given.rows("from league_tables")
    for written in ("'Prem', 2020", "'EPL', '2020/22'", "'EPL', '20/21'"):
        with pytest.raises(duckdb.Error, match=r"unknown league|not a season"):
            given.rows(f"from league_table({written})")


@pytest.mark.parametrize(
    "rules", sorted({r.ranked_by.replace("play_off ", "") for r in shipped_rules()})
)
def test_the_simulation_ranks_as_the_table_does(given, rules):
    chance = random.Random(rules)
    given.add("internal.league_rules", league="EPL", from_season=2014, clubs=4, ranked_by=rules)
    pairs = [(season, *pair) for season in range(2014, 2024) for pair in permutations(range(4), 2)]
    for match_id, (season, home, away) in enumerate(pairs):
        given.add(
            "matches", match_id=match_id, season=season, match_date=f"{season}-09-01", home_team_id=home,
            away_team_id=away, home_goals=chance.choice([0, 1, 1, 2]), away_goals=chance.choice([0, 1, 1]),
        )  # fmt: skip
    positions = {
        row[:2]: row[2] for row in given.rows("select season, team_id, position from league_tables")
    }
    for season in range(2014, 2024):
        simulated = [
            positions[season, i]
            for i in Outlook.on(HeldSeason(given.db, "EPL", season), date(2030, 1, 1)).chances()[
                "team_id"
            ]
        ]
        assert simulated == sorted(simulated)


def add_four_clubs(given, **rules):
    """Club 0 wins every match, 3 loses to all, and 1 and 2 are level on points."""
    given.add("internal.league_rules", league="EPL", from_season=2014, clubs=4, **rules)
    for match_id, (home, away) in enumerate(permutations(range(4), 2)):
        home_wins = home < away or {home, away} == {1, 2}
        given.add(
            "matches", match_id=match_id, home_team_id=home, away_team_id=away,
            match_date=f"2020-09-{match_id + 1}", home_goals=home_wins * (1 + home), away_goals=int(not home_wins),
        )  # fmt: skip
    given.rows("from seasons")


def chances_on(given, day):
    held = HeldSeason(given.db, "EPL", 2020)
    rows = Outlook.on(held, day).chances().sort_values("team_id").to_dict("records")
    return [printed_chances(row, held.targets) for row in rows]


def test_a_tie_that_goes_to_a_play_off_is_open_until_it_is_played(given):
    add_four_clubs(given, relegated=2, ranked_by="points play_off goal_difference")
    given.add(
        "rulings", league="EPL", season=2020, kind="play_off", team_id=1, ruled_on="2020-10-01"
    )
    down = [row["relegation_prob"] for row in chances_on(given, date(2020, 9, 20))]
    assert down[::3] == ["0%", "100%"] and all(47 <= int(text[:-1]) <= 53 for text in down[1:3])
    down = [row["relegation_prob"] for row in chances_on(given, date(2020, 10, 2))]
    assert down == ["0%", "0%", "100%", "100%"]


def test_the_play_off_place_has_its_own_chance_and_arithmetic_settles_a_title(given):
    add_four_clubs(given, relegated=1, play_off_places=1, ranked_by="points goal_difference")
    at_the_end = chances_on(given, date(2020, 9, 20))
    assert [row["play_off_prob"] for row in at_the_end] == ["0%", "100%", "0%", "0%"]
    assert chances_on(given, date(2020, 9, 8))[0]["title_prob"] == "100%"
    assert chances_on(given, date(2020, 9, 5))[0]["title_prob"] != "100%"
