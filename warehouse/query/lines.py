"""Queries that give each row as a finished line of CSV or JSON, so that DuckDB does the work."""

import re

from warehouse.connection import literal
from warehouse.query.spreadsheets import FORMULA_START

_PLAIN = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL.*|DOUBLE|DATE|BOOLEAN|VARCHAR")


def as_lines(query: str, names: list[str], types: list[str], form: str) -> str | None:
    """None if a column is of a type that DuckDB writes otherwise than Python does."""
    if not all(map(_PLAIN.fullmatch, types)):
        return None
    cells = [(f"#{place}", kind) for place, kind in enumerate(types, 1)]
    if form == "json":
        pairs = (
            f"{literal(name)}, {_for_json(*cell)}" for name, cell in zip(names, cells, strict=True)
        )
        line = f"json_object({', '.join(pairs)})::varchar"
    else:
        line = "concat({})".format(", ',', ".join(_for_csv(*cell) for cell in cells))
        if len(cells) == 1:  # or a reader would skip it, as a blank line
            line = f"""coalesce(nullif({line}, ''), '""')"""
    return f"select {line} from ({query}\n)"


def _for_json(cell: str, kind: str) -> str:
    return f"if(isfinite({cell}), {cell}, null)" if kind == "DOUBLE" else cell


def _for_csv(cell: str, kind: str) -> str:
    if kind == "BOOLEAN":
        return f"case {cell} when true then 'True' when false then 'False' end"
    if kind != "VARCHAR":
        return cell
    safe = f"regexp_replace({cell}, {literal(FORMULA_START)}, '''\\1')"
    return f"""case
        when not regexp_matches({cell}, '^[''=+@\\t-]|[",\\r\\n]') then {cell}
        when not regexp_matches({cell}, '[",\\r\\n]') then {safe}
        else '"' || replace({safe}, '"', '""') || '"'
    end"""
