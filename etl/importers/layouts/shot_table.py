"""A table with one shot a row, checked and counted match by match."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from etl.archive.match_tables import SHOT_SCHEMA, MatchTables
from etl.errors import BadPayloadError
from etl.importers.contents import Contents, FoundMatch
from etl.importers.errors import RefusedError
from etl.importers.formats.table import MISSING, Table, fold
from etl.importers.layouts.shot_columns import ShotColumns
from etl.understat.fixtures import refuse_date_outside
from etl.understat.payloads import SHOT_FIELDS, USUAL_VALUES, unusual_values
from etl.understat.placement import season_of

_FEWEST_SHOTS_TO_JUDGE = 20
_FEWEST_FAR_SHOTS_TO_JUDGE = 3
_HALFWAY = 0.5
_MOST_FROM_OWN_HALF = 0.25
"""Of real attempts, one in 700 is from the shooter's own half, and never three in one match."""
_FLIPPED = "so the coordinates are flipped, swapped or rescaled"
_LEAST_SHARE_OF_USUAL_VALUES = 0.9
_FEWEST_TAKERS = 30
_MIRRORED_BELOW = -4
_SOCCERDATA_COLUMNS = {"gameid", "shotid", "locationx", "locationy"}
_ROW = "row"
"""A column that is added while the shots are checked: each one's index in the user's table."""


@dataclass
class UsableShots:
    """The matches of a table that have no odd row, and why the others cannot be used."""

    shots: pa.Table
    matches: list[FoundMatch]
    odd_matches: dict[int | None, str]
    """The first fault of each other match. The key None is for a row that fits no match."""
    oddities: set[str]
    """What was loaded, but is not as the source has always sent it."""


def read_shots(table: Table, season: int | None = None) -> Contents:
    """Read a user's table, which is refused if any row is odd.

    `season` is the user's --season, for a table that has no such column.
    """
    usable = read_usable_shots(table, season)
    if usable.odd_matches:
        raise RefusedError(next(iter(usable.odd_matches.values())))
    tables = MatchTables(usable.shots)
    return Contents(usable.matches, oddities=usable.oddities, notes=table.notes, tables=tables)


def read_usable_shots(table: Table, season: int | None = None) -> UsableShots:
    """Read a table in which an odd row costs only its match.

    The table is still refused for a fault of the whole, or if most of its matches are odd.
    """
    columns = shot_columns(table)
    if not table.row_count:
        raise RefusedError("the table has no rows")
    _refuse_if_cut(columns)
    shots = _typed_shots(columns, season)
    leagues = _leagues(columns, shots)
    shots = _without_repeats(columns, shots)
    _refuse_if_flipped(columns, shots)
    _note_flipped_matches(columns, shots)
    odd_matches = _odd_matches(columns, shots)
    shots = _without_matches(shots.filter(shots["match_id"].is_valid()), odd_matches)
    matches = []
    for match_id, match in MatchTables(shots.select(SHOT_FIELDS)).matches():
        try:
            found = FoundMatch.of(match, match_id, None, leagues.get(match_id))
            assert found.implied
            refuse_date_outside(match_id, found.implied.source_time, found.implied.season)
            matches.append(found)
        except BadPayloadError as error:
            row = shots[_ROW][shots["match_id"].index(match_id).as_py()].as_py()
            cause = f"match {match_id}: {error}"
            odd_matches[match_id] = str(columns.refusal(row, "match_id", cause))
    if len(odd_matches) > len(matches):
        raise RefusedError(next(iter(odd_matches.values())))
    shots = _without_matches(shots, odd_matches)
    _refuse_if_altered(columns, shots)
    oddities = set(columns.oddities)
    for field in USUAL_VALUES:
        oddities |= unusual_values(field, set(shots[field].unique().to_pylist()))
    return UsableShots(shots.select(SHOT_FIELDS), matches, odd_matches, oddities)


def only_seasons(table: Table, wanted: Collection[int]) -> tuple[Table, set[int]]:
    """Return the matches of the wanted seasons, and all the seasons that the table has.

    A row with an odd season or match id is kept, so that it can be named and cost its match.
    """
    columns = shot_columns(table, needs_season=True)
    seasons, match_ids = columns.read("season"), columns.read("match_id")
    is_wanted = pc.is_in(seasons, pa.array([*wanted, None], seasons.type))
    keep = pc.is_in(match_ids, match_ids.filter(is_wanted).unique())
    return table.filter(keep), set(seasons.drop_null().unique().to_pylist())


