"""One match put together from several archived versions, such as each club's own shots."""

from dataclasses import replace
from typing import Any

from etl.archive.store import Archive
from etl.archive.versions import JOIN, MatchVersion, match_version
from etl.errors import BadPayloadError
from etl.understat.payloads import MATCH_FIELDS, Match, all_shots, as_match

_WIDEST_ID_SPAN = 150
"""Ids further apart than this belong to different revisions of a match."""


def read_joined(archive: Archive, match_id: int, files: list[str]) -> Match:
    """Every shot in any of the files. Where they differ, the last file's values count."""
    parts = [archive.read_whole_match(file, match_id) for file in files]
    last: Any = all_shots(parts[-1])[0]
    common: Any = {field: last[field] for field in MATCH_FIELDS}
    shots = {shot["id"]: shot | common for part in parts for shot in all_shots(part)}
    match = as_match([shots[shot_id] for shot_id in sorted(shots)])
    for part in parts:
        if any(part["rosters"].values()):
            match["rosters"] = part["rosters"]
    return match


def join(archive: Archive, parts: list[MatchVersion]) -> MatchVersion | None:
    """None if the parts contradict each other."""
    name, match_id = JOIN.join(part.file for part in parts), parts[0].match_id
    if (name, match_id) not in archive.joins:
        match = read_joined(archive, match_id, name.split(JOIN))
        try:
            stamp = replace(parts[-1].stamp, fetched_at=None)
            archive.joins[name, match_id] = match_version(name, stamp, match_id, match)
        except BadPayloadError:
            archive.joins[name, match_id] = None
    return archive.joins[name, match_id]


def join_imported_parts(archive: Archive, versions: list[MatchVersion]) -> MatchVersion | None:
    """The imported parts of the newest revision as one, if that has more shots than any of them.

    `versions` runs from worst to best.
    """
    parts = [v for v in versions if v.stamp.origin == "import" and v.tally.id_runs]
    newest = max((part.tally.newest_id for part in parts), default=0)
    parts = [part for part in parts if newest - part.tally.newest_id < _WIDEST_ID_SPAN]
    ids = [part.tally.ids for part in parts]
    return join(archive, parts) if ids and set().union(*ids) not in ids else None
