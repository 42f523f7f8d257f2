from datetime import date

import duckdb
import pytest
from scipy.stats import gamma

from warehouse import WarehouseError
from warehouse.database.checks import run_checks

REVERSED = {"home_team": "Southby", "home_team_id": 2, "away_team": "Northby", "away_team_id": 1}


@pytest.fixture
def season(given):
    given.add("matches", home_goals=2, home_ppda=8.5, away_deep_completions=3)
    given.add(
        "matches", match_id=2, match_date="2020-10-01", home_goals=1, away_goals=1, **REVERSED
    )
    given.add("matches", match_id=3, match_date="2020-11-01", away_goals=1)
    given.add("matches", match_id=4, is_played=False, home_goals=None, away_goals=None)
    given.add("internal.scored", match_id=1, inputs_hash=0, model_id="m")
    for source, xg in (("shotbase", 1.5), ("understat", 1.7)):
        given.add(
            "scoreline_comparison", match_id=1, xg_source=source, home_xg=xg, away_xg=0.5,
            home_xg_sum=1.6, away_xg_sum=0.5, home_npxg=0.7, away_npxg=0.5, home_win_prob=0.6,
            draw_prob=0.3, away_win_prob=0.1, likeliest_home_goals=1, likeliest_away_goals=0,
        )  # fmt: skip
    return given


def test_expected_scorelines(season):
    query = "select match_id, home_xpts, away_xpts, understat_home_xg from expected_scorelines"
    assert season.rows(query) == [(1, 2.1, 0.6, 1.7)]


def test_team_matches_and_form(season):
    assert season.rows("""
        select side, points, xg_for, npxg_for, ppda, opponent_deep_completions, form_points, form_xg_for
        from team_matches where team = 'Northby' order by match_date
    """) == [
        ("home", 3, 1.5, 0.7, 8.5, 3, None, None),
        ("away", 1, None, None, None, None, 3, 1.5),
        ("home", 0, None, None, None, None, 2, 1.5),
    ]


@pytest.mark.parametrize(
    ("arguments", "table"),
    [
        ("", [(1, "Northby", 3, 4, 1, 2.1), (2, "Southby", 3, 4, -1, 0.6)]),
        (
            ", from_date := '2020-10-01'",
            [(1, "Southby", 2, 4, 1, None), (2, "Northby", 2, 1, -1, None)],
        ),
        (
            ", to_date := date '2020-09-01'",
            [(1, "Northby", 1, 3, 2, 2.1), (2, "Southby", 1, 0, -2, 0.6)],
        ),
        (", venue := 'away'", [(1, "Southby", 2, 3, -1, 0.6), (2, "Northby", 1, 1, 0, None)]),
    ],
)
def test_league_table(season, arguments, table):
    columns = "position, team, played, points, goal_difference, xpts"
    assert season.rows(f"select {columns} from league_table('EPL', 2020{arguments})") == table


def test_league_tables_and_a_wrong_venue(season):
    assert season.rows("from league_tables") == season.rows("from league_table('epl', 2020)")
    with pytest.raises(duckdb.Error, match="venue is"):
        season.rows("from league_table('EPL', 2020, venue := 'neutral')")


def test_points_over_xpts_are_those_won_on_the_pitch_and_have_an_interval(season):
    season.add(
        "rulings",
        league="EPL",
        season=2020,
        kind="awarded",
        team="Southby",
        team_id=2,
        match_id=1,
        home_goals=0,
        away_goals=3,
    )
    margin = 1.96 * (0.6 * 0.9**2 + 0.3 * 1.1**2 + 0.1 * 2.1**2) ** 0.5
    query = "select points, points_over_xpts, points_over_xpts_high, goals_over_xg from league_tables where team_id = 1"
    assert season.rows(query) == [(1, 0.9, round(0.9 + margin, 4), 0.5)]


def test_a_match_that_lacks_goals_is_on_neither_side_of_a_comparison(season):
    season.shot(0.3)
    season.db.execute(
        "update matches set data_status = 'goals_mismatch', is_reliable = false where match_id = 1"
    )
    assert season.rows(
        "select distinct xg_for, goals_over_xg, points_over_xpts, matches_with_xg from league_tables"
    ) == [(None, None, None, 0)]
    assert season.rows("select xg, goals_over_xg, attempts_left_out from player_seasons") == [
        (0.3, 0, 1)
    ]