def shot_columns(table: Table, needs_season: bool = False) -> ShotColumns:
    """Find the table's columns, and refuse it if any that we need is missing."""
    if set(map(fold, table.names)) >= _SOCCERDATA_COLUMNS:
        raise RefusedError(
            "soccerdata's table of shots leaves out the last action. Import its cache folder, "
            "usually ~/soccerdata/data/Understat, which has everything"
        )
    columns = ShotColumns(table)
    needed = [field for field in SHOT_FIELDS if needs_season or field != "season"]
    missing = [field for field in needed if field not in columns.columns]
    if not missing:
        return columns
    if len(missing) <= 3:
        cause = f"the table has no column for {', '.join(missing)}"
    elif {"id", "match_id", "player_id"}.intersection(missing):
        cause = "the table lacks the ids that tie each shot to its match and player"
    else:
        cause = "the table has too few of the source's columns"
    raise RefusedError(
        f"{cause}. `shotbase run` fills the warehouse, and then `shotbase score FILE` gives these "
        "rows xG as they are"
    )


def _typed_shots(columns: ShotColumns, given_season: int | None) -> pa.Table:
    """Read every field, with a null for each odd value."""
    values = {field: columns.read(field) for field in SHOT_FIELDS if field != "season"}
    if columns.has_season:
        values["season"] = columns.read("season")
    elif "season" in columns.columns:  # it is called year, so --season is not held against it
        values["season"] = _seasons_of_dates(columns, values["date"], None)
    else:
        values["season"] = _seasons_of_dates(columns, values["date"], given_season)
    shots = pa.table([values[field] for field in SHOT_FIELDS], SHOT_SCHEMA)
    return shots.append_column(_ROW, pa.array(np.arange(len(shots))))


def _seasons_of_dates(columns: ShotColumns, dates: pa.Array, given: int | None) -> pa.Array:
    coded = dates.dictionary_encode()
    seasons = []
    for code, day in enumerate(coded.dictionary.to_pylist()):
        season = season_of(day)
        if given not in (None, season):
            cause = (
                f"--season says {given}, but {day:%Y-%m-%d} is in {season}. Leave the option out"
            )
            raise columns.refusal(coded.indices.index(code).as_py(), "date", cause)
        seasons.append(season)
    return pa.array(seasons, pa.int32()).take(coded.indices)


def _leagues(columns: ShotColumns, shots: pa.Table) -> dict[int, str]:
    """Return the league that the table states for each match, if it has such a column."""
    if "league" not in columns.columns:
        return {}
    pairs = pa.table({"match_id": shots["match_id"], "league": columns.read("league")}).drop_null()
    leagues: dict[int, str] = {}
    for pair in pairs.group_by(pairs.column_names, use_threads=False).aggregate([]).to_pylist():
        match_id = pair["match_id"]
        if leagues.setdefault(match_id, pair["league"]) != pair["league"]:
            cause = f"match {match_id}: its shots disagree about the league"
            columns.note_odd([shots["match_id"].index(match_id).as_py()], "league", cause)
    return leagues


def _without_repeats(columns: ShotColumns, shots: pa.Table) -> pa.Table:
    """Keep one row for each shot, in the order of match and shot ids.

    Rows that give one shot id different values are kept too, and noted as odd.
    """
    shots = shots.sort_by([("id", "ascending")])
    ids = shots["id"].to_numpy()
    repeats = np.flatnonzero(ids[1:] == ids[:-1]) + 1
    later, earlier = shots.take(repeats), shots.take(repeats - 1)
    differs = np.zeros(len(repeats), bool)
    for field in SHOT_FIELDS:
        both_null = pc.and_(later[field].is_null(), earlier[field].is_null())
        differs |= ~pc.coalesce(pc.equal(later[field], earlier[field]), both_null).to_numpy()
    table = columns.table
    for repeat in np.flatnonzero(differs):
        rows = later[_ROW][repeat].as_py(), earlier[_ROW][repeat].as_py()
        for row, other in (rows, rows[::-1]):
            where = f"{table.unit} {table.row_numbers[other]}"
            cause = f"shot {later['id'][repeat]} is also on {where}, with other values"
            columns.note_odd([row], "id", cause)
    kept = np.delete(np.arange(len(shots)), repeats[~differs])
    return shots.take(kept[np.argsort(shots["match_id"].to_numpy()[kept], kind="stable")])


def _odd_matches(columns: ShotColumns, shots: pa.Table) -> dict[int | None, str]:
    """Return the first fault of each match that has an odd row.

    A row with no usable match id belongs to the match with the same clubs and kick-off.
    """
    if not columns.odd_rows:
        return {}
    odd = shots.filter(pc.is_in(shots[_ROW], pa.array(columns.odd_rows, pa.int64())))
    by_row = {shot[_ROW]: shot for shot in odd.to_pylist()}
    matches = shots.select(["h_team", "a_team", "date", "match_id"]).drop_null()
    id_by_clubs = {
        (match["h_team"], match["a_team"], match["date"]): match["match_id"]
        for match in matches.group_by(matches.column_names).aggregate([]).to_pylist()
    }
    causes: dict[int | None, str] = {}
    for row, cause in columns.odd_rows.items():
        if shot := by_row.get(row):
            match_id = shot["match_id"]
            if match_id is None:
                match_id = id_by_clubs.get((shot["h_team"], shot["a_team"], shot["date"]))
            causes.setdefault(match_id, cause)
    return causes


