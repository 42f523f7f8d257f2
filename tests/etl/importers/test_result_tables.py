"""Tables of results: each row is believed, skipped by name, or its file refused. Scores are made up."""

import io
import random
import zipfile
from datetime import date, timedelta
from itertools import permutations

import pandas as pd
import pytest

from etl.understat.clubs import shipped_clubs
from tests.archives import ArchiveOnly
from tests.copies import as_rds
from tests.helpers import shot

HEAD = "date,home_team,away_team,home_goals,away_goals"
PLAIN = f"{HEAD}\n2025-08-15,Liverpool,Fulham,3,1\n2025-08-16,Everton,Arsenal,0,0\n"
RESULTS = "select season, match_date::varchar, home_team, home_goals, away_goals from matches where is_played order by 2"
TWO_RESULTS = [(2025, "2025-08-15", "Liverpool", 3, 1), (2025, "2025-08-16", "Everton", 0, 0)]


def with_column(name, *values):
    lines = zip(PLAIN.splitlines(), (name, *values), strict=True)
    return "".join(f"{line},{value}\n" for line, value in lines)


FORMS = {
    "one column": "Wk,Date,Home,xG,Score,xG,Away,Notes\n1,2025-08-15,Liverpool,2.5,3\u20131,0.5,Fulham,\n1,2025-08-16,Everton,1,0\u20130,1,Arsenal,\n",
    "a result column": "Date,Home Team,Away Team,Result\n15/08/2025 20:00,Liverpool,Fulham,3 - 1\n16/08/2025 15:00,Everton,Arsenal,0:0 (0:0)\n17/08/2025 15:00,Leeds,Chelsea,\n18/08/2025 15:00,Burnley,Brighton,P-P\n",
    "a result beside the goals": with_column("Result", "H", "D"),
    "two columns that agree": with_column("Div,League", "E0,English Premier League", "E0,"),
    "a remark on an earlier date": with_column("Notes", "Match postponed from 9 August", ""),
    "a season code": with_column("Season", 2526, 2526),
    "a short season": with_column("Season", "25/26", "2025-2026"),
    "final statuses": with_column("status", "FT", "FINISHED"),
    "a garbled first name": "\u00ef\u00bb\u00bfDiv," + PLAIN.replace("\n2", "\nE0,2") + "E1,2025-08-17,Leeds,Burnley,5,0\n",
    "a cup": with_column("Comp", "Premier League", "Premier League") + "2025-09-16,Liverpool,Fulham,x,,EFL Cup\n",
    "a tournament": with_column("tournament", "EPL", "EPL") + "2025-09-16,Liverpool,Fulham,2,2,FA Cup\n",
    "a play-off": with_column("matchweek", "Regular Season - 1", "1") + "2026-06-11,Liverpool,Fulham,1,3,Relegation Decider\n",
    "another country": with_column("Country,League", "England,Premier League", "England,EPL") + "2025-08-17,Sport,Bahia,1,3,Brazil,Serie A\n",
    "an early season": with_column("Season", 2526, 2526) + "1994-05-07,,Stoke,1,2,9394\n",
}  # fmt: skip
SKIPPING = (
    "a garbled first name",
    "a cup",
    "a tournament",
    "a play-off",
    "another country",
    "an early season",
)


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_files_load(archive, save, form):
    summary = archive.take(save("results.csv", FORMS[form]))
    assert archive.rows(RESULTS) == TWO_RESULTS
    assert any("skipped 1 row" in note for note in summary.notes) == (form in SKIPPING)
    if form == "one column":
        assert archive.rows("select max(other_home_xg), min(other_away_xg) from matches") == [
            (2.5, 0.5)
        ]


def test_an_ambiguous_season_code_goes_by_its_dates(archive, save):
    archive.take(save("results.csv", f"{HEAD},Season\n2020-09-19,Leeds,Fulham,1,0,2021\n"))
    assert archive.rows("select season from matches") == [(2020,)]


def test_each_row_goes_into_the_season_of_its_own_date(archive, save):
    summary = archive.take(save("results.csv", PLAIN + "2025-05-25,Fulham,Everton,2,0\n"))
    assert archive.rows(RESULTS) == [(2024, "2025-05-25", "Fulham", 2, 0), *TWO_RESULTS]
    assert "line 4 (Fulham v Everton, 2025-05-25) goes into 2024/25" in str(summary.notes)


