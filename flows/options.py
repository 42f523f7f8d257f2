"""What a run is told, checked in one place for the command line and for Prefect deployments."""

from datetime import date
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, model_validator

from etl.sources.client import is_loopback
from etl.understat import scope
from flows import defaults


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    home: Path | None = None
    leagues: str = defaults.LEAGUES
    seasons: str = defaults.SEASONS
    base_url: str = defaults.BASE_URL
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
        url = urlsplit(self.base_url)
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
            raise ValueError(f"--base-url must be an http(s) address, not {self.base_url!r}")
        if self.rate == 0 and not is_loopback(self.base_url):
            raise ValueError("--rate 0 is only for a server on this machine")
        if self.refit and self.use:
            raise ValueError("--refit makes a new model and --use picks a saved one: choose one")
        self.league_seasons(date.min)
        return self

    @property
    def is_simulated(self) -> bool:
        return self.leagues == scope.SIMULATED_LEAGUE and is_loopback(self.base_url)

    def league_seasons(self, today: date) -> list[scope.LeagueSeason]:
        leagues = [self.leagues] if self.is_simulated else scope.parse_leagues(self.leagues)
        seasons = scope.parse_seasons(self.seasons, today)
        return [(league, season) for league in leagues for season in seasons]
