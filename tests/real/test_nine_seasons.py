"""One whole run on the real data, and what must be true of it."""

import gzip
import json
import math

import pytest
from fastapi.testclient import TestClient

from benchmarks.finishing import deviances
from benchmarks.harness import SHARED, replay
from benchmarks.seasons import backtest
from tests.helpers import cli, contents, rows, value
from tests.surface import assert_smooth
from warehouse import connect
from warehouse.web.app import create_app
from warehouse.web.calculator import Shot
from warehouse.xg.attempts import reliable_attempts
from warehouse.xg.store import ModelStore


@pytest.fixture(scope="module")
def source():
    with replay() as served:
        yield served


FACTS = {
    "select count(*), sum(fixtures), sum(played) from coverage": (45, 16_434, 16_333),
    "select count(distinct match_id), count(*), count_if(is_own_goal) from shots": (16_332, 408_661, 1_343),
    "select count(distinct team_id), count(distinct player_id) from shots": (158, 6_281),
    "select count(*) from teams": (158,),
    "select abs(weighted_avg(both_score_prob - both_score_rate, matches)) < 0.01 from forecast_metrics where season >= 2019": (True,),
    "select arg_min(xg_source, match_rps), arg_max(xg_source, r2_after_5) from xg_comparison": ("blend", "shotbase"),
    "select bool_and(minutes = 90 * matches) from (select sum(minutes) as minutes, max(club_matches_with_shots) as matches from team_splits group by team_id, season)": (True,),
    "select count(*), count_if(is_goal), count_if(is_foot), count_if(is_penalty) from shot_features": (407_318, 43_571, 336_735, 5_144),
    "select count_if(columns('^after_')) from shot_features": (8_154, 22_728, 57_735, 17_849),
    "select count(xg), count(blend_xg) from shot_details": (407_318, 407_318),
    "select count(*) from expected_scorelines": (16_332,),
    "select count(*) from shots where concat(player, assister, team) like '%&#%' or result || situation || body_part || last_action is null": (0,),
    "select count(*) from players where player like '%&#%'": (0,),
    "select distinct x_m, y_m, distance_m, round(angle_rad, 3) from shot_details where is_penalty": (94, 34, 11, 0.642),
    "select count_if(zone != 'outside_box') - count_if(round(x, 3) >= 0.83 and round(y, 3) between 0.211 and 0.789) from shot_details": (0,),
    "select count_if(zone = 'six_yard_box'), count_if(round(x, 3) >= 0.942 and round(y, 3) between 0.368 and 0.632) from shot_details": (29_084, 29_084),
    "select player, round(understat_xg, 2), attempts from player_seasons where league = 'EPL' and season = 2017 order by understat_xg desc limit 1": ("Harry Kane", 26.86, 183),
    "select count(*) from appearances join matches using (match_id) where league = 'EPL' and season = 2015": (10_469,),
    "select list(team || ' ' || points order by position)[:3] from league_table('EPL', 2015)": (["Leicester 81", "Arsenal 71", "Tottenham 70"],),
    "select goals, minutes from player_seasons where player = 'Harry Kane' and season = 2015": (25, 3_382),
    "select list(match_id order by match_id) from matches where is_played and data_status != 'complete'": ([4238, 5274, 5615, 5894, 5959, 5999, 7698, 14582],),
}  # fmt: skip


@pytest.mark.parametrize("query", FACTS)
def test_known_totals(real, query):
    assert rows(real, query) == [FACTS[query]]


def test_memory(real):
    assert float(real.path.with_suffix(".peak_mb").read_text("utf-8")) < 1200


def test_dates_agree_with_the_official_ones(real):
    official = f"read_csv('{SHARED}/reference/official_dates.csv.gz')"
    ((joined, wrong),) = rows(
        real,
        f"select count(*), count_if(m.match_date != o.match_date) from matches m join {official} o using (match_id)",
    )
    assert joined > 16_000 and wrong <= 12


def test_understats_shot_xg_gives_its_match_figures(real):
    ((agreeing, gap),) = rows(real, """
        select avg((abs(home_xg - understat_home_xg) <= 0.001)::int + (abs(away_xg - understat_away_xg) <= 0.001)::int) / 2,
            avg(abs(home_win_prob - understat_home_win_prob))
        from scoreline_comparison join matches using (match_id) where xg_source = 'understat'
    """)  # fmt: skip
    assert agreeing >= 0.999 and gap <= 0.006


