"""The rules of an import: forms, parts, leagues, conflicts and withdrawals."""

import json
import random
import zipfile
from datetime import date

import pandas as pd
import pytest

from etl.errors import EtlError
from etl.simulation.league import SimulatedLeague
from tests.archives import ArchiveOnly
from tests.copies import pannadata_tables
from tests.helpers import shots_of

LEAGUE = SimulatedLeague("EPL", clubs=4)
LISTING = LEAGUE.listing(2020, date(2022, 1, 1))
MATCHES = [LEAGUE.match(fixture) for fixture in LEAGUE.fixtures(2020)]
SHOTS = shots_of(LEAGUE, 2020)
FIRST_MATCH = SHOTS[SHOTS["match_id"] == SHOTS["match_id"][0]]
MIRRORED = SHOTS.assign(Y=1 - SHOTS["Y"].astype(float))
CLUBS = sorted(set(SHOTS["h_team"]))
ALL_COMPLETE = {("EPL", 2020, "complete"): 12}


@pytest.fixture
def other(tmp_path):
    return ArchiveOnly(tmp_path / "other")


# Forms


def page(body, **parts):
    def escaped(data):
        return "".join(c if c.isalnum() else f"\\x{ord(c):02X}" for c in json.dumps(data))

    scripts = "".join(
        f"<script>var {name} = JSON.parse('{escaped(d)}');</script>" for name, d in parts.items()
    )
    return f"<!DOCTYPE html><html><body>{body}{scripts}</body></html>"


@pytest.mark.parametrize("form", ["today's", "soccerdata's", "pages"])
def test_json_and_pages_give_what_scraping_gives(archive, first_ingest, save, form):
    old_list = {f"{name}Data": part for name, part in LISTING.items()}
    menus = '<select name="league"><option value="EPL" selected></select><select name="season"><option value="2020" selected></select>'
    name, listing = {
        "today's": ("EPL_2020.json", LISTING),
        "soccerdata's": ("league_1_season_2020.json", old_list),
        "pages": ("table.html", page(menus, **old_list)),
    }[form]
    for number, match in enumerate(MATCHES):
        old = {f"{key}Data": part for key, part in match.items()}
        save(str(number), {"today's": match, "soccerdata's": old, "pages": page("", **old)}[form])
    archive.take(save(name, listing).parent)
    assert archive.data() == ArchiveOnly(first_ingest.path).data()


DATES = LISTING["dates"]
FLAT = pd.json_normalize(DATES)
R_NAMES = {"id": "match_id", "h.id": "home_id", "a.id": "away_id", "h.title": "home_team", "a.title": "away_team", "goals.h": "home_goals", "goals.a": "away_goals", "xG.h": "home_xG", "xG.a": "away_xG"}  # fmt: skip
LISTS = {
    "bare": DATES,
    "wrapped": {"saved": "today", "data": DATES},
    "dates only": {"dates": DATES},
    "lines": "\n".join(map(json.dumps, DATES)),
    "flattened": FLAT,
    "objects in cells": pd.DataFrame(DATES),
    "by column": pd.DataFrame(DATES).to_json(),
    "worldfootballR": FLAT.rename(columns=R_NAMES).assign(league="EPL", season="2020/2021"),
}


@pytest.mark.parametrize("form", LISTS)
def test_a_fixture_list_in_any_form(archive, other, save, form):
    archive.take(save("EPL", LISTS[form]))
    other.take(save("EPL.json", LISTING | {"teams": []}))
    assert len(archive.matches()) == 12
    assert archive.data() == other.data()


def test_one_table_may_hold_two_seasons_and_two_may_hold_one(archive, save):
    later = pd.json_normalize(LEAGUE.listing(2021, date(2022, 1, 1))["dates"])
    archive.take(save("EPL_a.csv", pd.concat([FLAT[:7], later])), save("EPL_b.csv", FLAT[5:]))
    assert archive.statuses() == {
        ("EPL", 2020, "not_fetched"): 12,
        ("EPL", 2021, "not_fetched"): 8,
        ("EPL", 2021, "not_played"): 4,
    }


