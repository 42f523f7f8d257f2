"""One league-season's results and fixtures, in openfootball's form. Imports take that form too."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, NamedTuple, NotRequired

from pydantic import BeforeValidator, Field, TypeAdapter
from typing_extensions import TypedDict

from etl.errors import BadPayloadError
from etl.understat.mending import are_few
from etl.understat.payloads import Name, clean_name, parse
from etl.understat.placement import leagues_of, season_of
from etl.understat.scope import label

AWARDED, POSTPONED, CANCELLED = "awarded", "postponed", "cancelled"
STATUSES = {word: word for word in (AWARDED, POSTPONED, CANCELLED)} | {
    "canceled": CANCELLED,
    "annulled": CANCELLED,
    "abandoned": POSTPONED,
    "suspended": POSTPONED,
}
MOST_GOALS = 30
_MOST_ROWS = 2000
_LONGEST_GAP = timedelta(days=60)
_MIDDAY = time(12)

_Goals = Annotated[int, Field(ge=0, le=MOST_GOALS, strict=True)]
_Xg = Annotated[float, Field(ge=0, le=MOST_GOALS)]


def _full_time(score: Any) -> Any:
    """A score is `{"ft": [1, 0]}`, or in some files a bare list."""
    goals = score.get("ft") if isinstance(score, dict) else score
    return None if goals in ([], [None, None]) else goals


class _Row(TypedDict):
    date: date
    time: NotRequired[str | None]
    team1: Name
    team2: Name
    score: NotRequired[Annotated[tuple[_Goals, _Goals] | None, BeforeValidator(_full_time)]]
    status: NotRequired[Name | None]
    xg: NotRequired[tuple[_Xg, _Xg] | None]


class SeasonFile(TypedDict):
    matches: Annotated[list[dict[str, Any]], Field(max_length=_MOST_ROWS)]


SEASON_FILE = TypeAdapter(SeasonFile)
_ROW = TypeAdapter(_Row)


class Result(NamedTuple):
    kick_off: datetime
    home_team: str
    away_team: str
    score: tuple[int, int] | None
    xg: tuple[float, float] | None = None
    status: str | None = None
    note: str | None = None

    @property
    def clubs(self) -> tuple[str, str]:
        return self.home_team, self.away_team


class ResultList(NamedTuple):
    rows: list[Result]
    oddities: list[str]


def read_results(payload: SeasonFile, league: str, season: int) -> ResultList:
    rows, oddities = [], []
    for number, given in enumerate(payload["matches"], 1):
        try:
            rows.append(_result(parse(_ROW, given)))
        except BadPayloadError as error:
            oddities.append(f"match {number} is left out: {error}")
    if not rows or (oddities and not are_few(len(oddities), len(payload["matches"]))):
        raise BadPayloadError(oddities[0].replace(" is left out", "") if oddities else "no matches")
    clubs = {club for row in rows for club in row.clubs}
    for other, count in leagues_of(clubs).items():
        if other != league and 2 * count > len(clubs):
            raise BadPayloadError(f"its clubs are of {other}, not {league}")
    if strange := {row.status for row in rows} - {None, *STATUSES}:
        oddities += [f"the status {status!r} is not known, and is ignored" for status in strange]
    return ResultList(_dated_in_season(rows, league, season), oddities)


def _result(row: _Row) -> Result:
    home, away = clean_name(row["team1"]), clean_name(row["team2"])
    if not (re.search(r"\w", home) and re.search(r"\w", away)) or home == away:
        raise BadPayloadError(f"{home!r} v {away!r} is not two clubs")
    status = (row.get("status") or "").strip().lower() or None
    # A score beside `postponed` is from the day on which the match was made up.
    has_score = STATUSES.get(status or "") not in (CANCELLED, POSTPONED) or status == POSTPONED
    score = row.get("score") if has_score else None
    clock = _MIDDAY
    with suppress(ValueError):
        clock = time.fromisoformat((row.get("time") or "")[:5])
    kick_off = datetime.combine(row["date"], clock if clock.hour > 5 else _MIDDAY)
    xg = row.get("xg") if score else None
    return Result(kick_off, home, away, score, xg, STATUSES.get(status or "", status))


def is_in_season(when: datetime, league: str, season: int) -> bool:
    """Only Russia's season starts in July."""
    return season_of(when) == season and (league == "RFPL" or when >= datetime(season, 8, 1))


def _dated_in_season(rows: list[Result], league: str, season: int) -> list[Result]:
    """A date outside the season is replaced, going by the row before it.

    The usual slip is the year, so the same day in another year is taken if it is near that row's.
    """
    believed = [row.kick_off for row in rows if is_in_season(row.kick_off, league, season)]
    if 2 * len(believed) < len(rows):
        raise BadPayloadError(f"most of its dates are outside {label(league, season)}")
    dated, last = [], believed[0]
    for row in rows:
        if not is_in_season(given := row.kick_off, league, season):
            in_years = (_in_year(given, year) for year in (season, season + 1))
            near = (d for d in in_years if abs(d - last) < _LONGEST_GAP)
            when = next((d for d in near if is_in_season(d, league, season)), last)
            note = f"its date is an estimate, since {given:%Y-%m-%d} is outside the season"
            row = row._replace(kick_off=when, note=note)
        dated.append(row)
        last = row.kick_off
    return dated


def _in_year(when: datetime, year: int) -> datetime:
    return when.replace(year=year, day=1) + timedelta(days=when.day - 1)


def known_up_to(matches: list[tuple[datetime, bool]]) -> datetime:
    """Return how fresh a source is, given each match's time and whether it has a result.

    That is the time of its latest result, or with none the time of its first fixture.
    """
    played = [when for when, is_played in matches if is_played]
    if played:
        return max(played)
    return min((when for when, _ in matches), default=datetime.min)
