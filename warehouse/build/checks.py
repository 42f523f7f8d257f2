"""The checks in `sql/checks`, which a draft must pass before it is published."""

import logging

from warehouse.build.definitions import SQL
from warehouse.connection import Connection, records
from warehouse.errors import WarehouseError

log = logging.getLogger(__name__)

_ROWS_SHOWN = 10


def check(db: Connection, *, only_warn: bool = False) -> None:
    """Each check selects the offending rows, and its first line says what is wrong with them."""
    for path in sorted(SQL.glob("checks/warn/*.sql" if only_warn else "checks/*/*.sql")):
        sql = path.read_text(encoding="utf-8")
        if rows := records(db, f"from ({sql.rstrip().rstrip(';')}\n) limit {_ROWS_SHOWN + 1}"):
            lines = [", ".join(f"{name} {value}" for name, value in row.items()) for row in rows]
            lines[_ROWS_SHOWN:] = ["and more"] * (len(rows) > _ROWS_SHOWN)
            finding = "\n  ".join([sql.splitlines()[0].lstrip("- "), *lines])
            if path.parent.name == "halt":
                raise WarehouseError(
                    f"The check {path.stem} failed, so nothing was published. {finding}"
                )
            log.warning("%s", finding)