def test_a_match_that_is_listed_twice_takes_the_later_date_with_a_note(archive, save):
    summary = archive.take(save("results.csv", PLAIN + "2025-12-03,Liverpool FC,Fulham,3,1\n"))
    assert archive.rows(RESULTS) == [TWO_RESULTS[1], (2025, "2025-12-03", "Liverpool", 3, 1)]
    assert "listed on 2025-08-15 and 2025-12-03" in summary.notes[0]


@pytest.mark.parametrize("status", ["ABD", "HT", "IN_PLAY", "postponed", "Not Started", "CANC"])
def test_a_score_that_is_not_final_is_named_and_is_no_result(archive, save, status):
    summary = archive.take(save("results.csv", with_column("status", "FT", status)))
    assert archive.rows(RESULTS) == TWO_RESULTS[:1]
    assert "Everton v Arsenal" in summary.notes[0]


@pytest.mark.parametrize("league", ["Russia,Premier League", ",Russian Premier League"])
def test_russias_premier_league_is_not_englands(archive, save, league):
    archive.take(save("r.csv", f"{HEAD},Country,League\n2025-07-19,Northby,Southby,1,0,{league}\n"))
    assert archive.rows("select league from matches") == [("RFPL",)]


@pytest.mark.parametrize(
    "column",
    [("Notes", "", "Abandoned after an hour"), ("fixture.status.short", "FT", "PST"), ("finished", True, False)],
)  # fmt: skip
def test_a_status_is_read_from_any_usual_column(archive, save, column):
    archive.take(save("results.csv", with_column(*column)))
    assert archive.rows(RESULTS) == TWO_RESULTS[:1]


def test_a_long_run_of_goalless_draws_is_refused_as_placeholders(archive, save):
    clubs = ["Leeds", "Chelsea", "Burnley", "Brighton", "Fulham", "Brentford", "Wolves", "Spurs"]
    zeros = "".join(
        f"2025-09-{20 + day},Liverpool FC,{club},0,0\n" for day, club in enumerate(clubs)
    )
    text = f"{HEAD}\n2025-08-16,Everton,Arsenal,1,0\n{zeros}"
    assert "8 of its scores are placeholders" in archive.refusal(save("results.csv", text))


def test_a_held_match_with_home_and_away_reversed_is_refused(archive, save):
    archive.take(save("a.csv", PLAIN))
    reversed_row = save("b.csv", f"{HEAD}\n2025-08-15,Fulham,Liverpool,1,3\n")
    assert "home and away the other way round" in archive.refusal(reversed_row)


def test_moving_a_held_result_is_named(archive, save):
    archive.take(save("a.csv", PLAIN))
    summary = archive.take(save("b.csv", f"{HEAD}\n2026-05-01,Liverpool,Fulham,3,1\n"))
    assert "it was held on 2025-08-15" in summary.notes[0]


def test_a_replaced_result_is_no_longer_awarded(archive, save):
    archive.take(save("a.csv", with_column("status", "awarded", "FT")))
    assert archive.merged().awarded
    archive.take(save("b.csv", PLAIN.replace("3,1", "1,1")), replaces=True)
    assert not archive.merged().awarded


def test_two_files_that_disagree_are_refused_even_with_replace(archive, save):
    archive.take(save("a.csv", PLAIN))
    rivals = save("b.csv", PLAIN.replace("3,1", "4,1")), save("c.csv", PLAIN.replace("3,1", "5,1"))
    assert "Import only the right one" in archive.refusal(*rivals, replaces=True)
    assert archive.rows(RESULTS) == TWO_RESULTS


def test_calling_off_a_match_that_has_a_result_is_named(archive, save):
    archive.take(save("a.csv", PLAIN))
    summary = archive.take(save("b.csv", f"{HEAD},status\n2025-08-15,Liverpool,Fulham,,,CANC\n"))
    assert "cancelled here, but the result that is held stays" in summary.notes[0]


FIXTURE = "Leeds,Chelsea,,"
LATER_RESULT = "2025-08-23,Burnley,Brighton,1,0,\n"


@pytest.mark.parametrize(
    ("files", "day", "called_off"),
    [
        ([f"2025-09-13,{FIXTURE},CANC", f"{LATER_RESULT}2025-09-13,{FIXTURE},"], "2025-09-13", "cancelled"),
        ([f"{LATER_RESULT}2025-09-13,{FIXTURE},", f"2025-08-16,Everton,Arsenal,0,0,\n2025-09-13,{FIXTURE},PST"], "2025-09-13", "postponed"),
        ([f"2025-09-13,{FIXTURE},PST", f"{LATER_RESULT}2025-10-22,{FIXTURE},"], "2025-10-22", None),
    ],
    ids=["a cancellation stays", "a postponement from an older table", "a new date"],
)  # fmt: skip
def test_a_fixtures_date_and_status_from_several_tables(archive, save, files, day, called_off):
    for number, lines in enumerate(files):
        archive.take(save(f"{number}.csv", f"{HEAD},status\n{lines}\n"))
    query = "select match_date::varchar, called_off from matches where not is_played"
    assert archive.rows(query) == [(day, called_off)]


