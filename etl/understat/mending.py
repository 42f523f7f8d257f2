"""Mending a payload in which a few fields break their rules, so that the rest can be loaded."""

from collections.abc import Sequence
from typing import Any

FieldPath = Sequence[int | str]
"""The keys and indexes that lead to a field, such as `("shots", "h", 3, "X")`."""

OFF_PITCH = 0.05
"""How far outside 0 to 1 a position may be, and still be moved onto the line."""
MOST_ODD_ROWS = 10
"""More odd shots or fixtures than this, or half of them, is a change of format."""

FIXTURE_LEFT_OUT = "the fixture is left out"
_DROPPED = object()
"""Stands in for a dropped fixture until the end, so that the other paths' indexes stay right."""


class _UnmendableError(Exception):
    pass


def are_few(odd_rows: int, all_rows: int) -> bool:
    """Whether this many odd rows are slips, and not a sign of another format."""
    return odd_rows <= MOST_ODD_ROWS and odd_rows < all_rows / 2


def mend(payload: Any, broken: list[FieldPath]) -> list[str] | None:
    """Mend the broken fields in place. Return what was done to each, or None if that fails."""
    try:
        if not _are_few_rows(payload, broken):
            return None
        remedies = [_mend_field(payload, path) for path in broken]
    except (_UnmendableError, LookupError, TypeError, ValueError):
        return None
    if "dates" in payload:
        payload["dates"] = [entry for entry in payload["dates"] if entry is not _DROPPED]
    return remedies


def _are_few_rows(payload: Any, broken: list[FieldPath]) -> bool:
    """Whether the broken fields are in only a few shots, or a few fixtures."""
    odd_shots = {tuple(path[:3]) for path in broken if path[0] == "shots"}
    if odd_shots:
        return are_few(len(odd_shots), sum(map(len, payload["shots"].values())))
    odd_fixtures = {path[1] for path in broken if path[0] == "dates" and "forecast" not in path}
    return not odd_fixtures or are_few(len(odd_fixtures), len(payload["dates"]))


def _mend_field(payload: Any, path: FieldPath) -> str:
    """Mend one field, or leave out the smallest part that has it. Return what was done."""
    match path:
        case ["shots", side, int(row), str(field)]:
            return _mend_shot(payload["shots"][side][row], field)
        case ["rosters", *rest]:
            return _mend_line_ups(payload, rest)
        case ["dates", int(row), *rest]:
            return _mend_fixture(payload["dates"], row, rest)
        case ["match_info", *_]:
            payload.pop("match_info", None)
            return "left out"
        case ["teams", key, "history", int(row), "ppda" | "deep" as field, *_] if payload["teams"]:
            payload["teams"][key]["history"][row].pop(field, None)
            return "left out"
        case ["teams", _, *_]:
            payload["teams"] = {}
            return "pressing figures are left out"
    raise _UnmendableError


def _mend_shot(shot: dict[str, Any], field: str) -> str:
    stand_ins = {
        "player": f"Player {shot['player_id']}",
        "player_assisted": None,
        "lastAction": "None",
        "situation": "Unknown",
        "shotType": "Unknown",
    }
    if field in ("X", "Y") and -OFF_PITCH <= float(shot[field]) <= 1 + OFF_PITCH:
        shot[field] = min(max(float(shot[field]), 0), 1)
    elif field in stand_ins:
        shot[field] = stand_ins[field]
    else:
        raise _UnmendableError
    return f"read as {shot[field]!r}"


def _mend_line_ups(payload: Any, path: FieldPath) -> str:
    # The row is gone if an earlier fault has cost the line-ups.
    if len(path) == 3 and path[1] in payload["rosters"][path[0]]:
        side, key, field = path
        row = payload["rosters"][side][key]
        if field == "player":
            row[field] = _name_from_shots(payload, row.get("player_id"))
            return f"read as {row[field]!r}"
        if field == "position":
            row[field] = "unknown"
            return "read as 'unknown'"
        if field in ("xGChain", "xGBuildup"):
            del row[field]
            return "left out"
    payload["rosters"] = {"h": {}, "a": {}}
    return "the line-ups are left out"


def _name_from_shots(payload: Any, player_id: object) -> str:
    for shots in payload["shots"].values():
        for shot in shots:
            if str(shot["player_id"]) == str(player_id) and shot.get("player"):
                return str(shot["player"])
    return f"Player {player_id}"


def _mend_fixture(fixtures: list[Any], row: int, path: FieldPath) -> str:
    field = path[0] if path else None
    if fixtures[row] is _DROPPED:
        return "left out"
    if field == "forecast":
        fixtures[row].pop("forecast", None)
        return "left out"
    if field == "xG":
        fixtures[row]["xG"] = {"h": None, "a": None}
        return "left out"
    fixtures[row] = _DROPPED
    return FIXTURE_LEFT_OUT
