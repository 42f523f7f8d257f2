"""The chosen versions as typed Arrow tables, under the warehouse's names."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import asdict
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from etl.archive.choice import choose_all
from etl.archive.joins import read_joined
from etl.archive.lists import chosen_list_version
from etl.archive.merging import merge
from etl.archive.store import Archive
from etl.archive.versions import JOIN, MatchVersion
from etl.results.club_finder import OwnNames, sides
from etl.understat.clubs import shipped_clubs
from etl.understat.fixtures import Fixture
from etl.understat.leagues import shipped_rules
from etl.understat.payloads import SIDES, Match, clean_name
from etl.understat.tally import distinct_line_up, distinct_shots

_BATCH_SHOTS = 12_000
_MATCHES_AT_ONCE = 20
"""So few that the parsed objects are still in the processor's cache."""
_SIDE_NAMES = {"h": "home", "a": "away"}

RulingRows = Callable[[list[Fixture]], list[dict[str, Any]]]
Batch = tuple[pa.Table, pa.Table]
"""Shots and appearances."""


def snake_case(word: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", word)).lower()


def _name(text: str) -> str | None:
    return clean_name(text) or None


# The source's field, our column, its type, and how its text is spelled here.
_Columns = list[tuple[str, str, pa.DataType, Callable[[str], str | None] | None]]
SHOT_COLUMNS: _Columns = [
    ("id", "shot_id", pa.int64(), None),
    ("match_id", "match_id", pa.int64(), None),
    ("minute", "minute", pa.int32(), None),
    ("h_a", "side", pa.string(), _SIDE_NAMES.get),
    ("player_id", "player_id", pa.int64(), None),
    ("player", "player", pa.string(), _name),
    ("X", "x", pa.float64(), None),
    ("Y", "y", pa.float64(), None),
    ("result", "result", pa.string(), snake_case),
    ("situation", "situation", pa.string(), snake_case),
    ("shotType", "body_part", pa.string(), snake_case),
    ("lastAction", "last_action", pa.string(), snake_case),
    ("player_assisted", "assister", pa.string(), _name),
    ("xG", "understat_xg", pa.float64(), None),
]
APPEARANCE_COLUMNS: _Columns = [
    ("match_id", "match_id", pa.int64(), None),
    ("h_a", "side", pa.string(), _SIDE_NAMES.get),
    ("player_id", "player_id", pa.int64(), None),
    ("player", "player", pa.string(), _name),
    ("position", "position", pa.string(), str.lower),
    ("time", "minutes", pa.int32(), None),
    ("yellow_card", "yellow_cards", pa.int32(), None),
    ("red_card", "red_cards", pa.int32(), None),
    ("xGChain", "understat_xg_chain", pa.float64(), None),
    ("xGBuildup", "understat_xg_buildup", pa.float64(), None),
]


def _from_records(records: list[Any], columns: _Columns) -> pa.Table:
    return pa.Table.from_struct_array(
        pa.array(records, pa.struct([(field, kind) for field, _, kind, _ in columns]))
    )


def renamed(table: pa.Table, columns: _Columns) -> pa.Table:
    """From the source's names and spellings to ours."""
    arrays = {}
    for field, column, _, respell in columns:
        values = table[field].combine_chunks()
        if respell:
            coded = values.dictionary_encode()
            words = pa.array(map(respell, coded.dictionary.to_pylist()), pa.string())
            values = words.take(coded.indices)
        arrays[column] = values
    return pa.table(arrays)


def as_batch(matches: Iterable[tuple[int, Match]]) -> Batch:
    """Still under the source's names."""
    shots: list[Any] = []
    appearances: list[Any] = []
    for match_id, match in matches:
        shots += distinct_shots(match)
        for side in SIDES:
            place = {"match_id": match_id, "h_a": side}
            appearances += [{**row, **place} for row in distinct_line_up(match, side)]
    return _from_records(shots, SHOT_COLUMNS), _from_records(appearances, APPEARANCE_COLUMNS)


def read_batches(archive: Archive, versions: Iterable[MatchVersion]) -> Iterator[Batch]:
    """The rows of these versions, a bounded number at a time."""
    parts: list[Batch] = []
    shots = 0
    for part in _read_parts(archive, versions):
        parts.append(part)
        if (shots := shots + len(part[0])) >= _BATCH_SHOTS:
            yield _together(parts)
            parts, shots = [], 0
    if parts:
        yield _together(parts)


def _together(parts: list[Batch]) -> Batch:
    shots, appearances = map(pa.concat_tables, zip(*parts, strict=True))
    return renamed(shots, SHOT_COLUMNS), renamed(appearances, APPEARANCE_COLUMNS)


def _read_parts(archive: Archive, versions: Iterable[MatchVersion]) -> Iterator[Batch]:
    def read(version: MatchVersion) -> tuple[int, Match]:
        if JOIN in version.file:
            return version.match_id, read_joined(archive, version.match_id, version.files)
        return version.match_id, archive.read_match(version.file)

    singles, in_tables = [], defaultdict(list)
    for version in versions:
        if version.file.endswith(".parquet") and JOIN not in version.file:
            in_tables[version.file].append(version)
        else:
            singles.append(version)
    for start in range(0, len(singles), _MATCHES_AT_ONCE):
        yield as_batch(map(read, singles[start : start + _MATCHES_AT_ONCE]))
    no_shots, no_appearances = as_batch([])
    for file, wanted in in_tables.items():
        tables = archive.read_tables(file).only([version.match_id for version in wanted])
        # The tally has only one id for a shot that is listed twice.
        ids = pa.array([shot_id for version in wanted for shot_id in version.tally.ids], pa.int64())
        shots = tables.shots.filter(pc.is_in(tables.shots["id"], ids))
        yield (
            shots.select(no_shots.column_names),
            tables.line_ups.select(no_appearances.column_names),
        )


class Rows:
    """What the archive holds now, as the warehouse loads it."""

    def __init__(
        self,
        archive: Archive,
        given_up: Collection[str],
        rulings: RulingRows = lambda _: [],
        own_names: OwnNames | None = None,
    ) -> None:
        self._rulings = rulings
        self._archive = archive
        self.merged = merge(archive, choose_all(archive, given_up), own_names or {})
        self._choices = self.merged.choices
        self._fixtures = [choice.fixture for choice in self._choices.values()]

    def matches(self) -> pa.Table:
        """Every fixture, with the archive file of its shots."""
        choices = list(self._choices.values())
        fixtures = self._fixtures
        columns = {name: [f[place] for f in fixtures] for place, name in enumerate(Fixture._fields)}
        return pa.table(
            columns
            | {
                "match_date": [f.match_date for f in fixtures],
                "is_played": [f.is_played for f in fixtures],
                "is_placeholder": [c.fixture.is_placeholder or c.extra.is_awarded for c in choices],
                "source": [choice.extra.source for choice in choices],
                "called_off": [choice.extra.called_off for choice in choices],
                "disputed_score": [choice.extra.disputed_score for choice in choices],
                "other_home_xg": [c.extra.other_xg and c.extra.other_xg[0] for c in choices],
                "other_away_xg": [c.extra.other_xg and c.extra.other_xg[1] for c in choices],
                "data_status": [str(choice.status) for choice in choices],
                "data_note": [choice.note for choice in choices],
                "is_reliable": [choice.is_reliable for choice in choices],
                "archive_file": [c.version and c.version.file for c in choices],
                "origin": [c.version and c.version.stamp.origin for c in choices],
                "has_line_up": [c.version and c.version.tally.has_line_up for c in choices],
            }
        )

    def reference_tables(self) -> dict[str, pa.Table]:
        names = [
            {"team_id": club.team_id, "alias": name}
            for club in shipped_clubs()
            for name in (club.name, *club.other_names)
        ]
        chosen = (chosen_list_version(self._archive, key) for key in sorted(self._archive.lists))
        lists = [
            {"league": v.stamp.league, "season": v.stamp.season}
            | {"archive_file": v.file, "results": v.results}
            for v in filter(None, chosen)
        ]
        rules = [*map(asdict, shipped_rules())]
        tables = {"club_names": names, "league_rules": rules, "list_versions": lists}
        tables["source_names"] = [{"team_id": i, "alias": a} for i, a in sorted(self.merged.names)]
        tables["result_versions"] = [
            {"league": v.stamp.league, "season": v.stamp.season, "source": v.source}
            | {"archive_file": v.file, "results": v.results}
            for file in sorted(self.merged.rows_of)
            if (v := self._archive.files[file].results)
        ]
        tables = {f"internal.{name}": rows for name, rows in tables.items()}
        tables["main.rulings"] = self._ruling_rows()
        return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}

    def _ruling_rows(self) -> list[dict[str, Any]]:
        """An awarded match that no ruling covers gets one, if its score shows the winner."""
        rows = self._rulings(self._fixtures)
        covered = {row["match_id"] for row in rows}
        awards = (f for f in self.merged.awards.values() if f.match_id not in covered)
        return rows + [_award(f) for f in awards if f.home_goals != f.away_goals]

    def batches(self, match_ids: Iterable[int]) -> Iterator[Batch]:
        return read_batches(self._archive, (self._choices[i].held for i in match_ids))


def _award(fixture: Fixture) -> dict[str, Any]:
    team_id, team = sides(fixture)[(fixture.home_goals or 0) < (fixture.away_goals or 0)]
    return {
        "league": fixture.league, "season": fixture.season, "kind": "awarded", "team": team,
        "points_deducted": None, "match_id": fixture.match_id, "home_goals": fixture.home_goals,
        "away_goals": fixture.away_goals, "ruled_on": None, "reason": None, "team_id": team_id,
    }  # fmt: skip
