"""The gzipped JSON of one match, list or season's results: a stamp, and the payload as it came."""

import gzip
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from etl.archive.stamp import Stamp
from etl.results.season_file import SeasonFile
from etl.understat.payloads import MATCH_FIELDS, League, LineUps, Match, Shot, Side


class MatchFile(TypedDict):
    shotbase: Stamp
    payload: Match


class ListFile(TypedDict):
    shotbase: Stamp
    payload: League


class ResultsFile(TypedDict):
    shotbase: Stamp
    payload: SeasonFile


def _match_file_without_repeated_fields() -> Any:
    """Define a match file without what each shot repeats of its match. It parses twice as fast."""
    define: Any = TypedDict
    fields = get_type_hints(Shot, include_extras=True)
    shot = define("OwnFields", {name: fields[name] for name in fields if name not in MATCH_FIELDS})
    match = define("Rows", {"shots": dict[Side, list[shot]], "rosters": LineUps})  # type: ignore[valid-type]
    return define("RowsFile", {"payload": match})


MATCH_FILE = TypeAdapter(MatchFile)
MATCH_FILE_FOR_LOADING: TypeAdapter[MatchFile] = TypeAdapter(_match_file_without_repeated_fields())
LIST_FILE = TypeAdapter(ListFile)
RESULTS_FILE = TypeAdapter(ResultsFile)


def wrap(stamp: Stamp, payload: bytes) -> bytes:
    """Return an archive file's content. The payload goes in byte for byte, unread fields too."""
    text = b'{"shotbase":%b,"payload":%b}' % (stamp.to_json(), payload)
    return gzip.compress(text, compresslevel=1, mtime=0)


def payload_of(text: bytes) -> bytes:
    """Return the payload of a decompressed archive file, as it went in."""
    return text.partition(b',"payload":')[2].rstrip().removesuffix(b"}")
