"""How far one version of a match can be trusted, judged against its listed score and xG."""

from dataclasses import dataclass
from enum import StrEnum

from etl.archive.versions import MatchVersion
from etl.understat.fixtures import Fixture
from etl.understat.shot_ids import ShotIds

XG_TOLERANCE = 0.003
"""The smallest real shot is worth 0.0049, so one lost shot shows, but rounding does not."""
FEWEST_USUAL_SHOTS = 8
"""One real match in two thousand has fewer."""
UNDERSTAT = "understat"
_NO_DATA = "the source lists a score but has no shots: awarded, or never recorded"
_GIVEN_UP = "the source kept sending it empty, or as another match; --recheck asks again"


class Status(StrEnum):
    """The values of `data_status`, from best to worst."""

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
        """Higher is better. Partial and unverified are level, so that their shots decide."""
        return -list(Status).index(Status.UNVERIFIED if self is Status.PARTIAL else self)


@dataclass(frozen=True, slots=True)
class JudgedMatch:
    """A match as the warehouse would hold it: its fixture, a version of its shots, a verdict."""

    fixture: Fixture
    version: MatchVersion | None
    """None if no shots are held."""
    status: Status
    note: str | None = None
    # The rest is what files of results can add.
    source: str = UNDERSTAT
    called_off: str | None = None
    is_awarded: bool = False
    disputed_score: str | None = None
    other_xg: tuple[float, float] | None = None

    @property
    def is_reliable(self) -> bool:
        return self.status in (Status.COMPLETE, Status.DOUBLED)

    @property
    def required_version(self) -> MatchVersion:
        """The version of a match that is known to have one."""
        assert self.version
        return self.version


def join_notes(*notes: str | None) -> str | None:
    return "; ".join(note for note in notes if note) or None


def without_shots(fixture: Fixture, is_given_up: bool = False) -> JudgedMatch:
    """Judge a fixture of which no version is held."""
    if not fixture.is_played:
        return JudgedMatch(fixture, None, Status.NOT_PLAYED)
    if fixture.is_placeholder:
        return JudgedMatch(fixture, None, Status.NO_SHOTS, _NO_DATA)
    if is_given_up:
        return JudgedMatch(fixture, None, Status.NO_SHOTS, _GIVEN_UP)
    note = "its shots have not been fetched or imported"
    return JudgedMatch(fixture, None, Status.NOT_FETCHED, note)


def judge_against_fixture(
    version: MatchVersion, fixture: Fixture, shot_ids: ShotIds
) -> JudgedMatch:
    """Judge a version by whether its shots make the fixture's score and xG."""
    status, note = _compare(version, fixture, shot_ids)
    falls_short = status in (Status.GOALS_MISMATCH, Status.XG_MISMATCH)
    is_one_players = status is Status.UNVERIFIED and version.tally.has_one_shooter
    if (falls_short or is_one_players) and (sign := _sign_of_a_part(version, shot_ids)):
        status, note = Status.PARTIAL, f"only part of the match was imported: {sign}"
    if status is Status.COMPLETE and version.tally.is_doubled:
        status, note = Status.DOUBLED, "rows were listed twice, and each is counted once"
    return JudgedMatch(fixture, version, status, join_notes(note, version.tally.oddities))


def _compare(
    version: MatchVersion, fixture: Fixture, shot_ids: ShotIds
) -> tuple[Status, str | None]:
    tally, (home_xg, away_xg) = version.tally, fixture.xg
    if not tally.has_shots:
        return Status.NO_SHOTS, _NO_DATA
    if tally.goals != fixture.score:
        note = "its shots make the score {}-{}, not {}-{}"
        return Status.GOALS_MISMATCH, note.format(*tally.goals, *fixture.score)
    if home_xg is not None and away_xg is not None:
        if max(abs(tally.xg[0] - home_xg), abs(tally.xg[1] - away_xg)) > XG_TOLERANCE:
            note = "its shots make the xG {:.2f}-{:.2f}, not the listed {:.2f}-{:.2f}"
            return Status.XG_MISMATCH, note.format(*tally.xg, home_xg, away_xg)
        return Status.COMPLETE, None
    if sign := _sign_of_a_part(version, shot_ids):
        note = f"{sign}, and there is no fixture list to show that nothing is missing"
        return Status.UNVERIFIED, note
    if not any(tally.xg):
        return Status.XG_MISMATCH, "Understat gives every shot an xG of 0"
    return Status.COMPLETE, None


def _sign_of_a_part(version: MatchVersion, shot_ids: ShotIds) -> str | None:
    """Say why an imported version looks like a selection of the match's shots, if it does.

    The site, the mirror and any file with a match row give whole matches.
    """
    tally = version.tally
    if version.stamp.origin != "import" or version.has_listed_xg:
        return None
    if tally.has_one_shooter:
        return "every shot is by one player"
    if not all(tally.shots):
        return "one side has no shots"
    if sum(tally.shots) < FEWEST_USUAL_SHOTS:
        return f"it has only {sum(tally.shots)} shots"
    if shot_ids.has_gaps(version.match_id, tally.id_runs):
        return "its shot ids have gaps"
    return None
