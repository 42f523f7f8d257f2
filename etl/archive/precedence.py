"""Whose result or date a match gets, when several sources have the match."""

from dataclasses import replace

from etl.archive.status import UNDERSTAT, JudgedMatch, Status, join_notes
from etl.results.season_file import Result
from etl.results.statuses import MatchState
from etl.understat.fixtures import Fixture

_PRECEDENCE = (UNDERSTAT, "import", "openfootball")
_WAS_AWARDED = "it was awarded"


def as_judged_match(fixture: Fixture, row: Result, source: str) -> JudgedMatch:
    """Return the match as one row of a file of results gives it."""
    if row.score is None:
        called_off = row.state.called_off if row.state else None
        return JudgedMatch(fixture, None, Status.NOT_PLAYED, row.note, source, called_off)
    is_awarded = row.state is MatchState.AWARDED
    note = join_notes(_WAS_AWARDED if is_awarded else None, row.note)
    return JudgedMatch(
        fixture, None, Status.RESULT_ONLY, note, source, is_awarded=is_awarded, other_xg=row.xg
    )


def settle_result(by_source: dict[str, JudgedMatch]) -> JudgedMatch:
    """Return the result of the source that comes first, with what the others add or dispute."""
    match, *others = (by_source[source] for source in _PRECEDENCE if source in by_source)
    for other in others:
        match = replace(match, other_xg=match.other_xg or other.other_xg)
        if other.fixture.score != match.fixture.score:
            match = _with_dispute(match, other)
        elif other.is_awarded and not match.is_awarded and match.source != UNDERSTAT:
            match = replace(match, is_awarded=True, note=join_notes(match.note, _WAS_AWARDED))
    return match


def _with_dispute(match: JudgedMatch, other: JudgedMatch) -> JudgedMatch:
    score = "{}-{}".format(*other.fixture.score)
    note = f"{'an import' if other.source == 'import' else other.source} gives {score}"
    if other.is_awarded:
        note += ", as awarded"
    return replace(
        match, disputed_score=match.disputed_score or score, note=join_notes(match.note, note)
    )


def reschedule(old: JudgedMatch, new: JudgedMatch, is_freshest: bool) -> JudgedMatch:
    """Merge two sources' rows for an unplayed fixture.

    The new row's date counts if its source knows of the latest results. A new date ends a
    postponement. Otherwise a match stays called off if either source says so of that date.
    """
    is_same_day = new.fixture.match_date == old.fixture.match_date
    is_moved = is_freshest and not is_same_day
    called_off = old.called_off
    if is_moved or new.called_off == MatchState.CANCELLED:
        called_off = new.called_off
    elif is_same_day:
        called_off = old.called_off or new.called_off
    fixture = old.fixture
    if is_freshest:
        fixture = fixture._replace(source_time=new.fixture.source_time)
    return replace(old, fixture=fixture, called_off=called_off)
