import csv
import io
import json
import re
import subprocess
import sys

import pytest
import typer

from etl.simulation.league import SimulatedLeague
from flows.cli.output import print_query, print_result
from tests.helpers import APP, ROOT, cli, contents, rows, shots_of, start, value
from warehouse import connect
from warehouse.home import HomeFolder

COMMANDS = typer.main.get_command(APP).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_is_in_the_docs_with_its_options(name):
    assert f"Example: shotbase {name}" in cli(name, "--help").stdout
    docs = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert f"| `{name}" in docs
    for option in (p for p in COMMANDS[name].params if p.opts[0].startswith("--")):
        assert f"`{option.opts[0]}" in docs
        assert (
            name == "demo"
            or option.name == "remove"
            or option.envvar == "SHOTBASE_" + option.opts[0][2:].upper().replace("-", "_")
        )


def test_the_docs_use_only_commands_and_options_that_exist():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for name, rest in re.findall(
            r"(?:^|`|bin/)shotbase ([a-z]+)([^`\n]*)", page.read_text(encoding="utf-8"), re.M
        ):
            known = {p.opts[0] for p in COMMANDS[name].params} | {"--help"}
            assert set(re.findall(r"--[a-z-]+", rest)) <= known, (page.name, name)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run --rate 0", "only for a server on this machine"),
        ("run --rate -1", "--rate"),
        ("run --leagues MLS", "unknown league"),
        ("run --seasons soon", "not a season"),
        ("run --base-url nowhere", "http(s)"),
        ("run --source mirror,opta", "unknown source 'opta'"),
        ("run --mirror-url file:///x", "--mirror-url"),
        ("run --today 1.2.2020", "--today"),
        ("model --refit --use x", "choose one"),
        ("schedule --cron never", "cron"),
        ("schedule --timezone Mars", "time zone"),
        ("evaluate --split 90%", "1% to 50%"),
        ("import nowhere.csv", "does not exist"),
    ],
)
def test_wrong_usage(home, arguments, words):
    result = cli(*arguments.split(), home=home, status=2)
    assert words in result.stderr
    assert not home.path.exists()


@pytest.mark.parametrize(
    "command", ["status", "scorelines", "forecasts", "model", "rebuild", "evaluate"]
)
def test_an_empty_home_says_what_to_run(home, command):
    result = cli(command, home=home, status=1)
    assert "shotbase import" in result.stderr


def test_the_three_formats_agree(modelled):
    query = "select 1 as n, 0.5 as n, 'Zoë' as name, null as nothing, date '2020-01-02' as day"
    table, as_csv, as_json = (
        cli("sql", query, "--format", f, home=modelled).stdout for f in ("table", "csv", "json")
    )
    assert table.splitlines()[2].split() == ["1", "0.5", "Zoë", "2020-01-02"]
    assert as_csv == "n,n,name,nothing,day\n1,0.5,Zoë,,2020-01-02\n"
    assert json.loads(as_json) == [
        {"n": 1, "n_": 0.5, "name": "Zoë", "nothing": None, "day": "2020-01-02"}
    ]


@pytest.mark.parametrize(
    "query",
    [
        "delete from shots",
        "create table t as select 1; select 1",
        "copy (select 1) to '{file}' (use_tmp_file false)",
        "explain analyze copy (select 1) to '{file}' (use_tmp_file false)",
        "detach shotbase; attach '{file}' as w; drop table w.shots; select 1",
        "copy (pivot shots on side using count(*)) to '{file}' (use_tmp_file false)",
        "select nonsense",
        "explain (analyze, format json) copy (select 1) to '{file}' (use_tmp_file false)",
        "pragma import_database('/')",
    ],
)
def test_sql_cannot_change_the_warehouse(modelled, query):
    before = modelled.database.read_bytes()
    result = cli("sql", query.format(file=modelled.database), home=modelled, status=1)
    assert result.stderr.startswith("Error: ")
    assert modelled.database.read_bytes() == before


@pytest.mark.parametrize(
    "query",
    [
        "pivot shots on side using count(*) group by season",
        "describe shots",
        "explain from shots",
        "select now()",
        "pragma table_info('shots')",
        "explain (format json) from shots",
    ],
)
def test_sql_takes_any_reading_statement(modelled, query):
    assert cli("sql", "-", input=query, home=modelled).stdout.count("\n") > 2


def test_text_cannot_drive_the_terminal(modelled):
    assert "\x1b" not in cli("sql", "select chr(27) || '[2J' as t", home=modelled).stdout


def test_teams_match_in_any_case_and_near_misses_get_suggestions(modelled):
    team = value(modelled, "select team from team_matches where season = 2020")
    typed = team.upper().replace("E", "É")
    found = cli(
        "scorelines", "--team", typed, "--season", "2020/21", "--format", "csv", home=modelled
    )
    matches = list(csv.DictReader(io.StringIO(found.stdout)))
    assert len(matches) == 22 and all(team in (m["home_team"], m["away_team"]) for m in matches)
    missed = cli("scorelines", "--team", team[:-2] + "x'", home=modelled, status=1)
    assert f"Did you mean {team}" in missed.stderr


def test_forecasts_lists_the_coming_fixtures(modelled, big_site):
    listed = json.loads(
        cli("forecasts", "--today", big_site.today, "--format", "json", home=modelled).stdout
    )
    assert (
        len(listed) == value(modelled, "select count(*) from forecasts where not is_backtest") > 0
    )
    assert "No fixture" in cli("forecasts", "--today", "2030-01-01", home=modelled).stderr


