"""A seeded, made-up league in the source's own payloads: for the demo, tests and benchmarks."""

import math
import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import count, product
from typing import Any

from etl.understat.scope import SIMULATED_LEAGUE
from etl.understat.tally import chain_xg

Json = dict[str, Any]

_TOWNS = ("Alder", "Brack", "Cinder", "Dun", "Elm", "Fallow", "Gorse", "Heron", "Ivy", "Kestrel")
_ENDS = ("holt", "mere", "wick", "combe", "stead", "gate", "marsh")
_CLUBS = ("Rovers", "Athletic", "Town", "Albion", "Wanderers", "City")
_FIRST = ("Aro", "Béla", "Cato", "Dov", "Émile", "Finn", "Gil", "Ivo", "Jory", "Lorn", "Søren")
_STEMS = ("Bar", "Cal", "Dren", "Esk", "Fol", "Hal", "Mor", "O&#039;Tal", "Quen", "Rusk", "Vel")
_TAILS = ("bek", "dano", "ford", "ic", "mont", "quist", "rez", "sen", "tti", "vey", "wyn")
_POSITIONS = ("GK", "DR", "DC", "DC", "DL", "MC", "MC", "AMR", "AMC", "AML", "FW")
_SHARE_OF_SHOTS = (0, 1, 1.5, 1.5, 1, 3, 3, 6, 6, 6, 11)
_LEFT_FOOTED, _RIGHT_FOOTED = ("LeftFoot", "RightFoot"), ("RightFoot", "LeftFoot")
"""The strong foot, and then the weak one."""
_UNASSISTED = ("None", "Standard", "Rebound")
# Situation, last action, how common, chance of a header, typical metres out, effect on log-odds.
_KINDS = (
    ("OpenPlay", "Pass", 38, 0.0, 17, 0.1),
    ("OpenPlay", "None", 10, 0.05, 18, -0.1),
    ("OpenPlay", "TakeOn", 6, 0.0, 15, 0.3),
    ("OpenPlay", "Chipped", 4, 0.3, 12, 0.0),
    ("OpenPlay", "Cross", 10, 0.55, 9, -0.2),
    ("OpenPlay", "Throughball", 2.5, 0.0, 12, 0.9),
    ("FromCorner", "Cross", 8, 0.75, 8, -0.5),
    ("FromCorner", "None", 5, 0.1, 16, -0.5),
    ("SetPiece", "Cross", 5, 0.6, 10, -0.3),
    ("DirectFreekick", "Standard", 4, 0.0, 25, 0.9),
    ("Penalty", "Standard", 1.2, 0.0, 12, 0.0),
)


