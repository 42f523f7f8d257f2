"""Finding where an import differs from what is held, and no rule says which is right."""

from operator import itemgetter
from typing import Any

from etl.archive.joins import read_joined
from etl.archive.status import Choice
from etl.archive.store import Archive
from etl.archive.versions import MatchVersion
from etl.understat.fixtures import Fixture
from etl.understat.payloads import all_shots

_MEASURES = ("X", "Y", "xG")
# Not the names, which are spelled in several ways.
_FIELDS = (
    *_MEASURES,
    "minute",
    "result",
    "h_a",
    "player_id",
    "situation",
    "shotType",
    "lastAction",
)
_values = itemgetter(*_FIELDS)


def conflict(archive: Archive, held: Choice, new: Choice) -> str | None:
    """One shot that the two versions of a match disagree about, in words."""
    ours, theirs = held.held, new.held
    if theirs.file in ours.files or not ours.tally.ids & theirs.tally.ids:
        return None
    is_better = new.status.rank > held.status.rank and new.is_reliable
    if theirs.stamp.fetched_at or (is_better and ours.tally.ids == theirs.tally.ids):
        return None  # a revision, or a fetch whose date puts it in order
    old_shots = _shots(archive, ours)
    for shot_id, shot in _shots(archive, theirs).items():
        if (old := old_shots.get(shot_id)) and (field := _differing_field(old, shot)):
            return (
                f"shot {shot_id} ({shot['player']}, {' v '.join(new.fixture.clubs)}, match "
                f"{ours.match_id}) has {field} {_shown(shot[field])}, not {_shown(old[field])}"
            )
    return None


def _shots(archive: Archive, version: MatchVersion) -> dict[int, Any]:
    files, match_id = version.files, version.match_id
    read = archive.read_whole_match
    match = read_joined(archive, match_id, files) if len(files) > 1 else read(files[0], match_id)
    return {shot["id"]: shot for shot in all_shots(match)}


def _differing_field(old: Any, new: Any) -> str | None:
    if bool(old["player_assisted"]) != bool(new["player_assisted"]):
        return "player_assisted"
    for field in _FIELDS if _values(old) != _values(new) else ():
        if old[field] != new[field] and not (
            field in _MEASURES and _is_rounding(old[field], new[field])
        ):
            return field
    return None


def _is_rounding(one: float, other: float) -> bool:
    """One is the other rounded or cut, to two decimals or more."""
    places = [n for n in range(2, 6) if one == round(one, n) or other == round(other, n)]
    return abs(one - other) < 10.0 ** -min(places, default=6)


def _shown(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else repr(value)


def list_conflict(held: list[Fixture], new: list[Fixture]) -> str | None:
    """Lists with the same results but another score. One with more results is the later list."""
    ours, theirs = ({f.match_id: f for f in each if f.is_played} for each in (held, new))
    for match_id, fixture in theirs.items() if len(theirs) == len(ours) else ():
        if match_id in ours and (score := ours[match_id].score) != fixture.score:
            return "{} v {} (match {}) has the score {}-{}, not {}-{}".format(
                *fixture.clubs, match_id, *fixture.score, *score
            )
    return None