def test_grids(real):
    assert (
        value(
            real,
            "select max(abs(p - 1)) from (select sum(prob) p from scoreline_probabilities group by match_id)",
        )
        < 1e-6
    )
    assert (
        value(
            real,
            "select min(real_score_prob) from scoreline_summaries where data_status = 'complete'",
        )
        > 0
    )


def held_out(home, model, column):
    return value(
        home,
        f"select {column} from model_metrics where model = '{model}' and tested_on = '2022/23'",
    )


@pytest.mark.parametrize(("model", "most"), [("shotbase", 0.2718), ("blend", 0.2564)])
def test_log_loss(real, model, most):
    assert held_out(real, model, "log_loss") <= most


def test_xg_is_as_good_as_the_docs_say(real):
    losses = [held_out(real, model, "log_loss") for model in ("shotbase", "understat", "blend")]
    assert losses == pytest.approx([0.2717, 0.2596, 0.2562], abs=0.0002)
    assert held_out(real, "blend", "log_loss_gap_high") < 0
    for model in ("shotbase", "blend"):
        assert 0.96 <= held_out(real, model, "xg_per_goal") <= 1.04
        assert held_out(real, model, "calibration_error") < held_out(
            real, "understat", "calibration_error"
        )


@pytest.mark.parametrize("name", ["shotbase", "blend"])
def test_xg_has_no_cliffs(real, name):
    with connect(real.path) as db:
        shots = reliable_attempts(db)
    models = ModelStore(real).load(value(real, "select model_id from freshness"), name)
    for fold in models.folds:
        assert_smooth(fold.predict, shots)


def test_each_league_has_as_much_xg_as_goals(real):
    ratios = (
        "select sum(columns('^(blend_)?xg$')) / count_if(is_goal) from shot_details group by league"
    )
    assert all(abs(ratio - 1) < 0.01 for row in rows(real, ratios) for ratio in row)


def test_the_tables_are_the_official_ones(real):
    query = "select league, season, team_id, position, played, points, goals_for, goals_against from {} order by all"
    official = rows(real, query.format(f"read_csv('{SHARED}/reference/official_tables.csv')"))
    assert len(official) == 882
    assert rows(real, query.format("league_tables")) == official


def test_faulty_matches_spoil_no_figure(real):
    assert (
        value(
            real,
            "select matches_with_xg from league_table('Ligue 1', 2014) where team = 'Marseille'",
        )
        == 35
    )
    assert value(real, "select bool_and(blend_xg = xg) from shot_xg where match_id = 7698")


def test_the_backtest(real):
    assert (
        value(
            real,
            "select count(*) from matches anti join forecasts using (match_id) where is_played",
        )
        == 0
    )
    ((matches, rps),) = rows(
        real,
        "select sum(matches), weighted_avg(rps, matches) from forecast_metrics where season >= 2019",
    )
    assert matches == 7_203 and rps <= 0.2017
    ratio = (
        "select sum(goals_expected) / sum(goals_scored) from forecast_metrics where season >= 2019"
    )
    assert 0.985 <= value(real, ratio) <= 1.015


def test_the_calculator_starts_from_the_stored_xg(real):
    client = TestClient(create_app(real), base_url="http://127.0.0.1")
    for (match_id,) in rows(
        real,
        "select match_id from expected_scorelines where match_id % 400 = 0 or data_status != 'complete'",
    ):
        stored = client.get(f"/api/matches/{match_id}").json()["shots"]
        shots = [{name: shot[name] for name in Shot.model_fields} for shot in stored]
        scored = client.post("/api/score", json={"shots": shots, "match_id": match_id}).json()
        assert [shot and shot["xg"] for shot in scored["shots"]] == [shot["xg"] for shot in stored]


