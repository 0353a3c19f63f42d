import gc
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture
def real_data():
    if not SHARED.is_dir():
        pytest.skip(
            "needs the real data sets in ../shared/data, whose licences keep them out of the repository"
        )
    return SHARED


def pytest_collection_finish():
    """Every full collection of garbage would walk through all the libraries that are loaded by now."""
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a slow set-up go to the same worker."""
    for item in items:
        group = "demo" if "demo" in item.fixturenames else item.path.name
        item.add_marker(pytest.mark.xdist_group(group))
