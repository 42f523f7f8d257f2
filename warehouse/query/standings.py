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

_COUNTS = (
    "played",
    "won",
    "drawn",
    "lost",
    "goals_for",
    "goals_against",
    "goal_difference",
    "points",
)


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
    held, name = f"league = {literal(league)} and played > 0", league_name(league)
    if season is not None:
        wanted = lookup.start_year(db, season)
        held, name = f"{held} and season = {wanted}", f"{name} {season_name(wanted)}"
    year = scalar(db, f"select max(season) from seasons where {held}")
    if year is None:
        raise WarehouseError(f"The warehouse has no result of {name}.")
    # Each sum is over the same matches, whichever xG it is. Understat also lists xG for others.
    sums = ", ".join(
        f"sum({source.prefix}{name}) filter (where r.xpts is not null) as {name}"
        for name in ("xg_for", "xg_against", "xpts")
    )
    counts = ", ".join(f"coalesce(t.{name}, 0) as {name}" for name in _COUNTS)
    own = f"league = {literal(league)} and season = {year}"
    # league_table has only the clubs that have played. Until all have, no other tie-break applies.
    return f"""
        select league, season,
            case when count(t.position) over () = count(*) over () then t.position
            else rank() over (
                order by coalesce(t.points, 0) desc, coalesce(t.goal_difference, 0) desc,
                    coalesce(t.goals_for, 0) desc
            ) end as position,
            team_id, coalesce(t.team, teams.team) as team, {counts}, x.xg_for, x.xg_against, x.xpts,
            '{source.name}' as xg_source, coalesce(matches_with_xg, 0) as matches_with_xg,
            coalesce(points_deducted, 0) as points_deducted, clubs.missing
        from (from internal.team_seasons where {own}) as clubs
        join (select team_id, team from teams) as teams using (team_id)
        left join league_table({literal(league)}, {year}) as t using (league, season, team_id)
        left join (
            select team_id, {sums} from internal.team_results as r where {own} group by team_id
        ) as x using (team_id)
        order by 3, 5
    """
