"""Finding clubs and players by any part of their names."""

from warehouse.connection import Connection, literal, records
from warehouse.web.shooting import Json

MOST_PLAYERS = 30


def find(db: Connection, text: str) -> Json:
    """A whole name comes first, then whole words, and then those with most shots."""
    words = [f"internal.search_key({literal(word)})" for word in text.replace("\0", " ").split()]
    named = " and ".join(f"contains(key, {word})" for word in words) or "false"
    whole = " || ' ' || ".join(words) or "''"
    rank = f"key != {whole}, not contains(' ' || key || ' ', ' ' || {whole} || ' ')"
    teams = f"""
        select teams.* from teams join (
            select team_id, min([{rank}]) as rank
            from internal.search_names
            where {named} group by team_id
        ) using (team_id) order by rank, team
    """
    players = f"""
        select player_id, player, latest_team, shots, first_season, last_season,
            count(*) over () as found
        from internal.search_names join players using (player_id) where {named}
        order by {rank}, shots desc, player_id limit {MOST_PLAYERS}
    """
    found = records(db, players)
    counts = [row.pop("found") for row in found]
    return {"teams": records(db, teams), "players": found, "players_found": max(counts, default=0)}