@pytest.mark.parametrize("form", ["by id", "listed", "whole, by id", "zip"])
def test_many_matches_in_one_file(archive, save, form):
    sides = [match["shots"] for match in MATCHES]
    forms = {"by id": dict(enumerate(sides)), "listed": sides}
    path = save("EPL", forms.get(form, dict(enumerate(MATCHES))))
    if form == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
            packed.writestr("data/EPL.csv", SHOTS.to_csv())
            packed.writestr("../README.txt", "hello")
    archive.take(path)
    assert archive.statuses() == ALL_COMPLETE
    assert len(archive.shots()) == len(SHOTS)


def test_a_workbook_with_dates_alone_and_an_unrelated_sheet(archive, other, tmp_path, save):
    shots = shots_of(LEAGUE, 2015)
    days = pd.to_datetime(shots["date"]).dt.normalize()
    with pd.ExcelWriter(tmp_path / "EPL.xlsx") as book:
        shots.assign(date=days).to_excel(book, sheet_name="shots")
        pd.DataFrame({"date": ["?"], "home_team": "A", "away_team": "B"}).to_excel(book)
    assert "is skipped" in archive.take(tmp_path / "EPL.xlsx").notes[0]
    other.take(save("EPL.csv", shots.assign(date=days.dt.date)))
    assert archive.data() == other.data()
    assert set(archive.matches()["match_date"]) == set(days.dt.date)


