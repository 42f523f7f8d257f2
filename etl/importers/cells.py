"""Numbers and seasons, in whatever way a spreadsheet or library spelled them."""

import math
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from etl.importers.tables import MISSING
from etl.understat.scope import parse_season

T = TypeVar("T")
_LARGEST = 2**53


def number(text: str) -> float:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not abs(value) < _LARGEST:
        raise ValueError(f"{text!r} is not a number" if text else "the value is missing")
    return value


def decimal_mark(fractions: Iterable[str]) -> str:
    """Return the decimal mark that a file uses, given some of its fractions as text."""
    return "," if any("," in text for text in fractions) else "."


def whole_number(text: str, decimal: str) -> int:
    """`decimal` is the file's decimal mark, which tells 1.000 from 1,000."""
    grouping = "[ \u00a0\u202f'" + ("." if decimal == "," else ",") + "]"
    if re.fullmatch(rf"\d{{1,3}}({grouping}\d{{3}})+([{decimal}]0+)?", text):
        text = re.sub(grouping, "", text)
    if not (value := number(text)).is_integer():
        raise ValueError(f"{text!r} is not a whole number")
    return int(value)


def season(text: str, decimal: str) -> int:
    is_span = text[4:5] in ("/", "-")
    return parse_season(text.replace("-", "/") if is_span else str(whole_number(text, decimal)))


def optional(read: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda text: None if text in MISSING else read(text)
