"""How the models compare."""

import pandas as pd
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from warehouse.charts.style import BLUE, GREY, INK, ORANGE
from warehouse.report import style
from warehouse.report.style import LOOKS, ReportData, as_percent, diagonal, panels


def ladder(data: ReportData) -> Figure:
    """Bars are 95% intervals for the difference from Understat on the same shots, with the shots
    of a match taken together. The figures are each model's own log loss."""
    rows = pd.DataFrame(data.evaluation.tables["model_metrics"])
    figure, panel = panels(f"The ladder, tested on {data.evaluation.split.tested_on}", 1, 6.6)
    for place, row in enumerate(rows.itertuples()):
        look = LOOKS.get(row.model, {"color": INK, "marker": "o"})
        low, high = (row.log_loss_gap_low, row.log_loss_gap_high)
        low, high = (row.log_loss_gap,) * 2 if pd.isna(low) else (low, high)
        panel.hlines(place, low, high, color=look["color"])
        panel.plot(row.log_loss_gap, place, color=look["color"], marker=look["marker"])
        panel.annotate(
            f"{row.log_loss:.4f}",
            (high, place),
            (7, 0),
            textcoords="offset points",
            va="center",
            bbox={"color": "white", "pad": 1},
        )
    panel.axvline(0, color=ORANGE, linewidth=1, linestyle="--", zorder=1)
    panel.set_yticks(range(len(rows)), rows["description"])
    for label, name in zip(panel.get_yticklabels(), rows["model"], strict=True):
        label.set_fontweight("bold" if name in LOOKS else "normal")
    panel.set(xlabel="Log loss minus Understat's (lower is better)", xmargin=0.12, ymargin=0.03)
    panel.invert_yaxis()
    return figure


def roc_and_calibration(data: ReportData) -> Figure:
    """Left: how well each model ranks goals above misses. Right: the shots in ten equal groups by
    xG. A well calibrated model lies on the dashed line, and one below it promises too much."""
    found = data.evaluation
    figure, (roc, fit) = panels(f"Ranking and calibration, on {found.split.tested_on}", 2, 5)
    bins = pd.DataFrame(found.tables["model_calibration"]).groupby("model")
    scores = {row["model"]: row for row in found.tables["model_metrics"]}
    for name, look in LOOKS.items():
        false, true, _ = roc_curve(found.tested["is_goal"], found.xg[name])
        label = f"{look['label']}: AUC {scores[name]['auc']:.3f}"
        roc.plot(false, true, **look | {"label": label}, markevery=0.15)
        own = bins.get_group(name)
        label = f"{look['label']}: error {scores[name]['calibration_error']:.4f}"
        fit.plot(own["mean_xg"], own["goal_rate"], **look | {"label": label})
    roc.set(title="ROC", xlabel="Misses ranked above the cut", ylabel="Goals ranked above the cut")
    fit.set(title="Calibration", xlabel="Mean xG", ylabel="Shots scored")
    as_percent(roc.xaxis, roc.yaxis, fit.yaxis)
    for panel in (roc, fit):
        diagonal(panel)
        panel.legend(loc="lower right")
    return figure


def against_understat(data: ReportData) -> Figure:
    """Each tested shot, penalties left out. Shots far from the dashed line are those where
    Understat knows something that its published fields don't say."""
    found = data.evaluation
    figure, axes = panels("Our xG against Understat's, shot by shot", 2, 5)
    wanted = ~found.tested["is_penalty"].to_numpy()
    scale = LogNorm(1, max(10, wanted.sum() / 5))
    for panel, name in zip(axes, ("shotbase", "blend"), strict=True):
        cells = panel.hexbin(
            found.xg["understat"][wanted], found.xg[name][wanted], gridsize=45, mincnt=1,
            extent=(0, 1, 0, 1), cmap="viridis_r", norm=scale, linewidths=0,
        )  # fmt: skip
        panel.set(xlabel="Understat's xG", ylabel=LOOKS[name]["label"], aspect=1)
        diagonal(panel)
    figure.colorbar(cells, ax=axes, label="Shots", format="%d", shrink=0.8)
    return figure


def importance(data: ReportData) -> Figure:
    """How much worse the tested shots are predicted when one group of inputs is shuffled among
    them. Penalties are left out."""
    gains = pd.Series(data.evaluation.importance).sort_values()
    figure, panel = panels("What Shotbase's xG depends on", 1, 3.4)
    panel.bar_label(panel.barh(gains.index, gains, color=BLUE), fmt="%.4f", padding=4)
    panel.set(xlabel="Rise in log loss when shuffled", xmargin=0.08)
    panel.grid(False, axis="y")
    return figure


def drift(data: ReportData) -> Figure:
    """The stored values, each from a model that did not see its match. Above 1, xG promised more
    goals than were scored. One league's season is uncertain by about 0.05 either way."""
    rows = data.frame("""
        select league, season, sum(xg) / count_if(is_goal) as shotbase,
            sum(understat_xg) / count_if(is_goal) as understat
        from shot_details where data_status = 'complete'
        group by all having count_if(is_goal) > 0 order by all
    """)
    figure, axes = panels("Drift by season and league", 2, sharey=True)
    for panel, name in zip(axes, ("shotbase", "understat"), strict=True):
        style.line_per_league(panel, rows, name)
        panel.axhline(1, color=GREY, linewidth=1, linestyle="--", zorder=1)
        panel.set_title(LOOKS[name]["label"])
    axes[0].set_ylabel("xG per goal")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    return figure
