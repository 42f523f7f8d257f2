"""Read-only connections, which never block a run and always open the latest publish."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from warehouse.errors import BusyError, WarehouseError
from warehouse.home import Home

if TYPE_CHECKING:
    from sqlalchemy import Engine

Connection = duckdb.DuckDBPyConnection
HomePath = str | os.PathLike[str] | None


def literal(value: object) -> str:
    """A value as a SQL string, for the statements that take no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def attach(connection: Any, file: Path) -> None:
    """Opening by path would give this process the old file for as long as any connection lived."""
    try:
        connection.execute(f"attach {literal(file)} as shotbase (read_only)")
    except duckdb.Error as error:
        if "Could not set lock" not in str(error):
            raise WarehouseError(
                f"{file} cannot be opened ({error}). `shotbase rebuild` remakes it."
            ) from None
        holder = re.search(r"held in (.*?\(PID \d+\))", str(error))
        raise BusyError(
            f"{holder[1] if holder else 'Another program'} has {file} open for writing. "
            "Close that connection, or open it read-only."
        ) from None
    connection.execute("use shotbase")


def published(home: HomePath) -> Path:
    file = Home(home).database
    if not file.exists():
        raise WarehouseError(
            f"There is no warehouse in {file.parent} yet. Fill it with `shotbase run --source "
            "mirror` or `shotbase import PATH`, or look around with `shotbase demo`."
        )
    return file


def connect(home: HomePath = None) -> Connection:
    """A read-only DuckDB connection. `home` defaults as the command line's `--home` does."""
    file = published(home)
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    attach(connection, file)
    return connection


def engine(home: HomePath = None) -> "Engine":
    """A read-only SQLAlchemy engine. Nothing is pooled, so each connection sees the latest run."""
    import sqlalchemy

    file = published(home)
    made = sqlalchemy.create_engine("duckdb:///:memory:", poolclass=sqlalchemy.NullPool)
    sqlalchemy.event.listen(made, "connect", lambda raw, _: attach(raw, file), insert=True)
    return made


def records(connection: Connection, query: str, *parameters: object) -> list[dict[str, Any]]:
    result = connection.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def scalar(connection: Connection, query: str, *parameters: object) -> Any:
    rows = connection.execute(query, parameters).fetchall()
    return rows[0][0] if rows else None
