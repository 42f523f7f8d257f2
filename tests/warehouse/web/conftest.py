import pytest

from tests.browsing import browser, page, serving  # noqa: F401


@pytest.fixture(scope="module")
def url(modelled, big_site):
    with serving(modelled, "--today", big_site.today) as address:
        yield address
