"""The checks in `sql/checks`, which a draft must pass before it is published."""

import logging
from pathlib import Path

from warehouse.connection import Connection, records
from warehouse.database.definitions import SQL
from warehouse.errors import WarehouseError

log = logging.getLogger(__name__)

_ROWS_SHOWN = 10


def run_checks(db: Connection) -> None:
    """Raise an error for a check in `halt/` that fails, and warn of each one in `warn/`."""
    for path in sorted(SQL.glob("checks/halt/*.sql")):
        if finding := _finding(db, path):
            raise WarehouseError(
                f"The check {path.stem} failed, so nothing was published. {finding}"
            )
    for path in sorted(SQL.glob("checks/warn/*.sql")):
        if finding := _finding(db, path):
            log.warning("%s", finding)


def _finding(db: Connection, path: Path) -> str | None:
    """Run one check. Its query selects the offending rows, and its first line says their fault."""
    sql = path.read_text(encoding="utf-8")
    rows = records(db, f"from ({sql.rstrip().rstrip(';')}\n) limit {_ROWS_SHOWN + 1}")
    if not rows:
        return None
    lines = [sql.splitlines()[0].lstrip("- ")]
    for row in rows[:_ROWS_SHOWN]:
        lines.append(", ".join(f"{name} {value}" for name, value in row.items()))
    if len(rows) > _ROWS_SHOWN:
        lines.append("and more")
    return "\n  ".join(lines)
