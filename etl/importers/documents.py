"""League and match JSON, saved pages, and Shotbase's archive files."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup

from etl.archive import envelope
from etl.importers import tables
from etl.importers.any_table import likeness, read_table
from etl.importers.found import (
    Found,
    FoundList,
    FoundMatch,
    FoundResults,
    RefusedError,
    UnrelatedError,
    real_league,
)
from etl.importers.json_shapes import as_records, decode
from etl.understat import payloads
from etl.understat.scope import LEAGUE_BY_ID, parse_season

MAX_PAGE_BYTES = 16_000_000
# Pages, and soccerdata's cache of them, name the same parts differently.
_TODAYS_NAME = {f"{name}Data": name for name in ("dates", "teams", "players", "shots", "rosters")}
_DEEPEST = 6
_EMBEDDED = re.compile(r"(\w+)\s*=\s*JSON\.parse\(\s*'([^']*)'")


def read_json(text: str, season: int | None) -> list[Found]:
    content = decode(text)
    if isinstance(content, dict) and {"shotbase", "payload"} <= content.keys():
        return [_archive_file(text.encode(), content)]
    if not (found := list(_search(content, season, _DEEPEST))):
        raise UnrelatedError("JSON with no shots or fixtures")
    return found


def _search(content: Any, season: int | None, depth: int) -> Iterator[Found]:
    """Every match, list and table in it, however it is wrapped."""
    if isinstance(content, dict):
        if found := _parts(content):
            yield found
            return
        content = as_records(content, likeness) or list(content.values())
    if not isinstance(content, list) or not depth:
        return
    if content and isinstance(first := content[0], dict) and _is_row(first):
        yield read_table(tables.from_records(content), season)
    else:
        for part in content:
            yield from _search(part, season, depth - 1)


def _is_row(item: dict[str, Any]) -> bool:
    return bool(likeness(list(item))) and not all(isinstance(v, dict | list) for v in item.values())


def read_page(text: str, season: int | None) -> list[Found]:
    page = BeautifulSoup(text, "html.parser")
    scripts = "\n".join(script.string or "" for script in page.find_all("script"))
    parts = {
        name: decode(unquote(escaped.replace("%", "%25").replace("\\x", "%")))
        for name, escaped in _EMBEDDED.findall(scripts)
        if name in _TODAYS_NAME or name == "match_info"
    }
    if parts or "JSON.parse('\\x" in text:
        if not re.search(r"(?i)</(html|body)\s*>", text):
            raise RefusedError("the page has no closing </html>, so data may be missing from it")
    else:
        raise UnrelatedError(
            "a web page with no Understat data, as are any saved since December 2025"
        )
    if not (found := list(_search(parts, season, _DEEPEST))):
        raise UnrelatedError("an Understat page with no shots or fixtures")
    chosen = {
        name: str(option["value"])
        for name in ("league", "season")
        if (option := page.select_one(f"select[name={name}] option[selected][value]"))
    }
    try:
        for listed in (listed for each in found for listed in each.lists):
            listed.league = real_league(chosen["league"]) if "league" in chosen else None
            listed.season = parse_season(chosen["season"]) if "season" in chosen else None
    except ValueError as error:
        raise RefusedError(str(error)) from None
    return found


def _parts(content: dict[str, Any]) -> Found | None:
    """A league's list or a match, as the source gives it."""
    parts = {_TODAYS_NAME.get(name, name): value for name, value in content.items()}
    if (
        all(isinstance(parts.get(side), list) for side in payloads.SIDES)
        and "datetime" not in parts
    ):
        parts = {"shots": {side: parts[side] for side in payloads.SIDES}}
    if "dates" in parts and "teams" in parts:
        kept = {name: parts[name] for name in ("dates", "teams", "players") if name in parts}
        payload = json.dumps(kept).encode()
        parsed = payloads.parse(payloads.LEAGUE, payload)
        return Found(lists=[FoundList(payload, parsed)]) if parsed["dates"] else None
    if not (isinstance(sides := parts.get("shots"), dict) and sides.keys() & payloads.SIDES):
        return None
    given = {name: parts[name] for name in ("shots", "rosters", "match_info") if name in parts}
    payload = json.dumps({"rosters": {"h": {}, "a": {}}, **given}).encode()
    match = payloads.parse(payloads.MATCH, payload)
    shots, info = payloads.all_shots(match), match.get("match_info")
    if not shots and not info:
        return None
    match_id = info["id"] if info else shots[0]["match_id"]
    league = LEAGUE_BY_ID.get(info["league_id"]) if info else None
    return Found([FoundMatch.of(match, match_id, payload, league)], [], payloads.novelties(match))


def _archive_file(text: bytes, content: dict[str, Any]) -> Found:
    """Read another home's archive file.

    The stamp is kept, so that a colleague's revisions stay in their order.
    """
    stamp = payloads.parse(envelope.STAMP, content["shotbase"])
    try:
        stamp = replace(stamp, league=real_league(stamp.league))
    except ValueError as error:
        raise RefusedError(str(error)) from None
    payload = envelope.sealed_payload(text)
    if stamp.results_only:
        return Found(results=[FoundResults(payload, stamp.league, stamp.season, stamp)])
    if stamp.match_id is None:
        parsed = payloads.parse(payloads.LEAGUE, payload)
        return Found(lists=[FoundList(payload, parsed, stamp.league, stamp.season, stamp)])
    match = payloads.parse(payloads.MATCH, payload)
    return Found([FoundMatch.of(match, stamp.match_id, payload, stamp.league, stamp)])
