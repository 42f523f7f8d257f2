"""A table of Understat's fixtures, as a fixture list for each league and season in it."""

import ast
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa

from etl.importers.contents import Contents, FoundList, real_league
from etl.importers.errors import RefusedError
from etl.importers.formats import cells
from etl.importers.formats.dates import date_parser
from etl.importers.formats.table import MISSING, Table, as_records, as_text, fold
from etl.understat import payloads
from etl.understat.mending import are_few
from etl.understat.placement import league_of, season_of, spread_leagues

Row = dict[str, Any]

# Each field of the source's list, with a dot where it is nested, and its other names.
_OTHER_NAMES = {
    "id": ["match_id", "game_id"],
    "isResult": [],
    "datetime": ["date"],
    "league": [],
    "season": [],
    "h.id": ["home_id", "home_team_id"],
    "h.title": ["home_team", "h_team"],
    "a.id": ["away_id", "away_team_id"],
    "a.title": ["away_team", "a_team"],
    "goals.h": ["home_goals", "h_goals"],
    "goals.a": ["away_goals", "a_goals"],
    "xG.h": ["home_xG", "h_xG"],
    "xG.a": ["away_xG", "a_xG"],
    "forecast.w": ["forecast_win"],
    "forecast.d": ["forecast_draw"],
    "forecast.l": ["forecast_loss"],
}
_FIELD_BY_NAME = {
    fold(name): field for field, others in _OTHER_NAMES.items() for name in (field, *others)
}
_NEEDED = ("id", "datetime", "h.title", "a.title", "goals.h", "goals.a", "xG.h", "xG.a")
_FLAGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def count_fixture_columns(names: Iterable[str]) -> int:
    """Count the needed fields that these columns give. Without clubs and xG the count is 0."""
    folded = set(map(fold, names))
    fields = {_FIELD_BY_NAME.get(name) for name in folded}
    fields |= {field for field in _NEEDED if fold(field.partition(".")[0]) in folded}
    return len(fields.intersection(_NEEDED)) if {"h.title", "xG.h"} <= fields else 0


def is_surely_understats(names: Iterable[str]) -> bool:
    """Whether the table has a column that only Understat's fixtures have.

    An id, clubs, goals and xG could be anyone's, and their xG must not pass as Understat's.
    """
    fields = {_FIELD_BY_NAME.get(fold(name)) for name in names if fold(name) != "date"}
    return "id" in fields and not fields.isdisjoint({"datetime", "isResult", "forecast.w"})


def read_fixtures(table: Table) -> Contents:
    rows = _typed_rows(_flattened(table))
    if not rows:
        raise RefusedError("the table has no rows")
    clubs = [(row["h.title"], row["a.title"]) for row in rows]
    leagues = [league_of(pair) or row.get("league") for row, pair in zip(rows, clubs, strict=True)]
    by_league = defaultdict(list)
    for row, league in zip(rows, spread_leagues(clubs, leagues), strict=True):
        by_league[league].append(row)
    contents = Contents(notes=table.notes)
    for league, league_rows in by_league.items():
        for season_rows in _by_season(league_rows):
            contents.lists.append(_as_list(season_rows, league))
    return contents


def _as_list(rows: list[Row], league: str | None) -> FoundList:
    payload = json.dumps({"dates": list(map(_listing, rows)), "teams": {}}, default=str).encode()
    stated_league = league if rows[0].get("league") else None
    parsed = payloads.parse(payloads.LEAGUE, payload)
    return FoundList(payload, parsed, stated_league, rows[0].get("season"))


def _flattened(table: Table) -> Table:
    """Add a column for each key of a column of objects, such as pandas saves for `goals`."""
    names, columns = list(table.names), list(table.columns)
    for column, name in enumerate(table.names):
        for field in _OTHER_NAMES:
            parent, _, key = field.partition(".")
            if key and fold(parent) == fold(name):
                names.append(field)
                columns.append(table.convert(column, partial(_value_of_key, key), pa.string()))
    return replace(table, names=names, columns=columns)


