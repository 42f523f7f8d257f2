"""Read-only connections, which never block a run and always open the latest publish."""

import atexit
import os
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from warehouse.errors import BusyError, DamagedError, WarehouseError
from warehouse.home import HOW_TO_FILL, HomeFolder, add_home_option

if TYPE_CHECKING:
    from sqlalchemy import Engine

Connection = duckdb.DuckDBPyConnection
HomePath = str | os.PathLike[str] | None

_IN_USE = (
    "Could not set lock|file handle conflict|already attached|different configuration"
    "|already open in|used by another process|Sharing violation"
)
_DAMAGE = "not a valid DuckDB|[Cc]orrupt|Could not read enough bytes|replaying WAL|WAL does not"


def literal(value: object) -> str:
    """A value as a SQL string, for the statements that take no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def quoted(*names: str) -> str:
    """Return a name, or the parts of a qualified one, as a SQL identifier."""
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


def attach(connection: Any, file: Path) -> None:
    """Attach the file read-only, as the default database.

    Opening by path would give this process the old file for as long as any connection lived.
    """
    # By default DuckDB spills to ./.tmp, and lets even a locked-down query read that folder.
    connection.execute(f"set temp_directory = {literal(scratch_folder() / os.urandom(8).hex())}")
    try:
        connection.execute(f"attach {literal(file)} as shotbase (read_only)")
    except duckdb.Error as error:
        raise open_error(file, error) from None
    # A cursor does not inherit `use`, and starts in the database that was attached first.
    connection.execute("use shotbase; detach memory; attach ':memory:' as memory")


@cache
def scratch_folder() -> Path:
    """Return a temporary folder that lasts as long as this process."""
    folder = tempfile.mkdtemp(prefix="shotbase-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def is_damage(error: duckdb.Error) -> bool:
    """Whether the error shows a damaged file.

    Only what is known to be damage, so that a healthy file is never set aside.
    """
    return bool(re.search(_DAMAGE, str(error)))


def open_error(file: Path, error: duckdb.Error) -> WarehouseError:
    if re.search(_IN_USE, str(error)):
        holder = re.search(r"(?:held|already open) in\s+(.*?\(PID \d+\))", str(error))
        return BusyError(
            f"{holder[1] if holder else 'Another connection'} has {file} open for writing. "
            "Close that connection, or open it read-only."
        )
    if is_damage(error):
        return DamagedError(file, error)
    return WarehouseError(f"{file} cannot be opened: {error}")


def published(home: HomePath) -> Path:
    folder = HomeFolder(home)
    file = folder.published_file
    if file is None:
        if folder.archive.exists():
            advice = "`shotbase rebuild` makes it from the home's files"
        else:
            advice = f"{HOW_TO_FILL}, or look around with `shotbase demo`"
        message = f"There is no warehouse in {folder.path} yet. {advice}."
        raise WarehouseError(add_home_option(message, home))
    return file


def _attach_latest(connection: Any, file: Path, home: HomePath) -> None:
    """Attach the file, or look for it again if a swap has just moved it."""
    try:
        attach(connection, file)
    except WarehouseError as error:
        if isinstance(error, BusyError | DamagedError):
            raise
        attach(connection, published(home))


def connect(home: HomePath = None) -> Connection:
    """A read-only DuckDB connection. `home` defaults as the command line's `--home` does."""
    file = published(home)
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    _attach_latest(connection, file, home)
    return connection


def engine(home: HomePath = None) -> "Engine":
    """A read-only SQLAlchemy engine. Nothing is pooled, so each connection sees the latest run."""
    import sqlalchemy

    file = published(home)
    made = sqlalchemy.create_engine("duckdb:///:memory:", poolclass=sqlalchemy.NullPool)
    sqlalchemy.event.listen(
        made, "connect", lambda raw, _: _attach_latest(raw, file, home), insert=True
    )
    return made


def records(connection: Connection, query: str, *parameters: object) -> list[dict[str, Any]]:
    result = connection.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def scalar(connection: Connection, query: str, *parameters: object) -> Any:
    rows = connection.execute(query, parameters).fetchall()
    return rows[0][0] if rows else None
