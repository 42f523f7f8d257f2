"""A table of results and fixtures, as a season file for each league and season in it."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import Any

import pyarrow as pa

from etl.importers.contents import Contents, FoundResults
from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.formats.dates import date_parser
from etl.importers.formats.table import Table, fold
from etl.importers.layouts import result_columns as cells
from etl.importers.layouts.result_columns import OTHER, Columns, find_columns, read_field
from etl.results.dating import (
    SWAPPED,
    DatedMatch,
    is_in_season,
    looks_swapped,
    with_day_and_month_swapped,
)
from etl.results.statuses import MatchState, parse_state
from etl.understat.placement import league_of, season_of, spread_leagues
from etl.understat.scope import FIRST_SEASON, label, season_in_progress, season_name

_FIXTURES_COME_OUT = timedelta(days=90)
"""How long before 1 July the next season's fixtures may be known."""
_FEW_ROWS = 10
_LONGER_THAN_ANY_BREAK = timedelta(days=200)


@dataclass(frozen=True)
class _Row:
    where: str
    """Its place in the file, as in `line 7`."""
    match: DatedMatch
    league: str | None
    time: str | None
    xg: tuple[float, float] | None
    state: MatchState | None

    @property
    def description(self) -> str:
        return f"{self.where} ({' v '.join(self.match.clubs)}, {self.match.when:%Y-%m-%d})"


def read_result_table(table: Table, season: int | None) -> Contents:
    """Read a table of results. `season` is the user's --season."""
    columns = find_columns(table.names)
    if not table.row_count:
        raise RefusedError("the table has no rows")
    contents = Contents(notes=list(table.notes))
    for find_rows in (_rows_of_other_competitions, _rows_from_before_the_first_season):
        table, note = _skip_rows(table, *find_rows(table, columns))
        if note:
            contents.notes.append(note)
    for league, rows in _by_league(_read_rows(table, columns)).items():
        _refuse_impossible_dates(rows, league)
        contents.notes += _notes_on_stray_rows(rows)
        contents.results += _as_season_files(rows, league, season)
    return contents


# Rows that are skipped


def _skip_rows(table: Table, skipped: dict[int, str], kind: str) -> tuple[Table, str | None]:
    """Return the table without the skipped rows, and a note that counts them.

    `skipped` has a label for each such row, such as its competition. `kind` says why they go.
    """
    if not skipped:
        return table, None
    names = ", ".join(f"{name:.30}" for name, _ in Counter(skipped.values()).most_common(5))
    if len(skipped) == table.row_count:
        raise UnrelatedError(f"results {kind} only ({names})")
    keep = pa.array([row not in skipped for row in range(table.row_count)])
    count = "1 row" if len(skipped) == 1 else f"{len(skipped):,} rows"
    return table.filter(keep), f"skipped {count} {kind} ({names})"


def _rows_of_other_competitions(table: Table, columns: Columns) -> tuple[dict[int, str], str]:
    def texts(field: str) -> list[str | None]:
        return read_field(table, columns.get(field, [])[:1], str)

    leagues, skipped = cells.read_leagues(table, columns), {}
    for row, names in enumerate(zip(texts("country"), texts("league"), strict=True)):
        if leagues[row] == OTHER:
            skipped[row] = " ".join(filter(None, names)) or OTHER
    for column in columns.get("round", []):
        for row, name in enumerate(table.text(column).to_pylist()):
            if cells.is_outside_the_league(name):
                skipped.setdefault(row, name)
    return skipped, "of other competitions"


def _rows_from_before_the_first_season(
    table: Table, columns: Columns
) -> tuple[dict[int, str], str]:
    dates = _read_dates(table, columns)
    skipped = {}
    for row, stated in enumerate(_stated_seasons(table, columns, dates)):
        if max(season_of(dates[row]), stated or 0) < FIRST_SEASON:
            skipped[row] = f"{table.unit} {table.row_numbers[row]}"
    return skipped, f"from before {season_name(FIRST_SEASON)}"


# Reading the cells


def _required(table: Table, columns: list[int], values: list[Any], what: str) -> list[Any]:
    if None in values:
        raise table.refusal(values.index(None), columns[0], f"the {what} is missing")
    return values


def _read_dates(table: Table, columns: Columns) -> list[datetime]:
    own = columns["match_date"]
    is_day_first = not {"div", "fthg"}.isdisjoint(map(fold, table.names))
    parse = date_parser([text for column in own for text in table.distinct(column)], is_day_first)
    return _required(table, own, read_field(table, own, parse), "date")


def _stated_seasons(table: Table, columns: Columns, dates: list[datetime]) -> list[int | None]:
    """Read the season column. Where a value could mean two seasons, its rows' dates decide."""
    values = read_field(table, columns.get("season", []), cells.parse_season_candidates)
    rows_in = Counter(zip(values, map(season_of, dates), strict=True))
    meant = {
        value: max(value, key=lambda season: rows_in[value, season])
        for value in set(values) - {None}
    }
    return [meant.get(value) for value in values]


