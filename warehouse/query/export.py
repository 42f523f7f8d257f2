"""Every public table and view as a file."""

from collections.abc import Iterator
from pathlib import Path

from warehouse.build import schema
from warehouse.connection import Connection, literal
from warehouse.home import staged
from warehouse.query.spreadsheets import FORMULA_START


def export(db: Connection, folder: Path, form: str) -> Iterator[Path]:
    """One connection reads one publish, so the files agree with each other."""
    for name in schema.public_tables_and_views():
        columns = [
            f"""regexp_replace("{column}", {literal(FORMULA_START)}, '''\\1') as "{column}" """
            if form == "csv" and kind == "VARCHAR"
            else f'"{column}"'
            for column, kind, *_ in db.execute(f"describe {name}").fetchall()
        ]
        file = folder / f"{name}.{form}"
        with staged(file) as draft:
            query = f"select {', '.join(columns)} from {name}"
            db.execute(f"copy ({query}) to {literal(draft)} (format {form})")
        yield file
