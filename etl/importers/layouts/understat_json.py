"""Understat's league and match JSON, as replies, as other tools' caches, or inside saved pages."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup

from etl.importers.contents import Contents, FoundList, FoundMatch, real_league
from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.formats.json_text import decode_json, from_records, records_in
from etl.importers.formats.table import Table
from etl.importers.formats.unpacking import decode
from etl.importers.layouts.table_kinds import header_score, read_tables_of_one_file
from etl.understat import payloads
from etl.understat.scope import LEAGUE_BY_ID, parse_season

MAX_PAGE_BYTES = 16_000_000
# Pages, and soccerdata's cache of them, name the same parts differently from today's replies.
_TODAYS_NAME = {f"{name}Data": name for name in ("dates", "teams", "players", "shots", "rosters")}
_DEEPEST_NESTING = 6
_JSON_IN_A_SCRIPT = re.compile(r"(\w+)\s*=\s*JSON\.parse\(\s*'([^']*)'")
_NO_DATA_IN_PAGE = "a page with no Understat data, as are any saved since December 2025"


def read_json(value: Any, season: int | None) -> list[Contents]:
    """Return every match, list and table in some decoded JSON, however they are wrapped."""
    found = _read_everything_in(value, season)
    if not found:
        raise UnrelatedError("JSON with no shots or fixtures")
    return found


def _read_everything_in(value: Any, season: int | None) -> list[Contents]:
    found = list(_search(value, _DEEPEST_NESTING))
    payloads = [each for each in found if isinstance(each, Contents)]
    tables = [each for each in found if isinstance(each, Table)]
    return payloads + read_tables_of_one_file(tables, season)


def _search(value: Any, depth_left: int) -> Iterator[Contents | Table]:
    if isinstance(value, dict):
        parts = {_TODAYS_NAME.get(name, str(name)): part for name, part in value.items()}
        contents = _as_list(parts) or _as_match(parts)
        if contents:
            yield contents
            return
        value = records_in(value, header_score) or list(value.values())
    if not isinstance(value, list) or not depth_left:
        return
    if value and _is_row(value[0]):
        yield from_records(value)
    else:
        for item in value:
            yield from _search(item, depth_left - 1)


def _is_row(item: Any) -> bool:
    if not isinstance(item, dict) or not header_score(list(item)):
        return False
    return not all(isinstance(value, dict | list) for value in item.values())


def _as_list(parts: dict[str, Any]) -> Contents | None:
    """Read a league's payload, if these are its parts and it has any fixture."""
    if "dates" not in parts or "teams" not in parts:
        return None
    kept = {name: parts[name] for name in ("dates", "teams", "players") if name in parts}
    payload = json.dumps(kept).encode()
    parsed = payloads.parse(payloads.LEAGUE, payload)
    return Contents(lists=[FoundList(payload, parsed)]) if parsed["dates"] else None


def _as_match(parts: dict[str, Any]) -> Contents | None:
    """Read a match's payload, or only its shots as `{h, a}`, if these are its parts."""
    has_two_lists = all(isinstance(parts.get(side), list) for side in payloads.SIDES)
    if has_two_lists and "datetime" not in parts:
        parts = {"shots": {side: parts[side] for side in payloads.SIDES}}
    sides = parts.get("shots")
    if not isinstance(sides, dict) or sides.keys().isdisjoint(payloads.SIDES):
        return None
    kept = {name: parts[name] for name in ("shots", "rosters", "match_info") if name in parts}
    payload = json.dumps({"rosters": {"h": {}, "a": {}}, **kept}).encode()
    match = payloads.parse(payloads.MATCH, payload)
    shots, info = payloads.all_shots(match), match.get("match_info")
    if info:
        found = FoundMatch.of(match, info["id"], payload, LEAGUE_BY_ID.get(info["league_id"]))
    elif shots:
        found = FoundMatch.of(match, shots[0]["match_id"], payload, None)
    else:
        return None
    return Contents(matches=[found], oddities=payloads.oddities_in(match))


def read_page(content: bytes, season: int | None) -> list[Contents]:
    """Read the JSON that a league's or a match's page had in its scripts."""
    if b"JSON.parse(" not in content.replace(b"\0", b""):
        raise UnrelatedError(_NO_DATA_IN_PAGE)
    text = decode(content)
    page = BeautifulSoup(text, "html.parser")
    scripts = "\n".join(script.string or "" for script in page.find_all("script"))
    parts = {
        name: decode_json(_unescape(escaped))
        for name, escaped in _JSON_IN_A_SCRIPT.findall(scripts)
        if name in _TODAYS_NAME or name == "match_info"
    }
    if not parts and "JSON.parse('\\x" not in text:
        raise UnrelatedError(_NO_DATA_IN_PAGE)
    if not re.search(r"(?i)</(html|body)\s*>", text):
        raise RefusedError("the page has no closing </html>, so data may be missing from it")
    found = _read_everything_in(parts, season)
    if not found:
        raise UnrelatedError("an Understat page with no shots or fixtures")
    for contents in found:
        for fixture_list in contents.lists:
            fixture_list.league, fixture_list.season = _league_and_season_shown(page)
    return found


def _unescape(text: str) -> str:
    r"""Turn JavaScript's `\x7B` into `{`. The escapes are UTF-8 bytes, as in an address."""
    return unquote(text.replace("%", "%25").replace("\\x", "%"))


def _league_and_season_shown(page: BeautifulSoup) -> tuple[str | None, int | None]:
    league = page.select_one("select[name=league] option[selected][value]")
    season = page.select_one("select[name=season] option[selected][value]")
    try:
        return (
            real_league(str(league["value"])) if league else None,
            parse_season(str(season["value"])) if season else None,
        )
    except ValueError as error:
        raise RefusedError(str(error)) from None
