"""Forecasts of a whole season: for any day on request, and frozen for the seasons in progress."""

import hashlib
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from warehouse import lookup
from warehouse.connection import Connection, HomePath, literal, records, scalar
from warehouse.current import connect_current
from warehouse.database import definitions
from warehouse.errors import WarehouseError
from warehouse.forecasts import history
from warehouse.home import HomeFolder
from warehouse.model.season import SPREAD, Standing, simulate
from warehouse.names import league_name, season_name


def season(
    league: str,
    season: int | str | None = None,
    *,
    as_of: date | str | None = None,
    home: HomePath = None,
) -> pd.DataFrame:
    """A row for each club: its expected points, an 80% range, and its chances of the title, the
    top four, relegation and each position.

    Only results and rulings from before `as_of`, by default today, are used. The season is by
    default the one in progress on that day, or else the last.
    """
    day = history.as_day(as_of) if as_of else HomeFolder(home).today()
    with connect_current(home) as db:
        league = lookup.find_league(db, league)
        year = (
            history.season_on(db, league, day) if season is None else lookup.start_year(db, season)
        )
        return SeasonSoFar(db, league, year, day, has_that_days_rulings=not as_of).forecast()


class SeasonSoFar:
    """A season as it stood on the morning of one day."""

    def __init__(
        self,
        db: Connection,
        league: str,
        season: int,
        day: date,
        has_that_days_rulings: bool = False,
    ) -> None:
        name = f"{league_name(league)} {season_name(season)}"
        own = f"league = {literal(league)} and season = {season}"
        found = records(
            db, f"from seasons join internal.tie_breaks using (league, season) where {own}"
        )
        if not found:
            raise WarehouseError(f"The warehouse does not have {name}.")
        self._rules, self._about = found[0], {"league": league, "season": season, "made_on": day}
        for variable, value in self._about.items():
            db.execute(f"set variable {variable} = {literal(value)}")
        ruled_by = day if has_that_days_rulings else day - timedelta(1)
        db.execute(f"set variable ruled_by = date '{ruled_by}'")
        self._clubs = db.execute(definitions.step("season_clubs")).df()
        if len(self._clubs) < self._rules["clubs"]:
            raise WarehouseError(
                f"Only {len(self._clubs)} of the {self._rules['clubs']} clubs of {name} "
                "have a match in the warehouse."
            )
        matches = history.match_history(db, league)
        self._history = history.results_before(matches[matches["season"] <= season], day)
        self._season, self._day = season, day
        self._results = db.execute(
            "select team_id, opponent_id, side, goals_for, points, match_date "
            f"from internal.team_results where {own} and match_date < date '{day}' "
            "order by match_id, side"
        ).df()
        # No source dates a cancellation, so it counts once the season's latest result is known.
        cancellations_count = (self._rules["results_to"] or date.min) <= day
        self._cancelled = db.execute(
            "select home_team_id, away_team_id from matches "
            f"where {own} and called_off = 'cancelled' and {cancellations_count} order by all"
        ).df()

    @property
    def inputs(self) -> str:
        """A hash that changes only when the forecast may."""
        parts = (
            pd.util.hash_pandas_object(f, index=False).sum()
            for f in (self._clubs, self._history, self._results, self._cancelled)
        )
        return hashlib.sha256(
            repr((*map(int, parts), self._rules["places"], history.SETTINGS, SPREAD)).encode()
        ).hexdigest()[:16]

    def standing(self) -> Standing:
        clubs, rules, rows = pd.Index(self._clubs["team_id"]), self._rules, self._results
        own, other = clubs.get_indexer(rows["team_id"]), clubs.get_indexer(rows["opponent_id"])
        is_away = (rows["side"] == "away").to_numpy()
        # Goals and points are indexed by side, home club and away club.
        home_club, away_club = np.where(is_away, other, own), np.where(is_away, own, other)
        cells = is_away.astype(int), home_club, away_club
        goals, points = np.zeros((2, 2, len(clubs), len(clubs)), np.int8)
        goals[cells], points[cells] = rows["goals_for"], rows["points"]
        is_over = rules["is_stopped"] and len(rows) >= 2 * rules["full_season"]
        is_to_play = (points.sum(axis=0) == 0) & ~np.eye(len(clubs), dtype=bool) & (not is_over)
        is_to_play[tuple(clubs.get_indexer(ids) for _, ids in self._cancelled.items())] = False
        return Standing(
            clubs.to_numpy(),
            is_to_play,
            goals[0], goals[1], points[0], points[1],
            np.bincount(own, minlength=len(clubs)),
            self._clubs["deducted"].to_numpy(),
            self._clubs["play_offs"].to_numpy(),
            rules["places"],
            rules["places_before_h2h"],
        )  # fmt: skip

    def forecast(self, spread: float = SPREAD) -> pd.DataFrame:
        standing, count = self.standing(), len(self._clubs)
        points, places = simulate(
            standing, history.ratings_on(self._history, self._day, self._season), spread
        )
        tallies = np.array([np.bincount(column, minlength=count) for column in places.T])
        low, high = np.quantile(points, (0.1, 0.9), axis=0, method="inverted_cdf").astype(int)
        relegated = self._rules["relegated"]
        table = pd.DataFrame(
            self._about
            | {
                "team_id": standing.clubs,
                "team": self._clubs["team"],
                "played": standing.played,
                "points": standing.home_points.sum(axis=1)
                + standing.away_points.sum(axis=0)
                - standing.deducted,
                "expected_points": points.mean(axis=0),
                "points_low": low,
                "points_high": high,
                "title_prob": tallies[:, 0] / len(places),
                "top_four_prob": tallies[:, :4].sum(axis=1) / len(places),
                "relegation_prob": tallies[:, count - relegated :].sum(axis=1) / len(places),
                "results_to": self._history["match_date"].max().date()
                if len(self._history)
                else None,
                "position_probs": (tallies / len(places)).tolist(),
            }
        )
        return table.iloc[places.mean(axis=0).argsort(kind="stable")].reset_index(drop=True)


