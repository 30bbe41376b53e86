"""A course folder of an earlier release opens whole, and work follows a lesson that is renumbered or renamed."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from bpe_course import lessons
from bpe_course.classroom.grading.assignment import work_in
from bpe_course.classroom.grading.reading import read_notebook
from bpe_course.exercises.catalogue import catalogue, find
from bpe_course.lessons import digest, exercise_set_by, first_id, notebooks, source
from bpe_course.workspace import copy_lessons, folder, progress_in, update, update_waiting, updating
from bpe_course.workspace.copies import KEY, Copy
from bpe_course.workspace.record import PLACE
from tests.support.learner import in_bare_python, in_kernel
from tests.support.styles import PLAIN

SAVED = Path(__file__).parents[1] / "saved"
LESSONS = json.loads((SAVED / "lessons-1.1.json").read_bytes())
KEPT = ["count_pairs", "replay", "decode", "tokens_per_word", "merges_needed", "learn_merges"]
USE = "(learn_merges('abab', 9), replay('ab', [('a', 'b')]), decode([1], 'ab'), merges_needed([2, 1], 1))"
GIVES = ([("a", "b")], ["ab"], "b", 1)


@pytest.fixture
def old(tmp_path):
    """As release 1.1 left it, with a note of the learner's in every exercise."""
    for name, rows in LESSONS.items():
        cells = [{"id": i, "cell_type": kind, "source": text, "metadata": {}} for i, kind, text in rows]
        given = " ".join(f"{cell['id']}:{digest(cell['source'])}" for cell in cells)
        for cell in filter(exercise_set_by, cells):
            cell["source"] = f"# mine\n{cell['source']}"
        mark = {"version": 1, "lesson": name, "given": given}
        (tmp_path / name).write_text(json.dumps({"cells": cells, "metadata": {KEY: mark}}))
    (tmp_path / PLACE).parent.mkdir()
    shutil.copy(SAVED / "progress-1.1.json", tmp_path / PLACE)
    shutil.copy(SAVED / "my_tokenizer-1.1.txt", tmp_path / "my_tokenizer.py")
    return tmp_path


def answers_in(path):
    cells = json.loads(path.read_bytes())["cells"]
    return {exercise_set_by(cell): source(cell) for cell in cells if source(cell).startswith("# mine")}


def test_an_update_keeps_every_answer_and_each_is_still_known(old):
    before = {path: answers_in(path) for path in old.glob("*.ipynb")}
    assert not update(old).left and not update_waiting(old)
    assert {path: answers_in(path) for path in before} == before
    names = [name for answers in before.values() for name in answers]
    assert len(names) == 62 and [find(name).name for name in names] == names
    assert progress_in(old).passed == set(KEPT)


def test_kept_answers_serve_lessons_and_outlive_a_new_pass(old):
    assert "on our" not in in_kernel(old, f"yours(*{KEPT})")
    said = in_kernel(old, PLAIN, "check(count_pairs)")
    assert "Kept in" in said and "Your kept learn_merges" in said
    assert in_bare_python(old, USE) == GIVES and in_bare_python(old, "callable(tokens_per_word)")
    assert (old / "my_tokenizer.py").read_text("utf-8").count("def merge(") == 1


def test_the_file_is_written_again_from_the_record_alone(old):
    (old / "my_tokenizer.py").unlink()
    in_kernel(old, "def make_vocab(a, m): return [*a, *(x + y for x, y in m)]", "check(make_vocab)")
    assert in_bare_python(old, USE) == GIVES


def test_a_lessons_id_is_the_name_that_it_was_released_with():
    assert [lesson.id for lesson in notebooks()] == list(map(first_id, LESSONS))


def test_work_follows_a_lesson_that_is_renumbered_and_renamed(old, tmp_path_factory, monkeypatch):
    second = notebooks()[2]
    path = Path(shutil.copy(second.path, tmp_path_factory.mktemp("later") / "07_gluing.ipynb"))
    later = tuple(replace(each, path=path, number=7, title="7. Gluing") if each is second else each for each in notebooks())  # fmt: skip
    for module in "lessons", "workspace.folder", "workspace.updating", "classroom.grading.assignment":
        monkeypatch.setattr(f"bpe_course.{module}.notebooks", lambda: later)
    copy = old / second.path.name
    before = answers_in(copy)
    assert work_in(read_notebook(copy.read_bytes()), "x.ipynb")["merge"] == "7"
    assert copy_lessons(old) == [] and folder.copy_of(later[2], old) == copy
    assert path.name in update(old).updated and not copy.exists()
    assert answers_in(old / path.name) == before and not update_waiting(old)
    assert lessons.Lesson.read(path).id == Copy.parse((old / path.name).read_bytes(), path.name).lesson_id


def test_a_lesson_that_is_saved_during_the_update_is_not_overwritten(old, monkeypatch):
    path, real = old / notebooks()[2].path.name, updating.merged
    saved = path.read_bytes().replace(b"# mine", b"# mine, and newer")

    def merged_while_saving(copy, cells):
        if copy.lesson == path.name:
            path.write_bytes(saved)
        return real(copy, cells)

    monkeypatch.setattr(updating, "merged", merged_while_saving)
    assert "saved during the update" in update(old).left[path.name] and path.read_bytes() == saved