def test_form_from_understats_xg_needs_only_earlier_lists(season):
    season.db.execute("update matches set understat_home_xg = match_id, understat_away_xg = 0.5")
    query = (
        "select form_understat_xg_for from team_matches where team = 'Northby' order by match_date"
    )
    assert season.rows(query) == [(None,), (1,), (0.75,)]


def test_running_xg_has_own_goals_under_the_side_that_they_count_for(given):
    given.add("matches")
    given.shot(result="own_goal")
    given.shot(0.5)
    query = "select team, is_goal, is_own_goal, home_running_xg from running_xg order by shot_id"
    assert given.rows(query) == [("Southby", True, True, 0), ("Northby", False, False, 0.5)]


def test_player_seasons(given):
    given.add("matches")
    given.add("appearances", minutes=45)
    given.add("appearances", player_id=8, player="Bo")
    given.shot(0.5, result="goal", assister="Bo")
    given.shot(0.8, result="goal", situation="penalty")
    given.shot(result="own_goal")
    assert given.rows("""
        select player, minutes, attempts, goals, xg, npxg, xg_assisted, assists, xg_per_90,
            goals_over_xg, goals_over_xg_high
        from player_seasons order by player
    """) == [
        ("Ada", 45, 2, 2, 1.3, 0.5, 0, 0, 2.6, 0.7, round(0.7 + 1.96 * 0.41**0.5, 4)),
        ("Bo", 90, 0, 0, 0, 0, 0.5, 1, 0, 0, 0),
    ]


def test_careers_totals_between_dates_and_zones(given):
    for match_id, season, position in (
        (1, 2020, "fw"),
        (2, 2021, "aml"),
        (3, 2021, "aml"),
        (4, 2021, "sub"),
    ):
        given.add(
            "matches", match_id=match_id, season=season, match_date=f"{season}-09-0{match_id}"
        )
        given.add("appearances", match_id=match_id, position=position)
        given.shot(0.2, match_id=match_id, season=season, x=1.03 - match_id / 16)
    columns = "appearances, usual_position, xg, blend_xg, understat_xg, first_season"
    assert given.rows(f"select {columns} from player_careers") == [(4, "aml", 0.8, 0.4, 0.4, 2020)]
    assert given.rows("select attempts, minutes from player_totals(from_date := '2021-09-03')") == [
        (2, 180)
    ]
    zones = "select category, attempts_for from team_splits where team_id = 1 and split_by = 'zone' order by season, 1"
    assert given.rows(zones) == [("six_yard_box", 1), ("box", 2), ("outside_box", 1)]


def test_rates_are_over_the_matches_that_have_a_line_up(given):
    for match_id in (1, 2, 3):
        given.add("matches", match_id=match_id)
        given.shot(0.1 * match_id, match_id=match_id, result="goal")
    chain = {"understat_xg_chain": 0.3, "understat_xg_buildup": 0.1}
    given.add("appearances", minutes=45, is_starter=True, **chain)
    given.add("appearances", match_id=3, minutes=0)  # a list of names, with no minutes
    columns = "goals, minutes, appearances, starts, matches_without_line_up, goals_per_90, xg_per_90, understat_xg_chain_per_90, understat_xg_buildup"
    for view in ("player_seasons", "player_careers"):
        assert given.rows(f"select {columns} from {view}") == [(3, 45, 1, 1, 2, 2, 0.2, 0.6, 0.1)]
    assert given.rows("select club_matches_with_line_up from player_seasons") == [(1,)]
    assert given.rows("select with_line_up from coverage") == [(1,)]


def test_a_figure_is_null_when_a_part_of_it_is_unknown(given):
    for match_id, chain in ((1, 0.3), (2, None)):
        given.add("matches", match_id=match_id)
        given.add("appearances", match_id=match_id, understat_xg_chain=chain)
    given.add("matches", match_id=3, season=2021)
    given.shot(0.5)
    given.shot(match_id=2)
    given.shot(0.5, match_id=3, season=2021)
    query = "select minutes, attempts_per_90, xg, xg_per_90, understat_xg_chain from player_seasons order by season"
    assert given.rows(query) == [(180, 1, None, None, None), (None, None, 0.5, None, None)]


