"""The HTML pages."""

import re
from pathlib import Path
from typing import Annotated

import jinja2
from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import FileResponse, HTMLResponse
from markupsafe import Markup, escape

from warehouse import names
from warehouse.errors import WarehouseError
from warehouse.web import api, charts
from warehouse.web.api import Id
from warehouse.web.calculator import GRID_GOALS
from warehouse.web.shooting import Chosen, Json
from warehouse.web.site import Db, OurSite

router = APIRouter(include_in_schema=False)


def _number(value: float | None, form: str = ".2f") -> str:
    return "–" if value is None else format(value, form).replace("-", "−")


def _with_code(message: str) -> Markup:
    return Markup(re.sub(r"`([^`]*)`", r"<code>\1</code>", escape(message)))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(charts=charts, grid_goals=GRID_GOALS)
_TEMPLATES.filters.update(
    number=_number,
    with_code=_with_code,
    league=names.league_name,
    season=names.season_name,
    minute=names.shown_minute,
    words=names.in_words,
    day=lambda date: f"{date.day} {date:%b %Y}",
)


def render(request: Request, template: str, content: Json, status: int = 200) -> HTMLResponse:
    try:
        is_simulated = request.app.state.site.home.is_simulated
    except WarehouseError:  # which is what this page is about to say
        is_simulated = False
    page = _TEMPLATES.get_template(template).render({"is_simulated": is_simulated} | content)
    return HTMLResponse(page, status)


@router.get("/")
def home(request: Request, db: Db, site: OurSite) -> HTMLResponse:
    return render(request, "home.html", api.status(db, site))


@router.get("/search")
def search(request: Request, db: Db, q: Annotated[str, Query(max_length=100)] = "") -> HTMLResponse:
    return render(request, "search.html", api.search(db, q) | {"q": q})


@router.get("/leagues/{league}/{season}")
def league_season(request: Request, db: Db, site: OurSite, league: str, season: Id) -> HTMLResponse:
    return render(request, "league.html", api.league_season(db, site, league, season))


@router.get("/matches/{match_id}")
def match(request: Request, db: Db, match_id: Id) -> HTMLResponse:
    return render(request, "match.html", api.match(db, match_id))


@router.get("/teams/{team_id}")
def team(request: Request, db: Db, team_id: Id, filters: Chosen) -> HTMLResponse:
    return render(request, "shooting.html", api.team(db, team_id, filters) | {"is_team": True})


@router.get("/players/{player_id}")
def player(request: Request, db: Db, player_id: Id, filters: Chosen) -> HTMLResponse:
    return render(request, "shooting.html", api.player(db, player_id, filters) | {"is_team": False})


@router.get("/calculator")
def calculator(request: Request, site: OurSite) -> HTMLResponse:
    return render(request, "calculator.html", {"choices": api.choices(site)})


@router.get("/report")
def report(site: OurSite) -> FileResponse:
    if not site.home.report.exists():
        raise HTTPException(404, "There is no model report yet. Run `shotbase evaluate`.")
    return FileResponse(site.home.report)
