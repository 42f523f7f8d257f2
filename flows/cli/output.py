"""Printing a query's rows for a person or for a pipe."""

import csv
import json
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any

import duckdb

from flows.runs.console import printable
from warehouse.connection import Connection
from warehouse.query.lines import as_lines
from warehouse.query.spreadsheets import as_text

Row = Sequence[Any]
_ROWS_MEASURED = 2000
_ROWS_AT_ONCE = 1000
"""So few that they are still in the processor's cache when they are written."""


def print_query(db: Connection, query: str, form: str) -> None:
    """The same as `print_result` of the query, and many times faster for long CSV or JSON."""
    lines = None
    if form != "table":
        with suppress(duckdb.ParserException):  # it cannot be a subquery
            single = query.rstrip().rstrip(";")
            names, types = _columns(db, single)
            lines = as_lines(single, _distinct(names), types, form)
    if not lines:
        return print_result(db.execute(query), form)
    result = db.execute(lines)
    if form == "csv":
        print_rows(names, (), form)
    start, between, end = ("", "\n", "\n") if form == "csv" else ("[\n ", ",\n ", "\n]\n")
    is_first = True
    while batch := result.fetchmany(_ROWS_AT_ONCE):
        sys.stdout.write((start if is_first else between) + between.join(line for (line,) in batch))
        is_first = False
    return print(end if not is_first else "[\n]\n" * (form == "json"), end="")


def _columns(db: Connection, query: str) -> tuple[list[str], list[str]]:
    db.extract_statements(f"from ({query}\n)")
    relation = db.sql(query)
    return list(relation.columns), [*map(str, relation.types)]


def print_result(result: Connection, form: str) -> None:
    print_rows([column[0] for column in result.description], _rows(result), form)


def print_rows(names: list[str], rows: Iterable[Row], form: str) -> None:
    if form == "csv":
        # The writer quotes a carriage return only if its own lines end with one.
        writer = csv.writer(SimpleNamespace(write=lambda line: print(line[:-2])))
        writer.writerow(map(as_text, names))
        writer.writerows([as_text(v) if isinstance(v, str) else v for v in row] for row in rows)
    elif form == "json":
        print("[", end="")
        names = _distinct(names)
        for place, row in enumerate(rows):
            print(",\n" if place else "\n", to_json(dict(zip(names, row, strict=True))), end="")
        print("\n]")
    else:
        print_table(names, rows)


def _rows(result: Connection) -> Iterator[Row]:
    while batch := result.fetchmany(_ROWS_AT_ONCE):
        yield from batch


def _distinct(names: list[str]) -> list[str]:
    """The names, made unique.

    A join can give two columns one name, and a JSON object would keep only the last.
    """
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


def print_table(names: Sequence[str], rows: Iterable[Row]) -> None:
    """The first rows set the widths, so that printing starts at once. No later cell is cut."""
    rest = iter(rows)
    first = list(islice(rest, _ROWS_MEASURED))
    is_number = [
        any(isinstance(row[place], int | float | Decimal) for row in first)
        for place in range(len(names))
    ]
    lines = [[*map(_cell, row)] for row in (names, *first)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in chain(lines, ([*map(_cell, row)] for row in rest)):
        gaps = (" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))
        cells = zip(line, gaps, is_number, strict=True)
        print("  ".join(gap + cell if right else cell + gap for cell, gap, right in cells).rstrip())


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
