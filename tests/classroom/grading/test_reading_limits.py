"""A notebook that would take hours to read costs only its own marks."""

import pytest

from bpe_course.classroom.grading import grade, student_work, time_limit
from bpe_course.classroom.grading.reading import read_notebook
from tests.support.learner import write_files

from .test_grading import COUNT, notebook, rows_of

pytestmark = pytest.mark.usefixtures("sandbox_runtime")
USES_X = COUNT.replace("seen = {}", "seen = {} if x else {}")
TANGLED = {
    "many changes": notebook("x = []", *(f"x.append({n})" for n in range(3000)), USES_X),
    "many pieces": notebook(COUNT, *(f"    y = {n}" for n in range(3000))),
    "many errors": notebook(COUNT, "x = (\n" * 30_000),
}


def marked(folder, files):
    grade(write_files(folder / "class", files), folder / "marks.csv", lessons="2", folders=True)
    return {who: row for (who, name), row in rows_of(folder / "marks.csv").items() if name == "count_pairs"}


@pytest.mark.sweep
def test_a_tangled_notebook_is_unreadable_and_the_class_is_marked(tmp_path, monkeypatch):
    monkeypatch.setattr(time_limit, "NOTEBOOK_SECONDS", 2)
    files = {f"{name}/work.ipynb": text for name, text in TANGLED.items()}
    rows = marked(tmp_path, files | {"zoe/work.ipynb": notebook("x = []", "x.append(1)\n" * 50, USES_X)})
    assert rows.pop("zoe")["result"] == "passed"
    assert [(row["result"], "tangled" in row["feedback"]) for row in rows.values()] == [
        ("unreadable", True)
    ] * 3


def test_a_student_whose_time_is_used_up_has_no_more_notebooks_read(tmp_path, monkeypatch):
    monkeypatch.setattr(student_work, "READING_SECONDS", 0)
    assert marked(tmp_path, {"ann/work.ipynb": notebook(COUNT)})["ann"]["result"] == "unreadable"


def test_too_much_code_is_refused_before_it_is_parsed():
    with pytest.raises(ValueError, match="over 2,000,000 characters"):
        read_notebook(notebook("x = [" + "1," * 10**6 + "]").encode())