def test_a_passer_is_linked_through_his_clubs_other_seasons_unless_the_name_is_shared(given):
    for season in (2019, 2020, 2021):
        given.add("matches", match_id=season, season=season)
    for season, player_id, name in ((2019, 20, "Bo"), (2019, 21, "Di"), (2021, 22, "Di")):
        given.shot(match_id=season, season=season, player_id=player_id, player=name)
    given.shot(match_id=2019, season=2019, side="away", player_id=23, player="Ed")
    for name in ("Bo", "Di", "Ed"):
        given.shot(match_id=2020, assister=name, result="goal" if name == "Ed" else "saved_shot")
    linked = "select assister, assister_id from shot_details where season = 2020 order by 1"
    assert given.rows(linked) == [("Bo", 20), ("Di", None), ("Ed", None)]
    unlinked = "select unlinked_key_passes, unlinked_assists from coverage where season = 2020"
    assert given.rows(unlinked) == [(2, 1)]


def test_assisters_are_resolved_in_the_match_then_in_the_season(given):
    for match_id in (1, 2, 3):
        given.add("matches", match_id=match_id)
    given.add("appearances", player_id=20, player="Bo")
    given.add("appearances", player_id=21, player="Bo", match_id=2)
    given.add("appearances", player_id=22, player="Bo", side="away", team_id=2)
    given.add("appearances", player_id=30, player="Di")
    for match_id, name in ((1, "Bo"), (2, "Bo"), (3, "Bo"), (3, "Di")):
        given.shot(0.1, match_id=match_id, assister=name)
    assert given.rows("select assister_id from shot_details order by shot_id") == [
        (20,),
        (21,),
        (None,),
        (30,),
    ]
    assert given.rows("select count(*) from player_seasons where player = 'Bo'") == [(3,)]


def test_splits_take_the_score_from_the_clubs_own_side(given):
    given.add("matches")
    given.shot(0.4, result="goal")
    given.shot(0.1, side="away", body_part="head")
    assert given.rows("""
        select category, attempts_for, goals_for, xg_sum_for, attempts_against, xg_sum_against
        from team_splits where team = 'Northby' and split_by not in ('zone', 'flank') order by split_by, category
    """) == [
        ("head", 0, 0, 0, 1, 0.1),
        ("right_foot", 1, 1, 0.4, 0, 0),
        ("leading", 0, 0, 0, 1, 0.1),
        ("level", 1, 1, 0.4, 0, 0),
        ("open_play", 1, 1, 0.4, 1, 0.1),
    ]


def test_running_xg_counts_a_chain_once(given):
    given.add("matches")
    given.shot(0.5)
    given.shot(0.4, last_action="rebound")
    given.shot(0.1, side="away")
    query = "select home_running_xg, away_running_xg from running_xg order by shot_id"
    assert given.rows(query) == [(0.5, 0), (0.7, 0), (0.7, 0.1)]


def test_scoreline_summaries(given):
    given.add("matches", away_goals=1)
    for home, away, prob in ((0, 0, 0.1), (0, 1, 0.2), (1, 2, 0.05), (2, 0, 0.4), (2, 2, 0.25)):
        given.add(
            "scoreline_probabilities", match_id=1, home_goals=home, away_goals=away, prob=prob
        )
    assert given.rows("""
        select both_score_prob, over_2_5_prob, under_1_5_prob, home_clean_sheet_prob,
            away_clean_sheet_prob, real_score_prob, surprise_bits
        from scoreline_summaries
    """) == [(0.3, 0.3, 0.3, 0.5, 0.3, 0.2, 2)]


def test_the_forecasts_record_leaves_out_awarded_matches(given):
    given.add("matches", home_goals=1)
    given.add("matches", match_id=2, away_goals=3, is_placeholder=True)
    for match_id in (1, 2):
        given.add(
            "forecasts", match_id=match_id, home_win_prob=0.5, draw_prob=0.3, away_win_prob=0.2
        )
    assert given.rows("select matches, rps, log_loss from forecast_metrics") == [(1, 0.145, 0.6931)]
    query = "select bin, real_rate from forecast_calibration where outcome = 'home_win'"
    assert given.rows(query) == [(6, 1)]


