"""The messages and the terminal output on the learner's pages are what the course really says.

test_examples.py runs the pages' Python examples.
"""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest.mock import MagicMock

import pytest
import yaml

import start
from bpe_course import show
from bpe_course.classroom.export import live
from bpe_course.cli import launching, main
from bpe_course.views.markup import as_text
from bpe_course.widgets import Playground
from bpe_course.workspace import copy_lessons
from tests.support.learner import in_kernel

ROOT = Path(__file__).parents[2]
ENDLESS = "def merge(tokens, pair):\n    while tokens:\n        pass\n\ncheck(merge)"


def blocks(page, language):
    """Give the contents of each of a page's code blocks in this language."""
    return re.findall(rf"(?s)```{language}\n(.*?)\n```", (ROOT / "docs" / page).read_text("utf-8"))


def is_said(quoted, said):
    """Say whether `said` holds the quotation, in which ... stands for any text and lines may wrap anywhere."""
    parts = (re.escape(" ".join(part.split())) for part in quoted.split("..."))
    return bool(re.search(".*".join(parts), " ".join(said.split())))


def right_answer():
    return blocks("your-work.md", "python")[1]


def refusal_of_start(monkeypatch, folder, version=sys.version_info, venv_fails=False, log=""):
    """Give the message with which start.py ends, on a made-up computer where the install cannot succeed."""
    for name in "pyproject.toml", "constraints.txt":
        (folder / name).touch()
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
        python = MagicMock(version_info=version, version="{}.{}.{}".format(*version), exit=sys.exit)
        made_up = {"ROOT": folder, "VENV": folder / ".venv", "sys": python, "venv_works": lambda: False}
        made_up |= {"install": lambda _: False, "last_log": lambda: log}
        for name, value in made_up.items():
            patch.setattr(start, name, value)
        patch.setattr(subprocess, "call", lambda _: venv_fails)
        start.main([])
    return str(ended.value)


def printed_on_opening(monkeypatch, capsys, folder):
    """Give what the course prints before JupyterLab takes over the terminal."""
    with monkeypatch.context() as patch:
        for name in "subprocess", "signal", "Timer", "CHECKOUT":
            patch.setattr(launching, name, MagicMock())
        main([str(folder)])
    return capsys.readouterr().out


@pytest.mark.sweep
def test_every_message_among_the_fixes_can_be_caused(tmp_path, monkeypatch, capsys):
    course = tmp_path / "my-course"
    monkeypatch.setenv("BPE_COURSE_DATA", str(tmp_path / "no-data"))
    monkeypatch.setenv("BPE_COURSE_SKIP_GPT_DOWNLOAD", "1")
    monkeypatch.delenv("TIKTOKEN_CACHE_DIR", raising=False)
    notices = []
    monkeypatch.setattr(show.downloads, "display", notices.append)
    show.needs("o200k_base")
    with_deleted_cell = ("cell", "one = 1"), ("cell", "pass"), right_answer().replace("+ 1", "+ one")
    said = [
        refusal_of_start(monkeypatch, tmp_path, version=(3, 9, 18)),
        refusal_of_start(monkeypatch, tmp_path, venv_fails=True),
        refusal_of_start(monkeypatch, tmp_path, log="Connection refused"),
        printed_on_opening(monkeypatch, capsys, course),
        *map(as_text, notices),
        subprocess.run([sys.executable, "-c", "check(merge)"], capture_output=True, text=True).stderr,
        Playground()._repr_mimebundle_()[0]["text/html"],
        in_kernel(course, ENDLESS, *with_deleted_cell),
        in_kernel(tmp_path, right_answer()),
        # Only a browser can cause the browser edition's messages, so they are looked for in its scripts.
        *(script.read_text("utf-8") for script in Path(live.__file__).parent.glob("extension/*.js")),
    ]
    quoted = blocks("troubleshooting.md", "text")
    assert quoted
    assert [message for message in quoted if not any(is_said(message, each) for each in said)] == []


@pytest.mark.sweep
def test_a_learner_who_follows_your_work_sees_what_it_shows(tmp_path, monkeypatch, capsys):
    copy_lessons(tmp_path)
    monkeypatch.chdir(tmp_path)
    in_kernel(tmp_path, right_answer(), "def merge(tokens, pair):\n    return tokens\n\ncheck(merge)")
    assert Path("my_tokenizer.py").read_text("utf-8").strip() in blocks("your-work.md", "python")

    Path("02_the_cat_sat_on_the_mat.ipynb").rename("02_first_try.ipynb")
    shown = dict(block.split("\n", 1) for block in blocks("your-work.md", "console"))
    for command in "update", "status":
        assert main([command]) == 0
        assert is_said(shown[f"$ python3 start.py {command}"], capsys.readouterr().out)


@pytest.mark.sweep
def test_work_from_the_browser_comes_in_as_your_work_says(tmp_path, monkeypatch, capsys):
    copy_lessons(tmp_path / "browser/my-course")
    in_kernel(tmp_path / "browser/my-course", right_answer())
    shutil.make_archive(tmp_path / "installed/work-from-browser/my-course", "zip", tmp_path / "browser")
    printed = printed_on_opening(monkeypatch, capsys, tmp_path / "installed/my-course")
    (shown,) = [block for block in blocks("your-work.md", "text") if block.startswith("Brought in")]
    assert is_said(shown, printed)
    assert "def count_pairs" in (tmp_path / "installed/my-course/my_tokenizer.py").read_text("utf-8")


def test_the_citation_gives_the_version_and_the_licence_of_the_package():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert (citation["version"], citation["license"]) == (project["version"], project["license"])
