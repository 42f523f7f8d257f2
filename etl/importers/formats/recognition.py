"""Recognising a file's format by its first bytes, whatever the file is called."""

import codecs
import re
from enum import Enum, auto

from etl.importers.errors import UnrelatedError

START_BYTES = 65_536
"""How much of a file is read to recognise it and to find its header."""
ZIP_START = b"PK\x03\x04"


class Format(Enum):
    DELIMITED = auto()
    """CSV or TSV, and any other text."""
    JSON = auto()
    PAGE = auto()
    PARQUET = auto()
    RDS = auto()
    WORKBOOK = auto()


def format_of(content: bytes) -> Format:
    """Return the format of a file that starts with these bytes, after any decompression."""
    if content.startswith((b"X\n\0\0\0\2", b"X\n\0\0\0\3")):
        return Format.RDS
    if content.startswith(b"PAR1"):
        return Format.PARQUET
    if content.startswith(ZIP_START):
        return Format.WORKBOOK
    if content.startswith((b"RDX", b"RDA", b"A\n2\n", b"A\n3\n")):
        raise UnrelatedError("an R workspace or text dump. In R, write the table with saveRDS()")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnrelatedError("an old or locked Office file. Save it as xlsx, with no password")
    text = first_text(content).lstrip()
    if not text:
        raise UnrelatedError("an empty file")
    if text.startswith("<"):
        return Format.PAGE
    if re.match(r'\{\s*["}]|\[\s*[\[{\]]', text):
        return Format.JSON
    return Format.DELIMITED


def first_text(content: bytes) -> str:
    """Return the start of a file as text that is good enough to recognise it by.

    UTF-16 comes out legible too, so that such a file is refused for its encoding, and not skipped.
    """
    start = content[:START_BYTES].replace(b"\0", b"")
    return start.lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16).decode(errors="replace")
