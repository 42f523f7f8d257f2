"""What a run is told, checked in one place for the command line and for Prefect deployments."""

from datetime import date
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from etl.sources.addresses import is_loopback, is_web_address
from etl.understat import scope
from flows import defaults

SOURCES = ("understat", "mirror")


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    home: Path | None = None
    leagues: str = defaults.LEAGUES
    seasons: str = defaults.SEASONS
    source: str = defaults.SOURCE
    base_url: str = defaults.BASE_URL
    mirror_url: str = defaults.MIRROR_URL
    rate: float = Field(default=defaults.RATE, ge=0, allow_inf_nan=False)
    ignore_robots: bool = False
    recheck: bool = False
    fill_lineups: bool = False
    refit: bool = False
    use: str | None = None
    today: date | None = None
    lock_wait: float = Field(default=defaults.LOCK_WAIT_S, ge=0, allow_inf_nan=False)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if unknown := [name for name in self.sources if name not in SOURCES]:
            raise ValueError(f"unknown source {unknown[0]!r}; the sources are {', '.join(SOURCES)}")
        for name, url in (("base", self.base_url), ("mirror", self.mirror_url)):
            if not is_web_address(url):
                raise ValueError(f"--{name}-url must be an http(s) address, not {url!r}")
        if self.rate == 0 and "understat" in self.sources and not is_loopback(self.base_url):
            raise ValueError("--rate 0 is only for a server on this machine")
        if self.refit and self.use:
            raise ValueError("--refit makes a new model and --use picks a saved one: choose one")
        self.league_seasons(date.min)
        return self

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(name.strip().lower() for name in self.source.split(",")))

    @property
    def is_simulated(self) -> bool:
        is_local = self.sources == ["understat"] and is_loopback(self.base_url)
        return self.leagues == scope.SIMULATED_LEAGUE and is_local

    def league_seasons(self, today: date) -> list[scope.LeagueSeason]:
        leagues = [self.leagues] if self.is_simulated else scope.parse_leagues(self.leagues)
        seasons = scope.parse_seasons(self.seasons, today)
        return [(league, season) for league in leagues for season in seasons]