def test_importing_the_files_equals_scraping_them(real, source, home):
    folders = (SHARED / "understat/shots", SHARED / "understat/leagues")
    cli("import", *folders, home=home)
    same = ("shots", "matches", "expected_scorelines")
    for table in same:
        compared = "c not in ('data_status', 'data_note') and not starts_with(c, 'blend_')"
        query = f"select columns(lambda c: {compared}) from {table} order by match_id, #1"
        assert rows(home, query) == rows(real, query)
    # A table cannot say who lost a match's shots: the source, or whoever made the file.
    statuses = "select match_id, data_status from matches"
    differing = set(rows(home, statuses)) - set(rows(real, statuses))
    assert sorted(differing) == [(5274, "partial"), (14582, "partial")]
    # The blend leaves out Understat's xG only where that xG is known to be at fault.
    # The scrape knows it of 14582. What 5274 lacks is a goal, and its xG is sound.
    blends = "select match_id, columns('blend_.*') from expected_scorelines"
    assert {row[0] for row in set(rows(home, blends)) - set(rows(real, blends))} == {14582}
    before = source.requests()
    cli("run", *source.scraping, home=home)
    assert 0 < source.requests() - before < 20
    assert contents(home, *same) == contents(real, *same)


def assert_same_shots(mirrored, scraped, where="true"):
    """But for 12 xG values, whose last binary digit R got wrong when it wrote the files."""
    query = f"select hash(*columns(* exclude (understat_xg))), understat_xg from shots where {where} order by shot_id"
    pairs = zip(rows(mirrored, query), rows(scraped, query), strict=True)
    differing = [(ours, theirs) for ours, theirs in pairs if ours != theirs]
    assert len(differing) == 12
    assert all(a[0] == b[0] and abs(a[1] - b[1]) == math.ulp(b[1]) for a, b in differing)


SPOILED = "(5826, 5827, 5828, 5829, 5830, 17136, 19400)"
"""The matches that the stand-in for pannadata's copy lacks, or has without shots."""


def test_a_plain_run_equals_the_scrape_while_understat_is_down(real, source, home):
    with replay("--fault=holding-page") as down:
        said = cli("run", *down.scraping, *source.downloads, home=home).stderr
        asked = source.requests("total")
        cli("run", *down.scraping, *source.downloads, home=home)
    assert source.requests("total") == asked and "is down" in said
    assert contents(home, "shots", "shot_xg") == contents(real, "shots", "shot_xg")
    assert value(home, "select count(*) from expected_scorelines") == 16_332
    line_ups = f"from appearances where match_id not in {SPOILED} order by all"
    assert rows(home, line_ups) == rows(real, line_ups)
    for season in (2015, 2020, 2021, 2022):
        listed = json.loads(gzip.decompress((SHARED / f"understat/leagues/EPL_{season}.json.gz").read_bytes()))  # fmt: skip
        minutes = f"select player_id, sum(minutes) from player_seasons where league = 'EPL' and season = {season} group by 1"
        assert dict(rows(home, minutes)) == {
            int(p["id"]): int(p["time"]) for p in listed["players"]
        }


def test_worldfootballrs_copy_alone_equals_the_scrape(real, home):
    with replay("--without=.parquet") as only_rds:
        for _ in range(2):
            said = cli("ingest", "--source", "mirror", *only_rds.options, home=home).stderr
        assert only_rds.requests("mirror") == 5 and "gave no line-ups" in said
        held = "select count(*), count(distinct match_id), min(team_id) > 0 from shots"
        assert rows(home, held) == [(408_634, 16_331, True)]
        assert_same_shots(home, real, "match_id != 5262")
        gaps = rows(home, "select league, season from coverage where missing > 0")
        assert gaps == [("Bundesliga", 2014), ("Ligue_1", 2016)]
        lyon = "select played, missing from league_table('Ligue_1', 2016) where team = 'Lyon'"
        assert rows(home, lyon) == [(37, 1)]
        cli("ingest", "--source", "mirror,understat", *only_rds.options, home=home)
        assert only_rds.requests() < 20
    assert contents(home, "matches") == contents(real, "matches")
    assert_same_shots(home, real)


def test_season_forecasts_hold_their_ranges_and_beat_points_per_game(real):
    with connect(real.path) as db:
        found = backtest(db, 2019, 2022)
    assert 0.75 <= found["in_range"] <= 0.87
    assert (
        found["title"] < found["title_by_ppg"] and found["relegation"] < found["relegation_by_ppg"]
    )


def test_shrunk_finishing_foresees_later_goals_best(real):
    with connect(real.path) as db:
        found = deviances(db, 2018, 2022)
    assert found[75] < min(found[0], found[math.inf])
