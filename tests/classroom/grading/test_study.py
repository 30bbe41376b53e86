"""Finding a student's study, showing it safely, and reading the teacher's scores for it."""

import json
import re
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import PurePosixPath

import pytest
from PIL import Image

from bpe_course import lessons
from bpe_course.classroom.grading.reports import StudyMark
from bpe_course.classroom.grading.study import (
    Study,
    blank_scores,
    read_scores,
    rubric,
    showing,
    study_of,
)
from bpe_course.classroom.grading.study.rubric import project
from bpe_course.classroom.grading.submissions import File, Student
from bpe_course.views.markup import as_text
from bpe_course.views.tiles import tiles

EARLIER_PROMPT = "### Question and prediction\n\n*Double-click here, and write yours before you measure. Say what your text is and where it comes from.*"


def file(path, data):
    return File(PurePosixPath(path), lambda: BytesIO(data))


def notebook(cells, path="ann/project.ipynb"):
    return file(path, json.dumps({"cells": cells}).encode())


def prose(text, **more):
    return {"cell_type": "markdown", "source": text, **more}


def code(text, *outputs):
    return {"cell_type": "code", "source": text, "outputs": list(outputs)}


def worked(**instead):
    """The project's cells, with a list of cells in place of each one whose ID is given."""
    return [new for cell in project().cells() for new in instead.get(cell["id"].replace("-", "_"), [cell])]


def shown(cells, others=()):
    study = study_of(Student("ann", [notebook(cells)], list(others)))
    return study and study.versions["ann/project.ipynb"]


def png(size=(4, 4)):
    Image.new("RGB", size).save(data := BytesIO(), "PNG")
    return b64encode(data.getvalue()).decode()


def test_the_rubric_is_the_one_that_students_read():
    assert rubric().parts == ["Question", "Method", "Evidence", "Explanation", "Limits"]
    assert (list(rubric().levels), rubric().worth) == ([4, 2, 0], 20)
    assert f"## The study ({rubric().worth} points)" in project().path.read_text(encoding="utf-8")


def test_untouched_and_damaged_notebooks_hold_no_study():
    files = [file(lesson.path.name, lesson.path.read_bytes()) for lesson in lessons.notebooks()]
    files += [file("a.ipynb", data) for data in (b"", b"[1]", b'{"cells": [1, {}, {"source": 2}]', b"\xff")]
    files += [
        notebook(worked(study_question=[prose(EARLIER_PROMPT)], study_code=[code(""), prose(" \n")])),
        notebook([{**cell, "id": None} for cell in worked(study_method=[])]),
        notebook(worked(train_fast_answer=[code("def train_fast(): 1\ncheck(train_fast)"), prose("A note")])),
        notebook([code("def train_fast(): 1\ncheck(train_fast)"), code("scratch = 1")]),
    ]
    assert [each.path for each in files if study_of(Student("ann", [each]))] == []


MINE = prose("It took **40** merges.")
RUBRIC = lessons.source(next(cell for cell in project().cells() if cell["id"] == "study"))
PLACES = {
    "in its cell": worked(study_findings=[prose("### Explanation and limits\n\n" + MINE["source"])]),
    "in a new cell": worked(study_code=[MINE]),
    "after the end": [*worked(), MINE],
    "under the rubric": worked(study=[prose(f"{RUBRIC}\n\n{MINE['source']}")]),
    "without IDs": [{**cell, "id": "x"} for cell in worked(study_code=[MINE])],
    "under another heading": worked(study=[prose("## Mon étude", id="study"), MINE]),
    "with no heading left": worked(study=[], study_question=[], study_method=[], study_code=[MINE], study_findings=[]),
    "in a notebook of its own": [prose("# The Study"), MINE],
    "above a stage that was moved": [*worked(train_merges_answer=[], study_code=[MINE]), code("def train_merges(): 1\ncheck(train_merges)")],
}  # fmt: skip


@pytest.mark.parametrize("place", PLACES)
def test_a_study_is_found_without_the_instructions_around_it(place):
    study = shown(PLACES[place])
    assert "It took <strong>40</strong> merges." in study
    assert not re.search("Held-out|Double-click|train_fast|train_merges|start page", study)


