"""What one version of a match holds, once anything that is listed twice is counted once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter

from etl.errors import BadPayloadError
from etl.understat.payloads import (
    MAX_SHOTS_A_SIDE,
    SIDES,
    LineUpRow,
    Match,
    Shot,
    Side,
    all_shots,
    clean_name,
    unusual_values,
)
from etl.understat.shot_ids import IdRuns

_get_id = itemgetter("id")
_get_content = itemgetter(
    "minute", "player_id", "X", "Y", "xG", "result", "lastAction", "situation", "shotType", "h_a"
)
"""Two rows with different ids and the same content are one shot, listed twice."""
_get_match_fields = itemgetter("match_id", "season", "h_team", "a_team")


@dataclass(frozen=True, slots=True)
class Tally:
    """The counts by which a version is judged. Each pair is the home side's, then the away's."""

    shots: tuple[int, int]
    own_goals: tuple[int, int]
    """Those of `shots` that went into the side's own goal."""
    goals: tuple[int, int]
    xg: tuple[float, float]
    id_runs: IdRuns
    has_line_up: bool
    is_doubled: bool
    has_one_shooter: bool
    digits: int
    """The length of the first shots' positions and xG as text. A rounded copy's is less."""
    oddities: str | None = None
    """Values that were mended, or that the model knows nothing of."""

    @property
    def has_shots(self) -> bool:
        return bool(self.id_runs)

    @property
    def ids(self) -> set[int]:
        return {shot_id for first, last in self.id_runs for shot_id in range(first, last + 1)}

    @property
    def newest_id(self) -> int:
        return self.id_runs[-1][1] if self.id_runs else 0


def tally(match: Match, match_id: int) -> Tally:
    """Count a match, and refuse one whose rows contradict each other."""
    _refuse_contradictions(match, match_id)
    shots = distinct_shots(match)
    home = [shot for shot in shots if shot["h_a"] == "h"]
    away = [shot for shot in shots if shot["h_a"] == "a"]
    if max(len(home), len(away)) > MAX_SHOTS_A_SIDE:
        raise BadPayloadError(f"a side has over {MAX_SHOTS_A_SIDE} shots")
    players = [row["player_id"] for side in SIDES for row in distinct_line_up(match, side)]
    if len(set(players)) < len(players):
        raise BadPayloadError("a player is in both line-ups")
    home_results = [shot["result"] for shot in home]
    away_results = [shot["result"] for shot in away]
    # An own goal is listed under the side that conceded it.
    home_own_goals, away_own_goals = home_results.count("OwnGoal"), away_results.count("OwnGoal")
    listed_rows = sum(len(match["shots"][side]) + len(match["rosters"][side]) for side in SIDES)
    return Tally(
        shots=(len(home), len(away)),
        own_goals=(home_own_goals, away_own_goals),
        goals=(
            home_results.count("Goal") + away_own_goals,
            away_results.count("Goal") + home_own_goals,
        ),
        xg=(chain_xg(home), chain_xg(away)),
        id_runs=_id_runs(shots),
        has_line_up=bool(players),
        is_doubled=len(shots) + len(players) < listed_rows,
        has_one_shooter=len({shot["player_id"] for shot in shots}) == 1,
        digits=len(str([(shot["X"], shot["Y"], shot["xG"]) for shot in (home + away)[:3]])),
        oddities=_oddities(match, shots),
    )


def _refuse_contradictions(match: Match, match_id: int) -> None:
    stated = set(map(_get_match_fields, all_shots(match)))
    if other_ids := {fields[0] for fields in stated} - {match_id}:
        raise BadPayloadError(f"it holds the shots of match {min(other_ids)}")
    if len({(season, clean_name(home), clean_name(away)) for _, season, home, away in stated}) > 1:
        raise BadPayloadError("its shots disagree about the clubs or the season")
    if any(shot["h_a"] != side for side in SIDES for shot in match["shots"][side]):
        raise BadPayloadError("a shot is listed under the wrong side")


