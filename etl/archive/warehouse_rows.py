"""The chosen versions as typed Arrow tables, under the warehouse's names and spellings."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from etl.archive.file_names import Kind, kind_of
from etl.archive.joins import read_version
from etl.archive.list_choice import chosen_list_version
from etl.archive.merging import Merged
from etl.archive.status import JudgedMatch
from etl.archive.store import Archive
from etl.archive.versions import MatchVersion
from etl.understat.clubs import shipped_clubs
from etl.understat.fixtures import Fixture
from etl.understat.leagues import shipped_rules
from etl.understat.payloads import SIDES, Match, clean_name
from etl.understat.tally import distinct_line_up, distinct_shots

_SIDE_NAMES = {"h": "home", "a": "away"}


class Column(NamedTuple):
    field: str
    """The source's name for it."""
    name: str
    kind: pa.DataType
    respell: Callable[[str], str | None] | None = None
    """Turns the source's text into ours."""


def snake_case(word: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", word)).lower()


def _name_or_null(text: str) -> str | None:
    return clean_name(text) or None


SHOT_COLUMNS = [
    Column("id", "shot_id", pa.int64()),
    Column("match_id", "match_id", pa.int64()),
    Column("minute", "minute", pa.int32()),
    Column("h_a", "side", pa.string(), _SIDE_NAMES.get),
    Column("player_id", "player_id", pa.int64()),
    Column("player", "player", pa.string(), _name_or_null),
    Column("X", "x", pa.float64()),
    Column("Y", "y", pa.float64()),
    Column("result", "result", pa.string(), snake_case),
    Column("situation", "situation", pa.string(), snake_case),
    Column("shotType", "body_part", pa.string(), snake_case),
    Column("lastAction", "last_action", pa.string(), snake_case),
    Column("player_assisted", "assister", pa.string(), _name_or_null),
    Column("xG", "understat_xg", pa.float64()),
]
APPEARANCE_COLUMNS = [
    Column("match_id", "match_id", pa.int64()),
    Column("h_a", "side", pa.string(), _SIDE_NAMES.get),
    Column("player_id", "player_id", pa.int64()),
    Column("player", "player", pa.string(), _name_or_null),
    Column("position", "position", pa.string(), str.lower),
    Column("time", "minutes", pa.int32()),
    Column("yellow_card", "yellow_cards", pa.int32()),
    Column("red_card", "red_cards", pa.int32()),
    Column("xGChain", "understat_xg_chain", pa.float64()),
    Column("xGBuildup", "understat_xg_buildup", pa.float64()),
]


class WarehouseRows:
    """What the archive holds now, as the warehouse loads it."""

    def __init__(self, archive: Archive, merged: Merged, rulings: list[dict[str, Any]]) -> None:
        self._archive, self._merged, self._rulings = archive, merged, rulings

    def matches(self) -> pa.Table:
        """Return every fixture, with the archive file of its shots."""
        return pa.Table.from_pylist(list(map(_match_row, self._merged.matches.values())))

    def reference_tables(self) -> dict[str, pa.Table]:
        """Return the small tables that are replaced whole at each load, by name."""
        tables: dict[str, list[dict[str, Any]]] = {
            "internal.club_names": [
                {"team_id": club.team_id, "alias": name}
                for club in shipped_clubs()
                for name in (club.name, *club.other_names)
            ],
            "internal.source_names": [
                {"team_id": team_id, "alias": name}
                for team_id, name in sorted(self._merged.aliases)
            ],
            "internal.league_rules": list(map(asdict, shipped_rules())),
            "internal.list_versions": self._list_versions(),
            "internal.result_versions": self._result_versions(),
            "main.rulings": self._rulings,
        }
        return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}

    def _list_versions(self) -> list[dict[str, Any]]:
        rows = []
        for league, season in sorted(self._archive.lists):
            if version := chosen_list_version(self._archive, (league, season)):
                row = {"league": league, "season": season, "archive_file": version.file}
                rows.append(row | {"results": version.results})
        return rows

    def _result_versions(self) -> list[dict[str, Any]]:
        rows = []
        for file in sorted(self._merged.rows_by_file):
            version = self._archive.files[file].results
            assert version
            league, season = version.stamp.key
            row = {"league": league, "season": season, "archive_file": file}
            rows.append(row | {"source": version.source, "results": version.results})
        return rows

    def shots_and_appearances(self, match_ids: list[int]) -> tuple[pa.Table, pa.Table]:
        """Read these matches' chosen versions."""
        one_by_one, by_table_file = [], defaultdict(list)
        for match_id in match_ids:
            version = self._merged.matches[match_id].required_version
            if len(version.files) > 1:
                one_by_one.append((match_id, read_version(self._archive, version)))
            elif kind_of(version.file) is Kind.MATCH:
                one_by_one.append((match_id, self._archive.read_match_for_loading(version.file)))
            else:
                by_table_file[version.file].append(version)
        parts = [_as_tables(one_by_one)]
        parts += [self._from_table_file(file, wanted) for file, wanted in by_table_file.items()]
        shots = pa.concat_tables(shots for shots, _ in parts)
        appearances = pa.concat_tables(appearances for _, appearances in parts)
        return _renamed(shots, SHOT_COLUMNS), _renamed(appearances, APPEARANCE_COLUMNS)

    def _from_table_file(self, file: str, wanted: list[MatchVersion]) -> tuple[pa.Table, pa.Table]:
        tables = self._archive.read_tables(file).only([version.match_id for version in wanted])
        # The tally has only one id for a shot that is listed twice.
        ids = pa.array([shot_id for version in wanted for shot_id in version.tally.ids], pa.int64())
        shots = tables.shots.filter(pc.is_in(tables.shots["id"], ids))
        return (
            shots.select([column.field for column in SHOT_COLUMNS]),
            tables.line_ups.select([column.field for column in APPEARANCE_COLUMNS]),
        )


