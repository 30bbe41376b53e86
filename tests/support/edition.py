"""The browser edition, built once for a whole test run. Import the fixtures `edition` and `edition_url` together."""

import os
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from filelock import FileLock

from authoring.edition import served
from bpe_course.classroom.export import live, staging
from bpe_course.cli import main

SUB_PATH = "a school/course"


def skip_unless_it_can_be_built():
    try:
        live.lite.must_be_installed()
    except FileNotFoundError as error:
        assert not os.environ.get("CI"), error
        pytest.skip(str(error))


def export_live(folder):
    """The command's exit status. The pages get no moving widgets, which are slow to record."""
    with patch.object(staging, "MOVING", {}):
        return main(["export", str(folder), "--live"])


@contextmanager
def served_from_sub_path(folder):
    """The address of an exported folder that lies at SUB_PATH, ending in "/"."""
    with served(folder.parents[1]) as server:
        yield f"{server.url}{SUB_PATH.replace(' ', '%20')}/"


@pytest.fixture(scope="session")
def edition(tmp_path_factory, lesson_text, gpt_vocabularies, sandbox_runtime):
    """The exported folder. Change only a copy of it."""
    skip_unless_it_can_be_built()
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder = shared / "edition" / SUB_PATH
    with FileLock(shared / "edition.lock"):
        assert (folder / "index.html").exists() or export_live(folder) == 0
    return folder


@pytest.fixture(scope="session")
def edition_url(edition):
    """A lesson runs at `edition_url + live.address(lesson)`."""
    with served_from_sub_path(edition) as url:
        yield url
