"""A table with one shot a row, as the source's match payloads."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import median
from typing import Any, get_args, get_type_hints

from pydantic import TypeAdapter, ValidationError

from etl.errors import BadPayloadError
from etl.importers.dates import date_reader
from etl.importers.found import Found, FoundMatch, RefusedError, real_league
from etl.importers.tables import MISSING, Table, fold
from etl.understat import payloads
from etl.understat.fixtures import refuse_date_outside
from etl.understat.payloads import LAST_ACTIONS, MATCH, SHOT_FIELDS, LineUps, Match, Shot
from etl.understat.scope import parse_season

_FIELD_BY_NAME = {fold(field): field for field in (*SHOT_FIELDS, "league")} | {
    "shotid": "id",
    "homeaway": "h_a",
    "hometeam": "h_team",
    "awayteam": "a_team",
    "homegoals": "h_goals",
    "awaygoals": "a_goals",
}
_OF_THE_MATCH = {
    "id",
    "match_id",
    "league",
    "season",
    "date",
    "h_team",
    "a_team",
    "h_goals",
    "a_goals",
}
_WHOLE_NUMBERS = ("id", "minute", "player_id", "match_id", "h_goals", "a_goals")
_SHOTS = TypeAdapter(list[Shot])
_NO_LINE_UPS: LineUps = {"h": {}, "a": {}}


def shot_likeness(names: Iterable[str]) -> int:
    """How many of these columns only a table of shots would have."""
    return len({_FIELD_BY_NAME.get(fold(name), "id") for name in names} - _OF_THE_MATCH)


def read_shots(
    table: Table, season: int | None = None, line_ups: dict[int, LineUps] | None = None
) -> Found:
    """`season` is for a table that has no such column."""
    places = _find_columns(table, season)
    if not table.places:
        raise RefusedError("the table has no rows")
    _refuse_if_cut(table, places)
    columns = {
        field: table.convert(at, _reader(field, table, places)) for field, at in places.items()
    }
    columns.setdefault("season", [season] * len(table.places))
    _refuse_if_altered(table, places, columns)

    rows_by_match = defaultdict(list)
    for row, match_id in enumerate(columns["match_id"]):
        rows_by_match[match_id].append(row)
    values = list(zip(*(columns[field] for field in SHOT_FIELDS), strict=True))
    leagues = columns.get("league")
    found = Found()
    first_rows: dict[int, int] = {}
    for row, shot_id in enumerate(columns["id"]):
        if values[first := first_rows.setdefault(shot_id, row)] != values[row]:
            cause = (
                f"shot {shot_id} is also on {table.unit} {table.places[first]}, with other values"
            )
            raise table.refusal(row, places["id"], cause)
    for match_id, all_rows in rows_by_match.items():
        rows = [first_rows[shot_id] for shot_id in sorted({values[row][0] for row in all_rows})]
        try:
            shots = _SHOTS.validate_python(
                [dict(zip(SHOT_FIELDS, values[r], strict=True)) for r in rows]
            )
        except ValidationError as error:
            problem = error.errors()[0]
            row, field = rows[int(problem["loc"][0])], str(problem["loc"][1])
            cause = f"{problem['msg']} (found {problem['input']!r:.80})"
            raise table.refusal(row, places[field], cause) from None
        named = {leagues[row] for row in rows} - {None} if leagues else set()
        try:
            if len(named) > 1:
                raise BadPayloadError("its shots disagree about the league")
            match = as_match(shots, (line_ups or {}).get(match_id, _NO_LINE_UPS))
            refuse_date_outside(match_id, shots[0]["date"], shots[0]["season"])
            payload = MATCH.dump_json(match)
            found.matches.append(FoundMatch.of(match, match_id, payload, min(named, default=None)))
        except BadPayloadError as error:
            raise table.refusal(rows[0], places["match_id"], f"match {match_id}: {error}") from None
    found.novelties = {f"last action {new!r}" for new in {*columns["lastAction"]} - LAST_ACTIONS}
    return found


def as_match(shots: list[Shot], line_ups: LineUps) -> Match:
    home, away = ([shot for shot in shots if shot["h_a"] == side] for side in "ha")
    if max(len(home), len(away)) > payloads.MAX_SHOTS_A_SIDE:
        raise BadPayloadError(f"a side has over {payloads.MAX_SHOTS_A_SIDE} shots")
    return {"shots": {"h": home, "a": away}, "rosters": line_ups}


def _find_columns(table: Table, season: int | None) -> dict[str, int]:
    candidates = defaultdict(list)
    for place, name in enumerate(table.names):
        if field := _FIELD_BY_NAME.get(fold(name)):
            candidates[field].append(place)
    if missing := [
        f for f in SHOT_FIELDS if f not in candidates and not (f == "season" and season)
    ]:
        hint = ". Pass --season" if missing == ["season"] else ""
        raise RefusedError(f"the header has no column for {', '.join(missing)}{hint}")
    for field, places in candidates.items():
        if len(places) > 1:
            places[:] = [p for p in places if not _is_row_number(table, p)] or places
            if any(table.columns[place] != table.columns[places[0]] for place in places):
                names = " and ".join(repr(table.names[place]) for place in places)
                raise RefusedError(f"the columns {names} differ, and either could be {field}")
    return {field: places[0] for field, places in candidates.items()}


def _is_row_number(table: Table, place: int) -> bool:
    values = [value.strip() for value in table.columns[place].to_pylist()]
    return any(values == [*map(str, range(start, start + len(values)))] for start in (0, 1))


def _refuse_if_cut(table: Table, places: dict[str, int]) -> None:
    last = len(table.names) - 1
    if table.ends_abruptly and places["lastAction"] == last:
        value = table.columns[last][-1].as_py().strip()
        if value not in LAST_ACTIONS and any(known.startswith(value) for known in LAST_ACTIONS):
            raise table.refusal(-1, last, f"the file is cut off at {value!r}")


def _refuse_if_altered(table: Table, places: dict[str, int], columns: dict[str, list[Any]]) -> None:
    """Changes that leave every value valid by itself. They only show over a number of rows."""
    attempts = [x for x, r in zip(columns["X"], columns["result"], strict=True) if r != "OwnGoal"]
    if len(attempts) < 20:
        return
    if median(attempts) < 0.5:
        cause = "most shots are in their own half, so the coordinates are flipped or rescaled"
        raise table.refusal(0, places["X"], cause)
    if {*table.distinct(places["lastAction"])} <= MISSING - {"None"}:
        raise table.refusal(0, places["lastAction"], "the column is empty, and the model needs it")


def _reader(field: str, table: Table, places: dict[str, int]) -> Callable[[str], Any]:
    # X is always a fraction, so it shows which mark this file uses for decimals.
    decimal = "," if "," in "".join(table.columns[places["X"]][:1000].to_pylist()) else "."
    if field in _WHOLE_NUMBERS:
        return lambda text: _whole_number(text, decimal)
    if field in ("X", "Y", "xG"):
        return lambda text: _fraction(text, field)
    if field == "date":
        return date_reader(table.distinct(places[field]))
    if field == "season":
        return lambda text: parse_season(
            text.replace("-", "/") if text[4:5] in ("/", "-") else str(_whole_number(text, decimal))
        )
    if field == "league":
        return lambda text: None if text in MISSING else real_league(text)
    if field == "player_assisted":
        return lambda text: None if text in MISSING else text
    if field == "lastAction":
        # pandas reads the source's `None` as a missing value, and saves a blank.
        return lambda text: "None" if text in MISSING else _SPELLINGS[field].get(fold(text), text)
    return lambda text: _SPELLINGS[field].get(fold(text), text) if field in _SPELLINGS else text


_SPELLINGS = {
    field: {fold(word): word for word in get_args(get_type_hints(Shot)[field])}
    for field in ("result", "situation", "shotType")
} | {
    "lastAction": {fold(word): word for word in LAST_ACTIONS},
    "h_a": {"h": "h", "a": "a", "home": "h", "away": "a"},
}


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a number" if text else "the value is missing") from None


def _whole_number(text: str, decimal: str) -> int:
    if text.isdecimal():
        return int(text)
    grouping = "[ \u00a0\u202f'" + ("." if decimal == "," else ",") + "]"
    if re.fullmatch(rf"\d{{1,3}}({grouping}\d{{3}})+([{decimal}]0+)?", text):
        text = re.sub(grouping, "", text)
    number = _number(text.replace(decimal, "."))
    if not number.is_integer():
        raise ValueError(f"{text!r} is not a whole number")
    return int(number)


def _fraction(text: str, field: str) -> float:
    number = _number(text.replace(",", "."))
    if not math.isfinite(number):
        raise ValueError(f"{text!r} is not a number")
    if not 0 <= number <= 1:
        hint = "" if field == "xG" else " of the pitch. The coordinates look rescaled"
        raise ValueError(f"{text} is not a fraction from 0 to 1{hint}")
    return number
