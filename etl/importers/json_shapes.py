"""Decoding JSON or JSON Lines, and seeing a table in the shapes that pandas writes."""

import json
from collections.abc import Callable
from typing import Any

from etl.importers.found import RefusedError


def decode(text: str) -> Any:
    """Several values, one after another, come as a list."""
    decoder, values, text = json.JSONDecoder(), [], text.rstrip()
    place = _next_value(text, 0)
    try:
        while place < len(text):
            value, place = decoder.raw_decode(text, place)
            values.append(value)
            place = _next_value(text, place)
    except json.JSONDecodeError as error:
        # The position is that of the last token's start, and no token but a string is long.
        is_cut = error.msg.startswith("Unterminated") or not {*text[error.pos :]} & {*"]}"}
        what = "cut off" if is_cut else f"broken ({error.msg})"
        raise RefusedError(
            f"line {error.lineno}, column {error.colno}: the JSON is {what}"
        ) from None
    except (RecursionError, ValueError) as error:
        raise RefusedError(f"the JSON cannot be read ({error})") from None
    return values[0] if len(values) == 1 else values


def _next_value(text: str, place: int) -> int:
    while text[place : place + 1].isspace():
        place += 1
    return place


def as_records(content: dict[str, Any], is_header: Callable[[list[str]], int]) -> list[Any] | None:
    """The rows of a table that is stored by column or by index. `is_header` knows its names."""
    names, values = content.get("columns"), list(content.values())
    if isinstance(names, list) and isinstance(rows := content.get("data"), list):
        if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
            raise RefusedError("the rows under 'data' do not fit the 'columns'")
        return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    if is_header(list(content)):
        if all(isinstance(column, list) for column in values):
            if len({*map(len, values)}) > 1:
                raise RefusedError("the columns are not all of one length")
            return [dict(zip(content, row, strict=True)) for row in zip(*values, strict=True)]
        if all(isinstance(column, dict) for column in values):
            return [{name: content[name].get(key) for name in content} for key in values[0]]
        return [content]
    is_by_index = values and all(isinstance(row, dict) and is_header(list(row)) for row in values)
    return (
        values
        if is_by_index and not isinstance(next(iter(values[0].values())), dict | list)
        else None
    )