def test_coverage_and_faults(given):
    given.add("matches")
    given.add("matches", match_id=2, match_date="2020-10-01", data_status="no_shots")
    given.add("matches", match_id=3, data_status="not_fetched")
    given.add("matches", match_id=4, data_status="not_played", is_played=False)
    given.shot()
    assert given.rows("from coverage") == [
        ("EPL", 2020, 4, 3, 1, 1, 1, 1, date(2020, 9, 1), 0, 0, date(2020, 10, 1), 0, 0, 0)
    ]
    assert given.rows("select match_id from faulty_matches") == [(2,)]
    assert given.rows("select newest_match_date from freshness") == [(date(2020, 9, 1),)]


def test_names_fold(given):
    assert given.rows("select fold_name('Ødegaard-Šuß'), fold_name('İlkay Ñ')") == [
        ("odegaard suss", "ilkay n")
    ]


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("repeated_keys", lambda given: given.shot(shot_id=1)),
        ("stray_shots", lambda given: given.shot(match_id=99)),
        ("goals_against_score", lambda given: given.shot(result="goal")),
        ("stray_xg", lambda given: given.shot(1.5)),
        ("unscored_shots", lambda given: given.shot()),
        (
            "grid_totals",
            lambda g: g.add(
                "scoreline_probabilities", match_id=1, home_goals=0, away_goals=0, prob=0.9
            ),
        ),
    ],
)
def test_each_check_halts_on_its_own_fault(given, name, spoil):
    given.add("matches")
    given.shot(0.1)
    run_checks(given.db)
    spoil(given)
    with pytest.raises(WarehouseError, match=name):
        run_checks(given.db)


def test_minutes_by_score_state_and_shots_by_flank(given):
    given.add("matches", home_goals=2, away_goals=1)
    given.shot(0.2, minute=29, result="goal", y=0.7)
    given.shot(0.2, minute=47, result="own_goal")  # in first-half stoppage time
    given.shot(0.2, minute=45, result="goal")
    query = "select team_id, category, {} from team_splits where split_by = '{}' order by all"
    assert given.rows(query.format("minutes, attempts_for", "score_state")) == [
        (1, "leading", 60, 0), (1, "level", 30, 2), (2, "level", 30, 0), (2, "trailing", 60, 0),
    ]  # fmt: skip
    assert given.rows(query.format("attempts_for, attempts_against", "flank")) == [
        (1, "centre", 1, 0), (1, "left", 1, 0), (2, "centre", 0, 1), (2, "right", 0, 1),
    ]  # fmt: skip


def test_finishing_is_shrunk_and_leaves_out_penalties(given):
    given.add("matches")
    for result, situation in (
        ("goal", "open_play"),
        ("saved_shot", "open_play"),
        ("goal", "penalty"),
    ):
        given.shot(0.3, result=result, situation=situation)
    ((raw, *shrunk),) = given.rows("select raw_finishing, finishing, finishing_low, finishing_high from player_finishing")  # fmt: skip
    skill = gamma(76, scale=1 / 75.2)
    assert raw == 5 and shrunk == pytest.approx([skill.mean(), *skill.interval(0.95)], abs=2e-4)


def test_percentiles_are_among_like_positions_with_enough_minutes(given):
    given.add("matches")
    for player_id, (position, minutes, shots) in enumerate(
        [
            ("fw", 900, 0),
            ("fw", 900, 0),
            ("fw", 900, 1),
            ("fw", 900, 2),
            ("fw", 200, 3),
            ("dc", 900, 3),
        ]
    ):
        given.add("appearances", player_id=player_id, position=position, minutes=minutes)
        for _ in range(shots):
            given.shot(0.1, player_id=player_id)
    query = "select player_id, percentile, peers from player_percentiles where statistic = 'attempts' order by 1"
    assert given.rows(query) == [(0, 25, 4), (1, 25, 4), (2, 62.5, 4), (3, 87.5, 4), (5, 50, 1)]
