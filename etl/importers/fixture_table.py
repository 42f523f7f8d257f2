"""A table with one fixture a row, as a league list for each league and season in it."""

import ast
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa

from etl.importers import cells
from etl.importers.dates import date_reader
from etl.importers.found import Found, FoundList, RefusedError, real_league
from etl.importers.tables import MISSING, Table, as_text, fold
from etl.understat import payloads
from etl.understat.mending import are_few
from etl.understat.placement import league_of, season_of

# Each field as the source's list has it when flattened, and its other names.
_NAMES = {
    "id": "match_id game_id", "isResult": "", "datetime": "date", "league": "", "season": "",
    "h.id": "home_id home_team_id", "h.title": "home_team h_team",
    "a.id": "away_id away_team_id", "a.title": "away_team a_team",
    "goals.h": "home_goals h_goals", "goals.a": "away_goals a_goals",
    "xG.h": "home_xG h_xG", "xG.a": "away_xG a_xG",
    "forecast.w": "forecast_win", "forecast.d": "forecast_draw", "forecast.l": "forecast_loss",
}  # fmt: skip
_FIELD_BY_NAME = {fold(name): f for f, others in _NAMES.items() for name in (f, *others.split())}
_NEEDED = ("id", "datetime", "h.title", "a.title", "goals.h", "goals.a", "xG.h", "xG.a")
_NESTED = ("h", "a", "goals", "xG", "forecast")
_FLAGS = dict.fromkeys(("true", "1", "yes"), True) | dict.fromkeys(("false", "0", "no"), False)


def fixture_likeness(names: Iterable[str]) -> int:
    """How many of the needed columns these are. 0 without clubs and xG, as for other results."""
    present = {*map(fold, names)}
    fields = {_FIELD_BY_NAME.get(name) for name in present}
    fields |= {field for field in _NEEDED if fold(field.partition(".")[0]) in present}
    return len(fields.intersection(_NEEDED)) if {"h.title", "xG.h"} <= fields else 0


def is_surely_understats(names: Iterable[str]) -> bool:
    """An id, clubs, goals and xG could be anyone's, whose xG must not pass as Understat's."""
    fields = {_FIELD_BY_NAME.get(fold(name)) for name in names if fold(name) != "date"}
    return "id" in fields and bool(fields & {"datetime", "isResult", "forecast.w"})


def read_fixtures(table: Table) -> Found:
    values = _columns(_flattened(table))
    by_league = defaultdict(list)
    for row in (
        dict(zip(values, each, strict=True)) for each in zip(*values.values(), strict=True)
    ):
        by_league[league_of([row["h.title"], row["a.title"]]) or row.get("league")].append(row)
    unplaced = by_league.pop(None, [])
    for league in by_league:  # two promoted clubs are placed by the others that they meet
        clubs = {row[side] for row in by_league[league] for side in ("h.title", "a.title")}
        by_league[league] += [row for row in unplaced if row["h.title"] in clubs]
        unplaced = [row for row in unplaced if row["h.title"] not in clubs]
    found = Found(notes=table.notes)
    for league, rows in [*by_league.items(), (None, unplaced)]:
        for part in _by_season(rows):
            payload = json.dumps({"dates": [*map(_entry, part)], "teams": {}}, default=str).encode()
            stated = league if part[0].get("league") else None
            found.lists.append(
                FoundList(
                    payload, payloads.parse(payloads.LEAGUE, payload), stated, part[0].get("season")
                )
            )
    if not found.lists:
        raise RefusedError("the table has no rows")
    return found


def _flattened(table: Table) -> Table:
    """A column of objects, such as pandas saves for `h` or `goals`, as a column for each key."""
    names, columns = list(table.names), list(table.columns)
    for place, name in enumerate(table.names):
        for field in (f for f in _NAMES if fold(name) == fold(f.partition(".")[0]) and "." in f):
            names.append(field)
            columns.append(
                table.convert(place, partial(_member, field.partition(".")[2]), pa.string())
            )
    return replace(table, names=names, columns=columns)


def _member(key: str, text: str) -> str:
    try:
        return "" if text in MISSING else as_text(ast.literal_eval(text).get(key))
    except (SyntaxError, ValueError, AttributeError, TypeError, RecursionError, MemoryError):
        raise ValueError(f"{text!r:.80} is not an object with {key!r}") from None


def _columns(table: Table) -> dict[str, list[Any]]:
    places: dict[str, int] = {}
    # Where two columns could be one field, the source's own name wins.
    for place, name in sorted(enumerate(table.names), key=lambda named: named[1].strip() in _NAMES):
        if field := _FIELD_BY_NAME.get(fold(name)):
            places[field] = place
    if missing := [field for field in _NEEDED if field not in places]:
        raise RefusedError(f"the fixture list has no column for {', '.join(missing)}")
    decimal = cells.decimal_mark(table.distinct(places["xG.h"]))
    whole = partial(cells.whole_number, decimal=decimal)
    readers: dict[str, tuple[Callable[[str], Any], pa.DataType]] = {
        "id": (whole, pa.int64()),
        "datetime": (date_reader(table.distinct(places["datetime"])), pa.timestamp("s")),
        "isResult": (lambda text: _FLAGS.get(text.lower()), pa.bool_()),
        "league": (cells.optional(real_league), pa.string()),
        "season": (cells.optional(partial(cells.season, decimal=decimal)), pa.int64()),
    }
    for field in _NAMES.keys() - readers.keys():
        if field.endswith("title"):
            readers[field] = payloads.clean_name, pa.string()
        elif field.startswith(("xG", "forecast")):
            readers[field] = cells.optional(cells.number), pa.float64()
        else:
            readers[field] = cells.optional(whole), pa.int64()
    if table.ends_abruptly and max(places.values()) == len(table.names) - 1:
        _refuse_if_cut(table)
    return {f: table.convert(places[f], *readers[f]).to_pylist() for f in _NAMES if f in places}


def _refuse_if_cut(table: Table) -> None:
    """Refuse a table that ends inside its last value.

    A number that has lost its last digits is still a number, so only its length tells.
    """
    *earlier, last = map(len, table.text(len(table.names) - 1).to_pylist())
    if 0 < last < min(filter(None, earlier), default=0):
        raise table.refusal(-1, -1, "the value is shorter than any other. Is the file cut off?")


def _by_season(rows: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    """Dates a little outside a season do not start another, unless a pairing comes again."""
    seasons = [row.get("season") or season_of(row["datetime"]) for row in rows]
    strays = len(rows) - max(Counter(seasons).values(), default=0)
    pairings = {(row["h.title"], row["a.title"]) for row in rows}
    if len(pairings) == len(rows) and are_few(strays, len(rows) // 5):
        return [rows]
    return [
        [row for row, s in zip(rows, seasons, strict=True) if s == one]
        for one in sorted({*seasons})
    ]


def _entry(row: dict[str, Any]) -> dict[str, Any]:
    has_score = None not in (row["goals.h"], row["goals.a"])
    entry = {"id": row["id"], "datetime": row["datetime"]}
    entry["isResult"] = has_score if row.get("isResult") is None else row["isResult"]
    for field, value in row.items():
        part, _, key = field.partition(".")
        if part in _NESTED and (value is not None or part in ("goals", "xG")):
            entry.setdefault(part, {})[key] = value
    return entry
