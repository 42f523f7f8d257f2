import pytest

from benchmarks.harness import SHARED, replay, shotbase
from tests.browsing import browser, page, serving  # noqa: F401
from tests.helpers import shared_home


@pytest.fixture(scope="session", autouse=True)
def needs_real_data():
    if not (SHARED / "understat").is_dir():
        pytest.skip("the real data is not here: set SHOTBASE_SHARED to its folder")


@pytest.fixture(scope="session")
def real(tmp_path_factory):
    """A home after one whole run that scrapes the nine seasons. Read it only."""

    def fill(home):
        with replay() as source:
            cost = shotbase("run", *source.scraping, home=home.path)
        home.path.with_suffix(".peak_mb").write_text(str(cost.peak_mb))

    return shared_home(tmp_path_factory, "real", fill)


@pytest.fixture(scope="module")
def url(real):
    with serving(real) as address:
        yield address