@dataclass(frozen=True)
class SimulatedLeague:
    league: str = SIMULATED_LEAGUE
    clubs: int = 12
    """An even number, up to 66."""
    seed: int = 0

    @property
    def _base(self) -> int:
        """The first digits of this league's ids, which keep them apart from all others."""
        return 100 + zlib.crc32(self.league.encode()) % 900

    def _dice(self, *key: object) -> random.Random:
        return random.Random(f"{self.seed} {self.league} {key}")

    def _club(self, number: int) -> Json:
        towns = [town + end for town, end in product(_TOWNS, _ENDS)]
        name = f"{towns[number * 17 % len(towns)]} {_CLUBS[(number + self._base) % len(_CLUBS)]}"
        prefix = "" if self.league == SIMULATED_LEAGUE else f"{self.league} "
        return {"id": str(self._base * 100 + number), "title": prefix + name}

    @cache  # noqa: B019 - a league lives as long as its process
    def _squad(self, club_id: str) -> list[Json]:
        dice = self._dice(club_id)
        return [
            {
                "player_id": f"{club_id}{place:02d}",
                "player": f"{dice.choice(_FIRST)} {dice.choice(_STEMS)}{dice.choice(_TAILS)}",
                "position": position,
                "feet": _LEFT_FOOTED if dice.random() < 0.3 else _RIGHT_FOOTED,
            }
            for place, position in enumerate(_POSITIONS)
        ]

    def fixtures(self, season: int) -> Iterator[Json]:
        """Yield a double round robin. Each summer one club goes down and another comes up."""
        clubs = [*range(self.clubs - 1), self.clubs - 1 + season % 3]
        self._dice(season).shuffle(clubs)
        rounds = 2 * (self.clubs - 1)
        ids = count((self._base * 100 + season % 100) * 10_000)
        for number in range(rounds):
            day = date(season, 8, 10) + timedelta(days=number * (280 // rounds))
            for pair in zip(clubs[: self.clubs // 2], reversed(clubs), strict=False):
                home, away = pair if number % 2 else pair[::-1]
                yield {
                    "id": str(next(ids)),
                    "h": self._club(home),
                    "a": self._club(away),
                    "datetime": str(datetime.combine(day, time(15))),
                    "season": str(season),
                }
            clubs.insert(1, clubs.pop())

    def _strength(self, club_id: str, season: str) -> float:
        lasting = self._dice(club_id, "class").gauss(0, 0.17)
        return lasting + self._dice(club_id, season).gauss(0, 0.06)

    def match(self, fixture: Json) -> Json:
        dice = self._dice(fixture["id"])
        home, away = (self._strength(fixture[side]["id"], fixture["season"]) for side in "ha")
        rates = {"h": 13 * math.exp(home - away), "a": 10.5 * math.exp(away - home)}
        moments = sorted(
            (dice.randrange(94), side)
            for side, rate in rates.items()
            for _ in range(min(35, max(1, round(dice.gauss(rate, rate**0.5)))))
        )
        shots = [
            shot | {"minute": str(minute), "h_a": side}
            for minute, side in moments
            for shot in _move(dice, self._squad(fixture[side]["id"]))
        ]
        common = {
            "match_id": fixture["id"], "season": fixture["season"], "date": fixture["datetime"],
            "h_team": fixture["h"]["title"], "a_team": fixture["a"]["title"],
            "h_goals": str(_goals(shots, "h")), "a_goals": str(_goals(shots, "a")),
        }  # fmt: skip
        for shot_id, shot in enumerate(shots, int(fixture["id"]) * 1000):
            shot.update(common, id=str(shot_id))
        return {
            "shots": {side: [shot for shot in shots if shot["h_a"] == side] for side in "ha"},
            "rosters": {side: self._line_up(fixture, side) for side in "ha"},
        }

    def _line_up(self, fixture: Json, side: str) -> Json:
        rows = (
            {name: player[name] for name in ("player_id", "player", "position")}
            | {
                "id": f"{fixture['id']}{'ha'.index(side)}{place:02d}",
                "team_id": fixture[side]["id"],
            }
            | {"time": "90", "yellow_card": "0", "red_card": "0"}
            | {"xGChain": f"{place / 20}", "xGBuildup": f"{place / 50}"}
            for place, player in enumerate(self._squad(fixture[side]["id"]))
        )
        return {row["id"]: row for row in rows}

    def listing(self, season: int, today: date) -> Json:
        """Return the season's list as it stands on the morning of `today`."""
        dates: list[Json] = []
        teams: dict[str, Json] = {}
        for fixture in self.fixtures(season):
            played = fixture["datetime"] < str(today)
            goals: Json = {"h": None, "a": None}
            xg = dict(goals)
            shots = self.match(fixture)["shots"] if played else {}
            for side in "ha":
                team = teams.setdefault(fixture[side]["id"], fixture[side] | {"history": []})
                if played:
                    goals[side] = shots[side][0][f"{side}_goals"]
                    xg[side] = f"{chain_xg([s | {'xG': float(s['xG'])} for s in shots[side]]):.6g}"
                    team["history"].append(
                        {"date": fixture["datetime"], "deep": len(shots[side]) // 2}
                        | {"ppda": {"att": 240, "def": 12 + len(shots[side])}}
                    )
            dates.append(fixture | {"isResult": played, "goals": goals, "xG": xg})
        return {"dates": dates, "teams": teams, "players": []}


def _goals(shots: list[Json], side: str) -> int:
    return sum(s["result"] == ("Goal" if s["h_a"] == side else "OwnGoal") for s in shots)


def _move(dice: random.Random, squad: list[Json]) -> Iterator[Json]:
    """Yield a shot and any rebounds, or now and then an own goal."""
    situation, action, _, headed, metres, effect = dice.choices(_KINDS, [k[2] for k in _KINDS])[0]
    while True:
        shooter = dice.choices(squad, _SHARE_OF_SHOTS)[0]
        is_head, is_weak = dice.random() < headed, dice.random() < 0.18
        distance = min(45, metres * dice.lognormvariate(0, 0.35))
        bearing = max(-1.35, min(1.35, dice.gauss(0, 0.5)))
        x, y = 1 - distance * math.cos(bearing) / 105, 0.5 + distance * math.sin(bearing) / 68
        # The noise stands for what a shot table does not show, such as defenders in the way.
        log_odds = 3.0 - 2.05 * math.log(distance) - 0.6 * bearing**2 + effect + dice.gauss(0, 0.5)
        chance = 1 / (1 + math.exp(0.8 * is_head + 0.25 * is_weak - log_odds))
        if situation == "Penalty":
            x, y, chance = 0.885, 0.5, 0.76
        misses = ("SavedShot", "BlockedShot", "MissedShots", "ShotOnPost")
        result = "Goal" if dice.random() < chance else dice.choices(misses, (25, 27, 38, 2))[0]
        helper = dice.choice([player for player in squad[1:] if player is not shooter])
        shot = {
            "player_id": shooter["player_id"], "player": shooter["player"], "result": result,
            "X": f"{x:.3f}", "Y": f"{min(0.99, max(0.01, y)):.3f}", "xG": f"{chance:.6f}",
            "situation": situation, "lastAction": action,
            "shotType": "Head" if is_head else shooter["feet"][is_weak],
            "player_assisted": None if action in _UNASSISTED else helper["player"],
        }  # fmt: skip
        if action == "None" and dice.random() < 0.02:
            yield shot | {"result": "OwnGoal", "X": "0.05", "xG": "0"}
            return
        yield shot
        if result in ("Goal", "MissedShots") or dice.random() > 0.09:
            return
        situation = "SetPiece" if action == "Standard" else situation
        action, headed, metres, effect = "Rebound", 0.1, 10, 0.2
