"""The columns of a table of results: their names on the usual sites, and their cells."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from dateutil import parser

from etl.importers.errors import UnrelatedError
from etl.importers.formats import cells
from etl.importers.formats.table import MISSING, Table, fold
from etl.results.season_file import MOST_GOALS
from etl.results.statuses import MatchState, state_named
from etl.understat.payloads import clean_name
from etl.understat.scope import league_slug

_OTHER_NAMES = {
    "match_date": ["Date"],
    "time": [],
    "home_team": ["Home", "Team 1"],
    "away_team": ["Away", "Team 2"],
    "home_goals": ["FTHG", "HG", "home_score"],
    "away_goals": ["FTAG", "AG", "away_score"],
    "score": ["Result", "FT"],
    "home_xg": ["HxG", "other_home_xg"],
    "away_xg": ["AxG", "other_away_xg"],
    "league": [
        "Div",
        "Division",
        "Competition",
        "Comp",
        "competition_name",
        "league_name",
        "Tournament",
    ],
    "country": [],
    "season": [],
    "round": ["Matchweek", "Stage"],
    "status": [
        "called_off",
        "State",
        "match_status",
        "status_short",
        "status_long",
        "status_type",
        "strStatus",
        "fixture.status.short",
        "fixture.status.long",
    ],
    "finished": ["is_played"],
    "notes": [],
}
_FIELD_BY_NAME = {
    fold(name): field for field, others in _OTHER_NAMES.items() for name in (field, *others)
}
_CLUBS, _GOALS = ("home_team", "away_team"), ("home_goals", "away_goals")

OTHER = "other"
"""Stands for a competition or a country that Shotbase does not hold."""
_LEAGUE_CODES = {
    "EPL": ["E0", "PL"],
    "La_liga": ["SP1", "PD", "Primera Division", "Primera División"],
    "Bundesliga": ["D1", "BL1", "1. Bundesliga", "Fußball-Bundesliga"],
    "Serie_A": ["I1", "SA"],
    "Ligue_1": ["F1", "FL1"],
    "RFPL": ["RPL", "Russian Premier League", "Russia Premier League"],
}
_COUNTRY_NAMES = {
    "EPL": ["England", "English", "ENG"],
    "La_liga": ["Spain", "Spanish", "ESP"],
    "Bundesliga": ["Germany", "German", "GER", "DEU"],
    "Serie_A": ["Italy", "Italian", "ITA"],
    "Ligue_1": ["France", "French", "FRA"],
    "RFPL": ["Russia", "Russian", "RUS"],
}
_LEAGUE_BY_CODE = {fold(code): slug for slug, codes in _LEAGUE_CODES.items() for code in codes}
_LEAGUE_BY_COUNTRY = {fold(name): slug for slug, names in _COUNTRY_NAMES.items() for name in names}
_OUTSIDE_THE_LEAGUE = re.compile(
    r"play.?off|relegation|promotion|decider|tie.?break|final|cup|round of|round proper|qualif|"
    r"barrage|spareggio",
    re.IGNORECASE,
)
_SCORE = re.compile(r"(0|[1-9]\d?) ?[-–—−] ?(0|[1-9]\d?)|(\d) ?: ?(\d)")
_HALF_TIME_IN_BRACKETS = re.compile(r" ?\(\d+ ?\D ?\d+\)$")
_STATE_IN_A_REMARK = re.compile(
    r"(?:\bmatch |^(?!suspended))(awarded|postponed|abandoned|suspended|cancell?ed)(?! from)",
    re.IGNORECASE,
)
_NO_SCORE_YET = ("", "v", "vs")

Columns = dict[str, list[int]]
"""The indexes of the columns that give each field."""


def count_result_columns(names: Iterable[str]) -> int:
    """Count the needed fields among these names. Without a club and something else, it is 0."""
    fields = {_FIELD_BY_NAME.get(fold(name)) for name in names}
    clubs, others = fields.intersection(_CLUBS), fields & {"match_date", "score", *_GOALS}
    return len(clubs) + len(others) if clubs and others else 0


def find_columns(names: list[str]) -> Columns:
    folded = list(map(fold, names))
    columns = defaultdict(list)
    for column, name in enumerate(folded):
        if name in _FIELD_BY_NAME:
            columns[_FIELD_BY_NAME[name]].append(column)
    # FBref has a column called xG on each side of the score.
    unnamed_xg = [column for column, name in enumerate(folded) if name in ("xg", "xg1")]
    if len(unnamed_xg) == 2 and "home_xg" not in columns:
        columns["home_xg"], columns["away_xg"] = unnamed_xg[:1], unnamed_xg[1:]
    has_goals = not columns.keys().isdisjoint(_GOALS)
    if has_goals:
        columns.pop("score", None)  # beside the goals, a result is H, D or A
    # The common layout has no goals in its list of coming fixtures.
    lists_only_fixtures = "div" in folded and "ftr" not in folded
    needed = ["match_date", *_CLUBS]
    if has_goals or not ("score" in columns or lists_only_fixtures):
        needed += _GOALS
    missing = [field for field in needed if field not in columns]
    if missing:
        raise UnrelatedError(f"a table of results with no column for {', '.join(missing)}")
    return dict(columns)


def read_field(table: Table, columns: list[int], parse: Callable[[str], Any]) -> list[Any]:
    """Parse a field, with None where it is missing. Several columns for it have to agree."""
    values: list[Any] = [None] * table.row_count
    for column in columns:
        texts = table.text(column).to_pylist()
        parsed: dict[str, Any] = dict.fromkeys(MISSING)
        for row, text in enumerate(texts):
            if text not in parsed:
                try:
                    parsed[text] = parse(text)
                except ValueError as error:
                    raise table.refusal(row, column, str(error)) from None
            if values[row] is None:
                values[row] = parsed[text]
            elif parsed[text] not in (None, values[row]):
                cause = f"{text!r:.40} disagrees with the column {table.names[columns[0]]!r}"
                raise table.refusal(row, column, cause)
    return values


def read_leagues(table: Table, columns: Columns) -> list[str | None]:
    """Return each row's stated league, or `OTHER` if its league or country is not one of ours."""
    leagues = read_field(table, columns.get("league", []), _parse_league)
    for row, country in enumerate(read_field(table, columns.get("country", []), _parse_country)):
        if (country, leagues[row]) == ("RFPL", "EPL"):  # both are called the Premier League
            leagues[row] = "RFPL"
        elif country == OTHER or (country and leagues[row] not in (None, country)):
            leagues[row] = OTHER
    return leagues


