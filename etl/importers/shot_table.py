"""A table with one shot a row, checked and counted match by match."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from etl.archive.shot_files import SCHEMA, matches_in
from etl.errors import BadPayloadError
from etl.importers.found import Found, FoundMatch, RefusedError
from etl.importers.shot_columns import ShotColumns
from etl.importers.tables import MISSING, Table
from etl.understat.fixtures import refuse_date_outside
from etl.understat.payloads import SHOT_FIELDS, USUAL_VALUES, new_values

_FEWEST_TO_JUDGE = 20
_USUAL_SHARE = 0.9


def read_shots(table: Table, season: int | None = None) -> Found:
    """`season` is for a table that has no such column."""
    columns = _needed_columns(table, season)
    if not table.places:
        raise RefusedError("the table has no rows")
    _refuse_if_cut(columns)
    given = pa.repeat(pa.scalar(season, pa.int32()), len(table.places))
    shots = pa.table(
        [columns.read(f) if f in columns.places else given for f in SHOT_FIELDS], SCHEMA
    )
    _refuse_if_altered(columns, shots)
    leagues = _leagues(columns, shots)
    rows = _distinct_rows(columns, shots)
    found = Found(shots=shots.take(rows))
    for match_id, match in matches_in(found.shots):
        try:
            found.matches.append(
                held := FoundMatch.of(match, match_id, None, leagues.get(match_id))
            )
            assert held.implied
            refuse_date_outside(match_id, held.implied.source_time, held.implied.season)
        except BadPayloadError as error:
            row = shots["match_id"].index(match_id).as_py()
            raise columns.refusal(row, "match_id", f"match {match_id}: {error}") from None
    found.novelties = columns.oddities.union(
        *(new_values(field, set(shots[field].unique().to_pylist())) for field in USUAL_VALUES)
    )
    return found


def only_seasons(table: Table, wanted: Collection[int]) -> tuple[Table, set[int]]:
    """The rows of these seasons, and all the seasons that the table has."""
    seasons = _needed_columns(table, None).read("season")
    keep = pc.is_in(seasons, pa.array(wanted, seasons.type))
    return table.filter(keep), set(seasons.unique().to_pylist())


def _needed_columns(table: Table, season: int | None) -> ShotColumns:
    columns = ShotColumns(table)
    held = {*columns.places, *["season"] * bool(season)}
    if missing := [field for field in SHOT_FIELDS if field not in held]:
        hint = ". Pass --season" if missing == ["season"] else ""
        raise RefusedError(f"the header has no column for {', '.join(missing)}{hint}")
    return columns


def _leagues(columns: ShotColumns, shots: pa.Table) -> dict[int, str]:
    if "league" not in columns.places:
        return {}
    pairs = pa.table({"match_id": shots["match_id"], "league": columns.read("league")}).drop_null()
    leagues: dict[int, str] = {}
    for pair in pairs.group_by(pairs.column_names, use_threads=False).aggregate([]).to_pylist():
        if leagues.setdefault(match_id := pair["match_id"], pair["league"]) != pair["league"]:
            row = shots["match_id"].index(match_id).as_py()
            cause = f"match {match_id}: its shots disagree about the league"
            raise columns.refusal(row, "league", cause)
    return leagues


def _distinct_rows(columns: ShotColumns, shots: pa.Table) -> pa.Array:
    """The first row of each shot, in the order of match and shot ids."""
    _, firsts, same = np.unique(shots["id"].to_numpy(), return_index=True, return_inverse=True)
    repeats = np.flatnonzero(firsts[same] != np.arange(len(shots)))
    originals = firsts[same][repeats]
    again, before = shots.take(repeats), shots.take(originals)
    if again != before:
        place = next(n for n in range(len(again)) if again[n : n + 1] != before[n : n + 1])
        table, shot_id = columns.table, again["id"][place]
        where = f"{table.unit} {table.places[originals[place]]}"
        cause = f"shot {shot_id} is also on {where}, with other values"
        raise columns.refusal(repeats[place], "id", cause)
    return pa.array(firsts[np.argsort(shots["match_id"].to_numpy()[firsts], kind="stable")])


def _refuse_if_cut(columns: ShotColumns) -> None:
    table = columns.table
    for field, usual in USUAL_VALUES.items():
        if table.ends_abruptly and columns.places[field] == len(table.names) - 1:
            value = str(table.columns[-1][-1].as_py()).strip()
            if value not in usual and any(known.startswith(value) for known in usual):
                raise columns.refusal(-1, field, f"the file is cut off at {value!r}")


def _refuse_if_altered(columns: ShotColumns, shots: pa.Table) -> None:
    """Changes that leave every value valid by itself. They only show over a number of rows."""
    for field in ("situation", "shotType"):
        is_usual = pc.is_in(shots[field], pa.array(USUAL_VALUES[field], pa.string()))
        if pc.sum(is_usual).as_py() < len(shots) * _USUAL_SHARE:
            row, usual = is_usual.index(False).as_py(), ", ".join(sorted(USUAL_VALUES[field]))
            raise columns.refusal(
                row, field, f"{shots[field][row].as_py()!r} is not one of {usual}"
            )
    attempts = shots["X"].filter(pc.not_equal(shots["result"], "OwnGoal")).to_numpy()
    if len(attempts) < _FEWEST_TO_JUDGE:
        return
    if np.median(attempts) < 0.5:
        cause = "most shots are in their own half, so the coordinates are flipped or rescaled"
        raise columns.refusal(0, "X", cause)
    if {*columns.table.distinct(columns.places["lastAction"])} <= MISSING - {"None"}:
        raise columns.refusal(0, "lastAction", "the column is empty, and the model needs it")
