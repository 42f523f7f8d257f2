"""Which matches each run added, revised or removed: a file for each run, and `match_changes`."""

import logging
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.parquet as pq

from warehouse.build import definitions, schema
from warehouse.build.publish import Draft
from warehouse.files import staged

log = logging.getLogger(__name__)

_NAMED = 10


def record(draft: Draft, run_id: str, *, is_first: bool) -> list[str]:
    """Returns a line for each kind of change. If the old file was lost, none can be known."""
    db = draft.db
    loaded = db.sql(definitions.step("played_matches")).to_arrow_table()
    held = draft.held.get("matches", loaded.schema.empty_table() if is_first else loaded)
    db.register("loaded", loaded).register("held", held)
    changes = db.sql(definitions.step("compare_matches")).to_arrow_table()
    if not len(changes):
        return []
    changes = changes.append_column("run_id", pa.repeat(run_id, len(changes)))
    schema.insert(db, "main.match_changes", changes)

    def save() -> None:
        with staged(draft.home.runs / f"{run_id}.parquet") as file:
            pq.write_table(changes, file, compression="zstd")

    draft.once_checked.append(save)
    rows = changes.to_pylist()
    if moved := [row for row in rows if row["previous_league"]]:
        log.warning(
            "%s matches were held under the wrong league, and have been moved. For one, %s went "
            "from %s to %s.",
            *(f"{len(moved):,}", _name(moved[0]), moved[0]["previous_league"], moved[0]["league"]),
        )
    kinds = {
        kind: [r for r in rows if r["change"] == kind] for kind in ("added", "revised", "removed")
    }
    return [_line(kind, found) for kind, found in kinds.items() if found]


def _line(kind: str, rows: list[dict[str, object]]) -> str:
    named = rows[-_NAMED:] if len(rows) <= _NAMED * 5 else rows[-3:]
    more = f" and {len(rows) - len(named):,} more in `match_changes`" * (len(rows) > len(named))
    matches = f"{len(rows):,} match{'es' * (len(rows) > 1)}"
    return f"{kind.capitalize()} {matches}: {', '.join(map(_name, named))}{more}."


def _name(row: dict[str, object]) -> str:
    return "{home_team} v {away_team} ({match_id})".format_map(row)


def load_earlier(draft: Draft, run_ids: Iterable[str]) -> None:
    """The changes of these runs, as far as the table lacks them."""
    held = draft.db.execute("select distinct run_id from main.match_changes").fetchall()
    tables = []
    for run_id in sorted(set(run_ids) - {run_id for (run_id,) in held}):
        if (file := draft.home.runs / f"{run_id}.parquet").exists():
            try:
                tables.append(pq.ParquetFile(file).read())
            except (pa.ArrowException, OSError):
                log.warning("%s is damaged, so that run's changes are left out.", file)
    if tables:
        schema.insert(draft.db, "main.match_changes", pa.concat_tables(tables))
