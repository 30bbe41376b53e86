"""Updating a learner's lessons."""

import json
import shutil
from copy import deepcopy

import nbformat
import pytest
from nbformat import v4

from bpe_course.lessons import Lesson, notebooks, source
from bpe_course.workspace import copy_lessons, update, update_waiting
from bpe_course.workspace.copies import KEY, Copy, fresh_copy
from bpe_course.workspace.merging import CARRIED, RETIRED, YOUR_VERSION, merged
from bpe_course.workspace.snapshots import LIVE_VIEW, drop_live_views
from tests.support.learner import in_kernel, released_folder

SECOND, THIRD = (lesson.path.name for lesson in notebooks()[2:4])
STUB, ANSWER = "def f():\n    ...\n\ncheck(f)", "def f():\n    return a\n\ncheck(f)"
OLD = {"set-up": "from m import a, b", "text": "'Text'", "stub": STUB, "end": "'End'"}


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def sources(path):
    return [source(cell) for cell in json.loads(path.read_bytes())["cells"]]


def cells(texts):
    return [v4.new_code_cell(text) | {"id": cell_id} for cell_id, text in texts.items() if text]


@pytest.mark.parametrize(
    ("theirs", "ours", "expected"),
    [
        ({}, {"text": "'New'", "stub": STUB + " "}, ["set-up", "'New'", STUB + " ", "end"]),
        ({"stub": ANSWER}, {"stub": "# New\n" + STUB}, ["set-up", "text", ANSWER, "end"]),
        ({"stub": ANSWER}, {"stub": f"import x\n{STUB}\nx.y"}, ["set-up", "text", "import x", ANSWER, "x.y", "end"]),
        ({"stub": "def f(): 1"}, {"stub": "# New\n" + STUB}, ["set-up", "text", "def f(): 1", "end"]),
        ({"stub": "def f(:\ncheck(f)"}, {"stub": "# New\n" + STUB}, ["set-up", "text", "def f(:\ncheck(f)", "end"]),
        ({"stub": ANSWER}, {"stub": "", "moved": STUB}, ["set-up", "text", "end", ANSWER]),
        ({"text": "'Mine'"}, {"end": "'New'"}, ["set-up", "'Mine'", "stub", "'New'"]),
        ({"set-up": "import z"}, {"set-up": "import y"}, [YOUR_VERSION, "import z", "import y", "text", "stub", "end"]),
        ({"added": "1"}, {"end": "", "last": "2"}, ["set-up", "text", "stub", "1", "2"]),
        ({"text": "", "end": ""}, {"end": "'New'"}, ["set-up", "stub", "'New'"]),
        ({"text": "", "pasted": "'Text'"}, {"text": "'New'"}, ["set-up", "'New'", "stub", "end"]),
        ({}, {"stub": ""}, ["set-up", "text", "end"]),
        (
            {"stub": ANSWER},
            {"stub": "", "set-up": "b = 1"},
            ["b = 1", "text", RETIRED.format("f"), CARRIED + "from m import a", ANSWER, "end"],
        ),
    ],
)  # fmt: skip
def test_a_later_release_is_merged_with_the_learners_changes(tmp_path, theirs, ours, expected):
    path = tmp_path / "20_later.ipynb"
    path.write_text(json.dumps({"cells": cells(OLD), "metadata": {}}))
    saved = fresh_copy(Lesson.read(path)) | {"cells": cells(OLD | theirs)}
    result = merged(Copy.parse(json.dumps(saved).encode(), path.name), cells(OLD | ours))
    assert list(map(source, result)) == [OLD.get(text, text) for text in expected]
    assert len({cell["id"] for cell in result}) == len(result)


def test_an_untouched_released_folder_becomes_todays(tmp_path):
    folder = released_folder(tmp_path / "course")
    before = files(folder)
    assert update_waiting(folder) and files(folder) == before
    report = update(folder)
    assert len(report.updated) == len(before) and not report.left and "Reload Notebook" in str(report)
    assert sorted(files(folder / "old_lessons").values()) == sorted(before.values())
    for lesson in notebooks():
        assert sources(folder / lesson.path.name) == sources(lesson.path)

    after = files(folder)
    assert not update_waiting(folder) and str(update(folder)) == "Your lessons are up to date."
    assert files(folder) == after


