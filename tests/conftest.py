import gc
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
SLOW_FIXTURES = ("demo", "archive")
MOSTLY_WAITING = ("test_serve.py", "test_faults.py", "test_desk.py", "test_mishaps.py")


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


def counts_for_coverage(item):
    """Measuring slows a test by half or more. The long ones add little, and the real data may be absent."""
    is_long = item.path.parent.name == "processes" or item.path.name == "test_any_history.py"
    return not is_long and "real_data" not in item.fixturenames


def turn_of(item):
    """Those that wait run while CI has other work for the cores. The quick ones even out the end."""
    is_of_processes = item.path.parent.name == "processes"
    return not is_of_processes, not (is_of_processes and item.path.name in MOSTLY_WAITING)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Tests that share a slow set-up go to the same worker."""
    for item in items:
        group = next((name for name in SLOW_FIXTURES if name in item.fixturenames), item.path.name)
        item.add_marker(pytest.mark.xdist_group(group))
        if not counts_for_coverage(item):
            item.add_marker(pytest.mark.no_cover)
    yield
    items.sort(key=turn_of)  # After pytest-django, which puts the tests of the database first.
