"""The queries behind the reading commands.

Values go in as literals: binding a parameter makes DuckDB import pandas, which takes longer than
the whole command.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import duckdb

from warehouse.connection import Connection, literal
from warehouse.errors import WarehouseError
from warehouse.lookup import find_team
from warehouse.xg_sources import XgSource

_EXPLAIN = r"(?i)^\s*explain\b(\s+analy[sz]e\b|\s*\(\s*(format|analy[sz]e)[\w\s,']*\))?"
_READING_PRAGMA = (
    r"(?i)\s*pragma\s+(table_info|storage_info|show\w*|database_(list|size)|version|functions"
    r"|collations|platform)\b"
)


def allow_only_reading(db: Connection, query: str) -> None:
    """Lock the connection down, and refuse a query that could write.

    A read-only connection could still COPY over the file, so statements are limited too.
    """
    db.execute("set enable_external_access = false; set lock_configuration = true")
    statements = db.extract_statements(re.sub(_EXPLAIN, "", query))
    if not statements:
        raise WarehouseError("The query is empty.")
    if not all(_only_reads(db, statement) for statement in statements):
        raise WarehouseError(
            "`shotbase sql` takes a query that only reads. To make tables of your own, "
            "open the file with DuckDB itself."
        )


def _only_reads(db: Connection, statement: duckdb.Statement) -> bool:
    if statement.type.name == "PRAGMA":
        return bool(re.match(_READING_PRAGMA, statement.query))
    if statement.type.name != "MULTI":
        return statement.type.name == "SELECT"
    # Any statement with a PIVOT in it is of this type. Only a query is also valid as a subquery.
    try:
        return bool(db.extract_statements(f"from ({statement.query.rstrip().rstrip(';')}\n)"))
    except duckdb.ParserException:
        return False


@dataclass(frozen=True)
class Filter:
    league: str | None = None
    season: int | None = None
    teams: Sequence[str] = ()
    """One club's matches, or two clubs' meetings."""
    match_id: int | None = None

    def matches(self, db: Connection) -> str:
        columns = {"league": self.league, "season": self.season, "match_id": self.match_id}
        tests = [
            f"{name} = {literal(value)}" for name, value in columns.items() if value is not None
        ]
        found = [find_team(db, team) for team in self.teams]
        if len(found) > 2 or (len(found) == 2 and found[0] == found[1]):
            raise WarehouseError(
                "Give one club for its matches, or two different ones for their meetings."
            )
        for ids in found:
            tests.append(f"(home_team_id in {ids} or away_team_id in {ids})")
        return f"select match_id from matches where {' and '.join(tests) or 'true'}"


def scorelines(db: Connection, wanted: Filter, last: int | None, source: XgSource) -> str:
    return f"""
        from (
            from ({source.scorelines}) where match_id in ({wanted.matches(db)})
            order by match_date desc, match_id desc limit {last or "null"}
        ) order by match_date, match_id
    """


def coming_forecasts(db: Connection, wanted: Filter, today: date) -> str:
    """The latest forecast of each fixture that is still to be played, or of the one match."""
    if wanted.match_id is not None:
        return f"from last_forecasts where match_id in ({wanted.matches(db)})"
    return f"""
        select f.* replace (m.match_date as match_date)
        from forecasts as f join matches as m using (match_id)
        where not f.is_backtest and not m.is_played and m.match_date >= date '{today}'
            and m.called_off is null and f.made_on <= date '{today}'
            and match_id in ({wanted.matches(db)})
        qualify f.made_on = max(f.made_on) over (partition by match_id)
        order by m.league, m.match_date, m.source_time, match_id
    """
