"""Real JupyterLab in Chromium, for any test that asks for it."""

import os

import pytest
from playwright.sync_api import expect

from authoring.lab import CHROMIUM, Lesson, chromium, course_server
from bpe_course.data import prepare
from bpe_course.lessons import notebooks
from tests.support.downloads import fetch
from tests.support.loopback import empty, network, school  # noqa: F401  (fixtures)

expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("no chromium on PATH")
    assert CHROMIUM, "CI needs chromium on PATH"
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with course_server(tmp_path_factory.mktemp("course")) as running:
        yield running


@pytest.fixture
def run_lesson(browser, server):
    opened = []

    def run(number, size=(1280, 720)):
        name = next(lesson.path.name for lesson in notebooks() if lesson.number == number)
        opened.append(Lesson(browser, server, name, size))
        opened[-1].run_all()
        return opened[-1]

    yield run
    for lesson in opened:
        lesson.close()


@pytest.fixture(scope="session")
def lesson_text():
    """The lesson text and the human translations."""
    fetch("lesson text")


@pytest.fixture(scope="session")
def gpt_vocabularies():
    fetch("gpt2", "cl100k_base", "o200k_base")


@pytest.fixture(scope="session")
def hub_tokenizers():
    """The tokenizers from Hugging Face that the lessons use."""
    fetch(*(name for name in prepare.downloads() if "/" in name))


@pytest.fixture(scope="session")
def model_weights():
    """SmolLM2, which has 269 MB. Only a test marked `sweep` may ask for it."""
    fetch("model")
