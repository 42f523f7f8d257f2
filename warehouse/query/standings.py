"""A league's table, with the columns that people expect."""

from typing import TYPE_CHECKING

from warehouse import lookup
from warehouse.connection import Connection, HomePath, literal, scalar
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.names import league_name, season_name
from warehouse.xg_sources import xg_source

if TYPE_CHECKING:
    import pandas as pd


def table(
    league: str, season: int | str | None = None, *, xg: str = "shotbase", home: HomePath = None
) -> "pd.DataFrame":
    """Return the official table, with each club's xG and expected points.

    The season is by default the latest that has a result. `xg` is shotbase, blend or understat.
    """
    with connect_current(home) as db:
        return db.execute(table_query(db, league, season, xg)).df()


def table_query(db: Connection, league: str, season: int | str | None, xg: str) -> str:
    source, league = xg_source(xg), lookup.find_league(db, league)
    wanted = "season" if season is None else lookup.start_year(db, season)
    year = scalar(db, f"""
        select max(season) from seasons
        where league = {literal(league)} and season = {wanted} and played > 0
    """)  # fmt: skip
    if year is None:
        of_season = f" {season_name(wanted)}" if isinstance(wanted, int) else ""
        raise WarehouseError(f"The warehouse has no result of {league_name(league)}{of_season}.")
    # Each sum is over the same matches, whichever xG it is. Understat also lists xG for others.
    sums = ", ".join(
        f"sum({source.prefix}{name}) filter (where r.xpts is not null) as {name}"
        for name in ("xg_for", "xg_against", "xpts")
    )
    return f"""
        select league, season, position, team_id, team, played, won, drawn, lost, goals_for,
            goals_against, goal_difference, points, x.xg_for, x.xg_against, x.xpts,
            '{source.name}' as xg_source, matches_with_xg, points_deducted, missing
        from league_table({literal(league)}, {year}) join (
            select team_id, {sums} from internal.team_results as r
            where league = {literal(league)} and season = {year} group by team_id
        ) as x using (team_id)
        order by position, team
    """
