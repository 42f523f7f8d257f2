"""A club's xG for and against over time."""

import numpy as np
from matplotlib.figure import Figure

from warehouse import lookup
from warehouse.charts.style import BLUE, GREY, ORANGE, framed, styled
from warehouse.connection import HomePath, scalar
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.names import counted, everyday_name, season_name, span_name
from warehouse.xg_sources import xg_source


def plot_team(
    team: str | int, season: int | str | None = None, *, xg: str = "shotbase", home: HomePath = None
) -> Figure:
    """Draw a club's xG for and against by match, with moving averages. It takes a name or id."""
    source = xg_source(xg)
    with connect_current(home) as db:
        year = lookup.start_year(db, season) if season else None
        own = f"team_id = {lookup.team_in_season(db, team, year)}"
        name = everyday_name(scalar(db, f"select team from teams where {own}"))
        matches = db.execute(f"""
            select season, match_date, {source.prefix}xg_for as xg_for,
                {source.prefix}xg_against as xg_against
            from internal.team_results as r
            where {own} and {lookup.in_season(year)} and r.{source.prefix}xg_for is not null
            order by match_date
        """).df()
    if matches.empty:
        when = f" in {season}" if season else ""
        raise WarehouseError(f"{name} have no match with xG{when}.")
    seasons, places = matches["season"], np.arange(len(matches))
    window = 1 if len(matches) < 10 else 5 if seasons.nunique() == 1 else 15
    subtitle = f"{span_name(seasons.min(), seasons.max())}, {counted(len(matches), 'match', 'es')}."
    if window > 1:
        subtitle += f" Dots are matches, and lines the average of the last {window}."
    with styled():
        figure, body = framed(
            f"{name}: xG for and against", subtitle, (11, 4.8), home, source.credit
        )
        panel = body.subplots()
        for column, colour in (("xg_for", BLUE), ("xg_against", ORANGE)):
            label = f"{column[3:].capitalize()}, {matches[column].mean():.2f} a match"
            panel.plot(
                places,
                matches[column],
                "o",
                color=colour,
                alpha=0.25 if window > 1 else 1,
                ms=4,
                mew=0,
            )
            panel.plot(
                places, matches[column].rolling(window).mean(), color=colour, lw=2.2, label=label
            )
        if seasons.nunique() > 1:
            for year, own_places in seasons.groupby(seasons).groups.items():
                panel.axvline(own_places[0] - 0.5, color=GREY, lw=0.6)
                panel.text(
                    np.mean(own_places),
                    -0.06,
                    season_name(year)[2:],
                    ha="center",
                    transform=panel.get_xaxis_transform(),
                )
            panel.set_xticks([])
        else:
            shown = places[:: -(-len(places) // 8)]
            panel.set_xticks(
                shown, [f"{day.day} {day:%b}" for day in matches["match_date"].iloc[shown]]
            )
        panel.set(ylabel="xG", ylim=(0, None), xmargin=0.02)
        panel.grid(False, axis="x")
        panel.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return figure
