"""The chosen versions as typed Arrow tables, under the warehouse's names."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import pyarrow as pa

from etl.archive.choice import Choice, choose_all
from etl.archive.store import Archive
from etl.understat.fixtures import Fixture
from etl.understat.payloads import SIDES, clean_name
from etl.understat.tally import distinct_line_up, distinct_shots

_BATCH_MATCHES = 500
_SIDE_NAMES = {"h": "home", "a": "away"}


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
]


def _structs(records: list[Any], columns: _Columns) -> pa.Array:
    return pa.array(records, pa.struct([(field, kind) for field, _, kind, _ in columns]))


def _table(parts: list[pa.Array], columns: _Columns) -> pa.Table:
    struct = pa.concat_arrays(parts)
    arrays = {}
    for field, column, _, respell in columns:
        values = struct.field(field)
        if respell:
            coded = values.dictionary_encode()
            words = pa.array(map(respell, coded.dictionary.to_pylist()), pa.string())
            values = words.take(coded.indices)
        arrays[column] = values
    return pa.table(arrays)


class Rows:
    """What the archive holds now."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._choices = choose_all(archive)
        self.files = archive.files
        self.listed_seasons = [key for key, versions in archive.lists.items() if versions]

    def matches(self) -> pa.Table:
        """Every fixture, with the archive file of its shots."""
        choices = list(self._choices.values())
        fixtures = _with_team_ids([choice.fixture for choice in choices])
        columns = {name: [f[place] for f in fixtures] for place, name in enumerate(Fixture._fields)}
        return pa.table(
            columns
            | {
                "match_date": [f.match_date for f in fixtures],
                "is_played": [f.is_played for f in fixtures],
                "is_placeholder": [f.is_placeholder for f in fixtures],
                "data_status": [str(choice.status) for choice in choices],
                "data_note": [choice.note for choice in choices],
                "is_reliable": [choice.is_reliable for choice in choices],
                "archive_file": [c.version and c.version.file for c in choices],
                "origin": [c.version and c.version.stamp.origin for c in choices],
                "has_line_up": [c.version and c.version.tally.has_line_up for c in choices],
            }
        )

    def batches(self, match_ids: Iterable[int]) -> Iterator[tuple[pa.Table, pa.Table]]:
        """Shots and appearances, a bounded number of matches at a time."""
        choices = (self._choices[match_id] for match_id in match_ids)
        while batch := list(islice(choices, _BATCH_MATCHES)):
            # A few at a time, so that the parsed objects are still in the processor's cache.
            parts = [self._read(batch[start : start + 20]) for start in range(0, len(batch), 20)]
            shots, appearances = map(list, zip(*parts, strict=True))
            yield _table(shots, SHOT_COLUMNS), _table(appearances, APPEARANCE_COLUMNS)

    def _read(self, choices: list[Choice]) -> tuple[pa.Array, pa.Array]:
        shots: list[Any] = []
        appearances: list[Any] = []
        for fixture, version, *_ in choices:
            assert version
            match = self._archive.read_rows(version)
            for side in SIDES:
                shots += distinct_shots(match, side)
                place = {"match_id": fixture.match_id, "h_a": side}
                appearances += [{**row, **place} for row in distinct_line_up(match, side)]
        return _structs(shots, SHOT_COLUMNS), _structs(appearances, APPEARANCE_COLUMNS)


def _with_team_ids(fixtures: list[Fixture]) -> list[Fixture]:
    """A shot table names clubs without ids. They get the source's if known, else a negative one."""
    known = {
        name: team_id
        for f in fixtures
        for name, team_id in ((f.home_team, f.home_team_id), (f.away_team, f.away_team_id))
        if team_id is not None
    }

    def team_id(name: str) -> int:
        return known.get(name, -1 - zlib.crc32(name.encode()))

    return [
        f._replace(home_team_id=team_id(f.home_team), away_team_id=team_id(f.away_team))
        if f.home_team_id is None or f.away_team_id is None
        else f
        for f in fixtures
    ]