def test_a_zip_that_unpacks_past_the_limit_is_refused(archive, save, monkeypatch):
    monkeypatch.setattr("etl.importers.formats.unpacking.MAX_BYTES", 1_000_000)
    with zipfile.ZipFile(path := save("big.zip", ""), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("EPL.csv", bytes(2_000_000))
    assert "limit of 1 MB" in archive.refusal(path)


# Parts of matches

PARTS = {
    "one player": SHOTS[SHOTS["player_id"] == SHOTS["player_id"].mode()[0]],
    "one side": SHOTS[SHOTS["h_a"] == "h"],
    "goals only": SHOTS[SHOTS["result"].str.endswith("Goal")],
    "no blocked shots": SHOTS[SHOTS["result"] != "BlockedShot"],
}


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("with_list", [False, True])
def test_part_of_a_match_is_never_complete_and_never_displaces_the_whole(
    archive, save, part, with_list
):
    partial = save("EPL_part.csv", PARTS[part])
    archive.take(partial)
    if with_list:
        archive.take(save("EPL_2020.json", LISTING))
    statuses = archive.matches().dropna(subset="archive_file")["data_status"]
    assert len(statuses) == PARTS[part]["match_id"].nunique() > 0
    is_proved = with_list or part == "one player"
    assert set(statuses) <= ({"partial"} if is_proved else {"partial", "unverified"})
    archive.take(save("EPL_all.csv", SHOTS))
    archive.take(partial)
    assert archive.statuses() == ALL_COMPLETE
    assert len(archive.shots()) == len(SHOTS)


def test_a_table_without_its_own_goals_is_not_complete(archive, save):
    archive.take(save("EPL.csv", FIRST_MATCH.assign(h_goals=int(FIRST_MATCH["h_goals"][0]) + 1)))
    assert archive.statuses() == {("EPL", 2020, "goals_mismatch"): 1}


def test_two_sides_files_make_whole_matches(archive, save):
    for side in "ha":
        archive.take(save(f"EPL_{side}.csv", SHOTS[SHOTS["h_a"] == side]))
    assert archive.statuses() == ALL_COMPLETE
    assert len(archive.shots()) == len(SHOTS)


def test_shot_ids_of_another_match_are_refused(archive, save):
    archive.take(save("EPL_a.csv", FIRST_MATCH))
    said = archive.refusal(save("EPL_b.csv", FIRST_MATCH.assign(match_id=5)))
    assert "already belongs to match" in said


# Leagues and seasons


def test_league_and_season_come_from_the_other_files(archive, save):
    save("a.json", LISTING)
    save("b.csv", shots_of(LEAGUE, 2021))
    assert "Pass --league" in archive.refusal(save("c.csv", SHOTS).parent)
    archive.take(save("z.csv", SHOTS.assign(league="Serie A")).parent)
    assert archive.statuses() == {
        ("Serie_A", 2020, "complete"): 12,
        ("Serie_A", 2021, "complete"): 12,
    }


def test_one_file_may_hold_several_leagues_and_a_wrong_option_is_refused(archive, save):
    german = SHOTS.replace({CLUBS[0]: "Bayern Munich", CLUBS[1]: "Augsburg"})
    names = {club: f"{club} Calcio" for club in CLUBS} | {CLUBS[0]: "Lazio"}
    file = save("EPL.csv", pd.concat([german, shots_of(LEAGUE, 2021).replace(names)]))
    said = archive.refusal(file, league="EPL")
    assert "--league says EPL" in said and "is in Bundesliga" in said
    archive.take(file)
    assert archive.statuses() == {
        ("Bundesliga", 2020, "complete"): 12,
        ("Serie_A", 2021, "complete"): 12,
    }


@pytest.mark.usefixtures("ingested")
def test_a_list_cannot_displace_another_leagues_or_seasons(home, save):
    archive, file = ArchiveOnly(home.path), save("list.json", LISTING)
    assert "fixture list that is held" in archive.refusal(file, league="Bundesliga")
    assert "is dated 2020" in archive.refusal(file, season=2021)
    archive.take(file)
    assert archive.statuses() == ALL_COMPLETE


def test_a_wrong_league_for_unknown_clubs_is_corrected_by_importing_again(archive, save):
    for league in ("RFPL", "EPL", "RFPL", "EPL"):
        summary = archive.take(save("shots.csv", SHOTS), league=league)
        assert archive.statuses() == {(league, 2020, "complete"): 12}
    assert summary.matches == {"replaced": 12}


# Conflicts


@pytest.mark.parametrize("replaces", [False, True])
def test_two_files_of_one_import_that_disagree_are_both_refused(archive, save, replaces):
    save("EPL_a.csv", SHOTS)
    assert len(archive.attempt(save("EPL_b.csv", MIRRORED).parent, replaces=replaces).refused) == 2
    assert not list(archive.folder.rglob("*.parquet"))


@pytest.mark.parametrize("copy_of_a", ["EPL_0.csv", "EPL_c.csv"])
def test_the_files_names_never_settle_a_disagreement(archive, save, copy_of_a):
    save("EPL_a.csv", SHOTS)
    save("EPL_b.csv", MIRRORED)
    assert len(archive.attempt(save(copy_of_a, SHOTS).parent).refused) == 3


def test_another_match_under_a_held_id_is_a_conflict(archive, save):
    archive.take(save("EPL_a.csv", FIRST_MATCH))
    last_match = SHOTS[SHOTS["match_id"] == SHOTS["match_id"].iloc[-1]]
    file = save("EPL_b.csv", last_match.assign(match_id=FIRST_MATCH["match_id"][0]))
    assert f"is {last_match['h_team'].iloc[0]} v" in archive.refusal(file)


def other_score():
    dates = [DATES[0] | {"goals": {"h": "9", "a": "9"}}, *DATES[1:]]
    return LISTING | {"dates": dates}


def test_a_list_with_another_score_is_a_conflict(archive, save):
    archive.take(save("EPL.json", LISTING))
    file = save("new.json", other_score())
    assert "has the score 9-9" in archive.refusal(file)
    archive.take(file, replaces=True)
    assert archive.matches()["home_goals"].max() == 9


def save_copy(folder, **match_row_changes):
    """Save pannadata's three files, with these changes to every match row."""
    folder.mkdir()
    for part, table in pannadata_tables().items():
        table = table[table["understat_id"].isin(SHOTS["match_id"])]
        table = table.assign(**match_row_changes) if part == "metadata" else table
        table.to_parquet(folder / f"understat_{part}.parquet")
    return folder


@pytest.mark.parametrize(
    ("column", "said"), [("home_score", "score 9-"), ("home_xg", "understat_home_xg 9")]
)
def test_a_match_row_with_other_values_is_a_conflict_and_replace_takes_it(
    archive, tmp_path, column, said
):
    archive.take(save_copy(tmp_path / "right"))
    wrong = save_copy(tmp_path / "wrong", **{column: 9})
    assert said in archive.refusal(wrong)
    archive.take(wrong, replaces=True)
    ours = {"home_score": "home_goals", "home_xg": "understat_home_xg"}[column]
    assert set(archive.matches()[ours]) == {9}
    archive.take(tmp_path / "right", replaces=True)
    assert archive.statuses() == ALL_COMPLETE


def test_a_match_row_never_overrules_a_fixture_list_and_that_is_said(archive, tmp_path, save):
    archive.take(save_copy(tmp_path / "right"), save("EPL.json", LISTING))
    summary = archive.take(save_copy(tmp_path / "wrong", home_deep=77), replaces=True)
    assert len(summary.left_out) == 12 and "home_deep_completions 77" in summary.left_out[0]
    assert archive.matches()["home_deep_completions"].max() < 77


@pytest.mark.parametrize("is_rounded_first", [False, True])
def test_rounding_and_spelling_are_no_conflict_and_the_exact_values_stay(
    archive, other, save, is_rounded_first
):
    exact = save("EPL.csv", SHOTS)
    rounded = SHOTS.astype(dict.fromkeys(("X", "Y", "xG"), float)).round(2)
    rounded = save("EPL_2.csv", rounded.assign(player=SHOTS["player"].str.upper()))
    for file in (rounded, exact) if is_rounded_first else (exact, rounded):
        archive.take(file)
    other.take(exact)
    assert archive.data() == other.data()


def test_a_repeated_import_changes_nothing(archive, save):
    first = archive.take(file := save("EPL.csv", SHOTS))
    files = sorted(archive.folder.rglob("*"))
    again = archive.take(file)
    assert (again.import_id, again.matches) == (first.import_id, {"unchanged": 12})
    assert sorted(archive.folder.rglob("*")) == files and again.is_repeat


# Another home's archive

RESULT = "league,date,home_team,away_team,home_goals,away_goals\nEPL,2020-09-12,Fulham,Arsenal,0,{}\nEPL,2020-09-19,Arsenal,West Ham,2,1\n"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SHOTS, MIRRORED),
        (SHOTS, MIRRORED[MIRRORED["h_a"] == "h"]),
        (LISTING, other_score()),
        (LISTING, other_score() | {"dates": other_score()["dates"][:5]}),
        (RESULT.format(3), RESULT.format(4)),
        ("pannadata", MIRRORED),
    ],
    ids=["shots", "some shots", "a list", "part of a list", "results", "shots over match rows"],
)
def test_an_archive_with_a_replaced_import_goes_to_a_new_home_as_it_stands(
    archive, other, tmp_path, save, first, second
):
    is_copy = isinstance(first, str) and first == "pannadata"
    archive.take(save_copy(tmp_path / "copy") if is_copy else save("EPL_a", first))
    before = archive.data()
    archive.take(save("EPL_b", second), replaces=True)
    assert archive.data() != before
    other.take(archive.folder)
    assert other.data() == archive.data()


