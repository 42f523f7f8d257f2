"""A club's shots for and against, side by side."""

import pandas as pd
from matplotlib.figure import Figure

from warehouse import lookup
from warehouse.charts import pitches
from warehouse.charts.style import BLUE, ORANGE, framed, styled
from warehouse.connection import HomePath, records, scalar
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.names import counted, everyday_name, season_name
from warehouse.xg_sources import xg_source


def plot_shots(
    team: str | int, season: int | str | None = None, *, xg: str = "shotbase", home: HomePath = None
) -> Figure:
    """Draw the shots that a club took and conceded in a season, by default its last with shots."""
    source = xg_source(xg)
    with connect_current(home) as db:
        year = lookup.start_year(db, season) if season else None
        team_id = lookup.team_in_season(db, team, year)
        name = everyday_name(scalar(db, f"select team from teams where team_id = {team_id}"))
        found = records(db, f"""
            from internal.team_seasons
            where team_id = {team_id} and {lookup.in_season(year)}
                and club_matches_with_shots > 0
            order by season desc limit 1
        """)  # fmt: skip
        when = f" in {season_name(year)}" if year else ""
        if not found:
            raise WarehouseError(f"{name} have no shots with xG{when}.")
        (held,) = found
        in_its_matches = f"""match_id in (
            select match_id from matches
            where season = {held["season"]} and {team_id} in (home_team_id, away_team_id)
        )"""
        taken, conceded = (
            db.execute(pitches.shots_query(f"{in_its_matches} and team_id {test}", source)).df()
            for test in (f"= {team_id}", f"!= {team_id}")
        )
        own_goals = scalar(db, f"select count(*) from shots where {in_its_matches} and is_own_goal")
    if taken.empty and conceded.empty:
        raise WarehouseError(f"{name} have no shots with xG{when}.")
    matches = counted(held["club_matches"], "match", "es")
    if held["club_matches_with_shots"] < held["club_matches"]:
        matches = f"{held['club_matches_with_shots']} of {matches}"
    subtitle = (
        f"{season_name(held['season'])}, {matches}. xG is the sum of the shots, with penalties."
    )
    if own_goals:
        subtitle += f" {counted(own_goals, 'own goal')} left off."
    subtitle += pitches.note_on_far_shots(pd.concat([taken, conceded]))
    with styled():
        figure, body = framed(
            f"{name}: shots for and against", subtitle, (12, 4.9), home, source.credit
        )
        scale = 0.35 if max(len(taken), len(conceded)) > 200 else 0.8
        for panel, title, shots, colour in zip(
            body.subplots(1, 2), ("For", "Against"), (taken, conceded), (BLUE, ORANGE), strict=True
        ):
            pitches.draw_half_pitch_shots(panel, shots, colour, scale)
            panel.set_title(f"{title}: {pitches.totals_in_words(shots)}")
        pitches.shot_legend(body, scale, loc="outside lower center")
    return figure
