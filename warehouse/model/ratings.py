"""Each club's attack and defence, followed from day to day by a Kalman filter.

    log(goals expected) = level + home advantage + attack - the opponent's defence

Ratings are taken to drift, so each match counts for less as time passes. The filter only ever
moves forward, which makes a backtest the same computation as a live forecast.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from warehouse.model import Floats, Ints

RATING_COLUMNS = [
    "team_id",
    "season",
    "attack",
    "defence",
    "xg_for",
    "xg_against",
    "home_advantage",
    "level",
]
_FIRST_SIDES = 300


@dataclass(frozen=True)
class Settings:
    """Chosen on 2015/16 to 2018/19 by `benchmarks/tune_ratings.py`. Spreads are in log goals."""

    xg_weight: float = 0.65
    """xG's share, beside goals, in the mix of a match whose shots are not held."""
    per_goals: float = 0.27
    per_xg: float = 0.27
    per_on_target: float = 0.035
    per_root_xg: float = 0.19
    """For the sum of the square roots of the shots' xG, which rewards many chances over one."""
    per_penalty_xg: float = -0.3
    per_set_piece_xg: float = -0.38
    noise: float = 0.35
    """The variance of a side's mix, as a share of a Poisson count's. For goals alone it is 1."""
    list_noise: float = 0.45
    noise_correlation: float = -0.5
    """Between the two sides: a good day for one is a bad day for the other."""
    largest_surprise: float = 2.5
    daily_drift: float = 0.0035
    level_drift: float = 0.001
    home_drift: float = 0.001
    summer_drift: float = 0.12
    skill_correlation: float = 0.8
    """Between a club's attack and its defence."""
    promoted_attack: float = -0.22
    promoted_defence: float = -0.13
    promoted_spread: float = 0.2
    first_spread: float = 0.25
    sharpening: float = 1.12
    """Goals separate clubs a little more than the mix does."""
    list_sharpening: float = 1.07
    conversion_half_life: float = 300
    """In matches, for the running ratio of goals to the mix."""
    goal_trials: int = 30
    """A side's goals are binomial over this many trials. They vary less than Poisson's would."""
    low_score_rho: float = -0.06


