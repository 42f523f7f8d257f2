"""The rest of a season, simulated once: each club's chances, and what each match means for them."""

import hashlib
from dataclasses import astuple, dataclass
from datetime import date
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from warehouse.forecasts import DAYS_AHEAD, history
from warehouse.forecasts.held_season import HeldSeason
from warehouse.model import Ints
from warehouse.model.ratings import Ratings
from warehouse.model.season import SIMULATIONS, SPREAD, Simulations, Standing, simulate

STAKES_COLUMNS = [
    "match_id", "team_id", "outcome", "outcome_prob", "title_prob", "top_four_prob",
    "relegation_prob", "play_off_prob", "best_position", "worst_position", "league", "season",
    "match_date", "side", "team", "opponent", "made_on", "results_to",
]  # fmt: skip
_SCORE_OF_OUTCOME = {"win": (1, 0), "draw": (0, 0), "loss": (0, 1)}


@dataclass(frozen=True)
class Outlook:
    """A season as it stood on the morning of a day, and how it may end."""

    season: HeldSeason
    day: date
    standing: Standing
    is_live: bool = False
    """It is for now, and not for a day that was asked about. See `HeldSeason.standing_on`."""
    ratings: Ratings | None = None
    """The ratings on that day, if they are at hand. Otherwise they are worked out when needed."""
    spread: float = SPREAD
    simulations: int = SIMULATIONS

    @classmethod
    def on(cls, season: HeldSeason, day: date, is_live: bool = False) -> Self:
        return cls(season, day, season.standing_on(day, is_live), is_live)

    @cached_property
    def _earlier_results(self) -> pd.DataFrame:
        return history.results_before(self.season.history, self.day)

    @cached_property
    def _results_to(self) -> date | None:
        last_result = self._earlier_results["match_date"].max()
        return None if pd.isna(last_result) else last_result.date()

    @property
    def notes(self) -> list[str]:
        """Sentences on what the chances cover, and on what they lack."""
        season, fixtures = self.season, self.season.fixtures
        known = (
            f"from results up to {self._results_to}" if self._results_to else "before any result"
        )
        notes = [f"{season.name}, {known}."]
        is_unplayed = ~fixtures["is_played"] & fixtures["called_off"].isna()
        overdue = (is_unplayed & (fixtures["match_date"] < pd.Timestamp(self.day))).sum()
        if season.is_stopped_by(self.day):
            notes.append("The season was later stopped, and is taken to have ended there.")
        elif overdue:
            notes.append(f"{overdue} of its earlier fixtures have no result, and are simulated.")
        if not self.is_live and season.lacks_an_undated_deduction(self.day):
            notes.append(
                "A deduction whose date is not known is left out. See the table `rulings`."
            )
        return notes

    @property
    def inputs_hash(self) -> str:
        """A hash that changes only when the chances may."""
        results = int(pd.util.hash_pandas_object(self._earlier_results, index=False).sum())
        standing = [np.asarray(part).tolist() for part in astuple(self.standing)]
        parts = results, standing, self.season.targets, history.SETTINGS, self.spread
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    @cached_property
    def _simulated(self) -> Simulations:
        season = self.season
        ratings = self.ratings or history.ratings_on(season.history, self.day, season.season)
        return simulate(self.standing, ratings, self.spread, self.simulations)

    def chances(self) -> pd.DataFrame:
        """Return a row for each club, in the order in which they are expected to finish."""
        season, standing = self.season, self.standing
        points, positions = self._simulated.points, self._simulated.positions
        low, high = np.quantile(points, (0.1, 0.9), axis=0, method="inverted_cdf").astype(int)
        best, worst = standing.possible_positions()
        if not standing.is_to_play.any():  # and so the tie-breaks are known too
            best, worst = positions.min(axis=0), positions.max(axis=0)
        by_target = [self._target_chances(own) for own in positions.T]
        table = pd.DataFrame(
            {
                "league": season.league,
                "season": season.season,
                "made_on": self.day,
                "team_id": standing.clubs,
                "team": season.teams,
                "played": standing.played,
                "points": standing.points,
                "expected_points": points.mean(axis=0),
                "points_low": low,
                "points_high": high,
                "title_prob": [chances["title_prob"] for chances in by_target],
                "top_four_prob": [chances["top_four_prob"] for chances in by_target],
                "relegation_prob": [chances["relegation_prob"] for chances in by_target],
                "results_to": self._results_to,
                "position_probs": [self._position_chances(own) for own in positions.T],
                "play_off_prob": [chances["play_off_prob"] for chances in by_target],
                "best_position": best,
                "worst_position": worst,
            }
        )
        return table.iloc[positions.mean(axis=0).argsort(kind="stable")].reset_index(drop=True)

    def _position_chances(self, positions: Ints) -> list[float]:
        counts = np.bincount(positions - 1, minlength=len(self.standing.clubs))
        return list((counts / len(positions)).tolist())

    def _target_chances(self, positions: Ints) -> dict[str, float]:
        """Return the share of one club's simulated positions that reach each target."""
        if not len(positions):
            return dict.fromkeys(self.season.targets, np.nan)
        return {
            name: float(np.mean((positions >= target.start) & (positions < target.stop)))
            for name, target in self.season.targets.items()
        }

    def stakes(self) -> pd.DataFrame:
        """Return each club's chances after each outcome of each fixture in the next two weeks."""
        fixtures = self.season.fixtures
        days_ahead = (fixtures["match_date"] - pd.Timestamp(self.day)).dt.days
        coming = fixtures[days_ahead.between(0, DAYS_AHEAD) & fixtures["called_off"].isna()]
        hosts, guests = (self.season.indexes_of(coming[f"{s}_team_id"]) for s in ("home", "away"))
        rows = []
        for fixture, host, guest in zip(coming.itertuples(), hosts, guests, strict=True):
            if self.standing.is_to_play[host, guest]:
                about = {"match_id": fixture.match_id, "match_date": fixture.match_date.date()}
                for side in ("home", "away"):
                    rows += [about | row for row in self._stakes_of_one_side(host, guest, side)]
        return pd.DataFrame(rows, columns=STAKES_COLUMNS)

    def _stakes_of_one_side(self, host: int, guest: int, side: str) -> list[dict[str, Any]]:
        season, standing = self.season, self.standing
        club, opponent = (host, guest) if side == "home" else (guest, host)
        home_result = np.sign(self._simulated.home_leads[:, standing.column_of(host, guest)])
        rows = []
        for outcome, score in _SCORE_OF_OUTCOME.items():
            home_goals, away_goals = score if side == "home" else score[::-1]
            is_that_outcome = home_result == home_goals - away_goals
            after = standing.with_result(host, guest, home_goals, away_goals)
            best, worst = after.possible_positions()
            row = {
                "team_id": standing.clubs[club],
                "outcome": outcome,
                "outcome_prob": is_that_outcome.mean(),
                "best_position": best[club],
                "worst_position": worst[club],
                "league": season.league,
                "season": season.season,
                "side": side,
                "team": season.teams[club],
                "opponent": season.teams[opponent],
                "made_on": self.day,
                "results_to": self._results_to,
            }
            rows.append(
                row | self._target_chances(self._simulated.positions[is_that_outcome, club])
            )
        return rows