def test_a_year_is_not_mended_into_the_future(archive, save, monkeypatch):
    class August(date):
        @classmethod
        def today(cls):
            return date(2025, 8, 17)

    monkeypatch.setattr("etl.importers.intake.results.date", August, raising=False)
    text = with_column("Season", 2526, 2526) + "2024-08-23,Leeds,Chelsea,1,1,2526\n"
    assert "has not come yet" in archive.refusal(save("results.csv", text))


REFUSALS = {
    "line 4, column 'home_goals': the other side's value is missing": PLAIN + "2025-09-05,Arsenal,Chelsea,2,",
    "'-1' is not from 0 to 30": PLAIN + "2025-09-05,Arsenal,Chelsea,2,-1",
    "the club is missing": PLAIN + "2025-09-05,Arsenal,,2,1",
    "has not come yet": PLAIN + "2125-09-25,Arsenal,Chelsea,2,1",
    "a season that has no fixtures yet": PLAIN + "2125-09-25,Arsenal,Chelsea,,",
    "between two seasons": PLAIN + "2025-07-20,Arsenal,Chelsea,2,1",
    "results from before 2014/15 only": f"{HEAD}\n2009-09-05,Arsenal,Chelsea,2,1",
    "could be day-first or month-first": f"{HEAD}\n05/09/2025,Arsenal,Chelsea,2,1",
    "are one club": PLAIN + "2025-09-05,Spurs,Tottenham,2,1",
    "there twice, with two scores": PLAIN + "2025-12-25,Liverpool FC,Fulham,0,1",
    "Pass --league": f"{HEAD}\n2025-09-05,Northby,Southby,2,1",
    "days and months look swapped": PLAIN + "2025-01-10,Leeds,Chelsea,1,1",
    "line 3, column 'status': the status 'hmm' is not known": with_column("status", "FT", "hmm"),
    "'La Liga' disagrees with the column 'Div'": with_column("Div,League", "E0,EPL", "E0,La Liga"),
    "dated outside the season": with_column("Season", 2526, 2526) + "2025-05-25,Fulham,Everton,2,0,2526",
    "line 2, column 'Result': '2-Apr' is not a score": "Date,Home,Away,Result\n2025-08-15,Liverpool,Fulham,2-Apr",
    "'20:00' is not a score": "Date,Home,Away,Score\n2025-08-15,Liverpool,Fulham,20:00",
}  # fmt: skip


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_wrong_table_is_refused_whole(archive, save, cause):
    assert cause in archive.refusal(save("results.csv", REFUSALS[cause] + "\n"))
    assert not list(archive.folder.glob("imported/*/*"))


def save_workbook_with_a_far_row(folder):
    pd.read_csv(io.StringIO(PLAIN)).to_excel(book := io.BytesIO(), index=False)
    with zipfile.ZipFile(book) as near, zipfile.ZipFile(folder / "far.xlsx", "w") as far:
        for name in near.namelist():
            far.writestr(name, near.read(name).replace(b'<row r="3"', b'<row r="2000000000"'))
    return folder / "far.xlsx"


def test_a_sheet_with_a_far_row_is_refused_without_reading_up_to_it(archive, tmp_path, monkeypatch):
    monkeypatch.setattr("etl.importers.formats.table.MAX_ROWS", 1000)
    assert "over the limit" in archive.refusal(save_workbook_with_a_far_row(tmp_path))


@pytest.mark.parametrize("save_as", ["to_csv", "to_parquet", "to_json", "to_excel", "rds"])
def test_cells_are_limited_in_every_format(archive, tmp_path, monkeypatch, save_as):
    table, file = pd.read_csv(io.StringIO(PLAIN)), tmp_path / "table.xlsx"
    if save_as == "rds":
        file.write_bytes(as_rds(table.astype("string[python]")))
    else:
        getattr(table, save_as)(file)
    monkeypatch.setattr("etl.importers.formats.table.MAX_CELLS", 9)
    assert "over the limit of 9 cells" in archive.refusal(file)


def test_a_club_has_one_id_in_results_and_in_shots(archive, save):
    archive.take(save("results.csv", f"{HEAD}\n2020-09-19,Northby Town,Arsenal,0,0\n"))
    before = archive.rows("select home_team_id from matches")
    archive.take(save("shots.csv", pd.DataFrame([shot(h_team="Northby Town", a_team="Arsenal")])))
    assert archive.rows("select home_team_id from matches where match_id = 50") == before
    assert len(archive.matches()) == 1


