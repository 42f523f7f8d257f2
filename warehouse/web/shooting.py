"""The shots of one match, team or player, and their totals."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Query

from warehouse.connection import Connection, records

Json = dict[str, Any]
Category = Annotated[str, Query(pattern=r"^\w{0,40}$")]

# Not shot_details, whose features these pages don't need, and which takes three times as long.
SHOTS = """
    with own as (from shots where {where})
    select own.* exclude (league), match_date, if(side = 'home', away_team, home_team) as opponent,
        xg, shot_distance_m(x, y) as distance_m, result = 'goal' as is_goal
    from own join matches using (match_id)
    left join (select shot_id, xg from shot_xg semi join own using (shot_id)) using (shot_id)
"""
_TOTALS = """
    count(*) as attempts, count(*) filter (where is_goal) as goals, sum(xg) as xg,
    sum(understat_xg) as understat_xg
"""
_OFFERED = """
    select list(distinct season::varchar) as season, list(distinct situation) as situation,
        list(distinct body_part) as body_part
    from shots
"""
_MATCHES = f"""
    select match_id, match_date, side, opponent, {_TOTALS}
    from picked group by all order by match_date, match_id
"""
_PARTS = {
    "team": f"""
        select player_id, max(player) as player, {_TOTALS}
        from picked group by all order by attempts desc, player_id
    """,
    "player": f"""
        select season, team_id, max(team) as team, {_TOTALS}
        from picked group by all order by season desc, max(match_date) desc
    """,
}


def one_row(db: Connection, table: str, column: str, wanted: int) -> Json:
    if not (found := records(db, f"from {table} where {column} = {wanted}")):
        raise HTTPException(404, f"There is no {column.removesuffix('_id')} {wanted}.")
    return found[0]


@dataclass
class Filters:
    season: Annotated[str, Query(pattern=r"^([0-9]{4}|all|)$")] = ""
    situation: Category = ""
    body_part: Category = ""


Chosen = Annotated[Filters, Depends()]


def shooting(db: Connection, kind: str, own_id: int, filters: Filters) -> Json:
    """A team's or a player's attempts. By default a team shows its latest season, a player all."""
    found = one_row(db, f"{kind}s", f"{kind}_id", own_id)
    own = f"{kind}_id = {own_id} and not is_own_goal"
    (held,) = records(db, f"{_OFFERED} where {own}")
    offered = {name: sorted(values or ()) for name, values in held.items()}
    usual = max(offered["season"], default="all") if kind == "team" else "all"
    chosen = vars(filters) | {"season": filters.season or usual}
    wanted = {name: value for name, value in chosen.items() if value not in ("", "all")}
    tests = " and ".join([own, *(f"{name} = ?" for name in wanted)])
    db.execute(
        f"create temp table picked as {SHOTS.format(where=tests)}",
        [*wanted.values()],
    )
    parts = records(db, _PARTS[kind])
    matches = records(db, _MATCHES)
    shots = records(db, "from picked order by match_date, shot_id")
    found |= records(db, f"select {_TOTALS} from picked")[0]
    return found | {
        "filters": chosen,
        "offered": offered,
        "parts": parts,
        "matches": matches,
        "shots": shots,
    }
