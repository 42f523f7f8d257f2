"""One league-season's results and fixtures, in openfootball's form. Imports take that form too.

A row is believed, or left out by name. The rules are in docs/results.md.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time
from itertools import groupby
from typing import Annotated, Any, NamedTuple, NotRequired

from pydantic import BeforeValidator, Field, TypeAdapter
from typing_extensions import TypedDict

from etl.errors import BadPayloadError
from etl.results.dating import is_in_season, with_the_year_mended
from etl.results.statuses import MatchState, parse_state
from etl.understat.payloads import Name, clean_name, parse

MOST_GOALS = 30
NIL_NIL = (0, 0)
_GOALLESS_RUN_OF_PLACEHOLDERS = 8
_MOST_ROWS = 2000
_MIDDAY = time(12)
_EARLIEST_KICK_OFF = time(6)

_Goals = Annotated[int, Field(ge=0, le=MOST_GOALS, strict=True)]
_Xg = Annotated[float, Field(ge=0, le=MOST_GOALS)]


def _full_time(score: Any) -> Any:
    """Return the goals of a score, which is `{"ft": [1, 0]}`, or in some files a bare list."""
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
    """None unless it is final."""
    xg: tuple[float, float] | None = None
    state: MatchState | None = None
    note: str | None = None

    @property
    def clubs(self) -> tuple[str, str]:
        return self.home_team, self.away_team

    @property
    def description(self) -> str:
        return f"{self.home_team} v {self.away_team} of {self.kick_off:%Y-%m-%d}"


class ResultList(NamedTuple):
    rows: list[Result]
    left_out: list[str]
    """Why each of the file's other rows cannot be believed."""
    misdated: list[Result]
    """Those of the rows left out whose date is outside the season."""
    premature: list[Result]
    """The rows whose score is a placeholder, or came before their day. In `rows` they have none."""


def read_results(
    payload: SeasonFile, league: str, season: int, believed_to: date | None = None
) -> ResultList:
    """Read a season's file. A score that is dated after `believed_to` is not a result."""
    readable, left_out = [], []
    for number, given in enumerate(payload["matches"], 1):
        try:
            readable.append(_as_result(parse(_ROW, given)))
        except BadPayloadError as error:
            clubs = f"{given.get('team1')!s:.40} v {given.get('team2')!s:.40}"
            left_out.append(f"match {number} ({clubs}): {error}")
    dated, misdated = _dated_in_season(readable, league, season)
    left_out += [f"{row.description} is dated outside the season" for row in misdated]
    rows, premature, placeholders = [], [], _in_long_goalless_runs(dated)
    for row in dated:
        is_early = row.score and believed_to and row.kick_off.date() > believed_to
        if is_early or row in placeholders:
            premature.append(row)
            row = row._replace(score=None, xg=None, state=None)
        rows.append(row)
    return ResultList(rows, left_out, misdated, premature)


def _in_long_goalless_runs(rows: list[Result]) -> set[Result]:
    """Return the results that are in a longer run of 0-0 than a real season ever has."""
    results = sorted((row for row in rows if row.score), key=lambda row: row.kick_off)
    runs = [list(run) for score, run in groupby(results, lambda r: r.score) if score == NIL_NIL]
    return {row for run in runs if len(run) >= _GOALLESS_RUN_OF_PLACEHOLDERS for row in run}


def _as_result(row: _Row) -> Result:
    home, away = clean_name(row["team1"]), clean_name(row["team2"])
    if not re.search(r"\w", home) or not re.search(r"\w", away) or home == away:
        raise BadPayloadError("those are not two clubs")
    status = (row.get("status") or "").strip()
    try:
        state = parse_state(status) if status else None
    except ValueError as error:
        raise BadPayloadError(str(error)) from None
    score, note = row.get("score"), None
    if score and state and not state.is_final:
        note = f"its score of {score[0]}-{score[1]} is not a result, since it is {state}"
        score = None
    kick_off = datetime.combine(row["date"], _time_of_day(row.get("time")))
    return Result(kick_off, home, away, score, row.get("xg") if score else None, state, note)


def _time_of_day(text: str | None) -> time:
    """Return the kick-off's time, or midday if it is unknown. It only orders a day's matches."""
    with suppress(ValueError):
        given = datetime.strptime((text or "")[:5], "%H:%M").time()
        if given >= _EARLIEST_KICK_OFF:
            return given
    return _MIDDAY


def _dated_in_season(
    rows: list[Result], league: str, season: int
) -> tuple[list[Result], list[Result]]:
    """Split the rows into those that are in the season, or can be mended so, and the others."""
    in_season = [row for row in rows if is_in_season(row.kick_off, league, season)]
    pairings = {row.clubs for row in in_season}
    dated: list[Result] = []
    misdated = []
    for row in rows:
        if is_in_season(row.kick_off, league, season):
            dated.append(row)
            continue
        mended = None
        # A pairing that the season has already shows that this row is another season's.
        if dated and row.clubs not in pairings:
            mended = with_the_year_mended(row.kick_off, dated[-1].kick_off, league, season)
        if mended:
            note = f"its date is mended from {row.kick_off:%Y-%m-%d}, which is outside the season"
            dated.append(row._replace(kick_off=mended, note=note))
        else:
            misdated.append(row)
    return dated, misdated


def known_up_to(matches: Iterable[tuple[datetime, bool]]) -> datetime:
    """Return the time of a source's latest result, or of its first fixture if it has no result.

    Each match is given as its time, and whether it has a result.
    """
    matches = list(matches)
    played = [when for when, is_played in matches if is_played]
    if played:
        return max(played)
    return min((when for when, _ in matches), default=datetime.min)
