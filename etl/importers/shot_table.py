"""A table with one shot a row, checked and counted match by match."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from etl.archive.shot_files import SCHEMA, matches_in
from etl.errors import BadPayloadError
from etl.importers.found import Found, FoundMatch, RefusedError
from etl.importers.shot_columns import ShotColumns, is_year
from etl.importers.tables import MISSING, Table, fold
from etl.understat.fixtures import refuse_date_outside
from etl.understat.payloads import SHOT_FIELDS, USUAL_VALUES, new_values
from etl.understat.placement import season_of

_FEWEST_TO_JUDGE = 20
_USUAL_SHARE = 0.9
_FEWEST_TAKERS, _MIRRORED_BELOW = 30, -4
_SOCCERDATA_COLUMNS = {"gameid", "shotid", "locationx", "locationy"}


def read_shots(table: Table, season: int | None = None) -> Found:
    """`season` is the user's, for a table that has no such column."""
    columns = _needed_columns(table)
    if not table.places:
        raise RefusedError("the table has no rows")
    _refuse_if_cut(columns)
    values = {field: columns.read(field) for field in SHOT_FIELDS if field in columns.places}
    # A column called year may be the calendar's.
    if "season" not in values or is_year(table.names[columns.places["season"]]):
        values["season"] = _seasons(columns, values["date"], None if "season" in values else season)
    shots = pa.table([values[field] for field in SHOT_FIELDS], SCHEMA)
    _refuse_if_altered(columns, shots)
    leagues = _leagues(columns, shots)
    rows = _distinct_rows(columns, shots)
    found = Found(shots=shots.take(rows), notes=table.notes)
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
    seasons = _needed_columns(table, needs_season=True).read("season")
    keep = pc.is_in(seasons, pa.array(wanted, seasons.type))
    return table.filter(keep), set(seasons.unique().to_pylist())


def _needed_columns(table: Table, needs_season: bool = False) -> ShotColumns:
    if {*map(fold, table.names)} >= _SOCCERDATA_COLUMNS:
        raise RefusedError(
            "soccerdata's table of shots leaves out the last action. Import its cache folder, "
            "usually ~/soccerdata/data/Understat, which has everything"
        )
    columns = ShotColumns(table)
    missing = [
        f for f in SHOT_FIELDS if f not in columns.places and (needs_season or f != "season")
    ]
    if not missing:
        return columns
    lack = f"the table has no column for {', '.join(missing)}"
    if len(missing) > 3:
        has_ids = not {"id", "match_id", "player_id"}.intersection(missing)
        lack = (
            "the table has too few of the source's columns"
            if has_ids
            else "the table lacks the ids that tie each shot to its match and player"
        )
    raise RefusedError(
        f"{lack}. `shotbase score` gives these rows xG as they are, and "
        "`shotbase run --source mirror` fills a warehouse"
    )


def _seasons(columns: ShotColumns, dates: pa.Array, given: int | None) -> pa.Array:
    coded = dates.dictionary_encode()
    seasons = [season_of(day) for day in coded.dictionary.to_pylist()]
    for code, season in enumerate(seasons):
        if given not in (None, season):
            day, row = coded.dictionary[code].as_py(), coded.indices.index(code).as_py()
            cause = (
                f"--season says {given}, but {day:%Y-%m-%d} is in {season}. Leave the option out"
            )
            raise columns.refusal(row, "date", cause)
    return pa.array(seasons, pa.int32()).take(coded.indices)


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
    if _free_kick_lean(shots) < _MIRRORED_BELOW:
        cause = "right-footers take the free kicks on the right, so the coordinates are mirrored"
        raise columns.refusal(0, "Y", cause)


def _free_kick_lean(shots: pa.Table) -> float:
    """Players take direct free kicks from the side opposite their foot. This is by how many
    standard errors, over the takers: about 7 in a real season."""
    kicks = shots.filter(pc.equal(shots["situation"], "DirectFreekick"))
    takers = kicks.group_by(["player_id", "shotType"]).aggregate([("Y", "mean")])
    signs = np.where(pc.equal(takers["shotType"], "LeftFoot").to_numpy(), -1, 1)
    leans = signs * (takers["Y_mean"].to_numpy() - 0.5)
    if len(leans) < _FEWEST_TAKERS or not leans.std():
        return 0
    return float(leans.mean() / leans.std() * len(leans) ** 0.5)
