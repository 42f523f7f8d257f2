"""A league's points against its expected points."""

from matplotlib.figure import Figure

from warehouse import lookup
from warehouse.charts.style import BLUE, GREY, INK, framed, styled
from warehouse.connection import HomePath, scalar
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.names import everyday_name, league_name, season_name
from warehouse.query.standings import table_query
from warehouse.xg_sources import xg_source


def plot_points(
    league: str, season: int | str | None = None, *, xg: str = "shotbase", home: HomePath = None
) -> Figure:
    """Draw each club's points beside the points that its matches' shots were worth.

    The season is by default the last that has xG.
    """
    with connect_current(home) as db:
        if season is None:
            last_with_xg = "select max(season) from expected_scorelines where league = ?"
            season = scalar(db, last_with_xg, lookup.find_league(db, league))
        clubs = db.execute(f"""
            with standings as ({table_query(db, league, season, xg)})
            from standings join (
                select league, season, team_id, sum(pitch_points) as points_won
                from internal.team_results where xpts is not null group by all
            ) using (league, season, team_id)
            order by points_won desc, position
        """).df()
    if clubs.empty:
        raise WarehouseError(
            "That season has no match with xG. Leave it out for the last that has."
        )
    name = f"{league_name(clubs['league'][0])} {season_name(clubs['season'][0])}"
    subtitle = "The points won on the pitch, beside those that each match’s shots were worth."
    if (clubs["matches_with_xg"] < clubs["played"]).any():
        subtitle += " Both leave out matches whose shots are missing or not whole."
    with styled():
        size, credit = (8, 1.5 + 0.3 * len(clubs)), xg_source(xg).credit
        figure, body = framed(f"{name}: points and expected points", subtitle, size, home, credit)
        panel, rows = body.subplots(), clubs.index
        panel.hlines(rows, clubs["xpts"], clubs["points_won"], GREY, lw=2, zorder=2)
        panel.plot(clubs["points_won"], rows, "o", color=INK, ms=8, label="Points")
        panel.plot(clubs["xpts"], rows, "o", mfc="white", mec=BLUE, mew=2, ms=8, label="Expected")
        for row, club in clubs.iterrows():
            gap = f"{club['points_won'] - club['xpts']:+.1f}".replace("-", "−")
            end = max(club["points_won"], club["xpts"])
            panel.annotate(gap, (end, row), (9, 0), textcoords="offset points", va="center", size=9)
        panel.set_yticks(rows, clubs["team"].map(everyday_name))
        panel.set(xlabel="Points", xmargin=0.1, ylim=(len(clubs) - 0.4, -0.6))
        panel.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return figure
