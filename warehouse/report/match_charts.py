"""From shots to matches, players and forecasts."""

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from warehouse.charts.style import GREY, INK, SKY
from warehouse.report import style
from warehouse.report.style import LOOKS, ReportData, as_percent, diagonal, panels

_COMPLETE = "expected_scorelines where data_status = 'complete'"
_FEWEST_MATCHES = 20
_BASELINE = """
    select season, avg(pow(home_rate - home_won, 2) + pow(away_rate - away_won, 2)) / 2 as rps
    from (
        select *, avg(home_won) over () as home_rate, avg(away_won) over () as away_rate
        from internal.forecast_results where is_backtest
    ) group by season order by season
"""


def scorelines(data: ReportData) -> Figure:
    """The twelve commonest scores. Expected is the sum of every match's grid, in which the two
    sides' chances are taken to be independent."""
    rows = data.frame(f"""
        select p.home_goals || '-' || p.away_goals as score, sum(prob) as expected,
            count_if((p.home_goals, p.away_goals) = (e.home_goals, e.away_goals))::integer as real
        from scoreline_probabilities as p join (from {_COMPLETE}) as e using (match_id)
        group by all order by real desc, score limit 12
    """)
    figure, panel = panels("Expected scorelines against real ones", 1, 3.8)
    places = np.arange(len(rows))
    panel.bar(places - 0.2, rows["expected"], 0.4, color=SKY, label="Expected from the shots")
    panel.bar(places + 0.2, rows["real"], 0.4, color=INK, label="Real")
    panel.set_xticks(places, rows["score"])
    panel.set(xlabel="Score, home side first", ylabel="Matches")
    panel.grid(False, axis="x")
    panel.legend()
    return figure


def matches(data: ReportData) -> Figure:
    """Left: sides grouped by their match xG, in steps of 0.25. Right: every match's chance of a
    home win, given its shots."""
    figure, (goals, wins) = panels("Matches: ours beside Understat's", 2, 5)
    for name, prefix in (("shotbase", ""), ("understat", "understat_")):
        rows = data.frame(f"""
            select avg(xg) as xg, avg(goals) as goals from (
                select unnest([{prefix}home_xg, {prefix}away_xg]) as xg,
                    unnest([home_goals, away_goals]) as goals from {_COMPLETE}
            ) group by floor(xg * 4) having count(*) >= {_FEWEST_MATCHES} order by 1
        """)
        goals.plot(rows["xg"], rows["goals"], **LOOKS[name])
    goals.set(
        title="Goals against match xG", xlabel="A side's match xG", ylabel="Mean goals scored"
    )
    goals.legend()
    rows = data.frame(f"select understat_home_win_prob, home_win_prob from {_COMPLETE}")
    cells = wins.hexbin(
        *rows.to_numpy().T, gridsize=35, mincnt=1, cmap="viridis_r", norm=LogNorm(), linewidths=0
    )
    wins.set(title="Chance of a home win", xlabel="Understat", ylabel="Shotbase")
    as_percent(wins.xaxis, wins.yaxis)
    figure.colorbar(cells, label="Matches", format="%d").minorticks_off()
    diagonal(goals)
    diagonal(wins)
    return figure


def leading_players(data: ReportData) -> Figure:
    """Over every season held, penalties included."""
    rows = data.frame("""
        select p.player, sum(xg) as xg, count_if(is_goal)::integer as goals
        from shot_details join players as p using (player_id)
        group by player_id, p.player order by xg desc limit 15
    """)
    figure, panel = panels("Leading players by xG", 1, 5)
    bars = panel.barh(rows.index, rows["xg"], color=SKY, label="Shotbase xG")
    panel.bar_label(bars, fmt="%.1f", label_type="center")
    panel.plot(rows["goals"], rows.index, "D", color=INK, label="Goals")
    panel.set_yticks(rows.index, rows["player"])
    panel.set(xlabel="Goals", ymargin=0.02)
    panel.invert_yaxis()
    panel.grid(False, axis="y")
    panel.legend(loc="lower right", frameon=True)
    return figure


def backtest(data: ReportData) -> Figure:
    """Each forecast uses only matches from earlier days. A league's first season starts from
    knowing nothing. The dashed line gives every match the usual chances of a home win, draw and
    away win. Calibration groups with fewer than 20 matches are left out."""
    figure, (score, fit) = panels("The forecast backtest", 2, 4.8)
    style.line_per_league(score, data.frame("from forecast_metrics where is_backtest"), "rps")
    baseline = data.frame(_BASELINE)
    score.plot(baseline["season"], baseline["rps"], color=GREY, ls="--", label="Knowing no club")
    score.set(title="Ranked probability score", ylabel="RPS (lower is better)")
    score.legend(ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.27))
    bins = data.frame(
        f"from forecast_calibration where is_backtest and matches >= {_FEWEST_MATCHES}"
    )
    for outcome, (colour, marker) in zip(
        ("home_win", "draw", "away_win"), style.SERIES, strict=False
    ):
        own, label = bins[bins["outcome"] == outcome], outcome.replace("_", " ").capitalize()
        fit.plot(own["mean_prob"], own["real_rate"], color=colour, marker=marker, label=label)
    fit.set(title="Calibration", xlabel="Forecast chance", ylabel="How often it happened")
    as_percent(fit.xaxis, fit.yaxis)
    diagonal(fit)
    fit.legend()
    return figure
