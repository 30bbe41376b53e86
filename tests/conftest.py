"""What a test may ask for: real JupyterLab in Chromium, and the downloads."""

import os

import pytest
from playwright.sync_api import expect

from authoring.lab import CHROMIUM, Lesson, chromium, course_server
from bpe_course.lessons import notebooks
from tests.support.learner import no_earlier_checks  # noqa: F401  (a fixture)
from tests.support.loopback import empty, network, school, settings_of_pip, waits  # noqa: F401  (fixtures)

expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("no chromium on PATH")
    assert CHROMIUM, "CI needs chromium on PATH"
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory, lesson_text, gpt_vocabularies, hub_tokenizers):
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


# A test asks for a download by naming one of these. The conftest.py above this folder then provides it.


@pytest.fixture(scope="session")
def lesson_text():
    """The lesson text and the human translations."""


@pytest.fixture(scope="session")
def gpt_vocabularies():
    """The vocabularies of GPT-2, GPT-4 and GPT-4o."""


@pytest.fixture(scope="session")
def hub_tokenizers():
    """The tokenizers from Hugging Face that the lessons use."""


@pytest.fixture(scope="session")
def model_weights():
    """SmolLM2, which has 269 MB. Only a test marked `sweep` may ask for it."""


@pytest.fixture(scope="session")
def sandbox_runtime():
    """Deno, Pyodide and numpy, in which `grade` runs answers."""
