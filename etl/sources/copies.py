"""The two public copies of Understat's data: their files, checksums and readers.

Both are GitHub releases that no longer change.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from etl.archive.file_names import Kind
from etl.archive.match_tables import MatchTables
from etl.errors import BadPayloadError
from etl.importers.contents import Contents, FoundMatch
from etl.importers.errors import RefusedError
from etl.importers.formats.columnar import read_parquet, read_rds
from etl.importers.formats.recognition import Format, format_of
from etl.importers.formats.table import Table
from etl.importers.formats.unpacking import unpack_whole
from etl.importers.layouts import pannadata
from etl.importers.layouts.shot_table import only_seasons, read_usable_shots
from etl.progress import Tracker
from etl.sources import PANNADATA_URL, WORLDFOOTBALLR_URL
from etl.sources.downloads import Downloader
from etl.sources.http import NotFoundError
from etl.understat.placement import leagues_of
from etl.understat.scope import LeagueSeason
from etl.understat.shot_ids import ShotIds

SHA_256 = {
    "understat_metadata.parquet": (
        "edddd2a00f259ea631e9c5089939b6b35d64bef79c8ba4c4d8d8cec0534d18d3"
    ),
    "epl_shot_data.rds": "c51e6661029a2b0f2b770bd9fc0a54da1913b303d6c6c908d11008f5c526ab60",
    "la_liga_shot_data.rds": "1a3a80f5e42c797ad056cb38fa10ca7c27b11f90987ee1921347eeba0728a803",
    "bundesliga_shot_data.rds": "7481d4eea7a32c261ae45711e735a074c23aa4530a181c7f3c490150e8639bee",
    "serie_a_shot_data.rds": "fb024cc8fc8aa72edf6b826629ffe1f36dc3f2e20645f3aade85a4f2ec36b559",
    "ligue_1_shot_data.rds": "bbc5bc4e6f0ffc94f01ec016e4df45dc6d53264f92c917e113c0c5b9ecdbc49a",
    "rfpl_shot_data.rds": "5ce54bf53ec86195b034fee6caae5cb283e98f019c364634fdf983fd67719901",
}
"""The checksums that are known. They are required only at the releases' own addresses."""


@dataclass(frozen=True)
class Download:
    offered: set[LeagueSeason]
    """Every season that the downloaded files have, wanted or not."""
    contents: Iterator[Contents]
    """The wanted seasons. They are read as this is iterated."""


@dataclass(frozen=True)
class Pannadata:
    """Three Parquet files with every league's match rows, shots and line-ups, to April 2026."""

    downloader: Downloader
    name: ClassVar = "pannadata"
    has_line_ups: ClassVar = True
    file_kind: ClassVar = Kind.MATCH_TABLE

    def url_for(self, league: str) -> str:
        """Return the address that stands for this league's data in the journal."""
        return f"{self.downloader.url_of(pannadata.file_name(pannadata.MATCH_ROWS))}#{league}"

    def download(self, wanted: list[LeagueSeason], held: ShotIds, track: Tracker) -> Download:
        """Download the small file of match rows, and the other two only if they are of use."""
        match_rows = pannadata.MatchRows.read(self._table(pannadata.MATCH_ROWS, track))
        offered = set(match_rows.ids_by_season())
        if offered.isdisjoint(wanted):
            return Download(offered, iter([]))
        shots, line_ups = (
            self._table(part, track) for part in (pannadata.SHOTS, pannadata.LINE_UPS)
        )
        return Download(offered, pannadata.read_copy(match_rows, shots, line_ups, wanted, held))

    def _table(self, part: str, track: Tracker) -> Table:
        name = pannadata.file_name(part)
        content = _checked_download(self.downloader, name, track)
        try:
            return read_parquet(content)
        except RefusedError as error:
            raise RefusedError(f"in {name}, {error}") from None


@dataclass(frozen=True)
class WorldfootballR:
    """One R file of shots for each league, to September 2025."""

    downloader: Downloader
    name: ClassVar = "worldfootballR"
    has_line_ups: ClassVar = False
    file_kind: ClassVar = Kind.SHOT_TABLE

    def url_for(self, league: str) -> str:
        """Return the address of this league's file."""
        return self.downloader.url_of(_rds_name(league))

    def download(self, wanted: list[LeagueSeason], held: ShotIds, track: Tracker) -> Download:
        """Download one league's file. `wanted` has only seasons of that league."""
        league = wanted[0][0]
        content = unpack_whole(_checked_download(self.downloader, _rds_name(league), track))
        if format_of(content) is not Format.RDS:
            raise RefusedError("it is not an .rds file")
        table, seasons = only_seasons(read_rds(content), [season for _, season in wanted])
        found = [_read_league(table, league, held)] if table.row_count else []
        return Download({(league, season) for season in seasons}, iter(found))


Copy = Pannadata | WorldfootballR


def _rds_name(league: str) -> str:
    return f"{league.lower()}_shot_data.rds"


def _checked_download(downloader: Downloader, name: str, track: Tracker) -> bytes:
    try:
        content = downloader.download(name, track)
    except NotFoundError as error:
        raise NotFoundError(error.kind, f"{error}, for {name}") from None
    is_pinned = downloader.base_url in (PANNADATA_URL, WORLDFOOTBALLR_URL) and name in SHA_256
    if is_pinned and hashlib.sha256(content).hexdigest() != SHA_256[name]:
        raise RefusedError(
            f"the checksum of {name} is not the one that Shotbase knows, so the file has been "
            "changed. If you trust the release, download its files and run `shotbase import FOLDER`"
        )
    return content


def _read_league(table: Table, league: str, held: ShotIds) -> Contents:
    usable = read_usable_shots(table)
    faults, matches = dict(usable.odd_matches), []
    for match in usable.matches:
        try:
            _refuse_other_league(match, league)
            held.refuse_clash(match.match_id, match.tally.id_runs)
            match.league = league
            matches.append(match)
        except BadPayloadError as error:
            faults[match.match_id] = str(error)
    left_out = [pannadata.left_out(match_id, cause) for match_id, cause in faults.items()]
    if len(faults) > len(matches):
        raise RefusedError(f"most of its matches cannot be used. For one, {left_out[0]}")
    return Contents(
        matches, oddities=usable.oddities, tables=MatchTables(usable.shots), left_out=left_out
    )


def _refuse_other_league(match: FoundMatch, league: str) -> None:
    assert match.implied
    for other in (match.league, *leagues_of(match.implied.clubs)):
        if other not in (None, league):
            raise BadPayloadError(f"it is of {other}, not {league}")
