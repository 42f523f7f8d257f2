"""A fixture, as a league list gives it or as a match's own rows imply it."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import NamedTuple

from etl.errors import BadPayloadError
from etl.understat.mending import FIXTURE_LEFT_OUT, are_few
from etl.understat.payloads import (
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
from etl.understat.scope import LeagueSeason

# The source's stamps have no zone. In these seasons they run ahead of UTC, past midnight.
_HOURS_AHEAD = {2015: 4, 2016: 4}
_NO_SCORE = Score(h=None, a=None)
_NO_XG = MatchXg(h=None, a=None)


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
    def key(self) -> LeagueSeason:
        return self.league, self.season

    @property
    def clubs(self) -> tuple[str, str]:
        return self.home_team, self.away_team

    @property
    def team_ids(self) -> tuple[int | None, int | None]:
        return self.home_team_id, self.away_team_id

    @property
    def sides(self) -> list[tuple[int, str]]:
        """The id and name of the home club and of the away club, once both have ids."""
        assert self.home_team_id is not None and self.away_team_id is not None
        return [(self.home_team_id, self.home_team), (self.away_team_id, self.away_team)]

    @property
    def score(self) -> tuple[int | None, int | None]:
        return self.home_goals, self.away_goals

    @property
    def xg(self) -> tuple[float | None, float | None]:
        return self.understat_home_xg, self.understat_away_xg

    @property
    def is_placeholder(self) -> bool:
        """Whether its xG is 0 or equals its score, as for an awarded match or one with no data."""
        return self.is_played and self.xg in ((0, 0), self.score)

    @property
    def listed_result(self) -> str:
        """The score and xG as text, which changes when the source revises the match."""
        return f"{self.score} {self.xg}"

    @property
    def listing_key(self) -> str:
        """Text that stands for this match as it is now listed."""
        return f"{self.match_id} {self.listed_result}"


class FixtureList(NamedTuple):
    fixtures: list[Fixture]
    oddities: list[str]
    """Values that were left out, and why."""

    @property
    def is_whole(self) -> bool:
        return not any(note.endswith(FIXTURE_LEFT_OUT) for note in self.oddities)


def read_list(payload: League, league: str, season: int) -> FixtureList:
    """Read a league's payload. A few odd fixtures are left out, and many refuse the list."""
    # A club's history has no match ids, so its rows are found by club and time.
    history = {
        (team["id"], row["date"]): row
        for team in payload["teams"].values()
        for row in team["history"]
    }
    fixtures: dict[int, Fixture] = {}
    refusals = []
    for entry in payload["dates"]:
        home_row = history.get((entry["h"].get("id", -1), entry["datetime"]))
        away_row = history.get((entry["a"].get("id", -1), entry["datetime"]))
        try:
            fixtures[entry["id"]] = _listed_fixture(entry, league, season, home_row, away_row)
        except BadPayloadError as error:
            refusals.append(error)
    if refusals and not are_few(len(refusals), len(payload["dates"])):
        raise refusals[0]
    oddities = [*payload.get("mended", []), *(f"{error}; {FIXTURE_LEFT_OUT}" for error in refusals)]
    for fixture in fixtures.values():
        if fixture.is_played and None in fixture.xg:
            oddities.append(f"match {fixture.match_id} is listed with no xG")
    return FixtureList(list(fixtures.values()), oddities)