def _read_pairs(table: Table, columns: Columns, kind: str, parse: Any) -> list[Any]:
    """Read the home and away goals, or xG, as a pair for each row that has them."""
    home_columns, away_columns = columns.get(f"home_{kind}", []), columns.get(f"away_{kind}", [])
    sides = read_field(table, home_columns, parse), read_field(table, away_columns, parse)
    pairs = []
    for row, (home, away) in enumerate(zip(*sides, strict=True)):
        if (home is None) != (away is None):
            column = away_columns[0] if home is None else home_columns[0]
            raise table.refusal(row, column, "the other side's value is missing")
        pairs.append(None if home is None else (home, away))
    return pairs


def _read_rows(table: Table, columns: Columns) -> list[_Row]:
    def read(field: str, parse: Any) -> list[Any]:
        return read_field(table, columns.get(field, []), parse)

    dates = _read_dates(table, columns)
    seasons, times = _stated_seasons(table, columns, dates), read("time", cells.parse_time)
    homes = _required(table, columns["home_team"], read("home_team", cells.parse_club), "club")
    aways = _required(table, columns["away_team"], read("away_team", cells.parse_club), "club")
    goals = _read_pairs(table, columns, "goals", cells.parse_goals)
    xg, scores = _read_pairs(table, columns, "xg", cells.parse_xg), read("score", cells.parse_score)
    states, noted_states = read("status", parse_state), read("notes", cells.state_in_notes)
    flagged_states = read("finished", cells.state_of_finished_flag)
    leagues, rows = cells.read_leagues(table, columns), []
    for row, number in enumerate(table.row_numbers):
        if homes[row] == aways[row]:
            raise table.refusal(row, columns["away_team"][0], "a club cannot play itself")
        score = goals[row] or scores[row]
        state = states[row] or noted_states[row] or flagged_states[row]
        if isinstance(score, MatchState):
            score, state = None, state or score
        match = DatedMatch(dates[row], (homes[row], aways[row]), score, seasons[row])
        rows.append(_Row(f"{table.unit} {number}", match, leagues[row], times[row], xg[row], state))
    return rows


# Leagues and seasons


def _by_league(rows: list[_Row]) -> dict[str | None, list[_Row]]:
    clubs = [row.match.clubs for row in rows]
    leagues = [row.league or league_of(row.match.clubs) for row in rows]
    by_league = defaultdict(list)
    for row, league in zip(rows, spread_leagues(clubs, leagues), strict=True):
        by_league[league].append(row)
    return by_league


def _has_result(row: _Row) -> bool:
    return row.match.score is not None and (row.state is None or row.state.is_final)


def _refuse_impossible_dates(rows: list[_Row], league: str | None) -> None:
    """Refuse one league's rows if any date cannot be right.

    A date that is outside a stated season is left to `read_results`, which may be able to mend it.
    """
    today = date.today()
    matches = [row.match if _has_result(row) else row.match._replace(score=None) for row in rows]
    if looks_swapped(matches, league, today):
        moved = [r for r in rows if with_day_and_month_swapped(r.match.when) != r.match.when]
        meant = with_day_and_month_swapped(moved[0].match.when)
        raise RefusedError(
            f"its {SWAPPED}: {moved[0].description} would be of {meant:%Y-%m-%d}. Import the file "
            "as it was downloaded. If the dates are right, add a season column"
        )
    for row in rows:
        when, season = row.match.when, row.match.season
        if _has_result(row) and when.date() > today:
            raise RefusedError(f"{row.description} has a result, and that day has not come yet")
        if season > season_in_progress(today + _FIXTURES_COME_OUT):
            raise RefusedError(f"{row.description} is of a season that has no fixtures yet")
        if league and not row.match.stated_season and not is_in_season(when, league, season):
            raise RefusedError(f"{row.description} is dated between two seasons")


def _notes_on_stray_rows(rows: list[_Row]) -> list[str]:
    """Name the few rows whose dates set them apart from their neighbours, as a wrong year would."""
    if len({row.match.season for row in rows}) == 1:
        return []
    runs = [[rows[0]]]
    for before, row in pairwise(rows):
        is_far = abs(row.match.when - before.match.when) > _LONGER_THAN_ANY_BREAK
        if is_far or row.match.season != before.match.season:
            runs.append([])
        runs[-1].append(row)
    strays = [row for run in runs if len(run) <= _FEW_ROWS for row in run]
    return [
        f"{row.description} goes into {season_name(row.match.season)}, by its date"
        for row in strays
        if not row.match.stated_season
    ]


def _as_season_files(rows: list[_Row], league: str | None, given: int | None) -> list[FoundResults]:
    by_season = defaultdict(list)
    for row in rows:
        by_season[row.match.season].append(_as_openfootball_has_it(row))
    files = []
    for season, matches in by_season.items():
        if given not in (None, season):
            raise RefusedError(
                f"--season says {given}, but it has {label(league or 'season', season)}. "
                "Leave the option out"
            )
        files.append(FoundResults(json.dumps({"matches": matches}).encode(), league, season))
    return files


def _as_openfootball_has_it(row: _Row) -> dict[str, Any]:
    when, (home, away) = row.match.when, row.match.clubs
    entry = {"date": f"{when:%Y-%m-%d}", "time": row.time or f"{when:%H:%M}"}
    entry |= {"team1": home, "team2": away}
    optional = {"status": row.state, "score": row.match.score, "xg": row.xg}
    return entry | {name: value for name, value in optional.items() if value}
