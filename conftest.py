"""Set-up shared by the tests and the notebooks."""

import os

import pytest
from hypothesis import settings

os.environ["BPE_COURSE_SKIP_GPT_DOWNLOAD"] = "1"  # kernels and servers started by tests inherit this
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

# These start first, so that both workers stay busy to the end.
LONGEST = ["test_windows.py", "test_browser_slides.py", "test_browser.py", "test_lessons.py", "test_live.py"]
LONGEST += ["test_other_browsers.py", "test_one_answer.py", "test_released.py", "hub"]


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the long sweeps and the other platforms")


def pytest_collection_modifyitems(config, items):
    def turn(item):
        return next((n for n, name in enumerate(LONGEST) if name in item.path.parts[-2:]), len(LONGEST))

    items.sort(key=turn)  # a notebook's cells keep their order
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("sweep")])
        items[:] = [item for item in items if not item.get_closest_marker("sweep")]


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """bpe_core and the tests in tests/core need no download."""
    if not {"bpe_core", "core"} & set(item.path.relative_to(item.config.rootpath).parts):
        from tests.support.downloads import fetch_all

        fetch_all()
