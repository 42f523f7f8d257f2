"""How far one version of a match can be trusted, judged against its listed score and xG."""

from enum import StrEnum
from typing import NamedTuple

from etl.archive.versions import MatchVersion
from etl.understat.fixtures import Fixture
from etl.understat.shot_ids import ShotIds

# The smallest real shot is worth 0.0049, so one lost shot shows, but rounding does not.
XG_TOLERANCE = 0.003
# One real match in two thousand has fewer.
FEWEST_USUAL_SHOTS = 8
_NO_DATA = "the source lists a score but has no shots: awarded, or never recorded"
_GIVEN_UP = "the source kept sending it empty, or as another match; --recheck asks again"


class Status(StrEnum):
    """From best to worst."""

    COMPLETE = "complete"
    DOUBLED = "doubled"
    XG_MISMATCH = "xg_mismatch"
    GOALS_MISMATCH = "goals_mismatch"
    UNVERIFIED = "unverified"
    PARTIAL = "partial"
    NO_SHOTS = "no_shots"
    NOT_FETCHED = "not_fetched"
    RESULT_ONLY = "result_only"
    NOT_PLAYED = "not_played"

    @property
    def rank(self) -> int:
        """Higher is better.

        Between two that look partial, the one with more shots should win, so they are level.
        """
        return -list(Status).index(Status.UNVERIFIED if self is Status.PARTIAL else self)


class Extra(NamedTuple):
    """What the files of results add to a match."""

    source: str = "understat"
    called_off: str | None = None
    is_awarded: bool = False
    disputed_score: str | None = None
    other_xg: tuple[float, float] | None = None


class Choice(NamedTuple):
    fixture: Fixture
    version: MatchVersion | None
    status: Status
    note: str | None = None
    extra: Extra = Extra()

    @property
    def is_reliable(self) -> bool:
        return self.status in (Status.COMPLETE, Status.DOUBLED)

    @property
    def held(self) -> MatchVersion:
        """The version, where there must be one."""
        assert self.version
        return self.version


def without_shots(listed: Fixture, is_given_up: bool = False) -> Choice:
    if not listed.is_played:
        return Choice(listed, None, Status.NOT_PLAYED)
    if listed.is_placeholder:
        return Choice(listed, None, Status.NO_SHOTS, _NO_DATA)
    if is_given_up:
        return Choice(listed, None, Status.NO_SHOTS, _GIVEN_UP)
    return Choice(listed, None, Status.NOT_FETCHED, "its shots have not been fetched or imported")


def judge(shot_ids: ShotIds, fixture: Fixture, version: MatchVersion) -> Choice:
    held = version.tally
    home_xg, away_xg = fixture.xg
    status, note = Status.COMPLETE, None
    if not any(held.shots):
        status, note = Status.NO_SHOTS, _NO_DATA
    elif held.goals != fixture.score:
        status = Status.GOALS_MISMATCH
        note = "its shots make the score {}-{}, not {}-{}".format(*held.goals, *fixture.score)
    elif home_xg is not None and away_xg is not None:
        if max(abs(held.xg[0] - home_xg), abs(held.xg[1] - away_xg)) > XG_TOLERANCE:
            status = Status.XG_MISMATCH
            note = "its shots make the xG {:.2f}-{:.2f}, not the listed {:.2f}-{:.2f}".format(
                *held.xg, home_xg, away_xg
            )
    elif doubt := _looks_partial(shot_ids, version):
        status = Status.UNVERIFIED
        note = f"{doubt}, and there is no fixture list to show that nothing is missing"
    elif not any(held.xg):
        status, note = Status.XG_MISMATCH, "Understat gives every shot an xG of 0"
    is_short = status in (Status.GOALS_MISMATCH, Status.XG_MISMATCH) or (
        status is Status.UNVERIFIED and held.has_one_shooter
    )
    if is_short and (sign := _looks_partial(shot_ids, version)):
        status, note = Status.PARTIAL, f"only part of the match was imported: {sign}"
    if status is Status.COMPLETE and held.is_doubled:
        status, note = Status.DOUBLED, "rows were listed twice, and each is counted once"
    return Choice(fixture, version, status, "; ".join(filter(None, (note, held.oddities))) or None)


def _looks_partial(shot_ids: ShotIds, version: MatchVersion) -> str | None:
    """A user's table may be any selection of shots. The site and the mirror give whole matches."""
    held = version.tally
    if version.stamp.origin != "import" or version.has_match_row:
        return None
    if held.has_one_shooter:
        return "every shot is by one player"
    if not all(held.shots):
        return "one side has no shots"
    if sum(held.shots) < FEWEST_USUAL_SHOTS:
        return f"it has only {sum(held.shots)} shots"
    return "its shot ids have gaps" if shot_ids.has_holes(version.match_id, held.id_runs) else None
