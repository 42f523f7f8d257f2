"""A fixture, as a league list gives it or as a match's own rows imply it."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import NamedTuple

from etl.errors import BadPayloadError
from etl.understat.mending import FIXTURE_LEFT_OUT, are_few
from etl.understat.payloads import (
    SIDES,
    HistoryRow,
    League,
    Listing,
    Match,
    MatchXg,
    Score,
    Side,
    all_shots,
    clean_name,
)

# The source's stamps have no zone. In these seasons they run ahead of UTC, past midnight.
_HOURS_AHEAD = {2015: 4, 2016: 4}
_NO_RESULT = Score(h=None, a=None), MatchXg(h=None, a=None)


class Fixture(NamedTuple):
    match_id: int
    league: str
    season: int
    source_time: datetime
    home_team: str
    away_team: str
    home_team_id: int | None
    away_team_id: int | None
    home_goals: int | None
    away_goals: int | None
    understat_home_xg: float | None = None
    understat_away_xg: float | None = None
    understat_home_win_prob: float | None = None
    understat_draw_prob: float | None = None
    understat_away_win_prob: float | None = None
    home_ppda: float | None = None
    away_ppda: float | None = None
    home_deep_completions: int | None = None
    away_deep_completions: int | None = None

    @property
    def is_played(self) -> bool:
        return self.home_goals is not None

    @property
    def match_date(self) -> date:
        return (self.source_time - timedelta(hours=_HOURS_AHEAD.get(self.season, 0))).date()

    @property
    def clubs(self) -> tuple[str, str]:
        return self.home_team, self.away_team

    @property
    def score(self) -> tuple[int | None, int | None]:
        return self.home_goals, self.away_goals

    @property
    def xg(self) -> tuple[float | None, float | None]:
        return self.understat_home_xg, self.understat_away_xg

    @property
    def is_placeholder(self) -> bool:
        """An awarded match, or one with no data, is listed with xG of 0 or equal to its score."""
        return self.is_played and self.xg in ((0, 0), self.score)

    @property
    def listed_result(self) -> str:
        """Changes when the source revises the match."""
        return f"{self.score} {self.xg}"

    @property
    def listing_key(self) -> str:
        return f"{self.match_id} {self.listed_result}"


class FixtureList(NamedTuple):
    fixtures: list[Fixture]
    oddities: list[str]
    """Values that were left out, and why."""

    @property
    def is_whole(self) -> bool:
        return not any(note.endswith(FIXTURE_LEFT_OUT) for note in self.oddities)


def read_list(payload: League, league: str, season: int) -> FixtureList:
    history = {
        (team["id"], row["date"]): row
        for team in payload["teams"].values()
        for row in team["history"]
    }
    fixtures: dict[int, Fixture] = {}
    refusals = []
    for entry in payload["dates"]:
        try:
            home, away = (history.get((entry[s].get("id", -1), entry["datetime"])) for s in SIDES)
            fixtures[entry["id"]] = _listed_fixture(entry, league, season, home, away)
        except BadPayloadError as error:
            refusals.append(error)
    if refusals and not are_few(len(refusals), len(payload["dates"])):
        raise refusals[0]
    oddities = [f"{error}; {FIXTURE_LEFT_OUT}" for error in refusals] + [
        f"match {f.match_id} is listed with no xG"
        for f in fixtures.values()
        if f.is_played and None in f.xg
    ]
    return FixtureList(list(fixtures.values()), payload.get("mended", []) + oddities)


def _listed_fixture(
    entry: Listing, league: str, season: int, home: HistoryRow | None, away: HistoryRow | None
) -> Fixture:
    played = entry["isResult"]
    chances = entry.get("forecast") if played else None
    goals, xg = (entry["goals"], entry["xG"]) if played else _NO_RESULT
    if played and None in goals.values():
        raise BadPayloadError(f"match {entry['id']} is listed as played with no score")
    if None in xg.values():
        xg = _NO_RESULT[1]
    refuse_date_outside(entry["id"], entry["datetime"], season)
    if entry["h"].get("id", entry["h"]["title"]) == entry["a"].get("id", entry["a"]["title"]):
        raise BadPayloadError(f"match {entry['id']} has the same club on both sides")
    return Fixture(
        entry["id"],
        league,
        season,
        entry["datetime"],
        clean_name(entry["h"]["title"]),
        clean_name(entry["a"]["title"]),
        entry["h"].get("id"),
        entry["a"].get("id"),
        goals["h"],
        goals["a"],
        xg["h"],
        xg["a"],
        chances["w"] if chances else None,
        chances["d"] if chances else None,
        chances["l"] if chances else None,
        _ppda(home),
        _ppda(away),
        home.get("deep") if home else None,
        away.get("deep") if away else None,
    )


def refuse_date_outside(match_id: int, when: datetime, season: int) -> None:
    """Wide enough for a season that overruns."""
    if not date(season, 6, 1) <= when.date() <= date(season + 1, 12, 31):
        raise BadPayloadError(f"match {match_id} is dated {when.date()}, outside season {season}")


def _ppda(row: HistoryRow | None) -> float | None:
    ppda = row.get("ppda") if row else None
    return ppda["att"] / ppda["def"] if ppda and ppda["def"] else None


def implied_fixture(match: Match, league: str) -> Fixture | None:
    """What a match says of itself, for use where no list has it."""
    if info := match.get("match_info"):
        return Fixture(
            info["id"], league, info["season"], info["date"],
            clean_name(info["team_h"]), clean_name(info["team_a"]), info["h"], info["a"],
            info["h_goals"], info["a_goals"], info["h_xg"], info["a_xg"],
            info["h_w"], info["h_d"], info["h_l"],
        )  # fmt: skip
    shots = all_shots(match)
    if not shots:
        return None
    shot = shots[0]
    home_id, away_id = (_team_id(match, side) for side in SIDES)
    return Fixture(
        shot["match_id"], league, shot["season"], shot["date"],
        clean_name(shot["h_team"]), clean_name(shot["a_team"]), home_id, away_id,
        shot["h_goals"], shot["a_goals"],
    )  # fmt: skip


def _team_id(match: Match, side: Side) -> int | None:
    rows = match["rosters"][side].values()
    ids = Counter(row["team_id"] for row in rows if row["team_id"] >= 0)
    return ids.most_common(1)[0][0] if ids else None


def refuse_other_match(listed: Fixture, implied: Fixture) -> None:
    """The id alone proves nothing: the source has served another match's shots under one."""
    ids = ((implied.home_team_id, listed.home_team_id), (implied.away_team_id, listed.away_team_id))
    other_ids = any(None not in pair and pair[0] != pair[1] for pair in ids)
    # One club may just be spelled differently, so it takes two names, or a name and the date.
    other_names = (implied.home_team != listed.home_team) + (implied.away_team != listed.away_team)
    other_day = abs(implied.source_time - listed.source_time) > timedelta(days=2)
    if other_ids or implied.season != listed.season or other_names + other_day >= 2:
        raise BadPayloadError(
            f"it holds {implied.home_team} v {implied.away_team} of {implied.match_date}, "
            f"not {listed.home_team} v {listed.away_team} of {listed.match_date}"
        )
