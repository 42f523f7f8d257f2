"""League and match JSON, saved pages, and Shotbase's archive files."""

import json
import re
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup

from etl.archive import envelope
from etl.importers import tables
from etl.importers.found import (
    Found,
    FoundList,
    FoundMatch,
    RefusedError,
    UnrelatedError,
    real_league,
)
from etl.importers.shot_table import read_shots
from etl.understat import payloads
from etl.understat.scope import LEAGUE_BY_ID, parse_season

MAX_PAGE_BYTES = 16_000_000
# Pages, and soccerdata's cache of them, name the same parts differently.
_TODAYS_NAME = {f"{name}Data": name for name in ("dates", "teams", "players", "shots", "rosters")}
_EMBEDDED = re.compile(r"(\w+)\s*=\s*JSON\.parse\(\s*'([^']*)'")


def read_json(text: str, season: int | None) -> Found:
    content = _decode(text)
    if isinstance(content, list):
        return read_shots(tables.from_records(content), season)
    if {"shotbase", "payload"} <= content.keys():
        return _archive_file(text.encode(), content)
    return _parts(content, season)


def _decode(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise RefusedError(
            f"line {error.lineno}, column {error.colno}: "
            f"the JSON is cut off or broken ({error.msg})"
        ) from None
    except (RecursionError, ValueError) as error:
        raise RefusedError(f"the JSON cannot be read ({error})") from None


def read_page(text: str, season: int | None) -> Found:
    page = BeautifulSoup(text, "html.parser")
    scripts = "\n".join(script.string or "" for script in page.find_all("script"))
    parts = {
        name: _decode(unquote(escaped.replace("%", "%25").replace("\\x", "%")))
        for name, escaped in _EMBEDDED.findall(scripts)
        if name in _TODAYS_NAME or name == "match_info"
    }
    if parts or "JSON.parse('\\x" in text:
        if "</html>" not in text[-2000:].lower():
            raise RefusedError("the page is cut off")
    else:
        raise UnrelatedError(
            "a web page with no Understat data, as are any saved since December 2025"
        )
    found = _parts(parts, season)
    chosen = {
        name: str(option["value"])
        for name in ("league", "season")
        if (option := page.select_one(f"select[name={name}] option[selected][value]"))
    }
    try:
        for listed in found.lists:
            listed.league = real_league(chosen["league"]) if "league" in chosen else None
            listed.season = parse_season(chosen["season"]) if "season" in chosen else None
    except ValueError as error:
        raise RefusedError(str(error)) from None
    return found


def _parts(content: dict[str, Any], season: int | None) -> Found:
    parts = {_TODAYS_NAME.get(name, name): value for name, value in content.items()}
    if parts.keys() == {"h", "a"}:
        parts = {"shots": parts}
    if "dates" in parts and "teams" in parts:
        kept = {name: parts[name] for name in ("dates", "teams", "players") if name in parts}
        payload = json.dumps(kept).encode()
        parsed = payloads.parse(payloads.LEAGUE, payload)
        if not parsed["dates"]:
            raise UnrelatedError("a league list with no fixtures")
        return Found(lists=[FoundList(payload, parsed)])
    if isinstance(parts.get("shots"), list):  # a player's page
        return read_shots(tables.from_records(parts["shots"]), season)
    if "shots" not in parts:
        raise UnrelatedError("neither a league's list nor a match")
    given = {name: parts[name] for name in ("shots", "rosters", "match_info") if name in parts}
    payload = json.dumps({"rosters": {"h": {}, "a": {}}, **given}).encode()
    match = payloads.parse(payloads.MATCH, payload)
    shots, info = payloads.all_shots(match), match.get("match_info")
    if not shots and not info:
        raise UnrelatedError("a match with no shots")
    match_id = info["id"] if info else shots[0]["match_id"]
    league = LEAGUE_BY_ID.get(info["league_id"]) if info else None
    return Found([FoundMatch.of(match, match_id, payload, league)], [], payloads.novelties(match))


def _archive_file(text: bytes, content: dict[str, Any]) -> Found:
    """The stamp is kept, so that a colleague's revisions stay in their order."""
    stamp = payloads.parse(envelope.STAMP, content["shotbase"])
    try:
        stamp = replace(stamp, league=real_league(stamp.league))
    except ValueError as error:
        raise RefusedError(str(error)) from None
    payload = envelope.sealed_payload(text)
    if stamp.match_id is None:
        parsed = payloads.parse(payloads.LEAGUE, payload)
        return Found(lists=[FoundList(payload, parsed, stamp.league, stamp.season, stamp)])
    match = payloads.parse(payloads.MATCH, payload)
    return Found([FoundMatch.of(match, stamp.match_id, payload, stamp.league, stamp)])