def _oddities(match: Match, shots: list[Shot]) -> str | None:
    notes = match.get("mended", [])[:3]
    notes += sorted(unusual_values("situation", {shot["situation"] for shot in shots}))
    notes += sorted(unusual_values("shotType", {shot["shotType"] for shot in shots}))
    return "; ".join(notes) or None


def _id_runs(shots: list[Shot]) -> IdRuns:
    runs: list[list[int]] = []
    for shot_id in map(_get_id, shots):
        if runs and shot_id == runs[-1][1]:
            raise BadPayloadError(f"two different shots have the id {shot_id}")
        if runs and shot_id == runs[-1][1] + 1:
            runs[-1][1] = shot_id
        else:
            runs.append([shot_id, shot_id])
    return tuple((first, last) for first, last in runs)


def chain_xg(shots: list[Shot]) -> float:
    """Return a side's xG as the source lists it: a rebound shares a chance with the shot before."""
    miss_chances: list[float] = []
    for shot in shots:
        if shot["result"] == "OwnGoal":
            continue
        if shot["lastAction"] != "Rebound" or not miss_chances:
            miss_chances.append(1.0)
        miss_chances[-1] *= 1 - shot["xG"]
    return len(miss_chances) - sum(miss_chances)


def distinct_line_up(match: Match, side: Side) -> list[LineUpRow]:
    """Return a side's line-up, with the first row of any player who is listed twice."""
    first_row_of: dict[int, LineUpRow] = {}
    for row in sorted(match["rosters"][side].values(), key=_get_id):
        first_row_of.setdefault(row["player_id"], row)
    return list(first_row_of.values())


def distinct_shots(match: Match) -> list[Shot]:
    """Return the shots in order of play, with each that is listed twice kept once.

    The copies' ids can be interleaved with the originals', so the ids that are kept are those
    that put the minutes most nearly in order.
    """
    shots = sorted(all_shots(match), key=_get_id)
    if len(set(map(_get_content, shots))) == len(shots):
        return shots
    copies_of: dict[object, list[Shot]] = {}
    for shot in shots:
        copies_of.setdefault(_get_content(shot), []).append(shot)
    groups = list(copies_of.values())
    if _are_only_second_rebounds([group for group in groups if len(group) > 1]):
        return shots
    return min(_ways_to_keep_one_of_each(shots, groups), key=_steps_back_in_time)


def _are_only_second_rebounds(repeated: list[list[Shot]]) -> bool:
    """Whether the repeats are real shots. Two rebounds running can be alike in every field.

    That is believed once for each side. Rows that are listed twice come in numbers.
    """
    sides = [shot["h_a"] for group in repeated for shot in group[1:]]
    if len(sides) > len(set(sides)):
        return False
    return all(
        second["lastAction"] == "Rebound" and second["id"] == first["id"] + 1
        for first, second in repeated
    )


def _ways_to_keep_one_of_each(shots: list[Shot], groups: list[list[Shot]]) -> Iterator[list[Shot]]:
    """Yield sets of shots with one from each group of copies, the likeliest set first."""
    for start in range(len(shots) - len(groups) + 1):
        consecutive = shots[start : start + len(groups)]
        if len(set(map(_get_content, consecutive))) == len(groups):
            yield consecutive
    yield [group[0] for group in groups]
    yield sorted((group[-1] for group in groups), key=_get_id)
    # Going through the minutes, take each shot's first copy whose id is after the last one taken.
    mixed: list[Shot] = []
    for group in sorted(groups, key=lambda group: group[0]["minute"]):
        later = [shot for shot in group if not mixed or shot["id"] > mixed[-1]["id"]]
        mixed.append(later[0] if later else group[0])
    yield sorted(mixed, key=_get_id)


def _steps_back_in_time(shots: list[Shot]) -> int:
    """Count the shots with an earlier minute than the one before, other than at half-time."""
    steps = 0
    for before, after in pairwise(shot["minute"] for shot in shots):
        is_half_time = 45 <= after < before < 60
        if after < before and not is_half_time:
            steps += 1
    return steps
