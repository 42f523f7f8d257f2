"""A command that a message names works, as it is written, on the home at hand."""

import re
from datetime import date, timedelta

import pytest

from tests.helpers import cli, load, shell_words
from warehouse.home import add_home_option


def commands_in(message):
    return [shell_words(command) for command in re.findall(r"`shotbase ([^`]*)`", message)]


def test_a_command_gets_the_home_unless_that_is_the_default(tmp_path, monkeypatch):
    message, other = "Run `shotbase model`, or `shotbase demo`. See `runs`.", tmp_path / "it's mine"
    monkeypatch.setenv("SHOTBASE_HOME", str(tmp_path))
    assert add_home_option(message, tmp_path) == add_home_option(message, None) == message
    once = add_home_option(message, other)
    assert commands_in(once) == [["model", "--home", str(other)], ["demo"]]
    assert add_home_option(once, other) == once


def test_the_advice_for_a_fixture_with_no_forecast_makes_one(modelled_copy, big_site):
    day = big_site.today + timedelta(30)
    (advice,) = commands_in(cli("forecasts", "--today", day, home=modelled_copy).stderr)
    cli(*advice)
    assert cli("forecasts", "--today", day, home=modelled_copy).stderr == ""


def test_with_no_coming_fixture_a_run_is_advised_only_where_it_could_bring_one(modelled):
    (advice,) = commands_in(cli("forecasts", home=modelled).stderr)
    assert advice == ["run", "--leagues", "EPL", "--seasons", "2014-", "--home", str(modelled.path)]
    for options in (("--season", 2020), ("--today", date(2023, 1, 1)), ("--match", 5)):
        assert commands_in(cli("forecasts", *options, home=modelled).stderr) == []


@pytest.mark.parametrize(("command", "status"), [("scorelines", 1), ("status", 0)])
def test_a_model_is_not_advised_without_the_shots_for_one(home, save, command, status):
    results = "date,home_team,away_team,home_goals,away_goals\n2021-09-04,Lille,Lyon,2,1\n"
    load(home, save("results.csv", results))
    said = cli(command, home=home, status=status).output
    assert commands_in(said) == [["run", "--home", str(home.path)]]
