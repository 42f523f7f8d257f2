"""Which version of each list and match the warehouse holds, and how far it can be trusted.

The choice depends only on what is in the archive, never on the order in which it arrived.
"""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from etl.archive.store import Archive, DamagedFileError, ListVersion, MatchVersion
from etl.understat.fixtures import Fixture
from etl.understat.scope import LeagueSeason
from etl.understat.tally import Tally

# The smallest real shot is worth 0.0049, so one lost shot shows, but rounding does not.
XG_TOLERANCE = 0.003
# One real match in two thousand has fewer.
FEWEST_USUAL_SHOTS = 8


class Status(StrEnum):
    """From best to worst."""

    COMPLETE = "complete"
    DOUBLED = "doubled"
    UNVERIFIED = "unverified"
    XG_MISMATCH = "xg_mismatch"
    GOALS_MISMATCH = "goals_mismatch"
    NO_SHOTS = "no_shots"
    NOT_FETCHED = "not_fetched"
    NOT_PLAYED = "not_played"


_RANK = {status: -place for place, status in enumerate(Status)}
_NO_DATA = "the source lists a score but has no shots: awarded, or never recorded"


class Choice(NamedTuple):
    fixture: Fixture
    version: MatchVersion | None
    status: Status
    note: str | None = None

    @property
    def is_reliable(self) -> bool:
        return self.status in (Status.COMPLETE, Status.DOUBLED)


def latest_fetched(versions: list[ListVersion]) -> ListVersion | None:
    fetched = [version for version in versions if version.stamp.fetched_at]
    return max(fetched, key=_fetch_time, default=None)


def _fetch_time(version: ListVersion | MatchVersion) -> datetime:
    return version.stamp.fetched_at or datetime.min


def chosen_list(archive: Archive, key: LeagueSeason) -> list[Fixture]:
    """The list with most results. The source's latest wins a tie with an import."""
    while versions := archive.lists.get(key):
        latest = latest_fetched(versions)
        rivals = [v for v in versions if v is latest or not v.stamp.fetched_at]
        most = max(version.results for version in rivals)
        try:
            if latest and latest.results == most:
                return archive.read_list(latest)
            tied = sorted((v for v in rivals if v.results == most), key=lambda v: v.file)
            return max(map(archive.read_list, tied), key=lambda held: _worth(archive, held))
        except DamagedFileError:
            continue
    return []


def _worth(archive: Archive, fixtures: list[Fixture]) -> tuple[int, int, int]:
    """Imports carry no date, but a revised match has higher shot ids, and a later list fits it."""
    newest = (
        (f, max(versions, key=lambda v: v.tally.newest_id))
        for f in fixtures
        if f.is_played and (versions := archive.matches.get(f.match_id))
    )
    agreeing = sum(_judge(archive, fixture, version).is_reliable for fixture, version in newest)
    return agreeing, len(fixtures), sum(f.home_ppda is not None for f in fixtures)


def choose(archive: Archive, match_id: int, listed: Fixture | None) -> Choice | None:
    """The best status wins; then a line-up, the latest fetch, more shots, and newer shot ids."""
    choices = [
        _judge(archive, fixture, version)
        for version in archive.matches.get(match_id, ())
        # A list that is older than the match's shots still has it as unplayed.
        if (fixture := listed if listed and listed.is_played else version.implied)
    ]
    if choices:
        return max(choices, key=_merit)
    if listed is None:
        return None
    if not listed.is_played:
        return Choice(listed, None, Status.NOT_PLAYED)
    if listed.is_placeholder:
        return Choice(listed, None, Status.NO_SHOTS, _NO_DATA)
    return Choice(listed, None, Status.NOT_FETCHED, "its shots have not been fetched or imported")


def _merit(choice: Choice) -> tuple[int, bool, datetime, int, int, str]:
    version = choice.version
    assert version
    held = version.tally
    # Of two whole versions the later is the revision, even when it has fewer shots.
    size = 0 if choice.is_reliable else sum(held.shots)
    rank = _RANK[choice.status]
    return rank, held.has_line_up, _fetch_time(version), size, held.newest_id, version.file


def _judge(archive: Archive, fixture: Fixture, version: MatchVersion) -> Choice:
    held = version.tally
    home_xg, away_xg = fixture.xg
    status, note = Status.COMPLETE, None
    if not any(held.shots):
        status, note = Status.NO_SHOTS, _NO_DATA
    elif held.goals != fixture.score:
        status = Status.GOALS_MISMATCH
        note = "its shots make the score {}-{}, not {}-{}".format(*held.goals, *fixture.score)
    elif home_xg is None or away_xg is None:
        if doubt := _looks_partial(archive, fixture.match_id, held):
            status = Status.UNVERIFIED
            note = f"{doubt}, and there is no fixture list to show that nothing is missing"
    elif max(abs(held.xg[0] - home_xg), abs(held.xg[1] - away_xg)) > XG_TOLERANCE:
        status = Status.XG_MISMATCH
        note = "its shots make the xG {:.2f}-{:.2f}, not the listed {:.2f}-{:.2f}".format(
            *held.xg, home_xg, away_xg
        )
    if status is Status.COMPLETE and held.is_doubled:
        status, note = Status.DOUBLED, "rows were listed twice, and each is counted once"
    return Choice(fixture, version, status, note)


def _looks_partial(archive: Archive, match_id: int, held: Tally) -> str | None:
    if not all(held.shots):
        return "one side has no shots"
    if sum(held.shots) < FEWEST_USUAL_SHOTS:
        return f"it has only {sum(held.shots)} shots"
    return "its shot ids have gaps" if archive.shot_ids.has_holes(match_id, held.id_runs) else None


def all_listed(archive: Archive) -> dict[int, Fixture]:
    # Fetched lists go last, so that they correct an import filed under the wrong league.
    keys = sorted(archive.lists, key=lambda key: (bool(latest_fetched(archive.lists[key])), key))
    return {fixture.match_id: fixture for key in keys for fixture in chosen_list(archive, key)}


def choose_all(archive: Archive) -> dict[int, Choice]:
    listed = all_listed(archive)
    return {
        match_id: choice
        for match_id in sorted(listed.keys() | archive.matches.keys())
        if (choice := choose(archive, match_id, listed.get(match_id)))
    }
