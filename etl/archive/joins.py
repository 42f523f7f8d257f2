"""One match put together from several archived versions, such as each club's own shots."""

from dataclasses import replace
from typing import Any

from etl.archive.store import Archive
from etl.archive.versions import MatchVersion, match_version
from etl.errors import BadPayloadError
from etl.understat.payloads import MATCH_FIELDS, Match, all_shots, as_match

_WIDEST_ID_SPAN = 150
"""Shot ids that are further apart than this belong to different revisions of a match."""


def read_version(archive: Archive, version: MatchVersion) -> Match:
    """Return a version's shots and line-ups, whether it is in one file or joined from several."""
    if len(version.files) == 1:
        return archive.read_match(version.file, version.match_id)
    return _read_joined(archive, version.files, version.match_id)


def _read_joined(archive: Archive, files: tuple[str, ...], match_id: int) -> Match:
    """Return every shot in any of the files. Where they differ, the last file's values count."""
    parts = [archive.read_match(file, match_id) for file in files]
    last_shot: Any = all_shots(parts[-1])[0]
    about_the_match: Any = {field: last_shot[field] for field in MATCH_FIELDS}
    shots = {shot["id"]: shot | about_the_match for part in parts for shot in all_shots(part)}
    match = as_match([shots[shot_id] for shot_id in sorted(shots)])
    for part in parts:
        if any(part["rosters"].values()):
            match["rosters"] = part["rosters"]
    return match


def join(archive: Archive, parts: list[MatchVersion]) -> MatchVersion | None:
    """Join these versions, each overruling those before it. None if they contradict each other."""
    files = tuple(file for part in parts for file in part.files)
    match_id, stamp = parts[-1].match_id, replace(parts[-1].stamp, fetched_at=None)
    try:
        return match_version(files, stamp, match_id, _read_joined(archive, files, match_id))
    except BadPayloadError:
        return None


def join_imported_parts(archive: Archive, versions: list[MatchVersion]) -> MatchVersion | None:
    """Join the imported parts of the match's newest revision. `versions` runs from worst to best.

    Return None unless the result has more shots than each of the parts.
    """
    parts = [v for v in versions if v.stamp.origin == "import" and v.tally.has_shots]
    if not parts:
        return None
    newest_id = max(part.tally.newest_id for part in parts)
    parts = [part for part in parts if newest_id - part.tally.newest_id < _WIDEST_ID_SPAN]
    all_ids = set().union(*(part.tally.ids for part in parts))
    if any(part.tally.ids == all_ids for part in parts):
        return None
    return join(archive, parts)
