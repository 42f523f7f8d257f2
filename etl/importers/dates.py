"""A column of dates, in whatever way a spreadsheet or library spelled them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from dateutil import parser

_DAY_AND_MONTH = re.compile(r"(?<![\d:/.-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?\d{2,4}")
# Midday, so that a date with no time stays on its day when the source's zone is taken off.
_DEFAULTS = (datetime(1904, 1, 1, 12), datetime(1908, 3, 3, 12))


def date_reader(column: Iterable[str], is_day_first: bool = False) -> Callable[[str], datetime]:
    """Whether the day or the month comes first is judged on the whole column, never guessed.

    `is_day_first` is the format's own rule, which holds unless the column shows otherwise.
    """
    pairs = [(int(m[1]), int(m[3])) for text in set(column) if (m := _DAY_AND_MONTH.search(text))]
    day_first, month_first = (any(pair[place] > 12 for pair in pairs) for place in (0, 1))
    day_first |= is_day_first and not month_first

    def read(text: str) -> datetime:
        found = _DAY_AND_MONTH.search(text)
        if found and day_first and month_first:
            raise ValueError("the column mixes day-first and month-first dates")
        if found and not (day_first or month_first) and int(found[1]) != int(found[3]):
            raise ValueError(f"{text!r} could be day-first or month-first. Write it as YYYY-MM-DD")
        return _parse(text, bool(found) and day_first).replace(tzinfo=None, microsecond=0)

    return read


def _parse(text: str, day_first: bool) -> datetime:
    if re.fullmatch(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d", text):
        return datetime.fromisoformat(text)
    if re.fullmatch(r"1\d{9}(000)?", text):  # seconds or milliseconds, as pandas writes JSON
        return datetime(1970, 1, 1) + timedelta(seconds=int(text[:10]))
    if re.fullmatch(r"[45]\d{4}([.,]\d+)?", text):  # a spreadsheet's count of days
        days = float(text.replace(",", ".")) + 0.5 * text.isdigit()
        return datetime(1899, 12, 30) + timedelta(minutes=round(days * 1440))
    with suppress(ValueError, OverflowError):
        one, other = (
            parser.parse(text, default=d, dayfirst=day_first, ignoretz=True) for d in _DEFAULTS
        )
        if one == other:  # or else a part of the date came from the default
            return one
    raise ValueError(f"{text!r} is not a date")
