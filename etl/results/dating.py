"""Which dates of results can be believed, and the two slips that spoil them."""

from collections import defaultdict
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

from etl.understat.leagues import clubs_in_season
from etl.understat.placement import season_of

SWAPPED = "days and months look swapped, as a spreadsheet or pandas does to some dates"
_NEXT_ROUND = timedelta(days=14)


def is_in_season(when: datetime, league: str | None, season: int) -> bool:
    """Whether a date is in this season, which starts on 1 August, or on 1 July in Russia."""
    return season_of(when) == season and (league == "RFPL" or when >= datetime(season, 8, 1))


def with_the_year_mended(
    when: datetime, row_before: datetime, league: str, season: int
) -> datetime | None:
    """Return the same day a year off, if that is in the season and close to the row before."""
    for year in (when.year - 1, when.year + 1):
        with suppress(ValueError):  # 29 February
            mended = when.replace(year=year)
            if is_in_season(mended, league, season) and abs(mended - row_before) <= _NEXT_ROUND:
                return mended
    return None


class DatedMatch(NamedTuple):
    when: datetime
    clubs: tuple[str, str]
    score: tuple[int, int] | None
    stated_season: int | None

    @property
    def season(self) -> int:
        return self.stated_season or season_of(self.when)


def with_day_and_month_swapped(when: datetime) -> datetime:
    return when.replace(month=when.day, day=when.month) if when.day <= 12 else when


def looks_swapped(matches: list[DatedMatch], league: str | None, today: date) -> bool:
    """Whether one league's matches make far more sense with each day and month swapped back.

    They do if that clears their faults, or gathers them into fewer seasons.
    """
    swapped = [match._replace(when=with_day_and_month_swapped(match.when)) for match in matches]
    seasons, swapped_seasons = ({match.season for match in each} for each in (matches, swapped))
    if len(swapped_seasons) > len(seasons):
        return False
    faults, swapped_faults = (_count_faults(each, league, today) for each in (matches, swapped))
    if faults:
        return swapped_faults < faults / 4
    # A date after the 12th cannot have been swapped, so its season is certain.
    certain_seasons = {match.season for match in matches if match.when.day > 12}
    strays_come_back = seasons != certain_seasons and swapped_seasons == certain_seasons
    return strays_come_back and not swapped_faults


def _count_faults(matches: list[DatedMatch], league: str | None, today: date) -> int:
    """Count the impossible dates, the pairings with two scores, and each season's surplus clubs."""
    faults = 0
    scores = defaultdict(set)
    clubs_of: dict[int, set[str]] = defaultdict(set)
    for match in matches:
        is_premature = match.score is not None and match.when.date() > today
        if is_premature or not is_in_season(match.when, league, match.season):
            faults += 1
        if match.score:
            scores[match.season, match.clubs].add(match.score)
        clubs_of[match.season].update(match.clubs)
    faults += sum(len(given) - 1 for given in scores.values())
    for season, clubs in clubs_of.items():
        size = clubs_in_season(league, season, clubs) if league else None
        if size and len(clubs) > size:
            faults += len(clubs) - size
    return faults