@pytest.mark.parametrize("understats_name", ["Racing Santander", "Racing Club"])
def test_a_promoted_club_is_known_until_understat_gives_it_an_id(archive, save, understats_name):
    archive.take(save("a.csv", f"{HEAD}\n2026-08-16,Santander,Getafe,2,2\n"))
    archive.take(save("b.csv", f"{HEAD}\n2026-08-23,Real Racing Club de Santander,Elche,1,0\n"))
    ids = "select distinct home_team_id from matches"
    ((provisional,),) = archive.rows(ids)
    assert provisional < 0 and not archive.merged().new_clubs
    listed = {"id": 9, "isResult": True, "datetime": "2026-08-16 16:00:00", "goals": {"h": 2, "a": 2}, "xG": {"h": 1, "a": 1}}  # fmt: skip
    listed |= {"h": {"id": 900, "title": understats_name}, "a": {"id": 142, "title": "Getafe"}}
    archive.take(save("list.json", [listed]))
    assert archive.rows(ids) == [(900,)] and len(archive.matches()) == 2


# Whole seasons, cut and joined at random

CLUBS = [club.name for club in shipped_clubs() if club.league == "EPL"][:6]


def true_seasons(chance):
    rows = []
    for season in (2021, 2022, 2023):
        pairings = chance.sample(list(permutations(CLUBS, 2)), 30)
        for number, (home, away) in enumerate(pairings):
            day = date(season, 8, 10) + timedelta(number // 3 * 31 + 2 * (home < away))
            rows.append([day, home, away, chance.randrange(5), chance.randrange(5), "FT"])
    return rows


def cut_and_joined(chance, rows):
    starts = chance.sample(range(len(rows) - 4), 2)
    joined = [
        row for start in sorted(starts) for row in rows[start : start + chance.randint(4, 40)]
    ]
    return [list(row) for row in joined]


def as_table(rows):
    return pd.DataFrame(rows, columns=[*HEAD.split(","), "status"])


def stored(archive):
    query = (
        "select season, home_team, away_team, home_goals, away_goals from matches where is_played"
    )
    return set(archive.rows(query)) if archive.merged().matches else set()


def as_stored(rows):
    return {(day.year - (day.month < 7), *result) for day, *result, _ in rows}


@pytest.mark.parametrize("seed", range(10))
def test_true_seasons_in_any_pieces_and_order_give_only_true_results(archive, save, seed):
    rows, taken = true_seasons(chance := random.Random(seed)), set()
    for number in range(5):
        piece = cut_and_joined(chance, rows)
        archive.take(save(f"{number}.csv", as_table(piece)))
        taken |= as_stored(piece)
        assert stored(archive) == taken


def spoil(chance, row):
    day = row[0]
    match chance.choice(["year", "decades", "swap", "status", "unknown status"]):
        case "year":
            row[0] = day.replace(year=day.year + chance.choice([-1, 1]))
        case "decades":
            row[0] = day.replace(year=day.year + chance.choice([-20, 40]))
        case "swap" if day.day <= 12:
            row[0] = day.replace(month=day.day, day=day.month)
        case "status":
            row[-1] = chance.choice(["HT", "ABD", "NS"])
        case _:
            row[-1] = "who knows"


@pytest.mark.parametrize("seed", range(10))
def test_a_spoiled_row_that_changes_a_table_is_refused_or_named(tmp_path, save, seed):
    rows = true_seasons(chance := random.Random(seed))
    for number in range(8):
        archive, piece = ArchiveOnly(tmp_path / str(number)), cut_and_joined(chance, rows)
        true_results = as_stored(piece)
        spoil(chance, piece[place := chance.randrange(len(piece))])
        summary = archive.attempt(save("results.csv", as_table(piece)))
        if not summary.refused and stored(archive) != true_results:
            said, row = str(summary.notes), piece[place]
            assert f"{row[1]} v {row[2]}" in said or f"line {place + 2}" in said, row


def test_a_date_with_a_time_zone_keeps_its_own_day(archive, tmp_path):
    table = pd.read_csv(io.StringIO(PLAIN))
    table["date"] = pd.to_datetime(table["date"] + " 00:30").dt.tz_localize("Europe/London")
    table.to_parquet(tmp_path / "results.parquet")
    archive.take(tmp_path / "results.parquet")
    assert archive.rows(RESULTS) == TWO_RESULTS
