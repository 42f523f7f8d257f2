"""A column of dates, in whatever way a spreadsheet or library spelled them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, time, timedelta

from dateutil import parser

from etl.importers.formats.table import MISSING

_DAY_AND_MONTH = re.compile(
    r"(?<![\d:/.-])(?P<first>\d{1,2})([/.-]) ?(?P<second>\d{1,2})\2 ?\d{2,4}"
)
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30)
# Midday, so that a date with no time stays on its day when the source's zone is taken off.
_MIDDAY = 12
_FEWEST_MIDNIGHTS = 3


def date_parser(column: Iterable[str], is_day_first: bool = False) -> Callable[[str], datetime]:
    """Return a parser for this column's dates.

    Whether the day or the month comes first is judged on the whole column, and never guessed.
    `is_day_first` is the layout's own rule, which holds unless the column shows otherwise.
    """
    texts = set(column) - MISSING
    numeric = [found for found in map(_DAY_AND_MONTH.search, texts) if found]
    month_first = any(int(found["second"]) > 12 for found in numeric)
    day_first = any(int(found["first"]) > 12 for found in numeric)
    if is_day_first and not month_first:
        day_first = True

    def parse(text: str) -> datetime:
        found = _DAY_AND_MONTH.search(text)
        if not found:
            return _parse(text, day_first=False)
        if day_first and month_first:
            raise ValueError("the column mixes day-first and month-first dates")
        if not day_first and not month_first and int(found["first"]) != int(found["second"]):
            raise ValueError(f"{text!r} could be day-first or month-first. Write it as YYYY-MM-DD")
        return _parse(text, day_first)

    if _has_only_midnights(texts, parse):
        return lambda text: parse(text).replace(hour=_MIDDAY)
    return parse


def _has_only_midnights(texts: set[str], parse: Callable[[str], datetime]) -> bool:
    """Whether a column is of dates alone, which a workbook or pandas gives as midnights.

    Some real matches are stamped at midnight, so it takes a few dates to tell.
    """
    try:
        return len(texts) >= _FEWEST_MIDNIGHTS and all(parse(t).time() == time.min for t in texts)
    except ValueError:
        return False


def _parse(text: str, day_first: bool) -> datetime:
    if re.fullmatch(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d", text):
        return datetime.fromisoformat(text)
    if re.fullmatch(r"1\d{9}(000)?", text):  # seconds or milliseconds, as pandas writes JSON
        return datetime(1970, 1, 1) + timedelta(seconds=int(text[:10]))
    if re.fullmatch(r"[45]\d{4}", text):  # a spreadsheet's count of days
        return _SPREADSHEET_DAY_ZERO + timedelta(days=int(text), hours=_MIDDAY)
    if re.fullmatch(r"[45]\d{4}[.,]\d+", text):  # the same, with the time as a fraction
        minutes = round(float(text.replace(",", ".")) * 24 * 60)
        return _SPREADSHEET_DAY_ZERO + timedelta(minutes=minutes)
    with suppress(ValueError, OverflowError):
        # dateutil fills in what is missing from a default, so two defaults show a partial date.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True)
            for default in (datetime(1904, 1, 1, _MIDDAY), datetime(1908, 3, 3, _MIDDAY))
        )
        if one == other:
            return one.replace(microsecond=0)
    raise ValueError(f"{text!r} is not a date")
