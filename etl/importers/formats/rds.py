"""R's `.rds` files, as far as a flat data frame needs. Nothing in a file is ever evaluated.

The format is set out in "R Internals", section 1.8. The library rdata reads all of it, but makes
an object for every string, and so takes 20 seconds where this takes 0.2.
"""

import struct
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.formats.table import check_table_size

_SYMBOL, _PAIRS, _CHARS, _LOGICAL, _INTEGER, _REAL, _STRINGS, _LIST = 1, 2, 9, 10, 13, 14, 16, 19
_POINTER, _COMPACT, _NULL, _REFERENCE = 22, 238, 254, 255
_HAS_ATTRIBUTES, _HAS_TAG = 1 << 9, 1 << 10
_IS_LATIN_1 = 0x40
_MISSING_INTEGER = -(2**31)
_DEEPEST = 50


@dataclass
class _Object:
    value: Any = None
    """An Arrow array for a vector, a list for a list or pairs, and text for a symbol."""
    attributes: dict[str, "_Object"] = field(default_factory=dict)

    def texts(self, attribute: str) -> list[str]:
        found = self.attributes.get(attribute)
        return list(found.value.to_pylist()) if found else []


def read_frame(content: bytes) -> pa.Table:
    """Read a decompressed file. Columns that are themselves lists are left out."""
    try:
        frame = _Reader(content).read_file()
        if "data.frame" not in frame.texts("class"):
            raise UnrelatedError("an R object that is not a data frame")
        columns = zip(frame.texts("names"), frame.value, strict=True)
        flat = [(name, c) for name, c in columns if isinstance(c.value, pa.Array)]
        table = pa.table([_as_column(c) for _, c in flat], [name or "" for name, _ in flat])
        table.validate(full=True)
        return table
    except (struct.error, ValueError, TypeError, LookupError, AttributeError, pa.ArrowException):
        raise RefusedError("the R file is cut off or damaged") from None


def _as_column(column: _Object) -> pa.Array:
    values, classes = column.value, column.texts("class")
    if "factor" in classes:
        return pa.DictionaryArray.from_arrays(
            pc.subtract(values, 1), column.attributes["levels"].value
        )
    if "POSIXct" in classes:
        zone = next(iter(column.texts("tzone")), "") or "UTC"
        moments = pc.floor(values).cast(pa.int64()).cast(pa.timestamp("s", zone))
        # Through pandas, since Arrow has no time zones of its own on Windows.
        return pa.array(moments.to_pandas().dt.tz_localize(None), pa.timestamp("s"))
    if "Date" in classes:
        return pc.floor(values).cast(pa.int32()).cast(pa.date32())
    return values.view(pa.int64()) if "integer64" in classes else values


