import json
import zipfile
from datetime import date

import pandas as pd
import pytest

import warehouse
from etl.simulation.league import SimulatedLeague
from tests.helpers import cli, contents, load, rows, run_flow, shots_of, value
from warehouse.home import HomeFolder
from warehouse.lookup import find_team
from warehouse.web.api import search

LEAGUE = SimulatedLeague("EPL", clubs=4)
LISTING = LEAGUE.listing(2020, date(2022, 1, 1))
MATCHES = [LEAGUE.match(fixture) for fixture in LEAGUE.fixtures(2020)]
SHOTS = shots_of(LEAGUE, 2020)
DATA = ("matches", "shots", "teams")


def test_files_give_what_scraping_gives_in_either_order(tmp_path, site, save):
    table, listing = save("EPL_shots.csv", SHOTS), save("EPL_2020.json", LISTING)
    scraped, one, other = (HomeFolder(tmp_path / name) for name in "abc")
    run_flow("ingest", scraped, site)
    load(one, table)
    assert rows(one, "select count(*), max(team_id) < 0 from teams") == [(4, True)]
    load(one, listing)
    load(other, listing)
    load(other, table)
    assert contents(one, *DATA) == contents(other, *DATA) == contents(scraped, *DATA)

    before = contents(one)
    assert "0 added, 0 replaced, 12 unchanged" in load(one, table.parent).stdout
    cli("rebuild", home=one)
    assert contents(one) == before


def test_a_later_run_fetches_only_what_is_missing_or_asked_for(home, site, save):
    missing = site.match_ids(2020)[4]
    load(home, save("shots.csv", SHOTS[SHOTS["match_id"] != str(missing)]), "--league", "EPL")
    run_flow("ingest", home, site)
    assert site.take_match_requests() == [missing]
    run_flow("ingest", home, site, fill_lineups=True)
    assert len(site.take_match_requests()) == 11
    assert value(home, "select count(*) from appearances") == 12 * 22


def test_league_and_season_come_from_the_other_files(home, save):
    later = shots_of(LEAGUE, 2021)
    save("a.json", LISTING)
    save("b.csv", later)
    alone = load(home, save("c.csv", SHOTS).parent, status=1)
    assert "Pass --league" in alone.stderr
    load(home, save("z.csv", SHOTS.assign(league="Serie A")).parent)
    assert rows(home, "select league, season, complete from coverage") == [
        ("Serie_A", 2020, 12),
        ("Serie_A", 2021, 12),
    ]


PARTS = {
    "one player": SHOTS[SHOTS["player_id"] == SHOTS["player_id"].mode()[0]],
    "one side": SHOTS[SHOTS["h_a"] == "h"],
    "goals only": SHOTS[SHOTS["result"].str.endswith("Goal")],
    "no blocked shots": SHOTS[SHOTS["result"] != "BlockedShot"],
}


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("with_list", [False, True])
def test_part_of_a_match_is_never_complete_and_never_displaces_the_whole(
    home, save, part, with_list
):
    partial = save("EPL_part.csv", PARTS[part])
    load(home, partial, *[save("EPL_2020.json", LISTING)] * with_list)
    statuses = {
        status
        for (status,) in rows(
            home, "select data_status from matches semi join shots using (match_id)"
        )
    }
    assert statuses <= (
        {"partial"} if with_list or part == "one player" else {"partial", "unverified"}
    )
    load(home, save("EPL_all.csv", SHOTS))
    load(home, partial)
    assert rows(home, "select complete, shots from coverage") == [(12, len(SHOTS))]


def test_a_table_without_its_own_goals_is_not_complete(home, save):
    whole = SHOTS[SHOTS["match_id"] == SHOTS["match_id"][0]]
    load(home, save("EPL.csv", whole.assign(h_goals=int(whole["h_goals"][0]) + 1)))
    assert value(home, "select data_status from matches") == "goals_mismatch"


def test_two_sides_files_make_whole_matches(home, save):
    for side in "ha":
        load(home, save(f"EPL_{side}.csv", SHOTS[SHOTS["h_a"] == side]))
    assert rows(home, "select complete, shots from coverage") == [(12, len(SHOTS))]


def test_a_refused_file_loads_nothing_and_stops_no_other(home, save):
    save("EPL_bad.csv", SHOTS.assign(X=[*SHOTS["X"][:-1], "88"]))
    save("notes.txt", "remember the milk")
    result = load(home, save("EPL_2020.json", LISTING).parent, status=1)
    assert f"EPL_bad.csv: line {len(SHOTS) + 1}, column 'X'" in result.stderr
    assert "Skipped" in result.stderr and "1 refused, 1 skipped" in result.stdout
    assert rows(home, "select fixtures, shots from coverage") == [(12, 0)]


def test_shot_ids_of_another_match_are_refused(home, save):
    first = SHOTS[SHOTS["match_id"] == SHOTS["match_id"][0]]
    load(home, save("EPL_a.csv", first))
    assert (
        "already belongs to match"
        in load(home, save("EPL_b.csv", first.assign(match_id=5)), status=1).stderr
    )