class Ratings:
    """The state is the level, the home advantage, and then each club's attack and defence."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.mean = np.array([0.1, 0.25])
        self.covariance = np.eye(2) * 0.01
        self.places: dict[int, int] = {}
        self.last_seen: dict[int, int] = {}
        self.season: int | None = None
        self.knows_last_season = False
        self.day = 0
        self._last_seasons_clubs = 0
        self._drift = np.zeros((2, 2))
        # Fading sums of goals, mix, sharpening and sides. They start as some made-up matches.
        self._recent = _FIRST_SIDES * np.array([1.35, 1.35, settings.list_sharpening, 1])

    def _per_club(self, spread: float, clubs: int) -> Floats:
        r = self.settings.skill_correlation
        return np.kron(np.eye(clubs), spread**2 * np.array([[1, r], [r, 1]]))

    def advance(self, day: int, season: int) -> None:
        if self.season is None:
            self.season = season
        elif season > self.season:
            self._summer(season)
        else:
            self.covariance += self._drift * (day - self.day)
        self.day = day

    def _summer(self, season: int) -> None:
        assert self.season is not None
        settings, ratings = self.settings, self.mean[2:].reshape(-1, 2)
        average = ratings[[self.places[club] // 2 - 1 for club in self.current_clubs()]].mean(
            axis=0
        )
        ratings -= average
        self.mean[0] += average[0] - average[1]
        years = season - self.season
        self.covariance[2:, 2:] += years * self._per_club(settings.summer_drift, len(ratings))
        self.knows_last_season = years == 1
        self._last_seasons_clubs = len(self.current_clubs())
        self.season = season

    def current_clubs(self) -> list[int]:
        return [club for club, season in self.last_seen.items() if season == self.season]

    def place(self, club: int) -> int:
        """Where the club's attack is in the state. A newcomer starts from the prior."""
        assert self.season is not None
        settings, is_new = self.settings, club not in self.places
        if is_new:
            self.places[club] = len(self.mean)
            self.mean, self.covariance = np.pad(self.mean, (0, 2)), np.pad(self.covariance, (0, 2))
            self._drift = np.pad(self._per_club(settings.daily_drift, len(self.places)), (2, 0))
            self._drift[[0, 1], [0, 1]] = settings.level_drift**2, settings.home_drift**2
        if is_new or (self.knows_last_season and self.last_seen[club] < self.season - 1):
            own = slice(self.places[club], self.places[club] + 2)
            promoted = self.knows_last_season
            self.covariance[own] = self.covariance[:, own] = 0
            self.mean[own] = (
                (settings.promoted_attack, settings.promoted_defence) if promoted else 0
            )
            spread = settings.promoted_spread if promoted else settings.first_spread
            self.covariance[own, own] = self._per_club(spread, 1)
        self.last_seen.pop(club, None)  # so that the latest seen are last
        self.last_seen[club] = self.season
        return self.places[club]

    def design(self, home: Ints, away: Ints) -> Floats:
        """One row for each home side, then one for each away side."""
        attackers = np.array([self.place(club) for club in [*home.tolist(), *away.tolist()]])
        rows, matches = np.arange(len(attackers)), len(home)
        design = np.zeros((len(rows), len(self.mean)))
        design[:, 0] = design[:matches, 1] = design[rows, attackers] = 1
        design[rows, np.roll(attackers, matches) + 1] = -1
        return design

    def expected(self, home: Ints, away: Ints, *, is_neutral: bool = False) -> Floats:
        """The (home, away) goals in each of these matches."""
        design = self.design(home, away)
        if is_neutral:
            design[:, 1] = 0.5
        return np.asarray(np.exp(design @ self.in_goals()).reshape(2, -1).T)

    def in_goals(self, state: Floats | None = None) -> Floats:
        """The state as it gives goals: with the gaps between clubs sharpened, and converted.

        `state` may be draws from it, one to a column.
        """
        state = self.mean if state is None else state
        goals, mix, sharpening, sides = self._recent
        extra, (level, home) = (sharpening / sides - 1) / 2, state[:2]
        clubs = state[2:].reshape(-1, 2, *state.shape[1:])
        clubs = clubs + extra * clubs.sum(axis=1, keepdims=True)
        level = level + np.log(goals / mix) - extra * home
        return np.concatenate([[level, home * (1 + 2 * extra)], clubs.reshape(state[2:].shape)])

    def draw(self, dice: np.random.Generator, count: int, days: float, spread: float) -> Floats:
        """Possible states in goals, one to a column, each averaged over the next days."""
        # The mean of a random walk over a span has a third of the variance of its end.
        factor = np.linalg.cholesky(
            self.covariance + self._drift * days / 3 + 1e-12 * np.eye(len(self.mean))
        )
        return self.in_goals(
            self.mean[:, None] + spread * factor @ dice.standard_normal((len(factor), count))
        )

    def of_clubs(self, clubs: list[int]) -> Floats:
        """A row for each club, with the columns RATING_COLUMNS. Ratings are against the average
        of this season's clubs, made up with last season's while some have yet to play."""
        state = self.in_goals()
        peers = list(self.last_seen)[-max(self._last_seasons_clubs, len(self.current_clubs())) :]
        own, others = (
            state[[[self.places[c], self.places[c] + 1] for c in some],] for some in (clubs, peers)
        )
        (attack, defence), average = (own - others.mean(axis=0)).T, others.mean(axis=0)
        level, home = state[0] + average[0] - average[1], state[1]
        goals = np.exp(level + home / 2 + attack), np.exp(level + home / 2 - defence)
        return np.column_stack(
            np.broadcast_arrays(clubs, self.season or 0, attack, defence, *goals, home, level)
        )

    def follow_conversion(self, goals: Floats, mix: Floats, sharpening: Floats) -> None:
        fading = 0.5 ** (len(goals) / 2 / self.settings.conversion_half_life)
        self._recent = self._recent * fading + (goals.sum(), mix.sum(), sharpening.sum(), len(mix))

    def learn(self, design: Floats, observed: Floats, variance: Floats) -> None:
        settings, expected = self.settings, np.exp(design @ self.mean)
        spread = np.sqrt(variance / expected)
        identity = np.eye(len(spread))
        opponents = np.roll(identity, len(spread) // 2, axis=1)
        noise = np.outer(spread, spread) * (identity + settings.noise_correlation * opponents)
        surprise = np.minimum(observed / expected - 1, settings.largest_surprise * spread)
        shared = design @ self.covariance
        gain = np.linalg.solve(shared @ design.T + noise, shared).T
        self.mean += gain @ surprise
        self.covariance -= gain @ shared
        self.covariance = (self.covariance + self.covariance.T) / 2


def walk(
    matches: pd.DataFrame,
    settings: Settings,
    after_day: Callable[[Ratings, Ints], None] | None = None,
    start: Ratings | None = None,
) -> tuple[Floats, Ratings]:
    """Forecast each of one league's matches, and only then learn from that day's results.

    `matches` is sorted by day and season. Goals are null where there is nothing to learn. Returns
    the (home, away) goals expected in each match, and the ratings at the end. `after_day` is given
    the ratings and the places of each day's matches. `start` has the ratings after earlier matches,
    and is carried on in place.
    """
    days, seasons, home, away = (
        matches[name].to_numpy(np.int64) for name in ("day", "season", "home_id", "away_id")
    )
    evidence = _evidence(matches, settings)
    league, logs = start or Ratings(settings), np.empty((len(matches), 2))
    if matches.empty:
        return logs, league
    for today in np.split(np.arange(len(days)), np.flatnonzero(np.diff(days)) + 1):
        league.advance(int(days[today[0]]), int(seasons[today].max()))
        design = league.design(home[today], away[today])
        logs[today] = (design @ league.in_goals()).reshape(2, -1).T
        sides = evidence[:, today].transpose(0, 2, 1).reshape(len(evidence), -1)
        if (known := ~np.isnan(sides[0])).any():
            goals, mix, variance, sharpening = sides[:, known]
            league.follow_conversion(goals, mix, sharpening)
            league.learn(design[known], mix, variance)
        if after_day:
            after_day(league, today)
    return np.exp(logs), league


def _sides(matches: pd.DataFrame, name: str) -> Floats:
    columns = matches.reindex(columns=[f"home_{name}", f"away_{name}"])
    return np.asarray(columns.to_numpy(float, na_value=np.nan))


def _evidence(matches: pd.DataFrame, settings: Settings) -> Floats:
    """For each side: its goals, its mix, and the variance and sharpening for that kind of mix.

    The mix says how well it played, on the scale of goals, from the best that is known of it.
    """
    goals, xg = _sides(matches, "goals"), _sides(matches, "xg")
    weights = {
        name[4:]: weight for name, weight in vars(settings).items() if name.startswith("per_")
    }
    of_shots = np.maximum(
        0, sum(weight * _sides(matches, name) for name, weight in weights.items())
    )
    of_list = settings.xg_weight * xg + (1 - settings.xg_weight) * goals
    known = [~np.isnan(of_shots), ~np.isnan(of_list)]
    mix = np.select(known, [of_shots, of_list], goals)
    variance = np.select(known, [settings.noise, settings.list_noise], 1)
    sharpening = np.select(known, [settings.sharpening, settings.list_sharpening], 1)
    return np.stack([goals, mix, variance, sharpening])
