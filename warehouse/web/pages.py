"""The HTML pages."""

import io
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import jinja2
from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import HTMLResponse, Response
from jinja2.runtime import Context
from markupsafe import Markup

from warehouse import names
from warehouse.connection import records
from warehouse.errors import WarehouseError
from warehouse.forecasts.held_season import HeldSeason
from warehouse.forecasts.outlook import Outlook
from warehouse.forecasts.seasons import contenders, weekly_chances
from warehouse.forecasts.targets import printed_chances, targets_of
from warehouse.web import api, charts, preview
from warehouse.web.api import Day, Id
from warehouse.web.calculator import GRID_GOALS
from warehouse.web.shooting import Chosen, Json, one_row
from warehouse.web.site import Db, OurSite
from warehouse.xg.store import ModelStore

router = APIRouter(include_in_schema=False)

_Typed = Annotated[str, Query(max_length=100, pattern=r"^[^\x00]*$")]
_RACES = {"title_prob": "Title", "top_four_prob": "Top four", "relegation_prob": "Relegation"}
_CLUBS_IN_A_RACE = 6
_DRAWING = threading.Lock()  # Matplotlib's settings are global


def _number(value: float | None, form: str = ".2f") -> str:
    return "–" if value is None else format(value, form).replace("-", "−")


@jinja2.pass_context
def _with_code(context: Context, message: str) -> Markup:
    """What is between backticks is code. A command gets --home, unless the home is the default."""
    parts = context["site"].for_this_home(message).split("`")
    return Markup().join(
        Markup("<code>%s</code>") % part if n % 2 else part for n, part in enumerate(parts)
    )


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(
    printed_chances=printed_chances,
    at_stake=preview.at_stake,
    statistics=names.STATISTICS,
    counted=names.counted,
    charts=charts,
    grid_goals=GRID_GOALS,
    percentages=names.percentages,
    span=names.span_name,
)
_TEMPLATES.filters.update(
    number=_number,
    percent=names.percent,
    with_code=_with_code,
    league=names.league_name,
    season=names.season_name,
    minute=names.shown_minute,
    words=names.in_words,
    day=lambda date: f"{date.day} {date:%b %Y}",
)


def render(request: Request, template: str, content: Json, status: int = 200) -> HTMLResponse:
    site, is_simulated = request.app.state.site, False
    with suppress(WarehouseError):  # the error page must render even if the home is broken
        is_simulated = site.home.is_simulated
    common = {"is_simulated": is_simulated, "site": site}
    page = _TEMPLATES.get_template(template).render(common | content)
    return HTMLResponse(page, status)


@router.get("/")
def home(request: Request, db: Db, site: OurSite) -> HTMLResponse:
    return render(request, "home.html", api.status(db, site))


@router.get("/search")
def search(request: Request, db: Db, q: Annotated[str, Query(max_length=100)] = "") -> HTMLResponse:
    return render(request, "search.html", api.search(db, q) | {"q": q})


@router.get("/leagues/{league}/{season}")
def league_season(
    request: Request, db: Db, site: OurSite, league: str, season: Id, as_of: Day = None
) -> HTMLResponse:
    page = api.league_season(db, site, league, season, as_of)
    page |= {"as_of": as_of, "targets": targets_of(db, league, season)}
    return render(request, "league.html", page)


@router.get("/leagues/{league}/{season}/race")
def race(request: Request, db: Db, site: OurSite, league: str, season: Id) -> HTMLResponse:
    """A part of the league's page, which it fetches later."""
    try:
        weeks = weekly_chances(HeldSeason(db, league, season), site.today)
    except WarehouseError as error:
        return render(request, "race.html", {"races": [], "problem": str(error)})
    races = []
    for column, title in _RACES.items():
        if teams := contenders(weeks, column, _CLUBS_IN_A_RACE):
            races.append(
                {"title": title, "teams": teams, "chart": charts.race(weeks, column, teams)}
            )
    return render(request, "race.html", {"races": races, "problem": None})


@router.get("/matches/{match_id}")
def match(request: Request, db: Db, site: OurSite, match_id: Id) -> HTMLResponse:
    page = api.match(db, site, match_id)
    targets = targets_of(db, page["league"], page["season"]) if page["stakes"] else {}
    return render(request, "match.html", page | {"targets": targets})


@router.get("/matches/{match_id}/stakes")
def stakes(
    request: Request, db: Db, site: OurSite, match_id: Id, as_of: Day = None
) -> HTMLResponse:
    """A part of the page of a prediction, which it fetches later."""
    match = one_row(db, "matches", "match_id", match_id)
    try:
        held = HeldSeason(db, match["league"], match["season"])
    except WarehouseError as error:
        return render(request, "stakes.html", {"rows": [], "problem": str(error)})
    outlook = Outlook.on(held, as_of or site.today, is_live=not as_of)
    by_match = preview.at_stake(outlook.stakes().to_dict("records"), held.targets)
    return render(request, "stakes.html", {"rows": by_match.get(match_id, []), "problem": None})


@router.get("/matches/{match_id}/chart.{form}")
def match_chart(site: OurSite, match_id: Id, form: Literal["png", "svg"]) -> Response:
    from warehouse.charts.files import write
    from warehouse.charts.match import plot_match  # slow to import

    with _DRAWING:
        write(plot_match(match_id, home=site.home.path), image := io.BytesIO(), form)
    name = {"Content-Disposition": f'attachment; filename="match-{match_id}.{form}"'}
    return Response(
        image.getvalue(), headers=name, media_type="image/png" if form == "png" else "image/svg+xml"
    )


@router.get("/predict")
def predict(
    request: Request,
    db: Db,
    site: OurSite,
    home: _Typed = "",
    away: _Typed = "",
    neutral: bool = False,
    as_of: Day = None,
) -> HTMLResponse:
    page: Json = {"asked": {"home": home, "away": away, "neutral": neutral, "as_of": as_of}}
    page |= {"teams": records(db, "from teams order by team"), "found": None, "problem": None}
    try:
        if home and away:
            page["found"] = api.predict(db, site, home, away, neutral, as_of)
    except HTTPException as error:
        page["problem"] = error.detail
    return render(request, "predict.html", page)


@router.get("/teams/{team_id}")
def team(request: Request, db: Db, site: OurSite, team_id: Id, filters: Chosen) -> HTMLResponse:
    return render(
        request, "shooting.html", api.team(db, site, team_id, filters) | {"is_team": True}
    )


@router.get("/players/{player_id}")
def player(request: Request, db: Db, player_id: Id, filters: Chosen) -> HTMLResponse:
    return render(request, "shooting.html", api.player(db, player_id, filters) | {"is_team": False})


@router.get("/calculator")
def calculator(request: Request, site: OurSite) -> HTMLResponse:
    return render(request, "calculator.html", {"choices": api.choices(site)})


@router.get("/report")
def report(site: OurSite) -> HTMLResponse:
    if not site.home.report.exists():
        with site.connections.cursor() as db:
            ModelStore(site.home).published(db)  # without a model, this says how to get one
        raise HTTPException(404, "There is no model report yet. Run `shotbase evaluate`.")
    way_home = '<body><nav><a href="/">← Shotbase</a></nav>'
    return HTMLResponse(site.home.report.read_text(encoding="utf-8").replace("<body>", way_home, 1))