def changed_seasons(db: Connection, frozen: list[pa.Table], today: date) -> pa.Table | None:
    """Forecast each season in progress whose inputs are not those of its last frozen forecast."""
    last_frozen = _last_of_each_season(frozen)
    db.execute(f"set variable today = date '{today}'")
    made = []
    for league, year in db.execute(definitions.step("seasons_in_progress")).fetchall():
        key = league, year
        so_far = SeasonSoFar(db, league, year, today, has_that_days_rulings=True)
        last, rulings = last_frozen.get(key, {}), _hash_of_rulings(db, *key)
        if so_far.inputs != last.get("inputs") or last.get("rulings") not in (None, rulings):
            made.append(so_far.forecast().assign(inputs=so_far.inputs, rulings=rulings))
    return _as_table(made)


def with_new_rulings(db: Connection, frozen: list[pa.Table]) -> pa.Table | None:
    """Make a season's last forecast again if its rulings have changed since it was frozen.

    The chances then agree with the table, even after a command that freezes nothing.
    """
    made = []
    for key, last in _last_of_each_season(frozen).items():
        if last.get("rulings") in (None, _hash_of_rulings(db, *key)):
            continue
        query = (
            "select max(ruled_on) from rulings where league = ? and season = ? and ruled_on <= ?"
        )
        day = max(last["made_on"], scalar(db, query, *key, date.today()) or date.min)
        with suppress(WarehouseError):  # the season, or some of its clubs, are no longer held
            made.append(SeasonSoFar(db, *key, day, has_that_days_rulings=True).forecast())
    return _as_table(made)


def _last_of_each_season(frozen: list[pa.Table]) -> dict[tuple[str, int], dict[str, Any]]:
    """Return one row of each season's last forecast. `frozen` has the oldest file first."""
    last = {}
    for table in frozen:
        for row in table.drop_columns("position_probs").to_pylist():
            last[row["league"], row["season"]] = row
    return last


def _hash_of_rulings(db: Connection, league: str, season: int) -> str:
    query = """
        select kind, team, points_deducted, home_goals, away_goals, ruled_on
        from rulings where league = ? and season = ? order by all
    """
    rows = db.execute(query, [league, season]).fetchall()
    return hashlib.sha256(repr(rows).encode()).hexdigest()[:16]


def _as_table(forecasts: list[pd.DataFrame]) -> pa.Table | None:
    if not forecasts:
        return None
    return pa.Table.from_pandas(
        pd.concat(forecasts), preserve_index=False
    ).replace_schema_metadata()