def page(body, **parts):
    def escaped(data):
        return "".join(c if c.isalnum() else f"\\x{ord(c):02X}" for c in json.dumps(data))

    scripts = "".join(
        f"<script>var {name} = JSON.parse('{escaped(d)}');</script>" for name, d in parts.items()
    )
    return f"<!DOCTYPE html><html><body>{body}{scripts}</body></html>"


@pytest.mark.parametrize("form", ["today's", "soccerdata's", "pages"])
def test_json_and_pages(tmp_path, home, site, save, form):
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
    load(home, save(name, listing).parent)
    run_flow("ingest", scraped := HomeFolder(tmp_path / "scraped"), site)
    assert contents(home, *DATA, "appearances") == contents(scraped, *DATA, "appearances")


@pytest.mark.parametrize("handed", ["parquet", "csv", "archive", "home"])
def test_a_warehouse_can_be_handed_to_a_colleague(modelled, home, tmp_path, handed):
    source = {"archive": modelled.archive, "home": modelled.path}.get(handed, tmp_path / "export")
    if not source.exists():
        cli("export", source, "--format", handed, home=modelled)
    cli("import", source, home=home)
    same = (*DATA, "appearances", "players", "shot_xg", "expected_scorelines")
    assert contents(home, *same) == contents(modelled, *same)


def test_a_name_like_a_formula_stays_text_in_csv_and_comes_back_whole(home, tmp_path, save):
    names = ["=1+1", "'@x", "'t Hart"]
    load(home, save("EPL.csv", SHOTS.assign(player=[*names, *SHOTS["player"][3:]])))
    cli("export", tmp_path / "out", "--format", "csv", home=home)
    assert {"'=1+1", "''@x", "'t Hart"} <= {*pd.read_csv(tmp_path / "out/shots.csv")["player"]}
    assert (
        cli("sql", "select '=1+1' as a, -1 as b", "--format", "csv", home=home).stdout
        == "a,b\n'=1+1,-1\n"
    )
    load(again := HomeFolder(tmp_path / "again"), tmp_path / "out")
    assert contents(again, *DATA) == contents(home, *DATA)


def test_known_clubs_get_their_ids_and_answer_to_their_other_names(home, save):
    names = dict(
        zip(sorted(set(SHOTS["h_team"])), ["Tottenham", "Wolverhampton Wanderers"], strict=False)
    )
    load(home, save("EPL.csv", SHOTS.replace(names)))
    assert rows(home, "select greatest(team_id, -1) from teams order by 1") == [
        (-1,),
        (-1,),
        (82,),
        (229,),
    ]
    assert (
        value(
            home, "select team from team_aliases join teams using (team_id) where alias = 'Spurs'"
        )
        == "Tottenham"
    )
    with warehouse.connect(home.path) as db:
        assert find_team(db, "wolves") == [229]
        assert [found["team_id"] for found in search(db, "spurs")["teams"]] == [82]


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
def test_a_fixture_list_in_any_form(tmp_path, home, save, form):
    load(home, save("EPL", LISTS[form]))
    load(clean := HomeFolder(tmp_path / "clean"), save("EPL.json", LISTING | {"teams": []}))
    assert contents(home, "matches") == contents(clean, "matches")


def test_one_table_may_hold_two_seasons_and_two_may_hold_one(home, save):
    later = pd.json_normalize(LEAGUE.listing(2021, date(2022, 1, 1))["dates"])
    load(home, save("EPL_a.csv", pd.concat([FLAT[:7], later])), save("EPL_b.csv", FLAT[5:]))
    assert rows(home, "select season, fixtures, played from coverage") == [
        (2020, 12, 12),
        (2021, 12, 8),
    ]


@pytest.mark.parametrize("form", ["by id", "listed", "whole, by id", "zip"])
def test_many_matches_in_one_file(home, save, form):
    sides = [match["shots"] for match in MATCHES]
    path = save(
        "EPL",
        {"by id": dict(enumerate(sides)), "listed": sides}.get(form, dict(enumerate(MATCHES))),
    )
    if form == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
            packed.writestr("data/EPL.csv", SHOTS.to_csv())
            packed.writestr("../README.txt", "hello")
    load(home, path)
    assert rows(home, "select complete, shots from coverage") == [(12, len(SHOTS))]


def test_a_zip_that_unpacks_past_the_limit_is_refused(home, save, monkeypatch):
    monkeypatch.setattr("etl.importers.files.MAX_BYTES", 1_000_000)
    with zipfile.ZipFile(path := save("big.zip", ""), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("EPL.csv", bytes(2_000_000))
    assert "limit of 1 MB" in load(home, path, status=1).stderr


def test_many_unrelated_files_give_a_count(home, save):
    for number in range(200):
        save(f"{number}.txt", "hello")
    result = load(home, save("EPL.csv", SHOTS).parent)
    assert "200 skipped" in result.stdout and len(result.stderr.splitlines()) < 20
