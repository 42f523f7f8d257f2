"""The archive's Parquet files, each of which holds many matches of one league-season.

There are two layouts, both in the source's field names:

- `shots_*.parquet` has a row for each shot.
- `matches_*.parquet` has a row for each match, with its score, listed xG and pressing figures.
  The match's shots and line-ups are lists inside that row, so that a match is always in one file.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from etl.archive.stamp import STAMP, Stamp
from etl.errors import BadPayloadError
from etl.understat.fixtures import Fixture
from etl.understat.payloads import SHOT_FIELDS, Match, as_match, clean_name, parse

_SHOT_TYPES = (
    dict.fromkeys(("id", "match_id", "player_id"), pa.int64())
    | dict.fromkeys(("minute", "season", "h_goals", "a_goals"), pa.int32())
    | dict.fromkeys(("X", "Y", "xG"), pa.float64())
    | {"date": pa.timestamp("ms")}
)
SHOT_SCHEMA = pa.schema({name: _SHOT_TYPES.get(name, pa.string()) for name in SHOT_FIELDS})
LINE_UP_SCHEMA = pa.schema(
    {
        "id": pa.int64(),
        "match_id": pa.int64(),
        "h_a": pa.string(),
        "team_id": pa.int64(),
        "player_id": pa.int64(),
        "player": pa.string(),
        "position": pa.string(),
        "time": pa.int32(),
        "yellow_card": pa.int32(),
        "red_card": pa.int32(),
        "xGChain": pa.float64(),
        "xGBuildup": pa.float64(),
    }
)
MATCH_ROW_SCHEMA = pa.schema(
    {
        "match_id": pa.int64(),
        "league": pa.string(),
        "season": pa.int32(),
        "match_date": pa.timestamp("ms"),
        "home_team": pa.string(),
        "away_team": pa.string(),
        "home_team_id": pa.int64(),
        "away_team_id": pa.int64(),
        "home_score": pa.int32(),
        "away_score": pa.int32(),
        "home_xg": pa.float64(),
        "away_xg": pa.float64(),
        "home_shots": pa.int32(),
        "away_shots": pa.int32(),
        "home_ppda": pa.float64(),
        "away_ppda": pa.float64(),
        "home_deep": pa.int32(),
        "away_deep": pa.int32(),
    }
)
_STAMP_KEY = b"shotbase"
_ROWS_AT_ONCE = 5000
"""As Python objects, rows take ten times the memory that they take in Arrow."""


@dataclass(frozen=True)
class MatchTables:
    """Many matches as three tables, each in the order of match ids."""

    shots: pa.Table
    line_ups: pa.Table = field(default_factory=LINE_UP_SCHEMA.empty_table)
    match_rows: pa.Table = field(default_factory=MATCH_ROW_SCHEMA.empty_table)

    def only(self, match_ids: Collection[int]) -> "MatchTables":
        """Return the rows of these matches."""
        wanted = pa.array(match_ids, pa.int64())
        tables = (self.shots, self.line_ups, self.match_rows)
        return MatchTables(*(table.filter(pc.is_in(table["match_id"], wanted)) for table in tables))

    def fixtures(self) -> dict[int, Fixture]:
        """Return each match row as a fixture, by match id."""
        return {row["match_id"]: _as_fixture(row) for row in _records(self.match_rows)}

    def matches(self) -> Iterator[tuple[int, Match]]:
        """Yield the id and shots of each match that has any. The line-ups are left out."""
        for match_id, shots in groupby(_records(self.shots), itemgetter("match_id")):
            yield match_id, as_match(list(shots))

    def matches_with_line_ups(self) -> dict[int, Match]:
        """Return each match that has shots, in the form in which the source sends it."""
        matches = dict(self.matches())
        for row in _records(self.line_ups):
            matches[row["match_id"]]["rosters"][row["h_a"]][str(row["id"])] = row  # type: ignore[literal-required]
        return matches


def _as_fixture(row: dict[str, Any]) -> Fixture:
    return Fixture(
        match_id=row["match_id"],
        league=row["league"],
        season=row["season"],
        source_time=row["match_date"],
        home_team=clean_name(row["home_team"]),
        away_team=clean_name(row["away_team"]),
        home_team_id=row["home_team_id"],
        away_team_id=row["away_team_id"],
        home_goals=row["home_score"],
        away_goals=row["away_score"],
        understat_home_xg=row["home_xg"],
        understat_away_xg=row["away_xg"],
        home_ppda=row["home_ppda"],
        away_ppda=row["away_ppda"],
        home_deep_completions=row["home_deep"],
        away_deep_completions=row["away_deep"],
    )


def encode(stamp: Stamp, tables: MatchTables) -> bytes:
    """Return the content of the archive file for these matches."""
    if len(tables.match_rows):
        match_ids = tables.match_rows["match_id"]
        table = tables.match_rows.append_column("shots", _by_match(tables.shots, match_ids))
        table = table.append_column("line_ups", _by_match(tables.line_ups, match_ids))
    else:
        # The league goes in as a column too, so that the file makes sense to any tool.
        table = tables.shots.append_column("league", pa.repeat(stamp.league, len(tables.shots)))
    table = table.replace_schema_metadata({_STAMP_KEY: stamp.to_json()})
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    return bytes(sink.getvalue())


def _by_match(rows: pa.Table, match_ids: pa.ChunkedArray) -> pa.ListArray:
    """Group the rows into one list for each match."""
    starts = np.searchsorted(rows["match_id"].to_numpy(), match_ids.to_numpy())
    columns = [column.combine_chunks() for column in rows.columns]
    structs = pa.StructArray.from_arrays(columns, fields=list(rows.schema))
    return pa.ListArray.from_arrays(np.append(starts, len(rows)), structs)


def decode(content: bytes) -> tuple[Stamp, MatchTables]:
    """Read what `encode` returned."""
    table = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)
    stamp = parse(STAMP, table.schema.metadata[_STAMP_KEY])
    table = table.replace_schema_metadata()
    if "line_ups" not in table.column_names:
        return stamp, MatchTables(table.select(SHOT_FIELDS))
    shots = pa.Table.from_struct_array(pc.list_flatten(table["shots"]))
    line_ups = pa.Table.from_struct_array(pc.list_flatten(table["line_ups"]))
    return stamp, MatchTables(shots, line_ups, table.select(MATCH_ROW_SCHEMA.names))


def stamp_of(path: Path) -> Stamp | None:
    """Return an archive file's stamp, or None for a file of any other kind."""
    with suppress(pa.ArrowException, OSError, KeyError, BadPayloadError), path.open("rb") as file:
        return parse(STAMP, (pq.read_schema(file).metadata or {})[_STAMP_KEY])
    return None


def _records(table: pa.Table) -> Iterator[Any]:
    """Yield each row as a dict. It is several times faster than Arrow's own `to_pylist`."""
    for batch in table.to_batches(_ROWS_AT_ONCE):
        names = batch.column_names
        for values in zip(*map(_python_values, batch.columns), strict=True):
            yield dict(zip(names, values, strict=False))


def _python_values(column: pa.Array) -> Any:
    """Return a column as a list, in which each distinct text or date is one shared object."""
    is_number = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
    if is_number and not column.null_count:
        return column.to_numpy().tolist()
    coded = column.dictionary_encode(null_encoding="encode")
    return np.array(coded.dictionary.to_pylist(), object)[coded.indices.to_numpy()].tolist()
