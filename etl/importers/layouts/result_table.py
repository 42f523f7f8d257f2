"""A table of results and fixtures, as a season file for each league and season in it."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import pyarrow as pa
from dateutil import parser

from etl.importers.contents import Contents, FoundResults
from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.formats import cells
from etl.importers.formats.dates import date_parser
from etl.importers.formats.table import MISSING, Table, fold
from etl.results.season_file import MOST_GOALS, STATUSES
from etl.understat.mending import are_few
from etl.understat.payloads import clean_name
from etl.understat.placement import league_of, season_of, spread_leagues
from etl.understat.scope import label, league_slug

Row = dict[str, Any]

# Our name for each column, and its others.
_NAMES = {
    "match_date": "date", "time": "", "league": "Div", "season": "", "status": "called_off",
    "home_team": "", "away_team": "", "home_goals": "FTHG", "away_goals": "FTAG",
    "home_xg": "HxG other_home_xg", "away_xg": "AxG other_away_xg",
}  # fmt: skip
_COLUMN_BY_NAME = {fold(name): c for c, others in _NAMES.items() for name in (c, *others.split())}
_NEEDED = ("match_date", "home_team", "away_team", "home_goals", "away_goals")
_DIVISIONS = {"E0": "EPL", "SP1": "La_liga", "D1": "Bundesliga", "I1": "Serie_A", "F1": "Ligue_1"}


def count_result_columns(names: Iterable[str]) -> int:
    """How many of the needed columns these are. 0 without a club and a date or goals."""
    found = {_COLUMN_BY_NAME.get(fold(name)) for name in names}.intersection(_NEEDED)
    clubs = found & {"home_team", "away_team"}
    return len(found) if clubs and found - clubs else 0


def read_result_table(table: Table, season: int | None) -> Contents:
    places = _places(table.names)
    if not table.row_count:
        raise RefusedError("the table has no rows")
    found = Contents(notes=list(table.notes))
    if "league" in places:
        stated = table.text(places["league"]).to_pylist()
        others = Counter(text for text in stated if text not in MISSING and not _league(text))
        named = ", ".join(f"{text:.20}" for text, _ in others.most_common(5))
        if others.total() == len(stated):
            raise UnrelatedError(f"results of other divisions only ({named})")
        if others:
            found.notes.append(f"{others.total():,} rows of other divisions are skipped ({named})")
        table = table.filter(pa.array([text not in others for text in stated]))
    found.results = as_season_files(_rows(table, places), season)
    return found


def _places(names: list[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, name in enumerate(names):
        if (column := _COLUMN_BY_NAME.get(fold(name))) and places.setdefault(
            column, place
        ) != place:
            raise RefusedError(f"{names[places[column]]!r} and {name!r} are the same column")
    missing = [column for column in _NEEDED if column not in places]
    # The common layout has no goals in its list of coming fixtures.
    folded = {*map(fold, names)}
    is_fixture_list = "div" in folded and not folded & {"hg", "ftr"}
    if missing and not (is_fixture_list and missing == ["home_goals", "away_goals"]):
        raise UnrelatedError(f"a table of results with no column for {', '.join(missing)}")
    return places


def _league(text: str) -> str | None:
    for spelling in (text, fold(text)):
        with suppress(ValueError):
            return _DIVISIONS.get(spelling.upper()) or league_slug(spelling)
    return None


def _rows(table: Table, places: dict[str, int]) -> list[Row]:
    is_day_first = "fthg" in map(fold, table.names) or "div" in map(fold, table.names)
    readers: dict[str, Callable[[str], Any]] = {
        "match_date": date_parser(table.distinct(places["match_date"]), is_day_first),
        "time": cells.optional(_time),
        "league": _league,
        "season": cells.optional(cells.season),
        "status": lambda text: STATUSES.get(text.lower()),
    }
    readers |= dict.fromkeys(("home_team", "away_team"), _club)
    readers |= dict.fromkeys(("home_goals", "away_goals"), cells.optional(_goals))
    readers |= dict.fromkeys(("home_xg", "away_xg"), cells.optional(_amount))
    columns = {c: table.convert(place, readers[c], None).to_pylist() for c, place in places.items()}
    rows = [dict(zip(columns, each, strict=True)) for each in zip(*columns.values(), strict=True)]
    for number, row in enumerate(rows):
        for kind in ("goals", "xg"):
            given = [c for c in (f"home_{kind}", f"away_{kind}") if row.get(c) is not None]
            if len(given) == 1:
                raise table.refusal(number, places[given[0]], "the other side's value is missing")
        if row["home_team"] == row["away_team"]:
            raise table.refusal(number, places["away_team"], "a club cannot play itself")
        if row.get("home_goals") is not None and row["match_date"].date() > date.today():
            cause = f"a result is dated {row['match_date'].date()}, which has not come yet"
            raise table.refusal(number, places["match_date"], cause)
    return rows


def _club(text: str) -> str:
    if text in MISSING or not fold(text):
        raise ValueError("the club is missing")
    return clean_name(text)


def _time(text: str) -> str | None:
    """It only orders a day's matches, so one that cannot be read is left out."""
    try:
        return f"{parser.parse(text):%H:%M}" if ":" in text else None
    except (ValueError, OverflowError):
        return None


def _amount(text: str) -> float:
    if not 0 <= (value := cells.number(text)) <= MOST_GOALS:
        raise ValueError(f"{text!r} is not from 0 to {MOST_GOALS}")
    return value


def _goals(text: str) -> int:
    if not (value := _amount(text)).is_integer():
        raise ValueError(f"{text!r} is not a whole number")
    return int(value)


def as_season_files(rows: list[Row], season: int | None = None) -> list[FoundResults]:
    """`rows` have our column names. `season` is the user's."""
    clubs = [(row["home_team"], row["away_team"]) for row in rows]
    leagues = [row.get("league") or league_of(pair) for row, pair in zip(rows, clubs, strict=True)]
    by_league = defaultdict(list)
    for row, league in zip(rows, spread_leagues(clubs, leagues), strict=True):
        by_league[league].append(row)
    files = []
    for league, own in by_league.items():
        for year, part in _by_season(own).items():
            if season not in (None, year):
                raise RefusedError(
                    f"--season says {season}, but it has {label(league or 'season', year)}. "
                    "Leave the option out"
                )
            matches = [*map(_entry, part)]
            files.append(FoundResults(json.dumps({"matches": matches}).encode(), league, year))
    return files


def _by_season(rows: list[Row]) -> dict[int, list[Row]]:
    """A few dates outside a season do not start another, unless a pairing comes again."""
    years = [row.get("season") or season_of(row["match_date"]) for row in rows]
    ((usual, count),) = Counter(years).most_common(1)
    is_one_round_robin = len({(row["home_team"], row["away_team"]) for row in rows}) == len(rows)
    if is_one_round_robin and are_few(len(rows) - count, len(rows) // 5):
        years = [row.get("season") or usual for row in rows]
    parts = defaultdict(list)
    for row, year in zip(rows, years, strict=True):
        parts[year].append(row)
    return parts


def _entry(row: Row) -> dict[str, Any]:
    when: datetime = row["match_date"]
    entry = {"date": f"{when:%Y-%m-%d}", "time": row.get("time") or f"{when:%H:%M}"}
    entry |= {"team1": row["home_team"], "team2": row["away_team"]}
    more = {"status": row.get("status")}
    for name, kind in (("score", "goals"), ("xg", "xg")):
        if row.get(f"home_{kind}") is not None:
            more[name] = [row[f"home_{kind}"], row[f"away_{kind}"]]
    return entry | {name: value for name, value in more.items() if value}
