"""Writes the report: one page that needs no other file, and each chart as an image beside it."""

import base64
from collections.abc import Callable
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

from warehouse.charts.files import save
from warehouse.charts.style import styled
from warehouse.connection import Connection, records
from warehouse.files import write_text
from warehouse.home import HomeFolder
from warehouse.progress import Tracker
from warehouse.report import match_charts, model_charts, pitch_charts, style
from warehouse.xg.evaluation import Evaluation
from warehouse.xg.store import Card, ModelStore
from warehouse.xg.what_if import WhatIf
from warehouse.xg.which import which_to_use

Chart = Callable[[style.ReportData], Figure]
"""Its name is the image's, and its docstring is the caption."""

SECTIONS: dict[str, list[Chart]] = {
    "The models": [
        model_charts.ladder,
        model_charts.roc_and_calibration,
        model_charts.against_understat,
        model_charts.importance,
        model_charts.drift,
    ],
    "The pitch": [pitch_charts.heat_maps, pitch_charts.xg_surface, pitch_charts.curves],
    "Matches and players": [
        match_charts.scorelines,
        match_charts.matches,
        match_charts.leading_players,
    ],
    "Forecasts": [match_charts.backtest],
}


def write_report(
    db: Connection, home: HomeFolder, card: Card, evaluation: Evaluation, track: Tracker
) -> Path:
    data = style.ReportData(db, evaluation, WhatIf(ModelStore(home), card))
    sections: dict[str, list[dict[str, str]]] = {name: [] for name in SECTIONS}
    with track("Drawing charts", sum(map(len, SECTIONS.values()))) as step:
        for name, charts in SECTIONS.items():
            for chart in charts:
                sections[name].append(_draw(chart, data, home.report.parent))
                step()
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined).render(
        sections=sections,
        card=card,
        which_to_use=which_to_use(records(db, "from xg_comparison")),
        split=evaluation.split,
        is_simulated=home.is_simulated,
        **evaluation.tables,
    )
    write_text(home.report, page)
    return home.report


def _draw(chart: Chart, data: style.ReportData, folder: Path) -> dict[str, str]:
    image = folder / f"{chart.__name__}.png"
    with styled():
        figure = chart(data)
    save(figure, image)
    return {
        "title": figure.get_suptitle(),
        "caption": chart.__doc__ or "",
        "image": base64.b64encode(image.read_bytes()).decode(),
    }
