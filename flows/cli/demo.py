"""The nightly flow, over HTTP, against a simulated league."""

from datetime import date
from pathlib import Path

from etl.simulation.league import SimulatedLeague
from etl.simulation.site import SimulatedSite
from etl.understat.scope import SIMULATED_LEAGUE
from flows.hosting.launch import launch
from flows.options import Options
from warehouse.home import HomeFolder

SEASONS = range(2020, 2024)
TODAY = date(2024, 3, 1)
"""Part of the way through a season, so that there are fixtures to forecast."""


def demo_home(given: Path | None) -> HomeFolder:
    """Return the home for the demo.

    The default home is left for real data, so the demo gets a folder inside it.
    """
    home = HomeFolder(given)
    return home if given or home.is_simulated else HomeFolder(home.path / "demo")


def run_demo(home: HomeFolder) -> None:
    home.create(simulated_today=TODAY)
    with SimulatedSite([SimulatedLeague()], SEASONS, TODAY).served() as url:
        seasons = f"{SEASONS[0]}-{SEASONS[-1]}"
        options = Options(
            home=home.path, leagues=SIMULATED_LEAGUE, seasons=seasons, base_url=url, rate=0
        )
        launch("nightly", options)
