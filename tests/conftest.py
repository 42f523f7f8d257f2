import json
import os
import runpy
import shutil
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

from flows.hosting.api import set_quiet_defaults

GUARD = Path(__file__).with_name("guard")
runpy.run_path(str(GUARD / "sitecustomize.py"))
os.environ["PYTHONPATH"] = str(GUARD)
os.environ["MPLBACKEND"] = "agg"  # no test opens a window
for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]  # a proxy on this machine would lead past the guard

set_quiet_defaults()
# Read when Prefect is first imported, so that no profile of the user's applies.
os.environ["PREFECT_PROFILES_PATH"] = os.devnull + "-none"
settings.register_profile(
    "shotbase", derandomize=True, deadline=None, max_examples=60, database=None
)
settings.load_profile("shotbase")

import warehouse.model  # noqa: E402, F401  # first, since it sets how LightGBM waits
from etl.simulation.league import SimulatedLeague  # noqa: E402
from flows import pipeline  # noqa: E402
from flows.hosting.api import prefect_api  # noqa: E402
from tests.archives import ArchiveOnly  # noqa: E402
from tests.helpers import FaultySite, run_pipeline, shared_home  # noqa: E402
from warehouse.home import HomeFolder  # noqa: E402

TODAY = date(2022, 3, 1)


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """Nothing here may see the user's own home, settings or Prefect server."""
    root = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith(("SHOTBASE_", "PREFECT_API")) and name != "SHOTBASE_SHARED":
            del os.environ[name]
    os.environ.update(SHOTBASE_HOME=str(root / "home"), NO_PROXY="127.0.0.1,localhost")


@pytest.fixture(scope="session")
def prefect_url(tmp_path_factory, isolated):
    with prefect_api(HomeFolder(tmp_path_factory.mktemp("prefect"))) as api:
        yield f"{api.ui_url}/api"


@pytest.fixture(autouse=True)
def without_prefect(request, monkeypatch):
    """Commands call the pipeline directly, except in the tests that ask for `prefect_url`."""
    if "prefect_url" not in request.fixturenames:
        for module in ("run_commands", "demo"):
            monkeypatch.setattr(
                f"flows.cli.{module}.launch", lambda name, options: getattr(pipeline, name)(options)
            )


@pytest.fixture
def home(tmp_path):
    # A quote and brackets, because paths end up in SQL and near glob patterns.
    return HomeFolder(tmp_path / "analyst's [home]")


@pytest.fixture
def archive(tmp_path):
    return ArchiveOnly(tmp_path / "only")


def small_site():
    """Four clubs, so twelve matches a season. The 2021 season is eight matches old."""
    return FaultySite([SimulatedLeague("EPL", clubs=4)], range(2020, 2023), date(2022, 1, 1))


@pytest.fixture
def site():
    with (made := small_site()).served() as made.url:
        yield made


@pytest.fixture(scope="session")
def first_ingest(tmp_path_factory):
    def fill(home):
        with (site := small_site()).served() as site.url:
            run_pipeline("ingest", home, site)

    return shared_home(tmp_path_factory, "ingested", fill)


@pytest.fixture
def ingested(first_ingest, home):
    """Fills `home` as an ingest of the 2020 season from `site` does."""
    shutil.copytree(first_ingest.path, home.path)


@pytest.fixture(scope="session")
def big_site():
    """Enough for a model, with the last season in progress."""
    made = FaultySite([SimulatedLeague("EPL")], range(2019, 2022), TODAY)
    with made.served() as made.url:
        yield made


@pytest.fixture(scope="session")
def modelled(big_site, tmp_path_factory):
    """A home after one whole run. Read it only; `modelled_copy` is for changing."""

    def fill(home):
        run_pipeline("nightly", home, big_site, seasons="2019-2021")

    return shared_home(tmp_path_factory, "modelled", fill)


@pytest.fixture
def modelled_copy(modelled, home):
    shutil.copytree(modelled.path, home.path)
    return HomeFolder(home.path)


def pytest_itemcollected(item):
    if item.path.parent.name in ("real", "hosting") or item.path.stem.endswith(
        ("packaging", "browser")
    ):
        item.add_marker("slow")


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / "files" / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        return path

    return save
