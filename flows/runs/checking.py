"""The check step: the SQL checks, what has been lost, and whether the scope is whole."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import duckdb

from etl.sources.plan import SETTLED_AFTER
from etl.sources.summary import FetchSummary
from etl.understat.scope import (
    LeagueSeason,
    has_surely_begun,
    label,
    season_in_progress,
    seasons_in_words,
)
from flows.options import Options
from flows.runs.fetching import Fetched
from warehouse.advice import how_to_get_xg
from warehouse.connection import Connection, records, scalar
from warehouse.database import definitions
from warehouse.database.checks import run_checks
from warehouse.database.live_file import LiveFile
from warehouse.forecasts import frozen
from warehouse.home import HomeFolder
from warehouse.names import counted

log = logging.getLogger(__name__)

_MOST_LATE_FIXTURES = 15
"""More than a round, so that one postponed weekend is no alarm."""
_LONGEST_BREAK = timedelta(days=35)
_SEASONS_NAMED = 6

SeasonRows = dict[LeagueSeason, dict[str, Any] | None]
"""For each season in scope, its row of `sql/steps/season_gaps.sql`, or None if it is not held."""


@dataclass(frozen=True)
class Checked:
    problems: list[str]
    lacks_forecasts: bool
    """The published file has the last copy of some frozen forecasts."""


def check(
    db: Connection, live: LiveFile, options: Options, today: date, fetched: Fetched | None
) -> Checked:
    """Raise an error if the draft `db` must not be published, and return its lesser problems."""
    run_checks(db)
    lost = []
    if live.sound_reader:
        _warn_if_xg_is_lost(db, live.sound_reader)
        lost = _lost_forecasts(live.sound_reader, HomeFolder(options.home))
    gaps = _check_scope(db, options, today, fetched) if fetched else []
    return Checked(lost + gaps, bool(lost))


def _warn_if_xg_is_lost(db: Connection, published: Connection) -> None:
    query = "select count(*) from main.shot_xg"
    with suppress(duckdb.CatalogException):  # the analyst has dropped it
        if scalar(published, query) and not scalar(db, query):
            log.warning("There is no model any more, and so no xG. %s", how_to_get_xg(db))


def _lost_forecasts(published: Connection, home: HomeFolder) -> list[str]:
    days = frozen.lost_days(published, home.forecasts)
    if not days:
        return []
    return [
        f"The forecasts that were frozen on {', '.join(map(str, days))} are left out, since their "
        f"files in {home.forecasts} are missing or damaged. Restore those to get them back."
    ]


def _check_scope(db: Connection, options: Options, today: date, fetched: Fetched) -> list[str]:
    """Warn of what the scope lacks, and return the gaps that make the run incomplete."""
    db.execute(f"set variable today = date '{today}'")
    held = {(r["league"], r["season"]): r for r in records(db, definitions.step("season_gaps"))}
    seasons = {key: held.get(key) for key in options.league_seasons(today)}
    problems = []
    if list(fetched) != ["mirror"]:  # the mirror never has recent results
        problems += _seasons_behind(seasons, today)
    if unknown := _unknown_matches(seasons, today):
        if options.are_sources_chosen:
            log.warning("%s", unknown)
        else:
            problems.append(unknown)
    if list(fetched) != ["openfootball"] and (no_shots := _matches_without_shots(seasons)):
        if options.are_sources_chosen or _no_more_shots_can_be_had(fetched):
            log.warning("%s", no_shots)
        else:
            problems.append(no_shots)
    return problems


def _no_more_shots_can_be_had(fetched: Fetched) -> bool:
    """Whether asking again would bring no more shots.

    An outage of Understat does not count against that if the mirror was used, and worked.
    """
    mirror, understat = fetched.get("mirror"), fetched.get("understat", FetchSummary())
    if mirror is None:
        return not understat.failures
    return not mirror.failures and not understat.item_failures


def _unknown_matches(seasons: SeasonRows, today: date) -> str | None:
    """Name the past seasons of which some or all matches are not held in any form."""
    past = {key: row for key, row in seasons.items() if key[1] < season_in_progress(today)}
    sentences = []
    if absent := [key for key, row in past.items() if not row]:
        sentences.append(f"No match is held of {seasons_in_words(absent)}.")
    if missing := {key: row["not_held"] for key, row in past.items() if row and row["not_held"]}:
        sentences.append(f"Neither shots nor a result are held for {_by_season(missing)}.")
    return " ".join(sentences) or None


def _matches_without_shots(seasons: SeasonRows) -> str | None:
    counts = {key: row["without_shots"] for key, row in seasons.items() if row}
    if lacking := {key: count for key, count in counts.items() if count}:
        return f"A result, but no shots, is held for {_by_season(lacking)}."
    return None


def _by_season(counts: dict[LeagueSeason, int]) -> str:
    """Word some counts of matches, as in `7 matches: 5 of La_liga 2014/15, 2 of EPL 2021/22`."""
    total = counted(sum(counts.values()), "match", "es")
    if len(counts) > _SEASONS_NAMED:
        return f"{total}, in {seasons_in_words(counts)}"
    return f"{total}: " + ", ".join(f"{count} of {label(*key)}" for key, count in counts.items())


def _seasons_behind(seasons: SeasonRows, today: date) -> list[str]:
    """Return a problem for each season in progress that has fallen behind. Warn of other gaps."""
    problems = []
    for key, row in seasons.items():
        if cause := _why_behind(row, key[1], today):
            problems.append(f"{label(*key)} is behind in every source: {cause}")
        elif row and row["late"]:
            log.warning(
                "%s lacks the result of %s, from %s on. `shotbase import FILE` takes a table of "
                "them.",
                label(*key),
                counted(row["late"], "match", "es"),
                row["first_late"],
            )
    return problems


def _why_behind(row: dict[str, Any] | None, season: int, today: date) -> str | None:
    """Say why a season's results are too far behind to be trusted, if they are."""
    is_under_way = season == season_in_progress(today) and has_surely_begun(season, today)
    if not row:
        return "none has it" if is_under_way else None
    known = f"results are known up to {row['results_to']}" if row["results_to"] else "no result yet"
    if (
        row["late_since_stalling"] >= _MOST_LATE_FIXTURES
        and today < row["last_date"] + SETTLED_AFTER
    ):
        return f"{known}, and {row['late_since_stalling']} fixtures are over a week late"
    if is_under_way and row["not_held"] and row["last_date"] + _LONGEST_BREAK < today:
        return f"{known}, and none lists the fixtures after {row['last_date']}"
    return None
