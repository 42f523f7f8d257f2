"""The checks that a season's file of results must pass before it is archived."""

from datetime import date

from etl.errors import BadPayloadError
from etl.results.dating import SWAPPED, DatedMatch, looks_swapped
from etl.results.season_file import NIL_NIL, Result, ResultList
from etl.understat.mending import are_few
from etl.understat.placement import leagues_of
from etl.understat.scope import label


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

    That is today, unless the source writes 0-0 for matches to come, in this download or in the
    last. Then its scores are believed only up to the last day that has any other score.
    """
    played = [row for row in rows if row.score and row.kick_off.date() <= today]
    premature = premature_before + [r for r in rows if r.score and r.kick_off.date() > today]
    placeholders = [row for row in premature if row.score == NIL_NIL]
    if 2 * len(placeholders) <= len(premature):
        return today
    return max((row.kick_off.date() for row in played if row.score != NIL_NIL), default=date.min)
