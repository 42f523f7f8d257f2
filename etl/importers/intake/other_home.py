"""Reading another home's archive, as far as that home's warehouse holds it.

An archive also keeps the versions that were overruled, and those would conflict with the rest.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from etl.archive.joins import read_version
from etl.archive.list_choice import chosen_list, chosen_list_version
from etl.archive.listing import list_files
from etl.archive.match_choice import choose_all
from etl.archive.merging import merge_results
from etl.archive.status import JudgedMatch
from etl.archive.store import Archive
from etl.archive.versions import ListVersion, MatchVersion
from etl.importers.contents import Contents, FoundMatch, real_league
from etl.importers.errors import RefusedError
from etl.importers.intake.file_reader import read_file
from etl.understat import payloads
from etl.understat.payloads import as_match, clean_name
from etl.understat.tally import tally

Reader = Callable[[], list[Contents]]


def archive_in(folder: Path) -> Path | None:
    """Return the archive's folder if `folder` is a home or an archive."""
    if (folder / "home.json").is_file() and (folder / "archive").is_dir():
        return folder / "archive"
    looks_like_one = folder.name == "archive" or (folder / "catalogue").is_file()
    return folder if looks_like_one and any(list_files(folder)) else None


class OtherArchive:
    def __init__(self, folder: Path) -> None:
        self._archive = Archive(folder, is_read_only=True)
        self._matches = choose_all(self._archive)

    def readers(self) -> dict[str, Reader]:
        """Return a function for each file in use, which reads the part of it that is in use."""
        readers = self._list_readers() | self._match_readers() | self._result_readers()
        for file, message in self._archive.unusable.items():
            readers[file] = partial(_refuse, message)
        return readers

    def _read(self, file: str) -> list[Contents]:
        return read_file(self._archive.folder / file, season=None)

    # Fixture lists

    def _list_readers(self) -> dict[str, Reader]:
        readers: dict[str, Reader] = {}
        for key, versions in self._archive.lists.items():
            chosen = chosen_list_version(self._archive, key)
            if chosen is None:
                continue
            readers[chosen.file] = partial(self._read, chosen.file)
            # Other lists may fill the chosen one's gaps.
            from_other_lists = set(chosen_list(self._archive, key)) - set(
                self._archive.read_list(chosen)
            )
            for version in list(versions):
                if not from_other_lists:
                    break
                filling = from_other_lists.intersection(self._archive.read_list(version))
                if filling:
                    match_ids = {fixture.match_id for fixture in filling}
                    readers[version.file] = partial(self._read_part_of_list, version, match_ids)
                    from_other_lists -= filling
        return readers

    def _read_part_of_list(self, version: ListVersion, match_ids: set[int]) -> list[Contents]:
        (contents,) = self._read(version.file)
        (found,) = contents.lists
        league_data = json.loads(found.payload)
        wanted = set(map(str, match_ids))
        league_data["dates"] = [row for row in league_data["dates"] if str(row["id"]) in wanted]
        found.payload = json.dumps(league_data).encode()
        found.parsed = payloads.parse(payloads.LEAGUE, found.payload)
        return [contents]

    # Matches

    def _match_readers(self) -> dict[str, Reader]:
        readers: dict[str, Reader] = {}
        whole_in, only_row_in = defaultdict(set), defaultdict(set)
        for match_id, match in self._matches.items():
            if match.version and len(match.version.files) > 1:
                readers[f"match {match_id}"] = partial(self._read_joined, match)
            elif match.version:
                whole_in[match.version.file].add(match_id)
            if with_row := self._version_with_the_match_row(match):
                only_row_in[with_row.file].add(match_id)
        for file in whole_in.keys() | only_row_in.keys():
            readers[file] = partial(self._read_matches, file, whole_in[file], only_row_in[file])
        return readers

    def _version_with_the_match_row(self, match: JudgedMatch) -> MatchVersion | None:
        """Return the version whose match row is in use, if the shots in use are not its own."""
        if match.version and match.version.has_listed_xg:
            return None
        for version in self._archive.matches.get(match.fixture.match_id, ()):
            if version.implied == match.fixture and version.file.endswith(".parquet"):
                return version if version.has_listed_xg else None
        return None

    def _read_matches(self, file: str, whole: set[int], only_row: set[int]) -> list[Contents]:
        found = self._read(file)
        for contents in found:
            contents.matches = [m for m in contents.matches if m.match_id in whole | only_row]
            for match in contents.matches:
                match.league = self._matches[match.match_id].fixture.league
                if match.match_id in only_row:
                    match.tally = tally(as_match([]), match.match_id)
            if contents.tables and only_row:
                all_rows = contents.tables.match_rows
                contents.tables = replace(contents.tables.only(whole), match_rows=all_rows)
        return found

    def _read_joined(self, match: JudgedMatch) -> list[Contents]:
        try:
            league = real_league(match.fixture.league)
        except ValueError as error:
            raise RefusedError(str(error)) from None
        payload = payloads.MATCH.dump_json(read_version(self._archive, match.required_version))
        parsed = payloads.parse(payloads.MATCH, payload)
        return [Contents(matches=[FoundMatch.of(parsed, match.fixture.match_id, payload, league)])]

    # Results

    def _result_readers(self) -> dict[str, Reader]:
        readers: dict[str, Reader] = {}
        later_scores: dict[int, tuple[int, int]] = {}
        merged = merge_results(self._archive, self._matches, own_names={})
        for file, rows in reversed(merged.rows_by_file.items()):
            overruled = set()
            if self._archive.files[file].stamp.origin == "import":
                for match_id, row in rows.items():
                    if row.score and later_scores.setdefault(match_id, row.score) != row.score:
                        overruled.add(row.clubs)
            if len(overruled) < len(rows):
                readers[file] = partial(self._read_results, file, overruled)
        return readers

    def _read_results(self, file: str, overruled: set[tuple[str, str]]) -> list[Contents]:
        (contents,) = self._read(file)
        if overruled:
            (found,) = contents.results
            kept = [
                row
                for row in json.loads(found.payload)["matches"]
                if (clean_name(row["team1"]), clean_name(row["team2"])) not in overruled
            ]
            found.payload = json.dumps({"matches": kept}).encode()
        return [contents]


def _refuse(message: str) -> list[Contents]:
    raise RefusedError(message.rstrip("."))