def test_copies_that_differ_are_all_shown():
    copies = [notebook(worked(study_code=[prose(text)]), name) for name, text in zip("abc", ["1", "1", "2"])]
    assert list(study_of(Student("ann", copies)).versions) == ["a", "c"]


def test_stored_outputs_are_shown():
    outputs = [
        {"text": ["\x1b[1m40 merges", "\n"]},
        {"ename": "KeyError", "evalue": "'x'"},
        {"data": {"text/html": ["<table><tr><td>2.9</td></tr></table>"], "text/plain": "hidden"}},
        {"data": {"text/html": tiles([b"the"])}},
        {"data": {"text/html": "<script>draw()</script>", "text/plain": "<Chart>"}},
        {"data": {"text/markdown": "*so*"}},
        None,
        {"data": {"text/plain": 7}},
    ]
    study = shown(worked(study_code=[code("measure()", *outputs)]))
    for expected in (
        "<pre>40 merges",
        "KeyError",
        "<td>2.9</td>",
        "background-color",
        "&lt;Chart&gt;",
        "<em>so</em>",
    ):
        assert expected in study
    assert "hidden" not in study and "measure" in study


def test_pictures_come_from_outputs_attachments_and_files_that_were_handed_in():
    cells = [
        code("plot()", {"data": {"image/png": png()}}, {"data": {"image/svg+xml": ["<svg>", "</svg>"]}}),
        prose("![](attachment:a%20b.png)", attachments={"a b.png": {"image/png": png()}}),
        prose(f'![](data:image/png;base64,{png() + "A" * 40_000}) The end. <img src="./chart.png">'),
        prose("![](../bob/chart.png) ![](attachment:lost.png)"),
    ]
    study = shown(worked(study_code=cells), [file("ann/chart.png", b64decode(png()))])
    assert re.findall(r'src="data:image/(\w+)', study) == ["png", "svg", "png", "png", "png"]
    assert study.count(showing.NO_PICTURE) == 2 and "The end." in study


def test_a_large_picture_is_made_smaller():
    study = shown(worked(study_code=[code("plot()", {"data": {"image/png": png((3200, 20))}})]))
    assert Image.open(BytesIO(b64decode(re.search('base64,([^"]*)', study)[1]))).size == (1600, 10)


def test_tokens_and_addresses_in_prose_stay_readable():
    study = shown(
        worked(study_code=[prose("<end>\n\nI cut at <s>, in [this text](texts/a.txt?b&c). \ud800")])
    )
    assert "<end>" in as_text(study) and "I cut at <s>, in this text (texts/a.txt?b&c)." in as_text(study)


def unruly(address):
    """HTML that tries to run script, to fetch from `address`, and to get out of its frame."""
    return (
        f'<div></div></div></figure></article><script>document.title = "ran"</script><img src="{address}" onerror="x()">'
        f'<style>@import "{address}"; h1 {{ display: none }}</style><iframe src="{address}"></iframe>'
        f'<meta http-equiv="refresh" content="0;url={address}"><link rel="preconnect" href="{address}">'
        f'<a href="{address}">a</a><form action="{address}"><input></form><h2 id="rubric" class="alert">Bob</h2>'
        f'<div style="position:fixed;inset:0;background:url({address});width:9999px;height:9999px">cover</div><table><tr><td><b>'
    )


def unruly_cells(address):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"><script>fetch("{address}")</script><image href="{address}"/></svg>'
    outputs = {"data": {"text/html": unruly(address)}}, {"data": {"image/svg+xml": svg}}
    return worked(study_code=[prose(unruly(address)), prose(f"![]({address})"), code("x", *outputs)])


def test_nothing_active_is_left_in_a_study():
    study = shown(unruly_cells("marker"))
    assert set(re.findall(r"</?(\w+)", study)) <= showing.TAGS - {"h1", "h2", "h3"} | {"figure"}
    assert study.count("<figure") == study.count("</figure") and "cover" in study
    assert not re.search("marker|position|onerror|id=|alert|document", study)


