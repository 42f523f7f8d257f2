"""Finding a club, player, league or season from what a person has typed."""

import difflib
from datetime import date

import duckdb

from warehouse.connection import Connection, literal, scalar
from warehouse.errors import WarehouseError


def find_team(db: Connection, name: str) -> list[int]:
    """The club known by that name, or the only one with a name that contains it."""
    wanted = db.execute(f"select fold_name({literal(name.strip())})").fetchall()[0][0]
    names = db.execute(
        "select fold_name(alias), team, team_id from team_aliases join teams using (team_id) "
        "order by team"
    ).fetchall()
    if exact := {team_id for folded, _, team_id in names if folded == wanted}:
        return sorted(exact)
    partial = {team_id: team for folded, team, team_id in names if wanted in folded}
    if len(partial) == 1:
        return list(partial)
    teams = {folded: team for folded, team, _ in names}
    close = (teams[found] for found in difflib.get_close_matches(wanted, teams, 3, 0.55))
    near = list(dict.fromkeys(partial.values() or close))[:8]
    hint = f"Did you mean {' or '.join(near)}?" if near else "Try a part of its name."
    raise WarehouseError(f"No club is called {name!r}. {hint}")


def one_team(db: Connection, team: str | int, near: date = date.max) -> int:
    """By id or by name. Of two clubs with one name, the one with a match nearest to that day."""
    ids = find_team(db, team) if isinstance(team, str) else [int(team)]
    team_id = scalar(db, f"""
        select arg_min(team_id, abs(match_date - date '{near}'))
        from (select match_date, unnest([home_team_id, away_team_id]) as team_id from matches)
        where team_id in {ids}
    """)  # fmt: skip
    if team_id is None:
        raise WarehouseError(f"There is no club with the id {team}.")
    return int(team_id)


def in_season(year: int | None) -> str:
    """Return a condition on the column `season`. With no year, every row meets it."""
    return "true" if year is None else f"season = {year}"


def team_in_season(db: Connection, team: str | int, season: int | None) -> int:
    """By id or by name. Of two clubs with one name, that season's, or else the later."""
    return one_team(db, team, date.max if season is None else date(season + 1, 1, 1))


def one_player(db: Connection, player: str | int) -> int:
    """By id, by whole name, or by a part that only one name has."""
    wanted = f"fold_name({literal(str(player).strip())})"
    found = db.execute(f"""
        select player_id, player, latest_team,
            player_id::varchar = {wanted} or fold_name(player) = {wanted} as is_exact
        from players where is_exact or contains(fold_name(player), {wanted})
        qualify is_exact = max(is_exact) over () order by player, player_id
    """).fetchall()
    if len(found) == 1:
        return int(found[0][0])
    if not found:
        raise WarehouseError(f"No player is called {player!r}. See the table `players`.")
    some = "; ".join(f"{name} of {team} is {player_id}" for player_id, name, team, _ in found[:8])
    raise WarehouseError(f"{len(found)} players fit {player!r}. Give the id: {some}.")


def find_league(db: Connection, name: str) -> str:
    held = db.execute(f"""
        select distinct league, internal.league_key(league) = internal.league_key({literal(name)})
        from teams order by league
    """).fetchall()
    if not (league := next((league for league, is_it in held if is_it), None)):
        leagues = ", ".join(league for league, _ in held) or "none"
        raise WarehouseError(f"The warehouse has no league {name!r}. It has {leagues}.")
    return str(league)


def start_year(db: Connection, season: int | str) -> int:
    try:
        return int(scalar(db, f"select internal.start_year({literal(season)})"))
    except duckdb.InvalidInputException as error:
        raise WarehouseError(str(error).partition(": ")[2]) from None