def _match_row(match: JudgedMatch) -> dict[str, Any]:
    fixture, version = match.fixture, match.version
    other_home_xg, other_away_xg = match.other_xg or (None, None)
    return dict(zip(Fixture._fields, fixture, strict=True)) | {
        "match_date": fixture.match_date,
        "is_played": fixture.is_played,
        "is_placeholder": fixture.is_placeholder or match.is_awarded,
        "source": match.source,
        "called_off": match.called_off,
        "disputed_score": match.disputed_score,
        "other_home_xg": other_home_xg,
        "other_away_xg": other_away_xg,
        "data_status": str(match.status),
        "data_note": match.note,
        "is_reliable": match.is_reliable,
        "archive_file": " + ".join(version.files) if version else None,
        "origin": version.stamp.origin if version else None,
        "has_line_up": version.tally.has_line_up if version else None,
    }


def _as_tables(matches: list[tuple[int, Match]]) -> tuple[pa.Table, pa.Table]:
    """Return these matches' shots and appearances, still under the source's names."""
    shots: list[Any] = []
    appearances: list[Any] = []
    for match_id, match in matches:
        shots += distinct_shots(match)
        for side in SIDES:
            line_up = distinct_line_up(match, side)
            appearances += [{**row, "match_id": match_id, "h_a": side} for row in line_up]
    return _from_records(shots, SHOT_COLUMNS), _from_records(appearances, APPEARANCE_COLUMNS)


def _from_records(records: list[Any], columns: list[Column]) -> pa.Table:
    struct = pa.struct([(column.field, column.kind) for column in columns])
    return pa.Table.from_struct_array(pa.array(records, struct))


def _renamed(table: pa.Table, columns: list[Column]) -> pa.Table:
    """Turn the source's names and spellings into ours. Each distinct text is respelled once."""
    arrays = {}
    for column in columns:
        values = table[column.field].combine_chunks()
        if column.respell:
            coded = values.dictionary_encode()
            words = pa.array(map(column.respell, coded.dictionary.to_pylist()), pa.string())
            values = words.take(coded.indices)
        arrays[column.name] = values
    return pa.table(arrays)
