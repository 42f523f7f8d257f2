"""Numbers and seasons, in whatever way a spreadsheet or library spelled them."""

import math
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from etl.importers.formats.table import MISSING
from etl.understat.scope import parse_season

T = TypeVar("T")
_LARGEST_EXACT = 2**53


def number(text: str) -> float:
    """Read a finite number, with a decimal point or a decimal comma."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if math.isnan(value) or abs(value) >= _LARGEST_EXACT:
        raise ValueError(f"{text!r} is not a number" if text else "the value is missing")
    return value


def decimal_mark(fractions: Iterable[str]) -> str:
    """Return the decimal mark that a file uses, given some of its fractions as text."""
    return "," if any("," in text for text in fractions) else "."


def whole_number(text: str, decimal: str = ".") -> int:
    """Read a whole number. `decimal` is the file's decimal mark, which tells 1.000 from 1,000."""
    grouping = "[ \u00a0\u202f'" + ("." if decimal == "," else ",") + "]"
    if re.fullmatch(rf"\d{{1,3}}({grouping}\d{{3}})+([{decimal}]0+)?", text):
        text = re.sub(grouping, "", text)
    value = number(text)
    if not value.is_integer():
        raise ValueError(f"{text!r} is not a whole number")
    return int(value)


def season(text: str, decimal: str = ".") -> int:
    """Read `2019`, `2019.0`, `2019/20` or `2019-2020`."""
    if text[4:5] in ("/", "-"):
        return parse_season(text.replace("-", "/"))
    return parse_season(str(whole_number(text, decimal)))


def optional(parse: Callable[[str], T]) -> Callable[[str], T | None]:
    """Return a parser that gives None for a missing value, and leaves the rest to `parse`."""
    return lambda text: None if text in MISSING else parse(text)
