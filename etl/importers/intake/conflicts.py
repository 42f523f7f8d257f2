"""Finding where an import differs from what is held, and no rule says which is right."""

from operator import itemgetter
from typing import Any

from etl.archive.joins import read_version
from etl.archive.status import JudgedMatch
from etl.archive.store import Archive
from etl.archive.versions import MatchVersion
from etl.understat.fixtures import Fixture, is_other_match
from etl.understat.payloads import all_shots

_MEASURES = ("X", "Y", "xG")
# Names are not compared, because they are spelled in several ways.
_EXACT_FIELDS = ("minute", "result", "h_a", "player_id", "situation", "shotType", "lastAction")
_MATCH_FIGURES = (
    "understat_home_xg",
    "understat_away_xg",
    "home_ppda",
    "away_ppda",
    "home_deep_completions",
    "away_deep_completions",
)
_get_compared = itemgetter(*_MEASURES, *_EXACT_FIELDS)


def match_conflict(archive: Archive, old: JudgedMatch, new: JudgedMatch) -> str | None:
    """Describe one value that two versions of a match disagree about, if they conflict."""
    old_version, new_version = old.required_version, new.required_version
    old_ids, new_ids = old_version.tally.ids, new_version.tally.ids
    if new_version.file in old_version.files:
        return None
    if old_ids.isdisjoint(new_ids):
        return _other_match(old.fixture, new_version.implied)  # or else two revisions, or two parts
    if new_version.stamp.fetched_at:
        return None  # its date puts it in order
    if old_ids == new_ids and new.is_reliable and new.status.rank > old.status.rank:
        return None  # it corrects a match whose shots did not add up
    match = f"{' v '.join(new.fixture.clubs)}, match {new_version.match_id}"
    old_shots = _shots_by_id(archive, old_version)
    for shot_id, shot in _shots_by_id(archive, new_version).items():
        old_shot = old_shots.get(shot_id)
        field = differing_field(old_shot, shot) if old_shot else None
        if old_shot and field:
            values = f"{_shown(shot[field])}, not {_shown(old_shot[field])}"
            return f"shot {shot_id} ({shot['player']}, {match}) has {field} {values}"
    if old_version.has_listed_xg and new_version.has_listed_xg:
        return match_row_conflict(old.fixture, new.fixture)
    return None


def _other_match(old: Fixture, new: Fixture | None) -> str | None:
    if new is None or not is_other_match(old, new):
        return None
    old_match, new_match = (f"{' v '.join(f.clubs)} of {f.match_date}" for f in (old, new))
    return f"match {new.match_id} is {new_match}, not {old_match}"


def _shots_by_id(archive: Archive, version: MatchVersion) -> dict[int, Any]:
    return {shot["id"]: shot for shot in all_shots(read_version(archive, version))}


def differing_field(old: Any, new: Any) -> str | None:
    """Return a field in which two copies of a shot differ by more than rounding."""
    if bool(old["player_assisted"]) != bool(new["player_assisted"]):
        return "player_assisted"
    if _get_compared(old) == _get_compared(new):
        return None
    for field in _MEASURES:
        if not _differ_only_by_rounding(old[field], new[field]):
            return field
    for field in _EXACT_FIELDS:
        if old[field] != new[field]:
            return field
    return None


def _differ_only_by_rounding(one: float, other: float) -> bool:
    """Whether one is the other, rounded or cut to two decimals or more."""
    decimals = [n for n in range(2, 6) if one == round(one, n) or other == round(other, n)]
    return abs(one - other) < 10.0 ** -min(decimals, default=6)


def _shown(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else repr(value)


def match_row_conflict(old: Fixture, new: Fixture) -> str | None:
    """Describe a score, day or figure that two rows for one match disagree about."""
    if old.score != new.score:
        return _other_score(old, new)
    if old.match_date != new.match_date:
        return f"{_named(new)} has the date {new.match_date}, not {old.match_date}"
    for field in _MATCH_FIGURES:
        old_value, new_value = getattr(old, field), getattr(new, field)
        if None in (old_value, new_value):
            continue
        if not _differ_only_by_rounding(old_value, new_value):
            return f"{_named(new)} has {field} {_shown(new_value)}, not {_shown(old_value)}"
    return None


def list_conflict(old: list[Fixture], new: list[Fixture]) -> str | None:
    """Describe a score that two lists disagree about, unless more results show which is later."""
    old_results = {fixture.match_id: fixture for fixture in old if fixture.is_played}
    new_results = [fixture for fixture in new if fixture.is_played]
    if len(old_results) != len(new_results):
        return None
    for fixture in new_results:
        earlier = old_results.get(fixture.match_id)
        if earlier and earlier.score != fixture.score:
            return _other_score(earlier, fixture)
    return None


def _other_score(old: Fixture, new: Fixture) -> str:
    return "{} has the score {}-{}, not {}-{}".format(_named(new), *new.score, *old.score)


def _named(fixture: Fixture) -> str:
    return f"{fixture.home_team} v {fixture.away_team} (match {fixture.match_id})"
