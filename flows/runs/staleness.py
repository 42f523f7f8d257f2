"""Whether the results, from all sources together, have kept up with the calendar."""

import logging
from datetime import date, timedelta
from typing import Any

from etl.sources.plan import SETTLED_AFTER
from etl.understat.scope import label, season_in_progress
from flows.runs.run import PipelineRun
from warehouse.build import definitions
from warehouse.connection import Connection, records
from warehouse.names import counted

log = logging.getLogger(__name__)

_LATE_IN_A_ROW = 15
"""More than a round, so that one postponed weekend is no alarm."""
_LONGEST_BREAK = timedelta(days=35)


def check_staleness(run: PipelineRun, db: Connection) -> None:
    """A season in progress that has fallen behind is a problem. Other gaps are warnings."""
    if not run.kept_current:
        return
    db.execute(f"set variable today = date '{run.today}'")
    held = {(r["league"], r["season"]): r for r in records(db, definitions.step("late_results"))}
    for key in run.kept_current:
        row = held.get(key)
        if cause := _why_behind(row, key[1], run.today):
            run.problems.append(f"{label(*key)} is behind in every source: {cause}")
        elif row and row["late"]:
            log.warning(
                "%s lacks the result of %s, from %s on. `shotbase import` takes a table of them.",
                *(label(*key), counted(row["late"], "match", "es"), row["first_late"]),
            )


def _why_behind(row: dict[str, Any] | None, season: int, today: date) -> str | None:
    is_under_way = season == season_in_progress(today) and today >= date(season, 10, 1)
    if not row:
        return "none has it" if is_under_way else None
    known = f"results are known up to {row['results_to']}" if row["results_to"] else "no result yet"
    if row["late_in_a_row"] >= _LATE_IN_A_ROW and today < row["last_date"] + SETTLED_AFTER:
        return f"{known}, and {row['late_in_a_row']} later fixtures are over a week late"
    if is_under_way and row["missing"] and row["last_date"] + _LONGEST_BREAK < today:
        return f"{known}, and none lists the fixtures after {row['last_date']}"
    return None