def test_status(modelled):
    state = json.loads(cli("status", "--format", "json", home=modelled).stdout)
    assert [(c["season"], c["fixtures"]) for c in state["coverage"]] == [
        (2019, 132),
        (2020, 132),
        (2021, 132),
    ]
    assert state["source_answered_at"] and state["runs"][0]["outcome"] == "complete"
    assert state["newest_match_date"] in cli("status", home=modelled).stdout


@pytest.mark.parametrize(
    "command", [["sql", "from teams"], ["scorelines", "--league", "EPL"], ["forecasts"]]
)
def test_reading_loads_nothing_heavy(modelled, command):
    code = "import atexit, sys; from flows.cli.main import main; atexit.register(lambda: print(*sys.modules)); main()"
    loaded = subprocess.check_output(
        [sys.executable, "-c", code, *command, "--home", modelled.path], text=True
    )
    assert not {"prefect", "pandas", "numpy", "lightgbm"} & {*loaded.split()}


def test_a_closed_pipe_is_no_error(modelled):
    with start("sql", "from shot_details", "--format", "csv", home=modelled) as reader:
        reader.stdout.readline()
        reader.stdout.close()
        assert (reader.stderr.read(), reader.wait()) == ("", 0)


@pytest.mark.slow
def test_the_demo_works_and_never_mixes_with_real_data(
    tmp_path, modelled, prefect_url, monkeypatch
):
    monkeypatch.setenv("SHOTBASE_HOME", str(tmp_path))
    result, demo = cli("demo"), HomeFolder(tmp_path / "demo")
    assert result.exit_code == 0 and "Try next" in result.stdout and "Understat" in result.stdout
    assert not HomeFolder(tmp_path).exists
    assert rows(demo, "select distinct league from expected_scorelines") == [("Demo",)]
    assert len(cli("forecasts", home=demo).stdout.splitlines()) > 2
    before = contents(demo)
    for arguments, where in (
        (["demo"], modelled),
        (["run", "--base-url", "http://127.0.0.1:9"], demo),
        (["import", modelled.archive], demo),
        (["import", demo.archive, "--league", "EPL"], None),
    ):
        assert "never mix" in cli(*arguments, home=where, status=1).stderr
    assert contents(demo) == before


def test_max_age_tells_that_the_schedule_has_died(home, site):
    site.fault = lambda path, payload: (403, b"No")
    cli("ingest", *site.options(), home=home, status=1)
    assert "has published" in cli("status", "--max-age", 1, home=home, status=1).stderr
    site.fault = lambda path, payload: None
    cli("ingest", *site.options(), home=home)
    cli("status", "--max-age", 1, home=home)
    (record,) = (
        file for file in home.runs.glob("*.json") if '"complete"' in file.read_text("utf-8")
    )
    record.write_text(
        json.dumps(json.loads(record.read_text("utf-8")) | {"finished_at": "2020-01-01T00:00:00"})
    )
    cli("rebuild", home=home)
    assert "2020-01-01" in cli("status", "--max-age", 1, home=home, status=1).stderr


def test_an_import_into_a_closed_pipe_publishes_and_says_so(home, tmp_path):
    shots_of(SimulatedLeague("EPL", clubs=4), 2020).to_csv(tmp_path / "EPL.csv")
    with start("import", tmp_path / "EPL.csv", "--no-model", home=home) as run:
        run.stdout.close()
        assert "pipe was closed" in run.stderr.read()
    assert run.returncode == 1
    assert value(home, "select complete from coverage") == 12


@pytest.mark.parametrize("form", ["csv", "json", "table", "parquet"])
def test_the_shared_format_variable_breaks_no_command(modelled, tmp_path, form):
    for command in (["status"], ["sql", "select 1"], ["export", tmp_path]):
        assert cli(*command, home=modelled, env={"SHOTBASE_FORMAT": form}).stdout
    cli("status", "--format", "csv", home=modelled, status=2)


def test_two_teams_mean_their_meetings(modelled):
    one, other = value(
        modelled, "select [home_team, away_team] from matches order by match_id limit 1"
    )
    found = json.loads(
        cli("scorelines", "--team", one, "--team", other, "--format", "json", home=modelled).stdout
    )
    assert {frozenset((m["home_team"], m["away_team"])) for m in found} == {frozenset((one, other))}
    assert cli("scorelines", home=modelled, env={"SHOTBASE_TEAM": one}).stdout.count(one) > len(
        found
    )


@pytest.mark.parametrize(
    "query",
    [
        "from shot_details order by shot_id limit 300",
        """select unnest(['=1', '''@x', 'a,"b"', '-,', chr(10), chr(13) || 'x', '', null, 'Zoë']) as "=a", 'nan'::double as b, 1e-7::double as b, 2.50 as c, 1e22::double as d;""",
        "select null::int as n",
        "from shots limit 0",
        "select 1 as n; -- the end",
        "describe shots",
    ],
)
def test_long_output_is_written_as_short_output_is(modelled, capsys, query):
    for form, read in (
        ("csv", lambda text: list(csv.reader(io.StringIO(text, newline="")))),
        ("json", json.loads),
    ):
        with connect(modelled.path) as db:
            print_query(db, query, form)
            fast = capsys.readouterr().out
            print_result(db.execute(query), form)
        assert read(fast) == read(capsys.readouterr().out)


def test_a_long_table_loses_no_row_and_cuts_no_cell(modelled):
    lines = cli(
        "sql", "select repeat('x', 1 + (range = 4999)::int * 50) from range(5000)", home=modelled
    ).stdout.splitlines()
    assert (len(lines), lines[-1]) == (5002, "x" * 51)
