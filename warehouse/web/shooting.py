"""The shots of one match, team or player, and their totals."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Query

from warehouse.connection import Connection, records, scalar

Json = dict[str, Any]
Category = Annotated[str, Query(pattern=r"^\w{0,40}$")]

# Not shot_details, whose features these pages don't need, and which takes three times as long.
SHOTS = """
    with own as (from shots where {where})
    select own.* exclude (league), match_date, if(side = 'home', away_team, home_team) as opponent,
        xg, shot_distance_m(x, y) as distance_m, result = 'goal' as is_goal, data_status
    from own join matches using (match_id)
    left join (select shot_id, xg from shot_xg semi join own using (shot_id)) using (shot_id)
"""
_TOTALS = """
    count(*) as attempts, count(*) filter (where is_goal) as goals, sum(xg) as xg,
    sum(understat_xg) as understat_xg,
    sum(internal.goals_over_xg(is_goal, xg, data_status)) as goals_over_xg
"""
_CLUB_FIGURES = ("goals", "xg", "understat_xg", "goals_over_xg")
_CLUB_MATCHES = """
    select match_id, match_date, side, opponent,
        if(data_status = 'result_only', null, coalesce(attempts, 0)) as attempts,
        goals_for as goals, xg_for as xg, understat_xg_for as understat_xg, goals_over_xg
    from internal.team_results
    left join (select match_id, count(*) as attempts from picked group by all) using (match_id)
    where team_id = ? and season = coalesce(?, season) order by match_date, match_id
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
        select season, team_id, max(team) as team, {_TOTALS},
            club_matches, club_matches_with_shots
        from picked join internal.team_seasons using (season, team_id)
        group by all order by season desc, max(match_date) desc
    """,
}


def one_row(db: Connection, table: str, column: str, wanted: int) -> Json:
    if not (found := records(db, f"from {table} where {column} = {wanted}")):
        raise HTTPException(404, f"There is no {column.removesuffix('_id')} {wanted}.")
    return found[0]


def involves(team_id: int) -> str:
    """The condition that a row's match is one of this club's."""
    own = f"select match_id from matches where {team_id} in (home_team_id, away_team_id)"
    return f"match_id in ({own})"


@dataclass
class Filters:
    season: Annotated[str, Query(pattern=r"^([0-9]{4}([/-][0-9]{2,4})?|all|)$")] = ""
    situation: Category = ""
    body_part: Category = ""


Chosen = Annotated[Filters, Depends()]


def shooting(db: Connection, kind: str, own_id: int, filters: Filters) -> Json:
    """A team's or a player's attempts. By default a team shows its latest season, a player all.

    A team's totals are those of its league tables, unless only some kinds of shot are asked for.
    """
    found = one_row(db, f"{kind}s", f"{kind}_id", own_id)
    own = f"{kind}_id = {own_id}"
    (held,) = records(db, f"{_OFFERED} where {own} and not is_own_goal")
    offered = {name: sorted(values or ()) for name, values in held.items()}
    if kind == "team":
        seasons = (
            f"select list(season::varchar order by season) from internal.team_seasons where {own}"
        )
        found["seasons_with_shots"] = [int(season) for season in offered["season"]]
        offered["season"] = scalar(db, f"{seasons} and club_matches > 0") or []
    else:
        played_in = f"select list(season::varchar) from internal.player_league_seasons where {own}"
        offered["season"] = sorted({*offered["season"], *(scalar(db, played_in) or ())})
    usual = max(offered["season"], default="all") if kind == "team" else "all"
    chosen = vars(filters) | {"season": filters.season[:4] or usual}
    wanted = {name: value for name, value in chosen.items() if value not in ("", "all")}
    kinds = " and ".join(["not is_own_goal", *(f"{name} = ?" for name in wanted)])
    tests = f"{own} and {kinds}"
    db.execute(
        f"create temp table picked as {SHOTS.format(where=tests)}",
        [*wanted.values()],
    )
    parts = records(db, _PARTS[kind])
    matches = records(db, _MATCHES)
    shots = records(db, "from picked order by match_date, shot_id")
    found |= records(db, f"select {_TOTALS} from picked")[0]
    if kind == "team":
        against = f"{involves(own_id)} and team_id != {own_id} and {kinds}"
        found["conceded"] = records(
            db, f"{SHOTS.format(where=against)} order by match_date, shot_id", *wanted.values()
        )
    is_sum = kind == "player" or bool(wanted.keys() - {"season"})
    if not is_sum:
        matches = records(db, _CLUB_MATCHES, own_id, wanted.get("season"))
        found |= {name: _total(matches, name) for name in _CLUB_FIGURES}
    matches = _with_results(db, matches)
    return found | {
        "is_sum_of_shots": is_sum,
        "matches_with_xg": sum(match["xg"] is not None for match in matches),
        "filters": chosen,
        "offered": offered,
        "parts": parts,
        "matches": matches,
        "shots": shots,
    }


def _with_results(db: Connection, matches: list[Json]) -> list[Json]:
    """Add each match's official score and points, from the side that the row is about."""
    found = records(db, f"""
        select match_id, side, goals_for, goals_against, points, is_awarded
        from internal.team_results where match_id in {[0, *(row["match_id"] for row in matches)]}
    """)  # fmt: skip
    by_side = {(row["match_id"], row["side"]): row for row in found}
    return [match | by_side[match["match_id"], match["side"]] for match in matches]


def _total(matches: list[Json], name: str) -> float | None:
    known = [match[name] for match in matches if match[name] is not None]
    return sum(known) if known else None
