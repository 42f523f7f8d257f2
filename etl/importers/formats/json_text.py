"""Decoding JSON or JSON Lines, and finding a table in the shapes that pandas writes."""

import json
from typing import Any

import pyarrow as pa

from etl.importers.errors import RefusedError
from etl.importers.formats.table import (
    TEXT,
    HeaderScore,
    Table,
    as_records,
    as_text,
    check_table_size,
)


def decode_json(text: str) -> Any:
    """Return the value that the text holds, or a list if it holds several, one after another."""
    decoder, values, text = json.JSONDecoder(), [], text.rstrip()
    position = _skip_spaces(text, 0)
    try:
        while position < len(text):
            value, position = decoder.raw_decode(text, position)
            values.append(value)
            position = _skip_spaces(text, position)
    except json.JSONDecodeError as error:
        rest = text[error.pos :]
        is_cut = error.msg.startswith("Unterminated") or ("]" not in rest and "}" not in rest)
        fault = "cut off" if is_cut else f"broken ({error.msg})"
        where = f"line {error.lineno}, column {error.colno}"
        raise RefusedError(f"{where}: the JSON is {fault}") from None
    except (RecursionError, ValueError) as error:
        raise RefusedError(f"the JSON cannot be read ({error})") from None
    return values[0] if len(values) == 1 else values


def _skip_spaces(text: str, position: int) -> int:
    while text[position : position + 1].isspace():
        position += 1
    return position


def records_in(content: dict[str, Any], score: HeaderScore) -> list[Any] | None:
    """Return the rows of a table that is stored as one object, or None if the object is no table.

    These are pandas' forms `split`, `list`, `columns` and `index`, and a single row.
    """
    names, rows = content.get("columns"), content.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
            raise RefusedError("the rows under 'data' do not fit the 'columns'")
        return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    values = list(content.values())
    if score(list(content)):
        if all(isinstance(column, list) for column in values):
            if len(set(map(len, values))) > 1:
                raise RefusedError("the columns are not all of one length")
            return as_records(content)
        if all(isinstance(column, dict) for column in values):
            return [{name: content[name].get(key) for name in content} for key in values[0]]
        return [content]
    if values and all(isinstance(row, dict) and score(list(row)) for row in values):
        first_cell = next(iter(values[0].values()))
        if not isinstance(first_cell, dict | list):
            return values
    return None


def from_records(records: list[Any]) -> Table:
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise RefusedError(f"item {number} is not an object")
    names = list(dict.fromkeys(name for record in records for name in record))
    check_table_size(len(records), len(names))
    columns = [pa.array([as_text(record.get(name)) for record in records], TEXT) for name in names]
    return Table(names, columns, range(1, len(records) + 1), "item")
