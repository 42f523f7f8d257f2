"""The mirror in a whole run: by itself, in front of the site, and among the default sources."""

import json

import pytest

from tests.archives import ArchiveOnly
from tests.copies import as_pannadata_files, pannadata_tables, rds_file, without_match
from tests.flows.test_openfootball import publish
from tests.helpers import HOLDING_PAGE, cli, contents, load, rows, run_pipeline, shell_words, value
from warehouse.home import HomeFolder

PANNADATA = as_pannadata_files(pannadata_tables())
DATA = ("shots", "matches", "appearances")


def serve(site, files):
    site.files = {f"/mirror/{name}": content for name, content in files.items()}


def understat_answers(site, reply):
    site.fault = lambda path, _: None if path.startswith(("/mirror", "/of")) else reply


@pytest.fixture
def take(home, site):
    site.today = site.today.replace(month=7)
    serve(site, PANNADATA | {"epl_shot_data.rds": rds_file()})

    def take(*more, source="mirror", seasons="2020-2021", status=0, command="ingest"):
        site.asked.clear()
        more += (f"--mirror-url={site.url}/mirror", f"--openfootball-url={site.url}/of")
        if source:
            more += ("--source", source)
        return cli(command, *site.options(seasons), *more, home=home, status=status)

    return take


def test_it_gives_what_scraping_gives_and_downloads_once(take, home, site, tmp_path):
    said = take().stderr
    assert "Understat's" in said and "licence" in said
    assert rows(home, "select origin, count(*) from match_versions group by 1") == [("mirror", 24)]
    run_pipeline("ingest", scraped := HomeFolder(tmp_path / "scraped"), site, seasons="2020-2021")
    assert contents(home, *DATA) == contents(scraped, *DATA)
    take(source="mirror,understat")
    assert site.asked == ["/robots.txt", "/getLeagueData/EPL/2020", "/getLeagueData/EPL/2021"]
    assert contents(home, *DATA) == contents(scraped, *DATA)


def test_a_scope_that_the_site_filled_needs_no_download(take, site):
    take(source="understat")
    take()
    assert site.asked == []


def test_a_scope_that_it_lacks_altogether_is_a_failure(take):
    assert "Nothing was fetched" in take(seasons="2023", status=1).stderr


def test_a_missing_match_is_counted_and_the_site_is_asked_only_for_it(take, home, site):
    lost = site.match_ids(2020)[3]
    serve(site, {"epl_shot_data.rds": rds_file("EPL", lost)})
    assert "1 match: 1 of EPL 2020/21" in take().stderr
    assert rows(home, "select missing from coverage") == [(1,), (0,)]
    table = rows(home, "select played, missing from league_table('EPL', 2020) order by all")
    assert table == [(5, 1), (5, 1), (6, 0), (6, 0)]
    state = json.loads(cli("status", "--format", "json", home=home).stdout)
    assert state["coverage"][0]["missing"] == 1
    take(source="mirror,understat")
    assert site.take_match_requests() == [lost]
    assert value(home, "select sum(missing) from league_tables") == 0


@pytest.mark.parametrize(
    ("reply", "words"),
    [((200, HOLDING_PAGE), "is down"), ((200, b"User-agent: *\nDisallow: /"), "disallows")],
)
def test_a_site_that_cannot_be_used_fails_a_run_only_if_it_was_named(
    take, home, site, reply, words
):
    understat_answers(site, reply)
    advice = take(source="understat", status=1).stderr.split("`")[1]
    assert shell_words(advice)[1:] == [
        *("run", "--source", "mirror", "--leagues", "EPL", "--seasons", "2020-2021"),
        *("--home", str(home.path)),
    ]
    said = take(source="mirror,understat", command="run", status=1).stderr
    assert words in said and "--source mirror" not in said
    assert rows(home, "select sum(complete), count(*) from coverage") == [(24, 2)]
    (warning,) = (line for line in take(source=None).stderr.splitlines() if "Warning" in line)
    assert words in warning
    assert site.asked == ["/robots.txt"]  # the scope lacks nothing that the other two could give


def test_by_default_the_exit_status_says_whether_the_scope_is_whole(take, home, site):
    understat_answers(site, (200, HOLDING_PAGE))
    tables, lost = pannadata_tables(), site.match_ids(2020)[3]
    gappy = as_pannadata_files({part: without_match(t, lost) for part, t in tables.items()})
    serve(site, gappy)
    assert "Neither shots nor a result are held for 1 match" in take(source=None, status=1).stderr
    publish(site)
    assert "A result, but no shots, is held for 1 match" in take(source=None).stderr
    assert [path for path in site.asked if path.startswith("/of")] == ["/of/2020-21/en.1.json"]
    site.files["/mirror/epl_shot_data.rds"] = HOLDING_PAGE  # now the shots may be had tomorrow
    assert "A result, but no shots" in take(source=None, status=1).stderr.partition("Error")[2]


def test_by_default_results_alone_are_not_a_whole_scope(take, site):
    understat_answers(site, (200, HOLDING_PAGE))
    serve(site, {})
    publish(site)
    assert "no shots, is held for 24 matches" in take(source=None, status=1).stderr


def test_hours_of_fetching_name_the_mirror(take, monkeypatch):
    monkeypatch.setattr("etl.sources.understat._LONG_FETCH_S", 0.01)
    assert "--source mirror" in take("--rate", 500, source="understat").stderr


def test_the_same_files_load_through_import(take, home, tmp_path):
    take()
    (folder := tmp_path / "files").mkdir()
    for name, content in PANNADATA.items():
        (folder / name).write_bytes(content)
    one_file = folder / "understat_roster.parquet"
    for number, paths in enumerate([[folder], list(folder.iterdir()), [one_file], [home.archive]]):
        other = ArchiveOnly(tmp_path / str(number))
        assert other.take(*paths).matches == {"added": 24}
        assert other.data() == ArchiveOnly(home.path).data()
    cli("export", tmp_path / "export", "--format", "csv", home=home)
    assert (
        "24 added" in load(colleague := HomeFolder(tmp_path / "other"), tmp_path / "export").stdout
    )
    assert contents(colleague, *DATA) == contents(home, *DATA)


def test_an_import_of_only_some_of_the_three_files_says_so(home, tmp_path):
    def alone(name):
        (path := tmp_path / name / f"understat_{name}.parquet").parent.mkdir()
        path.write_bytes(PANNADATA[path.name])
        return path

    for name in ("metadata", "roster"):
        assert "three files in one folder" in load(home, alone(name), status=1).stderr
    assert "only the shots are read" in load(home, alone("shots"), "--league", "EPL").stderr
