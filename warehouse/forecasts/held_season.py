"""One league-season as the warehouse holds it, and how it stood on any day."""

from datetime import date

import numpy as np
import pandas as pd

from warehouse.connection import Connection, literal, records
from warehouse.errors import WarehouseError
from warehouse.forecasts import history
from warehouse.forecasts.targets import targets_of
from warehouse.model import Ints
from warehouse.model.season import Standing
from warehouse.names import league_name, season_name


class HeldSeason:
    """A season's clubs, rules, fixtures, results and rulings, read once."""

    def __init__(self, db: Connection, league: str, season: int) -> None:
        self.league, self.season = league, season
        self.name = f"{league_name(league)} {season_name(season)}"
        own = f"league = {literal(league)} and season = {season}"
        found = records(
            db, f"from seasons join internal.tie_breaks using (league, season) where {own}"
        )
        if not found:
            raise WarehouseError(f"The warehouse does not have {self.name}.")
        self._rules = found[0]
        clubs = db.execute(f"""
            select team_id, team from teams
            semi join (from internal.team_seasons where {own}) using (team_id) order by team_id
        """).df()
        if len(clubs) < self._rules["clubs"]:
            raise WarehouseError(
                f"Only {len(clubs)} of the {self._rules['clubs']} clubs of {self.name} "
                "have a match in the warehouse."
            )
        self.team_ids, self.teams = pd.Index(clubs["team_id"]), clubs["team"].to_numpy()
        self.targets = targets_of(db, league, season)
        matches = history.match_history(db, league)
        self.history = matches[matches["season"] <= season]
        self.fixtures = db.execute(f"""
            select match_id, match_date, home_team_id, away_team_id, called_off, is_played, source
            from matches where {own} order by match_date, source_time, match_id
        """).df()
        self._results = db.execute(f"""
            select team_id, opponent_id, side, goals_for, points, match_date
            from internal.team_results where {own}
        """).df()
        # A ruling with no date counts from the day of the latest match held, as in league_table.
        self._rulings = db.execute(f"""
            select team_id, if(kind = 'deduction', points_deducted, 0) as points_deducted,
                kind = 'play_off' as is_play_off, ruled_on is null as is_undated,
                coalesce(ruled_on, (select max(match_date) from matches where {own} and is_played))
                    as counts_from
            from rulings where {own} and kind != 'awarded'
        """).df()

    @property
    def last_event(self) -> date | None:
        """The day of the season's latest result or ruling."""
        days = pd.concat([self._results["match_date"], self._rulings["counts_from"]]).dropna()
        return days.max().date() if len(days) else None

    def indexes_of(self, team_ids: pd.Series) -> Ints:
        """Return each club's index in the arrays of a `Standing`."""
        return np.asarray(self.team_ids.get_indexer(team_ids))

    def is_stopped_by(self, day: date) -> bool:
        """Whether the season was cut short, and all its results came before this day."""
        rows_before = (self._results["match_date"] < pd.Timestamp(day)).sum()  # two for a match
        return bool(self._rules["is_stopped"] and rows_before >= 2 * self._rules["full_season"])

    def lacks_an_undated_deduction(self, day: date) -> bool:
        rulings = self._rulings
        is_later = rulings["is_undated"] & (rulings["counts_from"] >= pd.Timestamp(day))
        return bool(rulings["points_deducted"][is_later].any())

    def standing_on(self, day: date, is_live: bool) -> Standing:
        """Return the standing after the results and rulings before a day.

        A live one also has that day's rulings, and those with no date, as the table has.
        """
        count, rules = len(self.team_ids), self._rules
        results = self._results[self._results["match_date"] < pd.Timestamp(day)]
        own, other = self.indexes_of(results["team_id"]), self.indexes_of(results["opponent_id"])
        is_away = (results["side"] == "away").to_numpy()
        # Goals and points are indexed by side, home club and away club.
        cells = is_away.astype(int), np.where(is_away, other, own), np.where(is_away, own, other)
        goals, points = np.zeros((2, count, count), np.int8), np.zeros((2, count, count), np.int8)
        goals[cells], points[cells] = results["goals_for"], results["points"]

        is_to_play = (points.sum(axis=0) == 0) & ~np.eye(count, dtype=bool)
        if self.is_stopped_by(day):
            is_to_play[:] = False
        # No source dates a cancellation, so it counts once the season's latest result is known.
        if (rules["results_to"] or date.min) <= day:
            cancelled = self.fixtures[self.fixtures["called_off"] == "cancelled"]
            hosts, guests = cancelled["home_team_id"], cancelled["away_team_id"]
            is_to_play[self.indexes_of(hosts), self.indexes_of(guests)] = False

        counts = self._rulings["counts_from"] < pd.Timestamp(day)
        if is_live:
            counts |= self._rulings["is_undated"] | (
                self._rulings["counts_from"] == pd.Timestamp(day)
            )
        rulings = self._rulings[counts]
        ruled_clubs = self.indexes_of(rulings["team_id"])
        last_safe = count - rules["relegated"]
        return Standing(
            clubs=self.team_ids.to_numpy(),
            is_to_play=is_to_play,
            home_goals=goals[0],
            away_goals=goals[1],
            home_points=points[0],
            away_points=points[1],
            deducted=np.bincount(ruled_clubs, rulings["points_deducted"], count).astype(int),
            play_offs=np.bincount(ruled_clubs, rulings["is_play_off"], count).astype(int),
            criteria=rules["criteria"],
            decided_by_play_off=sorted({1, last_safe}) if rules["has_play_off_for_ties"] else [],
        )
