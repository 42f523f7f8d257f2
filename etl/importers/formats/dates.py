"""A column of dates, in whatever way a spreadsheet or library spelled them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from dateutil import parser

_DAY_AND_MONTH = re.compile(
    r"(?<![\d:/.-])(?P<first>\d{1,2})([/.-]) ?(?P<second>\d{1,2})\2 ?\d{2,4}"
)
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30)
# Midday, so that a date with no time stays on its day when the source's zone is taken off.
_MIDDAY = 12


def date_parser(column: Iterable[str], is_day_first: bool = False) -> Callable[[str], datetime]:
    """Return a parser for this column's dates.

    Whether the day or the month comes first is judged on the whole column, and never guessed.
    `is_day_first` is the layout's own rule, which holds unless the column shows otherwise.
    """
    numeric = [found for found in map(_DAY_AND_MONTH.search, set(column)) if found]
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

    return parse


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