def _without_matches(shots: pa.Table, match_ids: Collection[int | None]) -> pa.Table:
    if not match_ids:
        return shots
    return shots.filter(pc.invert(pc.is_in(shots["match_id"], pa.array(match_ids, pa.int64()))))


def _refuse_if_cut(columns: ShotColumns) -> None:
    """Refuse a file that ends in the middle of a word, such as `Pas` for `Pass`."""
    table = columns.table
    for field, usual in USUAL_VALUES.items():
        if table.ends_abruptly and columns.columns[field] == len(table.names) - 1:
            value = str(table.columns[-1][-1].as_py()).strip()
            if value not in usual and any(known.startswith(value) for known in usual):
                raise columns.refusal(-1, field, f"the file is cut off at {value!r}")


def _attempts(shots: pa.Table) -> pa.Table:
    """Return the shots that have a position and are not own goals."""
    attempts = shots.select(["match_id", "X", _ROW]).filter(
        pc.not_equal(shots["result"], "OwnGoal")
    )
    return attempts.drop_null()


def _refuse_if_flipped(columns: ShotColumns, shots: pa.Table) -> None:
    x = _attempts(shots)["X"].to_numpy()
    if len(x) >= _FEWEST_SHOTS_TO_JUDGE and np.mean(x < _HALFWAY) > _MOST_FROM_OWN_HALF:
        cause = f"{np.mean(x < _HALFWAY):.0%} of the shots are from their own half, {_FLIPPED}"
        raise columns.refusal(0, "X", cause)


def _note_flipped_matches(columns: ShotColumns, shots: pa.Table) -> None:
    """Note an odd row in each match that has too many shots from their own half."""
    attempts = _attempts(shots)
    is_far = pc.less(attempts["X"], _HALFWAY)
    by_match = attempts.append_column("is_far", is_far).group_by("match_id", use_threads=False)
    for match in by_match.aggregate(
        [("is_far", "sum"), (_ROW, "count"), (_ROW, "min")]
    ).to_pylist():
        far, count = match["is_far_sum"], match[f"{_ROW}_count"]
        if far >= _FEWEST_FAR_SHOTS_TO_JUDGE and far > _MOST_FROM_OWN_HALF * count:
            cause = f"{far} of its {count} shots are from their own half, {_FLIPPED}"
            columns.note_odd([match[f"{_ROW}_min"]], "X", f"match {match['match_id']}: {cause}")


def _refuse_if_altered(columns: ShotColumns, shots: pa.Table) -> None:
    """Refuse changes that leave every value valid, and show only over a number of rows."""
    for field in ("situation", "shotType"):
        is_usual = pc.is_in(shots[field], pa.array(USUAL_VALUES[field], pa.string()))
        if pc.sum(is_usual).as_py() < len(shots) * _LEAST_SHARE_OF_USUAL_VALUES:
            (shot,) = shots.slice(is_usual.index(False).as_py(), 1).to_pylist()
            usual = ", ".join(sorted(USUAL_VALUES[field]))
            raise columns.refusal(shot[_ROW], field, f"{shot[field]!r} is not one of {usual}")
    if len(shots) < _FEWEST_SHOTS_TO_JUDGE:
        return
    if set(columns.table.distinct(columns.columns["lastAction"])) <= MISSING - {"None"}:
        raise columns.refusal(0, "lastAction", "the column is empty, and the model needs it")
    if _free_kick_lean(shots) < _MIRRORED_BELOW:
        cause = "right-footers take the free kicks on the right, so the coordinates are mirrored"
        raise columns.refusal(0, "Y", cause)


def _free_kick_lean(shots: pa.Table) -> float:
    """Measure how far players take direct free kicks from the side opposite their foot.

    The result is in standard errors, over the takers. It is about 7 in a real season.
    """
    kicks = shots.filter(pc.equal(shots["situation"], "DirectFreekick"))
    takers = kicks.group_by(["player_id", "shotType"]).aggregate([("Y", "mean")])
    signs = np.where(pc.equal(takers["shotType"], "LeftFoot").to_numpy(), -1, 1)
    leans = signs * (takers["Y_mean"].to_numpy() - 0.5)
    if len(leans) < _FEWEST_TAKERS or not leans.std():
        return 0
    return float(leans.mean() / leans.std() * len(leans) ** 0.5)