class _Reader:
    """Reads R's objects one after another, from the start of the file."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._cells = 0
        self._bytes = np.frombuffer(content, np.uint8)
        self._at = 2
        self._references: list[_Object] = []

    def read_file(self) -> _Object:
        version = self._integer()
        self._at += 8  # the version of R that wrote it, and the oldest that can read it
        if version == 3:
            self._text()  # the name of the writer's encoding
        return self._item(0)

    def _integer(self) -> int:
        self._at += 4
        return int(struct.unpack_from(">i", self._content, self._at - 4)[0])

    def _text(self) -> str:
        size = max(0, self._integer())
        self._at += size
        return self._content[self._at - size : self._at].decode(errors="replace")

    def _checked_length(self, length: int, is_column: bool = True) -> int:
        """Refuse a vector that takes the table past its limits, before any room is made for it."""
        if length < 0:
            raise ValueError("a vector has a negative length")
        if is_column:
            check_table_size(length, 1)
        self._cells += length
        check_table_size(1, self._cells)
        return length

    def _item(self, depth: int) -> _Object:
        flags = self._integer()
        kind = flags & 0xFF
        if depth > _DEEPEST:
            raise RefusedError("the R object is not a flat data frame")
        if kind == _NULL:
            return _Object()
        if kind == _REFERENCE:
            return self._references[(flags >> 8 or self._integer()) - 1]
        if kind == _PAIRS:
            return self._pairs(flags, depth + 1)
        if kind == _COMPACT:
            info, state, attributes = (self._item(depth + 1) for _ in range(3))
            return _Object(self._expanded(info.value[0].value, state.value), attributes.attributes)
        item = _Object()
        if kind == _SYMBOL:
            self._references.append(item)
            self._integer()
            item.value = self._text()
        elif kind == _POINTER:  # data.table and readr each leave one, with nothing in it
            self._references.append(item)
            self._item(depth + 1)  # its protected value
            self._item(depth + 1)  # its tag
        else:
            item.value = self._vector(kind, depth + 1)
        if flags & _HAS_ATTRIBUTES:
            item.attributes = self._item(depth + 1).attributes
        return item

    def _pairs(self, flags: int, depth: int) -> _Object:
        """Read a linked list. R keeps attributes in one, so its named items become attributes."""
        pairs = _Object([])
        while flags & 0xFF == _PAIRS:
            name = self._item(depth).value if flags & _HAS_TAG else ""
            item = self._item(depth)
            pairs.value.append(item)
            pairs.attributes[name] = item
            flags = self._integer()
        self._at -= 4
        pairs.value.append(self._item(depth))
        return pairs

    def _vector(self, kind: int, depth: int) -> Any:
        if kind not in (_LOGICAL, _INTEGER, _REAL, _STRINGS, _LIST):
            raise UnrelatedError("an R file with code or other objects, not a plain data frame")
        is_column = depth == 2  # the file holds a frame, which holds the columns
        length = self._checked_length(self._integer(), is_column)
        if kind == _LIST:
            return [self._item(depth) for _ in range(length)]
        if kind == _STRINGS:
            return self._strings(length)
        stored = np.frombuffer(self._content, ">f8" if kind == _REAL else ">i4", length, self._at)
        self._at += stored.nbytes
        numbers = stored.astype(stored.dtype.newbyteorder("="))
        missing = np.isnan(numbers) if kind == _REAL else numbers == _MISSING_INTEGER
        return pa.array(numbers != 0 if kind == _LOGICAL else numbers, mask=missing)

    def _expanded(self, form: str, state: Any) -> Any:
        """Expand a vector that version 3 keeps in a short form, such as `1:1000`."""
        if form.startswith("compact_"):
            length, first, step = state.to_pylist()
            return pa.array(first + step * np.arange(self._checked_length(int(length))))
        if form == "deferred_string" or form.startswith("wrap_"):
            return state[0].value
        raise RefusedError(f"a column is in R's {form!r:.40} form. Save it with version = 2")

    @cached_property
    def _string_heads(self) -> Any:
        """Find each offset that looks like the eight bytes of a string's flags and length.

        Text never looks like that, because it has no zero byte.
        """
        data = self._bytes
        at = np.flatnonzero((data[3:-4] == _CHARS) & (data[:-7] == 0))
        at = at[(data[at + 1] & 0xFB == 0) & (data[at + 2] & 0x1F == 0)]
        return at[(data[at + 4] == 0) | (data[at + 4] == 0xFF)]

    def _strings(self, length: int) -> pa.Array:
        """Read a vector of strings all at once. A size of -1 is R's NA."""
        first = np.searchsorted(self._string_heads, self._at)
        heads = self._string_heads[first : first + length]
        sizes = np.ndarray(len(self._bytes) - 3, ">i4", self._content, strides=(1,))[heads + 4]
        ends = np.append(self._at, heads + 8 + sizes.clip(0))
        if len(heads) < length or (heads != ends[:-1]).any() or ends[-1] > len(self._bytes):
            raise ValueError("the strings do not follow one another")
        self._at = int(ends[-1])
        # The file as one array of heads and texts in turn, from which the texts are taken.
        bounds = np.insert(ends, np.arange(1, length + 1), heads + 8)
        buffers = [None, pa.py_buffer(bounds), pa.py_buffer(self._content)]
        pieces = pa.Array.from_buffers(pa.large_binary(), 2 * length, buffers)
        texts = pieces.take(pa.array(np.arange(1, 2 * length, 2), mask=sizes < 0))
        is_latin = self._bytes[heads + 2] == _IS_LATIN_1
        if is_latin.any():
            recoded = [t.decode("latin-1").encode() for t in texts.filter(is_latin).to_pylist()]
            texts = pc.replace_with_mask(texts, is_latin, pa.array(recoded, texts.type))
        try:
            return texts.cast(pa.large_string())
        except pa.ArrowInvalid:
            raise RefusedError("its text is not UTF-8. In R, apply enc2utf8() first") from None
