"""The mirror: every shot to September 2025, in one R file for each league.

The R package worldfootballR loads them from a GitHub release, which no longer changes.
"""

import hashlib
import io
from collections import defaultdict
from dataclasses import dataclass, field

from etl.archive.choice import choose_all
from etl.archive.envelope import Stamp
from etl.archive.status import Choice, Status
from etl.archive.store import Archive
from etl.errors import BadPayloadError, RequestError
from etl.importers import files, rds, tables
from etl.importers.found import Found, RefusedError, UnrelatedError
from etl.importers.sealing import seal_matches
from etl.importers.shot_table import only_seasons, read_shots
from etl.progress import Tracker
from etl.sources import MIRROR_URL
from etl.sources.downloads import Downloader
from etl.sources.journal import Journal
from etl.understat.clubs import club_named
from etl.understat.fixtures import Fixture
from etl.understat.leagues import matches_in_season
from etl.understat.scope import LeagueSeason

CREDIT = (
    "These shots are Understat's, as saved by the worldfootballR project. Neither grants a "
    "licence, so keep the data for your own use and do not pass it on."
)
SHA_256 = {
    "EPL": "c51e6661029a2b0f2b770bd9fc0a54da1913b303d6c6c908d11008f5c526ab60",
    "La_liga": "1a3a80f5e42c797ad056cb38fa10ca7c27b11f90987ee1921347eeba0728a803",
    "Bundesliga": "7481d4eea7a32c261ae45711e735a074c23aa4530a181c7f3c490150e8639bee",
    "Serie_A": "fb024cc8fc8aa72edf6b826629ffe1f36dc3f2e20645f3aade85a4f2ec36b559",
    "Ligue_1": "bbc5bc4e6f0ffc94f01ec016e4df45dc6d53264f92c917e113c0c5b9ecdbc49a",
    "RFPL": "5ce54bf53ec86195b034fee6caae5cb283e98f019c364634fdf983fd67719901",
}


@dataclass
class Mirror:
    downloader: Downloader
    archive: Archive
    journal: Journal
    matches: int = 0
    problems: list[str] = field(default_factory=list)
    novelties: set[str] = field(default_factory=set)
    partial: dict[LeagueSeason, tuple[int, int]] = field(default_factory=dict)
    """For each season that came only in part, the matches that it has and should have."""

    def _url(self, league: str) -> str:
        return f"{self.downloader.base_url}/{_file_name(league)}"

    def lacks(self, league: str, season: int) -> bool:
        """As far as is known, which is once the league's file has been read."""
        return season not in self.journal.mirror_seasons.get(self._url(league), {season})

    def due(self, keys: list[LeagueSeason], recheck: bool) -> dict[str, list[int]]:
        """By league, the seasons that the mirror could add to."""
        firsts = (entry.matches[0].stamp for entry in self.archive.files.values() if entry.matches)
        mirrored = {(stamp.league, stamp.season) for stamp in firsts if stamp.from_mirror}
        open_keys = [k for k in keys if recheck or not (k in mirrored or self.lacks(*k))]
        held = defaultdict(list)
        for choice in choose_all(self.archive).values() if open_keys else ():
            held[choice.fixture.league, choice.fixture.season].append(choice)
        due = defaultdict(list)
        for league, season in open_keys:
            if not _is_whole(held[league, season]):
                due[league].append(season)
        return dict(due)

    def load(self, league: str, seasons: list[int], track: Tracker) -> dict[str, object]:
        """Archive these seasons of one league. A failure becomes one of `problems`."""
        try:
            found, offered = self._read(league, seasons, track)
        except RequestError as error:
            self.problems.append(f"{league}: asked for {self._url(league)}, got {error}")
            return {"matches": 0}
        except (RefusedError, UnrelatedError, BadPayloadError) as error:
            self.problems.append(f"{league}: {self._url(league)} was refused: {error}")
            return {"matches": 0}
        by_season = {season: Stamp(league, season, from_mirror=True) for season in seasons}
        stamps = [by_season[match.implied.season] for match in found.matches if match.implied]
        for content, versions in seal_matches(found, stamps, "mirror"):
            self.archive.add(content, versions)
            whole = _season_size([version.implied for version in versions if version.implied])
            if len(versions) < whole:
                self.partial[league, versions[0].stamp.season] = len(versions), whole
        self.journal.mirror_seasons[self._url(league)] = offered
        self.matches += len(found.matches)
        self.novelties |= found.novelties
        return {"matches": len(found.matches)}

    def _read(self, league: str, seasons: list[int], track: Tracker) -> tuple[Found, set[int]]:
        table, offered = only_seasons(self._download(league, track), seasons)
        if not table.places:
            return Found(), offered
        found = read_shots(table)
        for match in found.matches:
            club = club_named(match.implied.home_team) if match.implied else None
            if others := {match.league, club and club.league} - {None, league}:
                raise RefusedError(f"match {match.match_id} is of {others.pop()}, not {league}")
            self.archive.shot_ids.refuse_clash(match.match_id, match.tally.id_runs)
        return found, offered

    def _download(self, league: str, track: Tracker) -> tables.Table:
        body = self.downloader.download(_file_name(league), track)
        is_pinned = self.downloader.base_url == MIRROR_URL
        if is_pinned and hashlib.sha256(body).hexdigest() != SHA_256[league]:
            raise RefusedError(
                "its checksum is not the one that Shotbase knows, so the file has been changed. "
                f"If you trust it, download it and run `shotbase import {_file_name(league)}`"
            )
        if not body.startswith(rds.STARTS):
            body = files.unpack(io.BufferedReader(io.BytesIO(body)), files.MAX_BYTES + 1)
            files.check_size(len(body))
        if not body.startswith(rds.STARTS):
            raise RefusedError("it is not an .rds file")
        return tables.from_rds(body)


def _file_name(league: str) -> str:
    return f"{league.lower()}_shot_data.rds"


def _season_size(fixtures: list[Fixture]) -> int:
    clubs = {name for fixture in fixtures for name in (fixture.home_team, fixture.away_team)}
    return matches_in_season(fixtures[0].league, fixtures[0].season, clubs)


def _is_whole(held: list[Choice]) -> bool:
    """Every fixture is known, and every played one has its shots or the source's own answer."""
    if not held or len(held) < _season_size([choice.fixture for choice in held]):
        return False
    return all(
        choice.is_reliable
        or choice.status in (Status.NOT_PLAYED, Status.NO_SHOTS)
        or (choice.version and choice.version.stamp.origin == "source")
        for choice in held
    )
