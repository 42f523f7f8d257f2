from datetime import date

import pandas as pd
import pytest

import warehouse
from etl.simulation.league import SimulatedLeague
from tests.archives import ArchiveOnly
from tests.helpers import cli, contents, load, rows, run_pipeline, shots_of, value
from warehouse.home import HomeFolder
from warehouse.lookup import find_team
from warehouse.web.api import search

LEAGUE = SimulatedLeague("EPL", clubs=4)
LISTING = LEAGUE.listing(2020, date(2022, 1, 1))
SHOTS = shots_of(LEAGUE, 2020)
DATA = ("matches", "shots", "teams")


def test_files_give_what_scraping_gives_in_either_order(tmp_path, site, save):
    table, listing = save("EPL_shots.csv", SHOTS), save("EPL_2020.json", LISTING)
    scraped, one, other = (HomeFolder(tmp_path / name) for name in "abc")
    run_pipeline("ingest", scraped, site)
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
    run_pipeline("ingest", home, site)
    assert site.take_match_requests() == [missing]
    run_pipeline("ingest", home, site, fill_lineups=True)
    assert len(site.take_match_requests()) == 11
    assert value(home, "select count(*) from appearances") == 12 * 22


def test_a_refused_file_loads_nothing_and_stops_no_other(home, save):
    save("EPL_bad.csv", SHOTS.assign(X=[*SHOTS["X"][:-1], "88"]))
    save("notes.txt", "remember the milk")
    result = load(home, save("EPL_2020.json", LISTING).parent, status=1)
    assert f"EPL_bad.csv: line {len(SHOTS) + 1}, column 'X'" in result.stderr
    assert "Skipped" in result.stderr and "1 refused, 1 skipped" in result.stdout
    assert rows(home, "select fixtures, shots from coverage") == [(12, 0)]


def test_an_export_gives_a_colleague_the_same_warehouse_and_model(modelled, home, tmp_path):
    cli("export", tmp_path / "export", "--format", "csv", home=modelled)
    cli("import", tmp_path / "export", home=home)
    same = (*DATA, "appearances", "players", "shot_xg", "expected_scorelines")
    assert contents(home, *same) == contents(modelled, *same)


@pytest.mark.parametrize("handed", ["parquet", "archive", "home"])
def test_the_other_ways_to_hand_data_to_a_colleague(first_ingest, archive, tmp_path, handed):
    source = {"archive": first_ingest.archive, "home": first_ingest.path}.get(handed)
    if handed == "parquet":
        cli("export", source := tmp_path / "export", home=first_ingest)
    archive.take(source)
    assert archive.data() == ArchiveOnly(first_ingest.path).data()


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


def test_many_unrelated_files_give_a_count(home, save):
    for number in range(200):
        save(f"{number}.txt", "hello")
    result = load(home, save("EPL.csv", SHOTS).parent)
    assert "200 skipped" in result.stdout and len(result.stderr.splitlines()) < 20
