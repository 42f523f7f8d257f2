"""A run's options, declared and checked once for the command line and for Prefect."""

from datetime import date
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from etl import sources
from etl.sources.addresses import is_loopback, is_web_address
from etl.understat import scope
from warehouse.system import shell_word

SOURCES = ("mirror", "understat", "openfootball")
"""In the order in which they are used by default."""
SPLIT = r"^(holdout|folds|([1-9]|[1-4][0-9]|50)%?)$"
"""The ways in which `evaluate` can hold shots out."""


def _option(default: object, description: str, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


class Options(BaseModel):
    """The options of `shotbase run`."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    home: Path | None = _option(
        None, "The folder that holds everything. Default: your user data folder."
    )
    leagues: str = _option(",".join(scope.TOP_FIVE), "Comma-separated.")
    seasons: str = _option("2014-2022", "2019, 2019/20, 2014-2022, or 2014- for up to now.")
    source: str | None = _option(
        None,
        f"One or more of {', '.join(SOURCES)}, in the order to use them. "
        "Default: those whose address you give, or else all three.",
    )
    base_url: str | None = _option(None, f"Understat's address. Default: {sources.UNDERSTAT_URL}")
    mirror_url: str | None = _option(
        None, "A folder with the files of either or both copies. Default: their GitHub releases."
    )
    openfootball_url: str | None = _option(
        None, "The address of openfootball's folder of seasons. Default: its GitHub repository."
    )
    rate: float = _option(1.0, "Requests a second. 0 is unpaced, for loopback only.", ge=0)
    ignore_robots: bool = _option(False, "Disregard robots.txt. Only with Understat's permission.")
    recheck: bool = _option(
        False, "Read every league list now, and retry matches that were given up."
    )
    fill_lineups: bool = _option(False, "Also fetch imported matches that have no line-up.")
    refit: bool = _option(False, "Fit a new xG model now, and take off any pin.")
    use: str | None = _option(None, "Pin the saved model with this id. 'auto' takes the pin off.")
    today: date | None = _option(None, "Act as if this were the date.")
    lock_wait: float = _option(30.0, "Seconds to wait for a read-write connection to close.", ge=0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if unknown := [name for name in self.sources if name not in SOURCES]:
            raise ValueError(f"unknown source {unknown[0]!r}; the sources are {', '.join(SOURCES)}")
        for name in ("base", "mirror", "openfootball"):
            url = getattr(self, f"{name}_url")
            if url is not None and not is_web_address(url):
                raise ValueError(f"--{name}-url must be an http(s) address, not {url!r}")
        if self.rate == 0 and "understat" in self.sources and not is_loopback(self.understat_url):
            raise ValueError("--rate 0 is only for a server on this machine")
        if self.refit and self.use:
            raise ValueError("--refit makes a new model and --use picks a saved one: choose one")
        self.league_seasons(date.min)
        return self

    @property
    def sources(self) -> list[str]:
        """The sources to use, in order."""
        if self.source is not None:
            return list(dict.fromkeys(name.strip().lower() for name in self.source.split(",")))
        addresses = (self.mirror_url, self.base_url, self.openfootball_url)
        addressed = [name for name, url in zip(SOURCES, addresses, strict=True) if url]
        return addressed or list(SOURCES)

    @property
    def are_sources_chosen(self) -> bool:
        """Whether the user has said which sources to use.

        A run then fails if one of them fails, and gaps in the data are only warnings. By default it
        is the other way round, since the sources stand in for each other.
        """
        return self.source is not None or len(self.sources) == 1

    @property
    def understat_url(self) -> str:
        return self.base_url or sources.UNDERSTAT_URL

    @property
    def is_simulated(self) -> bool:
        is_local = self.sources == ["understat"] and is_loopback(self.understat_url)
        return self.leagues == scope.SIMULATED_LEAGUE and is_local

    @property
    def source_urls(self) -> list[str]:
        """One address on each host that a run may ask."""
        return [
            self.understat_url,
            self.mirror_url or sources.PANNADATA_URL,
            self.openfootball_url or sources.OPENFOOTBALL_URL,
        ]

    @property
    def scope_arguments(self) -> str:
        """--leagues and --seasons as they would follow a command, unless they are the defaults."""
        words = ""
        for name in ("leagues", "seasons"):
            if (value := getattr(self, name)) != Options.model_fields[name].default:
                words += f" --{name} {shell_word(value)}"
        return words

    def league_seasons(self, today: date) -> list[scope.LeagueSeason]:
        leagues = [self.leagues] if self.is_simulated else scope.parse_leagues(self.leagues)
        seasons = scope.parse_seasons(self.seasons, today)
        return [(league, season) for league in leagues for season in seasons]


DEFAULTS = Options()
