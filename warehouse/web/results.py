"""Played matches as the pages list them, with any ruling on each."""

from warehouse.connection import Connection, records
from warehouse.web.shooting import Json

AWARDS = """
    select match_id, true as is_awarded, team as awarded_to, home_goals as awarded_home_goals,
        away_goals as awarded_away_goals, reason as awarded_because
    from rulings where kind = 'awarded'
"""


def results(
    db: Connection, condition: str, *parameters: object, most: int | None = None
) -> list[Json]:
    """Return the played matches that meet a condition on `matches as m`, the latest first."""
    query = f"""
        select m.match_id, m.league, m.season, m.match_date, m.home_team, m.away_team, m.home_goals,
            m.away_goals, m.data_status, home_xg, away_xg, home_win_prob, draw_prob, away_win_prob,
            likeliest_home_goals, likeliest_away_goals, awards.* exclude (match_id)
        from matches as m
        left join expected_scorelines using (match_id)
        left join ({AWARDS}) as awards using (match_id)
        where is_played and {condition}
        order by m.match_date desc, match_id desc limit {most or "null"}
    """
    return records(db, query, *parameters)
