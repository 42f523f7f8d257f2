"""A table with one played match a row, in pannadata's layout."""

from collections import Counter, defaultdict
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from etl.archive.match_tables import MATCH_ROW_SCHEMA
from etl.errors import BadPayloadError
from etl.importers.contents import real_league
from etl.importers.errors import RefusedError
from etl.importers.formats import cells
from etl.importers.formats.dates import date_parser
from etl.importers.formats.field_reader import FieldReader, find_columns
from etl.importers.formats.table import MISSING, Table
from etl.understat.fixtures import refuse_date_outside
from etl.understat.payloads import Amount, Count, Id, Name, Season
from etl.understat.placement import leagues_of

_OPTIONAL = ("home_ppda", "away_ppda", "home_deep", "away_deep")


def read_match_rows(table: Table) -> tuple[pa.Table, dict[int | None, str]]:
    """Return one row for each usable match, in the order of ids, and the fault of each other."""
    columns = find_columns(table, MATCH_ROW_SCHEMA.names, _OPTIONAL, {"match_id": "understat_id"})
    reader = FieldReader(table, columns)
    decimal = cells.decimal_mark(table.distinct(columns["home_xg"]))
    fields = MATCH_ROW_SCHEMA.names
    typed = pa.table({field: _read_field(reader, field, decimal) for field in fields})
    rows: dict[int, dict[str, Any]] = {}
    faults: dict[int | None, str] = {}
    for number, row in enumerate(typed.to_pylist()):
        match_id = row["match_id"]
        fault = reader.odd_rows.get(number) or _contradiction(row)
        if fault:
            faults.setdefault(match_id, fault)
        elif rows.setdefault(match_id, row) != row:
            faults.setdefault(match_id, "it has two match rows, which differ")
    for match_id, fault in _clashes(list(rows.values())).items():
        faults.setdefault(match_id, fault)
    usable = [rows[match_id] for match_id in sorted(rows) if match_id not in faults]
    if len(faults) > len(usable):
        raise RefusedError(next(iter(faults.values())))
    if not usable:
        raise RefusedError("the table of matches has no rows")
    return pa.Table.from_pylist(usable, MATCH_ROW_SCHEMA), faults


def _read_field(reader: FieldReader, field: str, decimal: str) -> pa.Array:
    table = reader.table
    if field not in reader.columns:
        return pa.nulls(table.row_count)
    whole_number = partial(cells.whole_number, decimal=decimal)
    if field == "league":
        return reader.texts(field, real_league, pa.string())
    if field == "season":
        seasons = reader.texts(field, partial(cells.season, decimal=decimal), pa.int64())
        return reader.checked(field, seasons, Season)
    if field == "match_date":
        parse_date = date_parser(table.distinct(reader.columns[field]))
        return reader.texts(field, parse_date, pa.timestamp("ms"))
    if field.endswith("_team"):
        return reader.checked(field, reader.texts(field, str, pa.string()), Name)
    if field.endswith("_id"):
        return reader.checked(field, reader.numbers(field, whole_number, pa.int64()), Id)
    if field.endswith("_xg"):
        return reader.checked(field, reader.numbers(field, cells.number, pa.float64()), Amount)
    if field.endswith("_ppda"):
        ppda = reader.checked(field, reader.numbers(field, _ppda, pa.float64()), Amount)
        return pc.if_else(pc.equal(ppda, 0), None, ppda)
    parse = cells.optional(whole_number) if field in _OPTIONAL else whole_number
    return reader.checked(field, reader.numbers(field, parse, pa.int64()), Count)


def _ppda(text: str) -> float | None:
    """A side that made no defensive action has no PPDA, which may be written as infinite or 0."""
    if text in MISSING or text.lower() == "inf":
        return None
    return cells.number(text)


def _contradiction(row: dict[str, Any]) -> str | None:
    """Say how the values of one match row contradict each other, if they do."""
    if row["home_team_id"] == row["away_team_id"]:
        return "it has the same club on both sides"
    for league in leagues_of([row["home_team"], row["away_team"]]):
        if league != row["league"]:
            return f"it is listed in {row['league']}, but has a club of {league}"
    try:
        refuse_date_outside(row["match_id"], row["match_date"], row["season"])
    except BadPayloadError as error:
        return str(error)
    return None


def _clashes(rows: list[dict[str, Any]]) -> dict[int, str]:
    """Return the fault of each match whose row does not fit the rest of its season."""
    match_ids_of_pairing = defaultdict(list)
    ids_of_club: dict[tuple[str, int, str], Counter[int]] = defaultdict(Counter)
    for row in rows:
        season = row["league"], row["season"]
        pairing = *season, row["home_team_id"], row["away_team_id"]
        match_ids_of_pairing[pairing].append(row["match_id"])
        for side in ("home", "away"):
            ids_of_club[*season, row[f"{side}_team"]][row[f"{side}_team_id"]] += 1
    faults = {}
    for row in rows:
        season = row["league"], row["season"]
        for side in ("home", "away"):
            club, team_id = row[f"{side}_team"], row[f"{side}_team_id"]
            ids = ids_of_club[*season, club]
            usual_id = max(ids, key=ids.__getitem__)
            if team_id != usual_id:
                faults[row["match_id"]] = f"it gives {club} the id {team_id}, and not {usual_id}"
    for match_ids in match_ids_of_pairing.values():
        match_ids = [match_id for match_id in match_ids if match_id not in faults]
        if len(match_ids) > 1:
            cause = f"the same fixture has the ids {' and '.join(map(str, match_ids))}"
            faults |= dict.fromkeys(match_ids, cause)
    return faults