def _value_of_key(key: str, text: str) -> str:
    try:
        return "" if text in MISSING else as_text(ast.literal_eval(text).get(key))
    except (SyntaxError, ValueError, AttributeError, TypeError, RecursionError, MemoryError):
        raise ValueError(f"{text!r:.80} is not an object with {key!r}") from None


def _find_columns(table: Table) -> dict[str, int]:
    """Return the index of each field's column. Of two for one field, the source's name wins."""
    columns: dict[str, int] = {}
    own_names = {}
    for column, name in enumerate(table.names):
        if name.strip() in _OTHER_NAMES:
            own_names[name.strip()] = column
        elif fold(name) in _FIELD_BY_NAME:
            columns[_FIELD_BY_NAME[fold(name)]] = column
    columns |= own_names
    missing = [field for field in _NEEDED if field not in columns]
    if missing:
        raise RefusedError(f"the fixture list has no column for {', '.join(missing)}")
    return columns


def _typed_rows(table: Table) -> list[Row]:
    columns = _find_columns(table)
    if table.ends_abruptly and max(columns.values()) == len(table.names) - 1:
        _refuse_if_cut(table)
    decimal = cells.decimal_mark(table.distinct(columns["xG.h"]))
    whole_number = partial(cells.whole_number, decimal=decimal)

    def parser_and_type(field: str) -> tuple[Callable[[str], Any], pa.DataType]:
        if field == "id":
            return whole_number, pa.int64()
        if field == "datetime":
            return date_parser(table.distinct(columns[field])), pa.timestamp("s")
        if field == "isResult":
            return lambda text: _FLAGS.get(text.lower()), pa.bool_()
        if field == "league":
            return cells.optional(real_league), pa.string()
        if field == "season":
            return cells.optional(partial(cells.season, decimal=decimal)), pa.int64()
        if field.endswith("title"):
            return payloads.clean_name, pa.string()
        if field.startswith(("xG", "forecast")):
            return cells.optional(cells.number), pa.float64()
        return cells.optional(whole_number), pa.int64()

    fields = [field for field in _OTHER_NAMES if field in columns]
    return as_records(
        {f: table.convert(columns[f], *parser_and_type(f)).to_pylist() for f in fields}
    )


def _refuse_if_cut(table: Table) -> None:
    """Refuse a table that ends inside its last value.

    A number that has lost its last digits is still a number, so only its length tells.
    """
    *earlier, last = map(len, table.text(len(table.names) - 1).to_pylist())
    if 0 < last < min(filter(None, earlier), default=0):
        raise table.refusal(-1, -1, "the value is shorter than any other. Is the file cut off?")


def _by_season(rows: list[Row]) -> list[list[Row]]:
    """Split one league's rows by season.

    The source has a few wrong dates, so a few outside a season do not start another, unless a
    pairing comes again.
    """
    seasons = [row.get("season") or season_of(row["datetime"]) for row in rows]
    strays = len(rows) - max(Counter(seasons).values())
    pairings = {(row["h.title"], row["a.title"]) for row in rows}
    if len(pairings) == len(rows) and are_few(strays, len(rows) // 5):
        return [rows]
    by_season = defaultdict(list)
    for row, season in zip(rows, seasons, strict=True):
        by_season[season].append(row)
    return [by_season[season] for season in sorted(by_season)]


def _listing(row: Row) -> dict[str, Any]:
    """Return a row as the source lists a fixture."""
    is_result = row.get("isResult")
    if is_result is None:
        is_result = None not in (row["goals.h"], row["goals.a"])
    listing = {"id": row["id"], "datetime": row["datetime"], "isResult": is_result}
    for field, value in row.items():
        parent, _, key = field.partition(".")
        if key and (value is not None or parent in ("goals", "xG")):
            listing.setdefault(parent, {})[key] = value
    return listing
