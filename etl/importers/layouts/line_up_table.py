"""A table with one player's appearance a row, and the checks that each line-up is whole."""

from functools import partial
from typing import get_type_hints

import pandas as pd
import pyarrow as pa

from etl.archive.match_tables import LINE_UP_SCHEMA, MatchTables
from etl.importers.formats import cells
from etl.importers.formats.field_reader import FieldReader, find_columns
from etl.importers.formats.table import MISSING, Table
from etl.importers.layouts.shot_columns import as_the_source_spells
from etl.understat.payloads import Amount, Id, LineUpRow, Side

_OPTIONAL = ("xGChain", "xGBuildup")
_RULES = get_type_hints(LineUpRow, include_extras=True)
_STARTERS = 11
_MOST_MINUTES = 1100
"""Eleven players have 990, and Understat counts a few more for late substitutes."""

Faults = dict[int, str]
"""The first fault of each match whose line-up cannot be used."""


def _reader(table: Table) -> FieldReader:
    columns = find_columns(table, LINE_UP_SCHEMA.names, _OPTIONAL, {"match_id": "understat_id"})
    return FieldReader(table, columns)


def line_up_match_ids(table: Table) -> pa.Array:
    """Return each row's match id, with a null for one that cannot be read."""
    return _read_field(_reader(table), "match_id")


def absent_columns(table: Table) -> list[str]:
    """Return the names of the optional columns that the table lacks."""
    return [field for field in _OPTIONAL if field not in _reader(table).columns]


def read_line_ups(table: Table) -> tuple[pd.DataFrame, Faults]:
    """Return the typed rows of the matches that have no odd row, and the others' faults."""
    reader = _reader(table)
    typed = pa.table({field: _read_field(reader, field) for field in LINE_UP_SCHEMA.names})
    faults: Faults = {}
    for row, cause in reader.odd_rows.items():
        faults.setdefault(typed["match_id"][row].as_py(), cause)
    rows = typed.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    # Understat has listed a whole match twice, under new row ids.
    all_but_id = [field for field in LINE_UP_SCHEMA.names if field != "id"]
    rows = rows[~rows["match_id"].isin(faults)].sort_values(["match_id", "id"])
    return rows.drop_duplicates(all_but_id), faults


def _read_field(reader: FieldReader, field: str) -> pa.Array:
    kind = LINE_UP_SCHEMA.field(field).type
    if field not in reader.columns:
        return pa.nulls(reader.table.row_count, kind)
    if field == "h_a":
        sides = reader.texts(field, partial(as_the_source_spells, field), kind)
        return reader.checked(field, sides, Side)
    if field in _OPTIONAL:
        amounts = reader.numbers(field, cells.optional(cells.number), kind)
        return reader.checked(field, amounts, Amount)
    if kind == pa.string():
        values = reader.texts(field, _required_text, kind)
    else:
        values = reader.numbers(field, cells.whole_number, pa.int64())
    return reader.checked(field, values, Id if field == "match_id" else _RULES[field])


def _required_text(text: str) -> str:
    if text in MISSING:
        raise ValueError("the value is missing")
    return text


def check_line_ups(
    rows: pd.DataFrame, faults: Faults, held: MatchTables
) -> tuple[pa.Table, Faults]:
    """Keep the line-ups that fit the held match rows and shots, and give each other's fault.

    A match with no shots gets no line-up either, since its minutes would lower every rate.
    """
    shots = held.shots.select(["match_id", "h_a", "player_id"]).to_pandas()
    with_shots = set(shots["match_id"].unique().tolist())
    rows = rows[rows["match_id"].isin(with_shots)]
    faults = {match_id: cause for match_id, cause in faults.items() if match_id in with_shots}
    for cause, match_ids in (
        ("the file lacks them for one side or both", _lacking_a_side(rows, with_shots)),
        ("they are of other clubs than its row's", _of_other_clubs(rows, held.match_rows)),
        ("a player is there twice, with other values", _with_a_player_twice(rows)),
        (f"a side does not have {_STARTERS} starters", _short_of_starters(rows)),
        ("a side's minutes are not those of one match", _with_odd_minutes(rows)),
        ("a player who took a shot is not in them", _lacking_a_shooter(rows, shots)),
    ):
        for match_id in sorted(match_ids):
            faults.setdefault(int(match_id), cause)
    usable = rows[~rows["match_id"].isin(faults)]
    table = pa.Table.from_pandas(usable, LINE_UP_SCHEMA, preserve_index=False)
    return table.replace_schema_metadata(), faults


def _lacking_a_side(rows: pd.DataFrame, match_ids: set[int]) -> set[int]:
    sides = rows.groupby("match_id")["h_a"].nunique()
    return match_ids - set(sides.index[sides == 2])


def _of_other_clubs(rows: pd.DataFrame, match_rows: pa.Table) -> set[int]:
    clubs = match_rows.select(["match_id", "home_team_id", "away_team_id"]).to_pandas()
    both = rows[["match_id", "h_a", "team_id"]].merge(clubs, on="match_id")
    expected = both["home_team_id"].where(both["h_a"] == "h", both["away_team_id"])
    return set(both["match_id"][both["team_id"] != expected])


def _with_a_player_twice(rows: pd.DataFrame) -> set[int]:
    return set(rows["match_id"][rows.duplicated(["match_id", "player_id"])])


def _short_of_starters(rows: pd.DataFrame) -> set[int]:
    """Find the matches in which a side has minutes, but not eleven starters.

    A side with no minutes at all is only a list of names, and counts towards no rate.
    """
    rows = rows.assign(is_starter=rows["position"].str.lower() != "sub")
    sides = rows.groupby(["match_id", "h_a"], as_index=False)[["is_starter", "time"]].sum()
    return set(sides["match_id"][(sides["time"] > 0) & (sides["is_starter"] != _STARTERS)])


def _with_odd_minutes(rows: pd.DataFrame) -> set[int]:
    """Find the matches in which a side has too many minutes, or only one side has any."""
    totals = rows.groupby(["match_id", "h_a"])["time"].sum().groupby("match_id")
    most, least = totals.max(), totals.min()
    return set(most.index[(most > _MOST_MINUTES) | ((least == 0) & (most > 0))])


def _lacking_a_shooter(rows: pd.DataFrame, shots: pd.DataFrame) -> set[int]:
    key = ["match_id", "h_a", "player_id"]
    both = shots.merge(rows[key], on=key, how="left", indicator=True)
    return set(both["match_id"][both["_merge"] == "left_only"])
