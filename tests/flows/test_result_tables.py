"""Importing a table of results. The scores are made up."""

from datetime import date
from itertools import permutations

import pytest

import warehouse
from etl.errors import EtlError
from etl.importers.home_files.rulings import apply_rulings
from etl.understat.clubs import shipped_clubs
from tests.helpers import cli, contents, load, rows, value
from warehouse import connect
from warehouse.forecasts.history import match_history
from warehouse.home import HomeFolder

COMMON = """\
Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,HxG,AxG,B365H
E0,05/09/2025,20:00,Man United,Nott'm Forest,2,1,1.5,0.75,1.9
E1,06/09/2025,15:00,Hull,Stoke,0,0,,,2.2
SP1,06/09/25,15:00,Ath Madrid,Sociedad,0,3,,,1.7
E0,04/10/2025,,Wolves,Man United,,,,,
"""
OURS = """\
match_id,match_date,home_team,away_team,home_goals,away_goals,home_xg,away_xg
1,2025-09-05,Manchester United FC,Nottingham Forest,2,1,1.5,0.75
2,2025-09-06,Atlético Madrid,Real Sociedad,0,3,,
3,2025-10-04,Wolverhampton Wanderers,Man Utd,,,,
"""
HEAD = "date,home_team,away_team,home_goals,away_goals\n"
MATCHES = """
    select league, match_date, home_team, home_goals, data_status, understat_home_xg, other_home_xg
    from matches where match_id < 0 and source = 'import' order by match_date
"""


@pytest.mark.parametrize("table", [COMMON, OURS])
def test_both_layouts_give_the_same_matches(home, save, table):
    said = load(home, save("results.csv", table))
    assert "2 added" in said.stdout
    assert ("skipped 1 row of other competitions (E1)" in said.stderr) == (table == COMMON)
    assert rows(home, MATCHES) == [
        ("EPL", date(2025, 9, 5), "Manchester United", 2, "result_only", None, 1.5),
        ("La_liga", date(2025, 9, 6), "Atletico Madrid", 0, "result_only", None, None),
        ("EPL", date(2025, 10, 4), "Wolverhampton Wanderers", None, "not_played", None, None),
    ]
    assert rows(home, "select distinct xg_for, understat_xg_for from team_matches") == [
        (None, None)
    ]
    with connect(home.path) as db:
        assert match_history(db, "EPL")["home_xg"][0] == 1.5


def test_another_score_needs_replace_and_can_be_undone(home, save):
    load(home, save("a.csv", COMMON))
    before, other = contents(home), save("b.csv", OURS.replace("Forest,2,1", "Forest,4,1"))
    assert "is 4-1, not 2-1 as is held" in load(home, other, status=1).stderr
    assert "1 replaced, 1 unchanged" in load(home, other, "--replace").stdout
    assert value(home, "select max(home_goals) from matches") == 4
    cli("imports", "--remove", 2, home=home)
    assert contents(home) == before


def test_a_club_too_many_is_refused_until_the_user_names_it(home, save):
    clubs = [club.name for club in shipped_clubs() if club.league == "EPL"][:20]
    fixtures = "".join(f"2026-05-01,{one},{other},,\n" for one, other in permutations(clubs, 2))
    load(home, save("fixtures.csv", HEAD + fixtures))
    result = save("result.csv", HEAD + "2025-09-05,Arsenall,Chelsea,2,1\n")
    assert (
        "If it is Arsenal, say so in the home's club_names.csv"
        in load(home, result, status=1).stderr
    )
    home.club_names.write_text("\ufeffName;Club\r\nArsenall;Arsenal\r\n", encoding="utf-8")
    load(home, result)
    cli("rebuild", home=home)
    assert rows(home, "select count(*), count(home_goals) from matches") == [(380, 1)]
    assert value(home, "select team from team_aliases join teams using (team_id) where alias = 'Arsenall'") == "Arsenal"  # fmt: skip
    home.club_names.unlink()
    assert "'Arsenall' is not one of the season's 20 clubs" in cli("rebuild", home=home).stderr
    home.club_names.write_text("name,club\nArsenall,\n")
    assert "line 2 needs both" in cli("rebuild", home=home, status=1).stderr


def test_a_ruling_names_a_match_by_its_clubs(home, save):
    load(home, save("results.csv", COMMON))
    home.rulings.write_text(
        "league,season,kind,team,home_team,away_team,home_goals,away_goals\n"
        "EPL,2025,awarded,Forest,Man Utd,Forest,0,3\n"
    )
    cli("rebuild", home=home)
    assert rows(home, "select team, points from league_table('EPL', 2025)")[0] == (
        "Nottingham Forest",
        3,
    )


