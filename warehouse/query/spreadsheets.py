"""Keeps text in a CSV from being run as a formula."""

import re

# Leading apostrophes count too, so that taking one off always gives the original back.
FORMULA_START = r"^('*[=+\-@\t\r])"
_FORMULA = re.compile(FORMULA_START)


def as_text(value: str) -> str:
    return f"'{value}" if _FORMULA.match(value) else value