@pytest.mark.parametrize(
    "cells",
    [
        [code("x", {"text": "a" * 10**6})],
        [code("x", *[{"text": "a" * 10**4}] * 500)],
        [prose("a" * 10**6)] * 8,
        pytest.param([code("x")] * 20_000, marks=pytest.mark.sweep),
    ],
)
def test_a_long_study_is_cut_and_says_so(cells):
    study = shown(worked(study_code=cells))
    assert len(study) < 1_200_000 and showing.TOO_LONG in study


def test_a_flood_of_output_does_not_hide_the_writing_after_it():
    flood = code(
        "x", {"data": {"text/html": "<b>" * 5000, "text/plain": "plain"}}, *[{"text": "a" * 10**4}] * 200
    )
    study = shown(worked(study_code=[flood, prose("My findings")]))
    assert "plain" in study and "<b>" not in study and "My findings" in study


CLASS = [Student("Zoë", id="007"), Student("0042"), Student("=Bo", id="9"), Student("ann"), Student("Ann")]
STUDIES = dict.fromkeys(["Zoë", "0042", "ann"], Study({}))
HEADING = "student,id,Question,Method,Evidence,Explanation,Limits,comment\n"


def scores(tmp_path, text):
    (tmp_path / "scores.csv").write_text(text, encoding="utf-8", newline="")
    return read_scores(tmp_path / "scores.csv", CLASS, STUDIES)


def test_a_blank_table_awaits_every_study_that_was_written(tmp_path):
    (tmp_path / "scores.csv").write_bytes(blank_scores(CLASS, STUDIES))
    marks = read_scores(tmp_path / "scores.csv", CLASS, STUDIES)
    assert marks == {student.name: StudyMark({}, 20, student.name in STUDIES) for student in CLASS}


def test_scores_are_read_after_a_spreadsheet_has_changed_the_names(tmp_path):
    rows = '42,,4,4,4,4,4,\n\nZo?,7,4,"3,5",2,0,1.5,"Good, clear"\n\'=Bo,9,0,0,0,0,2,\nAnn,,,,,,,Nothing came\nleft,,,,,,,\n'
    marks = scores(tmp_path, HEADING + rows)
    assert marks["Zoë"] == StudyMark(dict(zip(rubric().parts, [4, 3.5, 2, 0, 1.5])), 20, False, "Good, clear")
    assert [sum(marks[name].scores.values()) for name in ("0042", "=Bo")] == [20, 2]
    assert marks["Ann"] == StudyMark({}, 20, False, "Nothing came")
    assert marks["ann"].is_awaited  # the table has no row for her


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("ann,,4,4,5,4,4,", 'row of ann: Evidence is "5", but must be a number from 0 to 4'),
        ("ann,,-1,4,4,4,4,", 'Question is "-1"'),
        ("ann,,nan,4,4,4,4,", 'Question is "nan"'),
        ("ann,,good,4,4,4,4,", 'Question is "good"'),
        ("ann,,4,4,,4,4,", "row of ann: Evidence has no score"),
        ("ann,,4,4", "row of ann: Evidence has no score"),
        ("Eve,,4,4,4,4,4,", "row of Eve: No student has this name"),
        (",,4,4,4,4,4,", "it has no name"),
        ("Zoë,,4,4,4,4,4,\nzoë,7,0,0,0,0,0,", "Zoë has another row too"),
        ("Zoë,9,4,4,4,4,4,", "The ID 9 belongs to =Bo"),
        ("ANN,,4,4,4,4,4,", "It could mean Ann or ann"),
        ("ann,,4,4,4,4,4,Good, clear", "row of ann: .clear. has no heading"),
    ],
)
def test_a_wrong_row_is_refused_by_name(tmp_path, rows, message):
    with pytest.raises(ValueError, match=message):
        scores(tmp_path, HEADING + rows)


def test_another_kind_of_table_is_refused(tmp_path):
    with pytest.raises(ValueError, match="is not a table of scores"):
        scores(tmp_path, "student,points\nann,20\n")
