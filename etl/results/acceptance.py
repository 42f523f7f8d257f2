"""Whether a season's file is archived at all. One that has been is never refused afterwards."""

from datetime import date

from etl.errors import BadPayloadError
from etl.results.dating import SWAPPED, DatedMatch, looks_swapped
from etl.results.season_file import Result, ResultList
from etl.understat.mending import are_few
from etl.understat.placement import leagues_of
from etl.understat.scope import label

_NIL_NIL = (0, 0)


def refuse_unless_usable(results: ResultList, league: str, season: int) -> None:
    """Refuse a file that is another league's or season's, or of which many rows are left out."""
    rows, left_out, misdated, _ = results
    if not rows and not left_out:
        raise BadPayloadError("no matches")
    clubs = {club for row in rows for club in row.clubs}
    for other, count in leagues_of(clubs).items():
        if other != league and 2 * count > len(clubs):
            raise BadPayloadError(f"its clubs are of {other}, not {league}")
    if not left_out or are_few(len(left_out), len(rows) + len(left_out)):
        return
    if len(misdated) < len(left_out):
        raise BadPayloadError(left_out[0])
    matches = [DatedMatch(row.kick_off, row.clubs, row.score, season) for row in rows + misdated]
    cause = f"{len(misdated)} of its dates are outside {label(league, season)}"
    if looks_swapped(matches, league, date.max):
        cause = f"its {SWAPPED}"
    raise BadPayloadError(f"{cause}. For one, it has {misdated[0].description}")


def last_day_to_believe(rows: list[Result], premature_before: list[Result], today: date) -> date:
    """Return the day after which a downloaded file's scores are not results.

    That is today, unless the last download had 0-0 as a placeholder for matches to come. Such a
    score stays a placeholder after its day, until the file has a real result from that day on.
    """
    placeholders = {row.clubs for row in premature_before if row.score == _NIL_NIL}
    if 2 * len(placeholders) <= len(premature_before):
        return today
    stale_days, real_days = [], [date.min]
    for row in rows:
        if row.score == _NIL_NIL and row.clubs in placeholders:
            stale_days.append(row.kick_off.date())
        elif row.score and row.kick_off.date() <= today:
            real_days.append(row.kick_off.date())
    last_real_day = max(real_days)
    return last_real_day if any(last_real_day < day <= today for day in stale_days) else today