def test_every_edited_cell_of_a_released_folder_survives(tmp_path):
    folder = released_folder(tmp_path)
    mine = {}
    for path in folder.iterdir():
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            cell.source += "\n# mine"
        notebook.cells.insert(2, v4.new_markdown_cell("My note"))
        nbformat.write(notebook, path)
        mine[path] = sources(path)
    assert not update(folder).left and not update_waiting(folder)
    for path, texts in mine.items():
        assert set(texts) <= set(sources(path))
        nbformat.validate(json.loads(path.read_bytes()))


def test_a_retired_answer_and_an_edited_set_up_still_run(tmp_path):
    edits = {
        "from bpe_core.plain import merge\nfrom bpe_course": "import bpe_core as bpe\nfrom bpe_course import *\nMINE = 1",
        "def tricky_word": "def tricky_word():\n    return longest_match and story_tok and MINE\n\ncheck(tricky_word)",
    }
    update(released_folder(tmp_path, edits))
    code = [c.source for c in nbformat.read(tmp_path / THIRD, 4).cells if c.cell_type == "code"]
    assert in_kernel(tmp_path, *code, "print(tricky_word())").endswith("\n1\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_from_another_editor_is_updated(tmp_path, encoding):
    path = released_folder(tmp_path, {"def merge": "def merge(): 'é'\ncheck(merge)"}) / SECOND
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = source(cell).replace("\n", "\r\n") if "é" not in source(cell) else source(cell)
        del cell["id"]
    path.write_text(json.dumps(notebook, ensure_ascii=False), encoding)
    update(tmp_path)
    changed = set(sources(path)) ^ set(sources(notebooks()[2].path))
    assert len(changed) == 2 and all(text.startswith("def merge") for text in changed)


def test_a_damaged_renamed_or_newer_notebook_is_reported_and_left(tmp_path):
    folder = released_folder(tmp_path)
    first, fourth, fifth, sixth = (folder / notebooks()[n].path.name for n in (1, 4, 5, 6))
    first.write_bytes(first.read_bytes()[:500])
    (folder / SECOND).rename(folder / "mine.ipynb")
    shutil.copy(folder / THIRD, fourth)
    fifth.write_text(json.dumps({"cells": [], "metadata": {KEY: {"version": 2}}}))
    nbformat.write(v4.new_notebook(), sixth)
    left = {path: path.read_bytes() for path in [first, fourth, fifth, sixth, folder / "mine.ipynb"]}
    report = update(folder)
    assert all(path.read_bytes() == content for path, content in left.items())
    assert THIRD in report.updated and SECOND in report.added and report.renamed == {"mine.ipynb": SECOND}
    for why, cause in zip(
        report.left.values(), ["cut short", "a copy of 03", "newer", "none of"], strict=True
    ):
        assert cause in why and why in str(report)


def test_an_open_notebook_that_is_saved_over_the_update_is_updated_again(tmp_path):
    path = released_folder(tmp_path) / SECOND
    in_the_browser = path.read_text("utf-8").replace("    ...", "    return 'late'", 1)
    update(tmp_path)
    path.write_text(in_the_browser, "utf-8")
    assert update_waiting(tmp_path) and update(tmp_path).updated == [SECOND]
    assert "return 'late'" in path.read_text("utf-8") and len(list(tmp_path.glob("old_lessons/02*"))) == 2


def test_fresh_copies_need_no_update_and_are_never_overwritten(tmp_path):
    assert copy_lessons(tmp_path) == [lesson.path.name for lesson in notebooks()]
    shutil.copy(notebooks()[2].path, tmp_path)
    (tmp_path / THIRD).write_text("mine")
    before = files(tmp_path)
    assert not copy_lessons(tmp_path) and not update_waiting(tmp_path) and not update(tmp_path).updated
    assert files(tmp_path) == before


def test_only_the_courses_notebooks_lose_their_live_views():
    output = v4.new_output("display_data", {LIVE_VIEW: {}, "text/html": "picture"})
    other = v4.new_notebook(cells=[v4.new_code_cell("import ipywidgets", outputs=[output])])
    lesson = deepcopy(other)
    lesson.cells[0].source = "from bpe_course import widgets"
    for notebook, kinds in [(other, [LIVE_VIEW, "text/html"]), (lesson, ["text/html"])]:
        drop_live_views(notebook)
        assert list(notebook.cells[0].outputs[0].data) == kinds