def test_a_ruling_gives_a_match_with_no_result_its_result(home, save):
    load(home, save("results.csv", COMMON))
    home.rulings.write_text(
        "league,season,kind,team,home_team,away_team,home_goals,away_goals,match_date\n"
        "EPL,2025,awarded,Wolves,Wolves,Man Utd,3,0,\n"
        "EPL,2025,awarded,,Forest,Wolves,1,1,2025-10-20\n"
    )
    cli("rebuild", home=home)
    assert rows(home, "select played, points, goals_for from league_table('EPL', 2025)") == [
        (2, 4, 4), (2, 3, 2), (2, 1, 2),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("more", "points"),
    [
        ("2026-05-17,Nantes,Toulouse,,\n", 1),
        ("2026-05-17,Lille,Nice,1,0\n", 1),
        ("2026-04-18,Lille,Nice,,\n2026-05-17,Nantes,Toulouse,,\n", 0),
    ],
    ids=["listed", "not listed", "not yet reached"],
)
def test_the_draw_of_nantes_and_toulouse_stands(archive, save, more, points):
    archive.take(save("results.csv", f"{HEAD}2026-03-21,Toulouse,Nantes,1,0\n{more}"))
    merged, _ = apply_rulings(archive.home.rulings, archive.merged())
    ruled = [m.fixture.score for m in merged.matches.values() if m.source == "ruling"]
    assert ruled == [(0, 0)] * points


RULING = "league,season,kind,team,home_team,away_team,home_goals,away_goals,match_date\n"


@pytest.mark.parametrize("name", ["Parma", "Parma Calcio 1913", "The Crusaders"])
def test_a_ruling_knows_every_name_of_a_club(archive, save, name):
    archive.own_names = {"The Crusaders": "230"}
    archive.take(save("results.csv", f"{HEAD}2024-09-01,Parma,Lazio,0,1\n"))
    archive.home.rulings.write_text(f"{RULING}Serie_A,2024,awarded,{name},{name},Lazio,3,0,\n")
    _, rulings = apply_rulings(archive.home.rulings, archive.merged())
    assert [ruling["team_id"] for ruling in rulings] == [230]


def test_a_rulings_match_is_dated_in_its_season(archive, save):
    archive.take(save("results.csv", f"{HEAD}2024-09-01,Parma,Lazio,0,1\n"))
    archive.home.rulings.write_text(
        f"{RULING}Serie_A,2024,awarded,Lazio,Lazio,Parma,3,0,2024-02-01\n"
    )
    with pytest.raises(EtlError, match="2024-02-01 is outside Serie_A 2024/25"):
        apply_rulings(archive.home.rulings, archive.merged())


def test_two_rulings_on_one_match_are_refused_and_one_on_no_season_is_named(archive, save, caplog):
    archive.take(save("results.csv", f"{HEAD}2024-09-01,Parma,Lazio,0,1\n"))
    rows = (
        "Serie_A,2024,awarded,Parma,Parma,Lazio,3,0,\nSerie_A,2024,awarded,Lazio,Parma,Lazio,0,3,\n"
    )
    archive.home.rulings.write_text(RULING + rows)
    with pytest.raises(EtlError, match="line 3: an earlier line rules on the same"):
        apply_rulings(archive.home.rulings, archive.merged())
    archive.home.rulings.write_text(RULING + rows.replace("2024", "2025", 1))
    apply_rulings(archive.home.rulings, archive.merged())
    assert "line 2 is not used, since Serie_A 2025/26 is not held" in caplog.text


def test_the_advice_on_a_second_name_for_a_known_club_works(archive, save):
    clubs = [club.name for club in shipped_clubs() if club.league == "EPL"][:20]
    lines = [f"2026-05-01,{one},{other},,\n" for one, other in permutations(clubs, 2)]
    text = "".join(lines[:40]) + "".join(lines[40:]).replace(clubs[9], f"{clubs[9]}e")
    file = save("fixtures.csv", HEAD + text)
    assert f"If '{clubs[9]}e' is that club" in archive.refusal(file)
    archive.own_names = {f"{clubs[9]}e": clubs[9]}
    archive.take(file)


def test_a_stopped_seasons_cancelled_matches_hide_no_missing_result(home, save):
    load(home, save("F1.csv", f"{HEAD[:-1]},status\n2019-09-01,Lille,Nice,1,0,\n2020-04-01,Nice,Lille,,,CANC\n2020-09-01,Lille,Nice,1,0,\n"))  # fmt: skip
    assert value(home, "select missing from seasons where season = 2019") == 278


def test_a_season_with_its_last_round_unknown_is_not_final(home, save):
    pairings = list(permutations(["Northby", "Southby", "Eastby", "Westby"], 2))
    lines = [f"2025-04-20,{one},{other},1,0" for one, other in pairings[1:]]
    lines += ["2025-05-25,Northby,Southby,,", "2025-08-20,Northby,Southby,1,0"]
    load(home, save("EPL.csv", HEAD + "\n".join(lines)))
    assert rows(home, "select missing, is_finished, is_over from seasons")[0] == (1, False, True)
    assert value(home, "select list(team order by team) from league_table('EPL', 2024) where missing = 1") == ["Northby", "Southby"]  # fmt: skip


def test_an_export_with_empty_parquet_files_imports(home, save, tmp_path):
    load(home, save("results.csv", COMMON))
    cli("export", tmp_path / "export", home=home)
    cli("import", tmp_path / "export", "--no-model", "--home", tmp_path / "other")
    assert contents(HomeFolder(tmp_path / "other"), "matches") == contents(home, "matches")


def test_the_table_has_the_clubs_that_have_yet_to_play(home, save):
    load(home, save("results.csv", COMMON))
    table = warehouse.table("EPL", home=home.path)
    assert table[["position", "team", "played"]].values.tolist() == [
        [1, "Manchester United", 1], [2, "Wolverhampton Wanderers", 0], [3, "Nottingham Forest", 1],
    ]  # fmt: skip
