"""pannadata's copy of Understat: three tables, of match rows, shots and line-ups.

Each match's shots and line-up are checked against its match row, since only that file's checksum
is known. Whatever is odd is left out by name, and costs only its own match.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from etl.archive.match_tables import SHOT_SCHEMA, MatchTables
from etl.archive.versions import rows_with_tallies
from etl.errors import BadPayloadError
from etl.importers.contents import Contents, FoundMatch
from etl.importers.errors import RefusedError
from etl.importers.formats.table import Table, fold
from etl.importers.layouts.line_up_table import (
    absent_columns,
    check_line_ups,
    line_up_match_ids,
    read_line_ups,
)
from etl.importers.layouts.match_row_table import read_match_rows
from etl.importers.layouts.shot_table import UsableShots, read_usable_shots, shot_columns
from etl.understat.fixtures import Fixture, refuse_other_match
from etl.understat.scope import LeagueSeason
from etl.understat.shot_ids import ShotIds
from etl.understat.tally import Tally

MATCH_ROWS, SHOTS, LINE_UPS = "metadata", "shots", "roster"
"""The three parts, by the word that tells their files apart."""

_SIGNATURES = {
    MATCH_ROWS: {"understatid", "homescore", "homexg"},
    SHOTS: {"understatid", "shottype", "minute"},
    LINE_UPS: {"understatid", "position", "time"},
}


def file_name(part: str) -> str:
    return f"understat_{part}.parquet"


def part_of(column_names: list[str]) -> str | None:
    """Tell which of the three parts has these columns, if any does."""
    present = set(map(fold, column_names))
    return next((part for part, needed in _SIGNATURES.items() if needed <= present), None)


@dataclass(frozen=True)
class MatchRows:
    rows: pa.Table
    odd_matches: dict[int | None, str]
    """The fault of each match whose row cannot be used."""

    @staticmethod
    def read(table: Table) -> "MatchRows":
        return MatchRows(*read_match_rows(table))

    def ids_by_season(self) -> dict[LeagueSeason, list[int]]:
        by_season = defaultdict(list)
        for row in self.rows.select(["league", "season", "match_id"]).to_pylist():
            by_season[row["league"], row["season"]].append(row["match_id"])
        return dict(by_season)


def read_copy(
    match_rows: MatchRows,
    shots: Table,
    line_ups: Table | None,
    wanted: Collection[LeagueSeason] | None = None,
    held_shot_ids: ShotIds | None = None,
) -> Iterator[Contents]:
    """Yield the wanted seasons, by default all, a league at a time to bound the memory.

    A match's shots are left out if `held_shot_ids` has one of them under another match.
    """
    shot_match_ids = shot_columns(shots).read("match_id")
    line_up_ids = line_up_match_ids(line_ups) if line_ups else pa.array([], pa.int64())
    unplaced = _without_a_row(match_rows, shot_match_ids)
    if line_ups and line_up_ids.null_count:
        row = line_ups.row_numbers[line_up_ids.is_null().index(True).as_py()]
        cause = f"{line_ups.unit} {row} of the line-ups has no match id, so one may lack a player"
        unplaced.append(left_out(None, cause))
    absent = absent_columns(line_ups) if line_ups else []
    oddities = {f"line-ups with no column for {name}" for name in absent}
    yield Contents(left_out=unplaced, oddities=oddities)
    by_league: dict[str, list[int]] = defaultdict(list)
    for key, match_ids in match_rows.ids_by_season().items():
        if wanted is None or key in wanted:
            by_league[key[0]] += match_ids
    for match_ids in by_league.values():
        ids = pa.array(match_ids, pa.int64())
        yield _read_league(
            match_rows.rows.filter(pc.is_in(match_rows.rows["match_id"], ids)),
            shots.filter(pc.is_in(shot_match_ids, ids)),
            line_ups.filter(pc.is_in(line_up_ids, ids)) if line_ups else None,
            held_shot_ids or ShotIds(),
        )


def _without_a_row(match_rows: MatchRows, shot_match_ids: pa.Array) -> list[str]:
    """Name the matches that are left out because they have no usable row."""
    causes = dict(match_rows.odd_matches)
    usable = set(match_rows.rows["match_id"].to_pylist())
    for match_id in sorted(set(shot_match_ids.drop_null().unique().to_pylist()) - usable):
        causes.setdefault(match_id, "it has shots, but no match row to check them against")
    return [left_out(match_id, cause) for match_id, cause in causes.items()]


def left_out(match_id: int | None, cause: str) -> str:
    """Say that a match is left out, or with None a row that fits no match."""
    if match_id is None:
        return f"a row is left out: {cause}"
    return f"match {match_id} is left out: {cause}"


def _read_league(
    rows: pa.Table, shot_table: Table, line_up_table: Table | None, held_shot_ids: ShotIds
) -> Contents:
    if shot_table.row_count:
        usable = read_usable_shots(shot_table)
    else:
        usable = UsableShots(SHOT_SCHEMA.empty_table(), [], {}, set())
    tables = MatchTables(usable.shots, match_rows=rows)
    fixtures = tables.fixtures()
    tallies, shot_faults = _check_shots(rows, fixtures, usable, held_shot_ids)
    tables = replace(tables, shots=tables.only(tallies).shots)
    notes = [_part_left_out("shots", fixtures[i], cause) for i, cause in shot_faults.items()]
    if line_up_table:
        line_ups, line_up_faults = check_line_ups(*read_line_ups(line_up_table), tables)
        tables = replace(tables, line_ups=line_ups)
        notes += [_part_left_out("line-ups", fixtures[i], c) for i, c in line_up_faults.items()]
    matches = [
        FoundMatch(fixture.match_id, None, counted, fixture, fixture.league)
        for fixture, counted in rows_with_tallies(tables, tallies)
    ]
    return Contents(matches, oddities=usable.oddities, tables=tables, left_out=notes)


def _part_left_out(part: str, fixture: Fixture, cause: str) -> str:
    return f"no {part} for match {fixture.match_id} ({' v '.join(fixture.clubs)}): {cause}"


def _check_shots(
    rows: pa.Table, fixtures: dict[int, Fixture], usable: UsableShots, held_shot_ids: ShotIds
) -> tuple[dict[int, Tally], dict[int, str]]:
    """Return the tally of each match whose shots fit its row, and the fault of each other one."""
    found = {match.match_id: match for match in usable.matches}
    counts = zip(rows["home_shots"].to_pylist(), rows["away_shots"].to_pylist(), strict=True)
    tallies, faults = {}, {}
    for (match_id, fixture), count in zip(fixtures.items(), counts, strict=True):
        if match_id in usable.odd_matches:
            faults[match_id] = usable.odd_matches[match_id]
        elif match_id in found:
            try:
                _refuse_unless_it_fits(found[match_id], fixture, count)
                held_shot_ids.refuse_clash(match_id, found[match_id].tally.id_runs)
                tallies[match_id] = found[match_id].tally
            except BadPayloadError as error:
                faults[match_id] = str(error)
        elif any(count):
            faults[match_id] = "the file has none"
    if len(faults) > len(tallies) + 1:
        match_id, cause = next(iter(faults.items()))
        raise RefusedError(f"most matches' shots do not fit their rows. In {match_id}, {cause}")
    return tallies, faults


def _refuse_unless_it_fits(match: FoundMatch, row: Fixture, count: tuple[int, int]) -> None:
    """Refuse shots that are another match's, or are not as many as the row says.

    Shots that do not make the row's score or xG are kept, since Understat itself has such matches.
    They get a `data_status` that says so.
    """
    assert match.implied
    refuse_other_match(row, match.implied)
    (home, away), (home_own_goals, away_own_goals) = match.tally.shots, match.tally.own_goals
    attempts = home - home_own_goals, away - away_own_goals
    # Nothing says whether a row's count includes own goals, so either is accepted.
    if count not in (attempts, match.tally.shots):
        raise BadPayloadError("there are {}-{}, where its row has {}-{}".format(*attempts, *count))
