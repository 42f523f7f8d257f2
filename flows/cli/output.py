"""Printing a query's rows for a person or for a pipe."""

import csv
import json
import math
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate, chain, islice
from types import SimpleNamespace
from typing import Any

import duckdb

from flows.runs.console import printable
from warehouse.connection import Connection, records
from warehouse.query.lines import as_lines
from warehouse.query.spreadsheets import as_text
from warehouse.resources import ROWS_AT_ONCE

Row = Sequence[Any]
_ROWS_MEASURED = 2000
_GAP = "  "
_WRITTEN_NUMBER = re.compile(r"[<>]?\d+%|\d+\.\d+")


def print_readably(
    db: Connection, query: str, form: str, readable: Callable[[dict[str, Any]], dict[str, Any]]
) -> None:
    """Print a query's rows. A table has only what `readable` makes of each row."""
    if form == "table":
        print_records([readable(row) for row in records(db, query)])
    else:
        print_query(db, query, form)


def print_records(rows: list[dict[str, Any]]) -> None:
    """Print rows as a table, without any column that is blank throughout."""
    if rows:
        names = [name for name in rows[0] if any(row[name] not in (None, "") for row in rows)]
        print_table(names, ([row[name] for name in names] for row in rows))


def print_query(db: Connection, query: str, form: str) -> None:
    """Print a query's rows. DuckDB writes the lines of CSV and JSON, which is far faster."""
    query_of_lines = None
    if form != "table":
        with suppress(duckdb.ParserException):  # the statement cannot be used as a subquery
            subquery = query.rstrip().rstrip(";")
            names, types = _columns(db, subquery)
            query_of_lines = as_lines(subquery, _distinct(names), types, form)
    if query_of_lines is None:
        print_result(db.execute(query), form)
    elif form == "csv":
        result = db.execute(query_of_lines)
        print_rows(names, (), form)
        for batch in _batches(result):
            print("\n".join(line for (line,) in batch))
    else:
        batches = _batches(db.execute(query_of_lines))
        _print_json_array(",\n ".join(line for (line,) in batch) for batch in batches)


def _columns(db: Connection, query: str) -> tuple[list[str], list[str]]:
    """Return the names and types of a query's columns, if it can be a subquery."""
    db.extract_statements(f"from ({query}\n)")
    relation = db.sql(query)
    return list(relation.columns), list(map(str, relation.types))


def print_result(result: Connection, form: str) -> None:
    names = [column[0] for column in result.description]
    print_rows(names, chain.from_iterable(_batches(result)), form, fits_the_screen=True)


def print_rows(
    names: list[str], rows: Iterable[Row], form: str, fits_the_screen: bool = False
) -> None:
    if form == "csv":
        # The writer quotes a carriage return only if its own lines end with one.
        writer = csv.writer(SimpleNamespace(write=lambda line: print(line.removesuffix("\r\n"))))
        writer.writerow(map(as_text, names))
        writer.writerows([as_text(v) if isinstance(v, str) else v for v in row] for row in rows)
    elif form == "json":
        keys = _distinct(names)
        _print_json_array(to_json(dict(zip(keys, row, strict=True))) for row in rows)
    else:
        screen_width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        print_table(names, rows, screen_width if fits_the_screen else None)


def _print_json_array(items: Iterable[str]) -> None:
    print("[", end="")
    for count, item in enumerate(items):
        print(",\n" if count else "\n", item, end="")
    print("\n]")


def _batches(result: Connection) -> Iterator[list[Any]]:
    while batch := result.fetchmany(ROWS_AT_ONCE):
        yield batch


def _distinct(names: list[str]) -> list[str]:
    """Make the names unique. A join can repeat one, and a JSON object would keep only the last."""
    seen: list[str] = []
    for name in names:
        while name in seen:
            name += "_"
        seen.append(name)
    return seen


def to_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(_plain(value), default=str, indent=indent)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_plain, value)]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value


def print_table(names: Sequence[str], rows: Iterable[Row], most_width: int | None = None) -> None:
    """Print aligned columns. The first rows set the widths, so that printing starts at once.

    The columns that do not fit within `most_width` are left out, and named below the table.
    """
    later_rows = iter(rows)
    first_rows = list(islice(later_rows, _ROWS_MEASURED))
    is_numeric = [
        any(_is_number(row[column]) for row in first_rows) for column in range(len(names))
    ]
    header, *first_lines = [list(map(_cell, row)) for row in (names, *first_rows)]
    widths = [max(map(_width, column)) for column in zip(header, *first_lines, strict=True)]
    if most_width:
        ends = accumulate(width + len(_GAP) for width in widths)
        widths = widths[: max(1, sum(end - len(_GAP) <= most_width for end in ends))]
    rule = ["-" * width for width in widths]
    later_lines = (list(map(_cell, row)) for row in later_rows)
    for cells in chain([header, rule], first_lines, later_lines):
        print(_GAP.join(map(_padded, cells, widths, is_numeric)).rstrip())
    if left_out := header[len(widths) :]:
        note = (
            f"Left out to fit the screen: {', '.join(left_out)}. Select the columns that you want, "
            "or pipe the output to get them all."
        )
        print("\n" + textwrap.fill(note, most_width or len(note)))


def _is_number(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_WRITTEN_NUMBER.fullmatch(value))
    return isinstance(value, int | float | Decimal)


def _padded(cell: str, width: int, is_right_aligned: bool) -> str:
    padding = " " * (width - _width(cell))
    return padding + cell if is_right_aligned else cell + padding


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or abs(value) >= 0.001 else f"{value:.2e}"
    text = "" if value is None else str(value)
    return text if text.isprintable() else printable(text).replace("\n", " ").replace("\t", " ")


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # slow to import

    return cell_len(text)