def test_a_damaged_file_in_another_archive_is_refused_by_name(archive, other, save):
    archive.take(save("EPL.csv", SHOTS), save("EPL.json", LISTING))
    (file,) = archive.folder.rglob("*.parquet")
    file.write_bytes(file.read_bytes()[:-9])
    assert file.name in other.refusal(archive.folder)
    assert file.exists() and len(other.matches()) == 12


@pytest.mark.parametrize("seed", range(16))
def test_any_run_of_imports_and_withdrawals_ends_as_a_clean_import_of_the_rest(
    archive, other, tmp_path, save, seed
):
    chance, remaining = random.Random(seed), {}
    match_ids = sorted(set(SHOTS["match_id"]))[:4]
    renumbered = SHOTS.assign(id=SHOTS["id"].astype(int) + 500)
    for step in range(12):
        if remaining and chance.random() < 0.35:
            try:
                archive.withdraw(import_id := chance.choice([*remaining]))
                del remaining[import_id]
            except EtlError as error:
                assert "would differ" in str(error)
            continue
        shots = chance.choice([SHOTS, SHOTS, MIRRORED, renumbered])
        shots = shots[
            shots["match_id"].isin(chance.sample(match_ids, 2))
            & shots["h_a"].isin([*chance.choice(["h", "a", "ha", "ha"])])
        ]
        file = save(f"{step}.csv", shots)
        options = {"league": chance.choice(["EPL", "RFPL"]), "replaces": chance.random() < 0.3}
        if import_id := archive.attempt(file, **options).import_id:
            remaining.setdefault(import_id, (file, options))
    for file, options in remaining.values():
        other.take(file, **options)
    assert archive.matches().equals(other.matches())
    assert archive.data() == other.data()
    if remaining:
        (colleague := ArchiveOnly(tmp_path / "colleague")).take(archive.folder)
        assert colleague.data() == archive.data()
