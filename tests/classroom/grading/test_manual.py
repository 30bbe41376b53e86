"""The commands in the manual print what it says that they print."""

import re
import shlex
from doctest import ELLIPSIS, OutputChecker
from pathlib import Path

import nbformat
import pytest
from nbformat import v4

from authoring.sample_class import write_class
from bpe_course.cli import main
from bpe_course.lessons import lessons

DOCS = Path(__file__).parents[3] / "docs"
ONE_RIGHT_ANSWER = {
    2: "from collections import Counter\ndef count_pairs(tokens):\n    return Counter(zip(tokens, tokens[1:]))",
    3: "def decode(ids, vocab):\n    return ''.join(vocab[n] for n in ids)",
}

pytestmark = pytest.mark.sweep


@pytest.fixture(autouse=True)
def _in_an_empty_folder(sandbox_runtime, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"))


def hand_in(path, lesson, code):
    notebook = nbformat.read(lessons()[lesson - 1].path, 4)
    notebook.cells.append(v4.new_code_cell(code))
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def follow(page, capsys):
    """Run a page's commands, compare what they print, and give their exit statuses. `...` stands for any text."""
    statuses = []
    for command, shown in re.findall(r"\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console"))):
        match shlex.split(command):
            case ["bpe-course", *arguments]:
                statuses.append(main(arguments))
                printed = capsys.readouterr().out
            case ["cat", file]:
                printed = Path(file).read_text("utf-8-sig")
            case ["head", lines, file]:
                printed = "".join(Path(file).read_text("utf-8-sig").splitlines(keepends=True)[: -int(lines)])
            case _:
                pytest.fail(f"This test cannot run: {command}")
        assert OutputChecker().check_output(shown, printed, ELLIPSIS), f"{command} printed:\n{printed}"
    return statuses


@pytest.mark.parametrize(("page", "statuses"), [("marking.md", [0, 3, 0]), ("quiz.md", [0])])
def test_each_command_prints_what_is_shown(page, statuses, capsys):
    write_class(Path())
    assert follow(page, capsys) == statuses


def test_the_example_folders_go_to_the_students_that_are_shown(capsys):
    for path, lesson in re.findall(r"(.*\.ipynb) +lesson (\d)", "".join(blocks("submissions.md", "text"))):
        hand_in(path, int(lesson), ONE_RIGHT_ANSWER[int(lesson)])
    Path("roster.csv").write_text(blocks("submissions.md", "csv")[0], "utf-8")
    assert follow("submissions.md", capsys) == [0, 0, 0, 3]


def test_the_example_answer_cannot_read_the_roster(capsys):
    hand_in("ann.ipynb", 2, blocks("sandbox.md", "python")[0])
    Path("roster.csv").write_text("Ann Lee\n", "utf-8")
    assert follow("sandbox.md", capsys) == [0]
