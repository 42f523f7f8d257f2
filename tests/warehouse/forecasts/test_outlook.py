"""Stakes, assumed results and the race, on the simulated league."""

import json
from datetime import timedelta

import pandas as pd
import pytest

import warehouse
from tests.helpers import cli, contents, rows, run_pipeline
from warehouse import WarehouseError
from warehouse.forecasts.seasons import contenders
from warehouse.names import percent, percentages

CHANCES = ["title_prob", "top_four_prob", "relegation_prob"]


@pytest.fixture(scope="module")
def ask(modelled, big_site):
    def ask(function, **more):
        return function("EPL", as_of=big_site.today, home=modelled.path, **more)

    return ask


def test_stakes_weighted_by_their_outcomes_are_the_seasons_chances(ask):
    stakes, season = ask(warehouse.stakes), ask(warehouse.season).set_index("team_id")
    weighted = stakes[CHANCES].mul(stakes["outcome_prob"], axis=0)
    sums = weighted.groupby([stakes["match_id"], stakes["team_id"]]).sum()
    assert len(sums) >= 12
    wanted = season.loc[sums.index.get_level_values("team_id"), CHANCES]
    assert sums.to_numpy() == pytest.approx(wanted.to_numpy())


def test_stakes_follow_their_own_match(ask, modelled):
    stakes = ask(warehouse.stakes)
    wins = stakes.query("outcome == 'win' and side == 'home'").set_index("match_id")
    forecasts = dict(rows(modelled, "select match_id, home_win_prob from forecasts where not is_backtest"))  # fmt: skip
    assert dict(wins["outcome_prob"]) == pytest.approx(forecasts, abs=0.025)
    by_outcome = stakes.groupby("outcome")["top_four_prob"].mean()
    assert by_outcome["win"] > by_outcome["draw"] > by_outcome["loss"]


def test_the_stored_stakes_are_the_functions_and_survive_a_rebuild(ask, modelled_copy, big_site):
    stored = rows(modelled_copy, "select match_id, team_id, outcome, title_prob from match_stakes order by all")  # fmt: skip
    made = ask(warehouse.stakes)[["match_id", "team_id", "outcome", "title_prob"]]
    assert stored == sorted(made.itertuples(index=False, name=None))
    run_pipeline("model", modelled_copy, today=big_site.today + timedelta(8))
    later = contents(modelled_copy, "match_stakes")
    coming = "select distinct match_id from {} where match_date >= '2022-03-09' and {} order by 1"
    assert rows(modelled_copy, coming.format("match_stakes", "true")) == rows(
        modelled_copy, coming.format("forecasts", "not is_backtest")
    )
    modelled_copy.database.unlink()
    cli("rebuild", home=modelled_copy)
    assert contents(modelled_copy, "match_stakes") == later


def test_an_assumed_result_is_in_the_table_and_moves_the_chances(ask, modelled, big_site):
    stakes = ask(warehouse.stakes).query("outcome == 'win' and side == 'away'")
    win = stakes.iloc[(stakes["top_four_prob"] - 0.6).abs().argmin()]
    before = ask(warehouse.season).set_index("team").loc[win["team"]]
    printed = cli(
        "season", "EPL", "--as-of", big_site.today, "--format", "json",
        "--assume", f"{win['opponent']} 0-1 {win['team']}", home=modelled,
    ).stdout  # fmt: skip
    (after,) = [row for row in json.loads(printed) if row["team"] == win["team"]]
    assert (after["played"], after["points"]) == (before["played"] + 1, before["points"] + 3)
    assert after["top_four_prob"] == pytest.approx(win["top_four_prob"], abs=0.04)


def test_what_cannot_be_assumed_is_named(ask, modelled):
    ((home, away),) = rows(modelled, "select home_team, away_team from matches where season = 2021 and is_played limit 1")  # fmt: skip
    for result, cause in {
        (home, away, 1, 0): "is not still to be played",
        (home, home, 1, 0): "cannot play itself",
        (home, away, -1, 0): "is not a result",
        83: "is not a result",
    }.items():
        with pytest.raises(WarehouseError, match=cause):
            ask(warehouse.season, assume=[result])


def test_the_race_is_the_season_week_by_week(modelled):
    race = warehouse.race("EPL", 2020, home=modelled.path)
    days = sorted(set(race["as_of"]))
    assert set(pd.Series(days).diff().dropna()) == {timedelta(7)}
    first, middle, last = (race[race["as_of"] == days[n]].set_index("team") for n in (0, 20, -1))
    assert first["played"].max() == 0 and last["title_prob"].max() == 1
    season = warehouse.season("EPL", 2020, as_of=days[20], home=modelled.path).set_index("team")
    assert dict(middle["points"]) == dict(season["points"])
    assert (middle[CHANCES] - season[CHANCES]).abs().max().max() < 0.04


def test_fixtures_as_of_a_day_are_the_forecasts_frozen_then(ask, modelled, big_site):
    with warehouse.connect(modelled.path) as db:
        frozen = db.execute("from forecasts where not is_backtest order by match_id").df()
    made = ask(warehouse.fixtures).sort_values("match_id", ignore_index=True)
    pd.testing.assert_frame_equal(made, frozen, check_dtype=False)
    printed = cli("forecasts", "--as-of", big_site.today, "--days", 40, home=modelled).stdout
    heading, names, _, *lines = printed.splitlines()
    assert heading.startswith("Premier League") and len(lines) > len(frozen)
    assert names.split()[4] == "favourite" and "xG" not in names


def test_only_what_is_settled_is_printed_as_certain():
    assert [percent(prob) for prob in (0, 0.004, 0.005, 0.996, 1)] == ["<1%", "<1%", "1%", ">99%", ">99%"]  # fmt: skip
    assert [percent(prob, is_settled=True) for prob in (0, 1)] == ["0%", "100%"]
    assert percentages(0.998, 0.002, 0) == [">99%", "<1%", "<1%"]


def test_an_answer_names_its_season_and_says_what_it_lacks(modelled):
    late = "--as-of", "2022-04-01"
    said = cli("stakes", "EPL", *late, home=modelled).stderr
    assert "Premier League 2021/22, from results up to 2022-02" in said
    assert "earlier fixtures have no result" in said
    clubs = rows(modelled, "select home_team, away_team from matches where season = 2021 limit 1")[
        0
    ]
    assert "from results up to 2022-02" in cli("markets", *clubs, *late, home=modelled).stderr
    ((last_day,),) = rows(modelled, "select max(match_date) from matches where season = 2020")
    just_after = warehouse.season("EPL", as_of=last_day + timedelta(2), home=modelled.path)
    assert just_after["season"][0] == 2020


def test_the_race_names_todays_contenders_before_earlier_ones():
    chances = {"Early": [0.9, 0], "Spring": [0.8, 0], "Late": [0, 0.3], "Never": [0, 0]}
    weeks = pd.DataFrame(chances).melt(var_name="team", value_name="title_prob")
    assert contenders(weeks, "title_prob", 2) == ["Late", "Early"]