def _listed_fixture(
    entry: Listing,
    league: str,
    season: int,
    home_row: HistoryRow | None,
    away_row: HistoryRow | None,
) -> Fixture:
    goals, xg, chances = _NO_SCORE, _NO_XG, None
    if entry["isResult"]:
        goals, chances = entry["goals"], entry.get("forecast")
        if None in goals.values():
            raise BadPayloadError(f"match {entry['id']} is listed as played with no score")
        if None not in entry["xG"].values():
            xg = entry["xG"]
    refuse_date_outside(entry["id"], entry["datetime"], season)
    home, away = entry["h"], entry["a"]
    if home.get("id", home["title"]) == away.get("id", away["title"]):
        raise BadPayloadError(f"match {entry['id']} has the same club on both sides")
    return Fixture(
        match_id=entry["id"],
        league=league,
        season=season,
        source_time=entry["datetime"],
        home_team=clean_name(home["title"]),
        away_team=clean_name(away["title"]),
        home_team_id=home.get("id"),
        away_team_id=away.get("id"),
        home_goals=goals["h"],
        away_goals=goals["a"],
        understat_home_xg=xg["h"],
        understat_away_xg=xg["a"],
        understat_home_win_prob=chances["w"] if chances else None,
        understat_draw_prob=chances["d"] if chances else None,
        understat_away_win_prob=chances["l"] if chances else None,
        home_ppda=_ppda(home_row),
        away_ppda=_ppda(away_row),
        home_deep_completions=home_row.get("deep") if home_row else None,
        away_deep_completions=away_row.get("deep") if away_row else None,
    )


def refuse_date_outside(match_id: int, when: datetime, season: int) -> None:
    """Refuse a date that cannot be in this season, even if the season overran."""
    if not date(season, 6, 1) <= when.date() <= date(season + 1, 12, 31):
        raise BadPayloadError(f"match {match_id} is dated {when.date()}, outside season {season}")


def _ppda(row: HistoryRow | None) -> float | None:
    """Return the passes allowed per defensive action."""
    ppda = row.get("ppda") if row else None
    return ppda["att"] / ppda["def"] if ppda and ppda["def"] else None


def implied_fixture(match: Match, league: str) -> Fixture | None:
    """Return the fixture as a match's own data gives it, for use where no list has the match."""
    if info := match.get("match_info"):
        return Fixture(
            match_id=info["id"],
            league=league,
            season=info["season"],
            source_time=info["date"],
            home_team=clean_name(info["team_h"]),
            away_team=clean_name(info["team_a"]),
            home_team_id=info["h"],
            away_team_id=info["a"],
            home_goals=info["h_goals"],
            away_goals=info["a_goals"],
            understat_home_xg=info["h_xg"],
            understat_away_xg=info["a_xg"],
            understat_home_win_prob=info["h_w"],
            understat_draw_prob=info["h_d"],
            understat_away_win_prob=info["h_l"],
        )
    shots = all_shots(match)
    if not shots:
        return None
    shot = shots[0]
    return Fixture(
        match_id=shot["match_id"],
        league=league,
        season=shot["season"],
        source_time=shot["date"],
        home_team=clean_name(shot["h_team"]),
        away_team=clean_name(shot["a_team"]),
        home_team_id=_team_id_in_line_up(match, "h"),
        away_team_id=_team_id_in_line_up(match, "a"),
        home_goals=shot["h_goals"],
        away_goals=shot["a_goals"],
    )


def _team_id_in_line_up(match: Match, side: Side) -> int | None:
    rows = match["rosters"][side].values()
    if not rows:
        return None
    ids = Counter(row["team_id"] for row in rows if row["team_id"] >= 0)
    return ids.most_common(1)[0][0] if ids else None


def is_other_match(listed: Fixture, implied: Fixture) -> bool:
    """Whether two fixtures with one id are different matches."""
    has_other_club_id = any(
        ours is not None and theirs is not None and ours != theirs
        for ours, theirs in zip(listed.team_ids, implied.team_ids, strict=True)
    )
    # One club may just be spelled differently, so it takes two of these.
    differences = [
        implied.home_team != listed.home_team,
        implied.away_team != listed.away_team,
        abs(implied.source_time - listed.source_time) > timedelta(days=2),
    ]
    return has_other_club_id or implied.season != listed.season or differences.count(True) >= 2


def refuse_other_match(listed: Fixture, implied: Fixture) -> None:
    """Refuse shots that are not this fixture's. The source has sent others under the right id."""
    if is_other_match(listed, implied):
        raise BadPayloadError(
            f"it holds {implied.home_team} v {implied.away_team} of {implied.match_date}, "
            f"not {listed.home_team} v {listed.away_team} of {listed.match_date}"
        )
