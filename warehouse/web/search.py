"""Finding clubs and players by any part of their names."""

from warehouse.connection import Connection, literal, records
from warehouse.web.shooting import Json

MOST_PLAYERS = 30
_OFTEN_LEFT_OFF = ("jr", "jnr", "fc", "f.c", "cf", "afc")


def find(db: Connection, text: str) -> Json:
    """Return the clubs and players whose names hold every word.

    Whole words come before parts of words. Then comes a club's whole name, or the most shots.
    """
    typed = [word for word in text.replace("\0", " ").split() if word.strip(".,'’")]
    needed = [word for word in typed if word.lower().strip(".,") not in _OFTEN_LEFT_OFF] or typed
    words = [f"internal.search_key({literal(word)})" for word in needed]
    has_every_word = " and ".join(f"contains(key, {word})" for word in words) or "false"
    phrase = " || ' ' || ".join(words) or "''"
    is_part_of_a_word = f"not contains(' ' || key || ' ', ' ' || {phrase} || ' ')"
    teams = f"""
        select teams.* from teams join (
            select team_id, min([{is_part_of_a_word}, key != {phrase}]) as rank
            from internal.search_names
            where {has_every_word} group by team_id
        ) using (team_id) order by rank, team
    """
    players = f"""
        select player_id, player, latest_team, shots, first_season, last_season,
            count(*) over () as found
        from internal.search_names join players using (player_id) where {has_every_word}
        order by {is_part_of_a_word}, shots desc, player_id limit {MOST_PLAYERS}
    """
    found = records(db, players)
    counts = [row.pop("found") for row in found]
    return {"teams": records(db, teams), "players": found, "players_found": max(counts, default=0)}
