"""Mending a payload in which a few fields break their rules, so that the rest can be loaded."""

from collections.abc import Sequence
from typing import Any

Place = Sequence[int | str]

OFF_PITCH = 0.05
"""How far outside 0 to 1 a position may be, and still be moved onto the line."""
MOST_ODD_ROWS = 10
"""Of shots or fixtures. More than this, or half of them, is a change of format."""

FIXTURE_LEFT_OUT = "the fixture is left out"
_DROPPED = object()


def mend(payload: Any, places: list[Place]) -> list[str] | None:
    """Change `payload` at these places. Returns what was done at each, or None if it cannot be."""
    try:
        if not _are_few(payload, places):
            return None
        done = [_mend_one(payload, place) for place in places]
    except (LookupError, TypeError, ValueError):
        return None
    if "dates" in payload:
        payload["dates"] = [entry for entry in payload["dates"] if entry is not _DROPPED]
    return done


def _are_few(payload: Any, places: list[Place]) -> bool:
    shots = {(*place[:3],) for place in places if place[0] == "shots"}
    fixtures = {
        (*place[:2],) for place in places if place[0] == "dates" and "forecast" not in place
    }
    if shots:
        return are_few(len(shots), sum(map(len, payload["shots"].values())))
    return not fixtures or are_few(len(fixtures), len(payload["dates"]))


def are_few(odd: int, rows: int) -> bool:
    return odd <= MOST_ODD_ROWS and odd < rows / 2


def _mend_one(payload: Any, place: Place) -> str:
    match place:
        case ["shots", side, int(row), str(field)]:
            return _mend_shot(payload["shots"][side][row], field)
        case ["rosters", side, key, "player" | "position" as field] if (
            key in payload["rosters"][side]
        ):
            row = payload["rosters"][side][key]
            row[field] = _name_of(payload, row.get("player_id")) if field == "player" else "unknown"
            return f"read as {row[field]!r}"
        case ["rosters", side, key, "xGChain" | "xGBuildup" as field] if (
            key in payload["rosters"][side]
        ):
            del payload["rosters"][side][key][field]
        case ["rosters", *_]:
            payload["rosters"] = {"h": {}, "a": {}}
            return "the line-ups are left out"
        case ["match_info", *_]:
            payload.pop("match_info", None)
        case ["dates", int(row), *_] if payload["dates"][row] is _DROPPED:
            pass
        case ["dates", int(row), "forecast", *_]:
            payload["dates"][row].pop("forecast", None)
        case ["dates", int(row), "xG", *_]:
            payload["dates"][row]["xG"] = {"h": None, "a": None}
        case ["dates", int(row), *_]:
            payload["dates"][row] = _DROPPED
            return FIXTURE_LEFT_OUT
        case ["teams", key, "history", int(row), "ppda" | "deep" as field, *_] if payload["teams"]:
            payload["teams"][key]["history"][row].pop(field, None)
        case ["teams", _, *_]:
            payload["teams"] = {}
            return "pressing figures are left out"
        case _:
            raise ValueError(place)
    return "left out"


def _mend_shot(shot: dict[str, Any], field: str) -> str:
    if field in ("X", "Y") and -OFF_PITCH <= float(shot[field]) <= 1 + OFF_PITCH:
        shot[field] = min(max(float(shot[field]), 0), 1)
    else:
        stand_ins = {"player": f"Player {shot['player_id']}", "player_assisted": None}
        stand_ins |= {"lastAction": "None", "situation": "Unknown", "shotType": "Unknown"}
        shot[field] = stand_ins[field]
    return f"read as {shot[field]!r}"


def _name_of(payload: Any, player_id: object) -> str:
    shots = (shot for side in payload["shots"].values() for shot in side)
    names = (shot.get("player") for shot in shots if str(shot["player_id"]) == str(player_id))
    return next(filter(None, names), f"Player {player_id}")
