"""A player's shot map."""

from matplotlib.figure import Figure

from warehouse import lookup
from warehouse.charts import pitches
from warehouse.charts.style import BLUE, framed, styled
from warehouse.connection import HomePath, scalar
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.names import everyday_name, span_name
from warehouse.xg_sources import xg_source


def plot_player(
    player: str | int,
    season: int | str | None = None,
    *,
    xg: str = "shotbase",
    home: HomePath = None,
) -> Figure:
    """Draw where a player's shots were taken, in one season or all. `player` is a name or an id."""
    source = xg_source(xg)
    with connect_current(home) as db:
        own = f"player_id = {lookup.one_player(db, player)}"
        name = scalar(db, f"select player from players where {own}")
        if season:
            own += f" and season = {lookup.start_year(db, season)}"
        shots = (
            db.execute(pitches.shots_query(own, source)).df().sort_values("season", kind="stable")
        )
    if shots.empty:
        when = f" in {season}" if season else ""
        raise WarehouseError(f"{name} has no shots with xG{when}.")
    subtitle = (
        f"{', '.join(map(everyday_name, shots['team'].unique()))}, "
        f"{span_name(shots['season'].min(), shots['season'].max())}. "
        f"{pitches.totals_in_words(shots)}, with penalties.{pitches.note_on_far_shots(shots)}"
    )
    with styled():
        figure, body = framed(f"{name}’s shots", subtitle, (8, 5.9), home, source.credit)
        panel, scale = body.subplots(), 0.6 if len(shots) > 300 else 1
        pitches.draw_half_pitch_shots(panel, shots, BLUE, scale)
        pitches.shot_legend(panel, scale)
    return figure
