import pytest

from benchmarks.harness import SHARED


@pytest.fixture(scope="session", autouse=True)
def needs_real_data():
    if not (SHARED / "understat").is_dir():
        pytest.skip("the real data is not here: set SHOTBASE_SHARED to its folder")