def _parse_league(text: str) -> str:
    """Return the league with this name or code, after its country or not, or else `OTHER`."""
    name = fold(text)
    if name in _LEAGUE_BY_CODE:
        return _LEAGUE_BY_CODE[name]
    with suppress(ValueError):
        return league_slug(name)
    for country, league in _LEAGUE_BY_COUNTRY.items():
        if name.startswith(country) and _parse_league(name.removeprefix(country)) == league:
            return league
    return OTHER


def _parse_country(text: str) -> str:
    """Return the league that Shotbase holds of this country, or else `OTHER`."""
    return _LEAGUE_BY_COUNTRY.get(fold(text), OTHER)


def is_outside_the_league(round_name: str) -> bool:
    return bool(_OUTSIDE_THE_LEAGUE.search(round_name))


def parse_season_candidates(text: str) -> tuple[int, ...]:
    """Return the start years that a season could mean. `2021` could be a code for 2020/21."""
    found = re.fullmatch(r"(\d\d)?(\d\d) ?[-–/_] ?(\d\d)?(\d\d)", text)
    if found and (int(found[2]) + 1) % 100 == int(found[4]):
        return (int(found[1] + found[2]) if found[1] else _full_year(int(found[2])),)
    candidates = []
    with suppress(ValueError):
        number = cells.whole_number(text)
        start, end = divmod(number, 100)
        if 1880 <= number < 2100:
            candidates.append(number)
        if 0 <= start < 100 and (start + 1) % 100 == end:
            candidates.append(_full_year(start))
    if not candidates:
        raise ValueError(f"{text!r:.40} is not a season; write 2019, 2019/20 or 1920")
    return tuple(candidates)


def _full_year(last_two_digits: int) -> int:
    return last_two_digits + (1900 if last_two_digits >= 70 else 2000)


def parse_club(text: str) -> str | None:
    return clean_name(text) if fold(text) else None


def parse_time(text: str) -> str | None:
    """Read a kick-off's time. It only orders a day's matches, so an odd one is passed over."""
    try:
        return f"{parser.parse(text, ignoretz=True):%H:%M}" if ":" in text else None
    except (ValueError, OverflowError):
        return None


def parse_xg(text: str) -> float:
    value = cells.number(text)
    if not 0 <= value <= MOST_GOALS:
        raise ValueError(f"{text!r} is not from 0 to {MOST_GOALS}")
    return value


def parse_goals(text: str) -> int:
    value = parse_xg(text)
    if not value.is_integer():
        raise ValueError(f"{text!r} is not a whole number")
    return int(value)


def parse_score(text: str) -> tuple[int, int] | MatchState | None:
    """Read a cell such as `4-2` with any dash, `0 - 0`, `1:0 (0:0)` or `P-P`."""
    found = _SCORE.fullmatch(_HALF_TIME_IN_BRACKETS.sub("", " ".join(text.split())))
    if found:
        home, away = (parse_goals(goals) for goals in found.groups() if goals)
        return home, away
    if fold(text) in _NO_SCORE_YET:
        return None
    state = state_named(text)
    if state is None:
        raise ValueError(
            f"{text!r:.40} is not a score such as 2-1. If a spreadsheet has made a date of it, "
            "import the file as it was downloaded"
        )
    return state


def state_in_notes(text: str) -> MatchState | None:
    """Find a state in a remark such as FBref's `Match awarded to Bochum`."""
    found = _STATE_IN_A_REMARK.search(text)
    return state_named(found[1]) if found else None


def state_of_finished_flag(text: str) -> MatchState | None:
    """Read a column of true and false that says whether the match is over."""
    return MatchState.NOT_STARTED if fold(text) in ("false", "0", "00", "no") else None
