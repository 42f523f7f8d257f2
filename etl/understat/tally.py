"""What one version of a match holds, once anything listed twice is counted once."""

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
    new_values,
)

_by_id = itemgetter("id")
_identity = itemgetter(
    "minute", "player_id", "X", "Y", "xG", "result", "lastAction", "situation", "shotType", "h_a"
)
_measures = itemgetter("X", "Y", "xG")
_owner = itemgetter("match_id", "season", "h_team", "a_team")


@dataclass(frozen=True, slots=True)
class Tally:
    """Pairs are (home, away)."""

    shots: tuple[int, int]
    own_goals: tuple[int, int]
    """Those of `shots` that went into the side's own goal."""
    goals: tuple[int, int]
    xg: tuple[float, float]
    id_runs: tuple[tuple[int, int], ...]
    has_line_up: bool
    is_doubled: bool
    has_one_shooter: bool
    digits: int
    """In the first shots' positions and xG. A rounded copy has fewer."""
    oddities: str | None = None
    """Values that were mended, or that the model knows nothing of."""

    @property
    def ids(self) -> set[int]:
        return {shot_id for first, last in self.id_runs for shot_id in range(first, last + 1)}

    @property
    def newest_id(self) -> int:
        return self.id_runs[-1][1] if self.id_runs else 0


def distinct_shots(match: Match) -> list[Shot]:
    """The shots in order of play, with each that is listed twice kept once."""
    shots = sorted(all_shots(match), key=_by_id)
    first: dict[object, Shot] = {}
    copies = [shot for shot in shots if first.setdefault(_identity(shot), shot) is not shot]
    sides = [shot["h_a"] for shot in copies]
    if len(sides) == len({*sides}) and all(_is_second_try(s, first[_identity(s)]) for s in copies):
        return shots
    return min(_ways_to_keep(shots, list(first.values())), key=_steps_back_in_time)


def _ways_to_keep(shots: list[Shot], firsts: list[Shot]) -> Iterator[list[Shot]]:
    """Sets with each shot once, the best first: a whole run of ids, then a mix of the runs."""
    for start in range(len(shots) - len(firsts) + 1):
        if len({*map(_identity, run := shots[start : start + len(firsts)])}) == len(firsts):
            yield run
    yield firsts
    yield sorted({_identity(shot): shot for shot in shots}.values(), key=_by_id)
    mixed: list[Shot] = []
    for wanted in sorted(firsts, key=itemgetter("minute")):
        copies = [shot for shot in shots if _identity(shot) == _identity(wanted)]
        mixed.append(next((s for s in copies if not mixed or s["id"] > mixed[-1]["id"]), wanted))
    yield sorted(mixed, key=_by_id)


def _steps_back_in_time(shots: list[Shot]) -> int:
    """Around half-time, the minutes do step back."""
    minutes = pairwise(shot["minute"] for shot in shots)
    return sum(after < before and not 45 <= after < before < 60 for before, after in minutes)


def _is_second_try(shot: Shot, twin: Shot) -> bool:
    """Two rebounds running can really be alike in every field. Real copies come in numbers."""
    return shot["lastAction"] == "Rebound" and shot["id"] == twin["id"] + 1


def distinct_line_up(match: Match, side: Side) -> list[LineUpRow]:
    first: dict[int, LineUpRow] = {}
    for row in sorted(match["rosters"][side].values(), key=_by_id):
        first.setdefault(row["player_id"], row)
    return list(first.values())


def chain_xg(shots: list[Shot]) -> float:
    """A side's xG as the source lists it: a rebound shares one chance with the shot before."""
    misses: list[float] = []
    for shot in shots:
        if shot["result"] == "OwnGoal":
            continue
        if shot["lastAction"] != "Rebound" or not misses:
            misses.append(1.0)
        misses[-1] *= 1 - shot["xG"]
    return len(misses) - sum(misses)


def tally(match: Match, match_id: int) -> Tally:
    """Count a match, refusing one whose rows contradict each other."""
    owners = set(map(_owner, all_shots(match)))
    if others := {owner[0] for owner in owners} - {match_id}:
        raise BadPayloadError(f"it holds the shots of match {min(others)}")
    if len({(season, *map(clean_name, clubs)) for _, season, *clubs in owners}) > 1:
        raise BadPayloadError("its shots disagree about the clubs or the season")
    if any(shot["h_a"] != side for side in SIDES for shot in match["shots"][side]):
        raise BadPayloadError("a shot is listed under the wrong side")
    shots = distinct_shots(match)
    home, away = ([shot for shot in shots if shot["h_a"] == side] for side in SIDES)
    if max(len(home), len(away)) > MAX_SHOTS_A_SIDE:
        raise BadPayloadError(f"a side has over {MAX_SHOTS_A_SIDE} shots")
    players = [row["player_id"] for side in SIDES for row in distinct_line_up(match, side)]
    if len(set(players)) < len(players):
        raise BadPayloadError("a player is in both line-ups")
    home_results, away_results = ([shot["result"] for shot in shots] for shots in (home, away))
    rows = len(home) + len(away) + len(players)
    home_own_goals, away_own_goals = home_results.count("OwnGoal"), away_results.count("OwnGoal")
    return Tally(
        shots=(len(home), len(away)),
        own_goals=(home_own_goals, away_own_goals),
        # An own goal is listed under the side that conceded it.
        goals=(
            home_results.count("Goal") + away_own_goals,
            away_results.count("Goal") + home_own_goals,
        ),
        xg=(chain_xg(home), chain_xg(away)),
        id_runs=_runs([*map(_by_id, shots)]),
        has_line_up=bool(players),
        is_doubled=rows < sum(len(match["shots"][s]) + len(match["rosters"][s]) for s in SIDES),
        has_one_shooter=len(set(map(itemgetter("player_id"), home + away))) == 1,
        digits=len(str([*map(_measures, (home + away)[:3])])),
        oddities=_oddities(match, home + away),
    )


def _oddities(match: Match, shots: list[Shot]) -> str | None:
    found = match.get("mended", [])[:3]
    for field in ("situation", "shotType"):
        found += sorted(new_values(field, set(map(itemgetter(field), shots))))
    return "; ".join(found) or None


def _runs(ids: list[int]) -> tuple[tuple[int, int], ...]:
    runs: list[list[int]] = []
    for shot_id in ids:
        if runs and shot_id == runs[-1][1]:
            raise BadPayloadError(f"two different shots have the id {shot_id}")
        if runs and shot_id == runs[-1][1] + 1:
            runs[-1][1] = shot_id
        else:
            runs.append([shot_id, shot_id])
    return tuple((first, last) for first, last in runs)
