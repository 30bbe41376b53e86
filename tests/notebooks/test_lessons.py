"""The notebooks as stored, and as they run. nbval compares their outputs besides."""

import json
import re
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from nbformat import v4

from authoring.callouts import framed, unframed
from authoring.contents import with_table
from authoring.figures import faults, measuring_code
from authoring.running import run
from authoring.store import TIMING, without_noise
from bpe_course.exercises.catalogue import catalogue
from bpe_course.exercises.solutions import solution_code
from bpe_course.lessons import ANSWER, exercise_set_by, lessons, notebooks, numbers
from tests.support.downloads import data_folder_with

ROOT = Path(__file__).parents[2]
NO_NETWORK = """
import socket
def refuse(*args, **options):
    raise OSError("the network is gone")
socket.socket.connect = socket.getaddrinfo = refuse
"""
NOTICE = "which is missing"


def each(some):
    return pytest.mark.parametrize("lesson", some, ids=lambda lesson: lesson.path.stem)


def read(lesson):
    return nbformat.read(lesson.path, as_version=4)


def cells(notebook, kind):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def run_offline(notebook, folder, then):
    """What the notebook shows with no network and this data folder, and what `then` prints."""
    notebook = deepcopy(notebook)
    notebook.cells.insert(0, v4.new_code_cell(NO_NETWORK))
    elsewhere = {"PIP_NO_INDEX": "1", "TIKTOKEN_CACHE_DIR": "", "HF_HOME": str(folder / "empty")}
    notebook, printed = run(notebook, then, BPE_COURSE_DATA=str(folder), **elsewhere)
    shown = json.dumps([cell.outputs for cell in cells(notebook, "code")])
    assert "has a fault" not in shown
    return shown, printed


@each(notebooks())
def test_stored_executed_and_clean(lesson):
    notebook = read(lesson)
    nbformat.validate(notebook)
    code = cells(notebook, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [out for out in outputs if out.output_type == "error" or out.get("name") == "stderr"]
    assert not re.search(f"widget-state|site-packages|/home/|/root/|/tmp/|{NOTICE}", json.dumps(notebook))
    assert without_noise(deepcopy(notebook), before=[]) == notebook
    assert not any(re.fullmatch(r"\d\d-\d\d", cell.id) for cell in notebook.cells)


@each(lessons())
def test_a_lesson_has_its_parts(lesson):
    notebook = read(lesson)
    prose = "\n".join(cell.source for cell in cells(notebook, "markdown"))
    assert lesson.minutes and lesson.part and lesson.summary and 2 <= len(lesson.exercises) <= 5
    assert prose.count("**Predict.**") == prose.count("<summary>Show the answer") >= 3
    ending = "## What to remember.*## Check yourself.*What we measured.*What we did not.*Further reading"
    assert re.search(ending, prose, re.S)
    onward = [*notebooks(), notebooks()[0]][notebooks().index(lesson) + 1]
    assert f"({onward.path.name})" in notebook.cells[-1].source
    assert not any("✓" in str(cell.outputs) for cell in notebook.cells if exercise_set_by(cell))
    assert f"## {lesson.title}\n" in (ROOT / "docs/lesson-notes.md").read_text(encoding="utf-8")


@each(lessons())
def test_predicts_exercises_and_the_summary_are_framed(lesson):
    for cell in cells(read(lesson), "markdown"):
        is_special = re.search(
            r"\*\*Predict\.|### (Exercise|Bug hunt|Challenge)|## What to remember", cell.source
        )
        assert (cell.source != unframed(cell.source)) == bool(is_special), cell.source
        assert framed(cell.source) == cell.source


@each(lessons())
def test_a_lesson_opens_with_the_map(lesson):
    assert any(cell.source.startswith("show.overview(") for cell in read(lesson).cells[:4])


def test_no_two_lessons_share_a_cell_id():
    """An update follows a cell from one lesson to another by its ID."""
    ids = [cell["id"] for lesson in notebooks() for cell in lesson.cells()]
    assert len(ids) == len(set(ids))


@each(lessons())
def test_three_recall_questions_explain_every_choice(lesson):
    for question in read(lesson).cells[-4:-1]:
        verdicts = re.findall(r"</summary>\s+(Yes|No)\. \S", question.source)
        assert sorted(verdicts) == ["No", "No", "Yes"]


@each(lessons())
def test_a_learners_copy_shows_no_answer_to_a_predict(lesson):
    asked = False
    for cell in lesson.for_learner()["cells"]:
        text = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            asked = "**Predict.**" in text or (asked and not unframed(text).startswith("#"))
        elif asked and cell["outputs"] and not exercise_set_by(cell):
            assert "widgets." in text, f"tag this cell {ANSWER}: {text}"
        else:
            asked = asked and not cell["outputs"] and ANSWER not in cell["metadata"].get("tags", [])


def test_every_exercise_is_set_once():
    assert sorted(name for lesson in notebooks() for name in lesson.exercises) == sorted(catalogue())


def test_the_tables_of_lessons_are_up_to_date():
    readme, start = (ROOT / "README.md").read_text(encoding="utf-8"), read(notebooks()[0]).cells[0].source
    assert (with_table(readme, "notebooks/"), with_table(start)) == (readme, start)
    assert all(lesson.path.name in readme and lesson.path.name in start for lesson in notebooks()[1:])


def test_lesson_numbers_read_as_a_sentence():
    chosen = [lesson for lesson in lessons() if lesson.number in (1, 2, 6, 7, 8, 11)]
    assert (numbers(chosen), numbers(chosen[:1])) == ("1, 2, 6 to 8 and 11", "1")


@pytest.mark.parametrize(
    "path",
    [*(lesson.path for lesson in notebooks()), *sorted(ROOT.glob("d*/**/*.md")), ROOT / "README.md"],
    ids=lambda path: str(path.relative_to(ROOT)),
)
def test_no_link_is_dead(path):
    links = re.findall(r"\]\((?!https:)([\w./-]+)(?:#([\w-]+))?\)", path.read_text(encoding="utf-8"))
    for file, heading in links:
        assert (path.parent / file).exists()
        if heading:
            headings = re.findall(r"(?m)^#+ (.*)", (path.parent / file).read_text(encoding="utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


@pytest.mark.sweep
@pytest.mark.usefixtures("lesson_text", "gpt_vocabularies", "hub_tokenizers", "model_weights")
@each(lessons())
def test_solved_it_needs_only_its_own_downloads_and_its_figures_are_true(lesson, tmp_path):
    notebook = read(lesson)
    for cell in notebook.cells:
        if name := exercise_set_by(cell):
            cell.source = f"{solution_code(catalogue()[name])}\n\nassert (said := check({name})).passed, said"
    folder = data_folder_with(lesson.downloads, tmp_path)
    shown, printed = run_offline(notebook, folder, then=measuring_code(notebook))
    assert NOTICE not in shown
    assert list(faults(notebook, printed)) == []


@pytest.mark.sweep
@each([lesson for lesson in lessons() if set(lesson.downloads) - {"lesson text"}])
def test_it_runs_to_its_end_with_only_the_lesson_text(lesson, tmp_path, lesson_text):
    folder = data_folder_with(["lesson text"], tmp_path)
    shown, printed = run_offline(read(lesson), folder, then="print('end')")
    assert printed == "end\n" and NOTICE in shown


def test_a_timing_is_stored_again_only_when_its_cell_changes():
    def timed(source, seconds):
        output = v4.new_output("stream", text=seconds)
        return v4.new_code_cell(source, outputs=[output], metadata={"tags": [TIMING], "scrolled": True})

    notebook = v4.new_notebook(cells=[timed("same()", "2 s"), timed("edited()", "2 s")])
    same, edited = without_noise(notebook, before=[timed("same()", "1 s"), timed("original()", "1 s")]).cells
    assert (same.outputs[0].text, edited.outputs[0].text, same.metadata) == ("1 s", "2 s", {"tags": [TIMING]})


@pytest.mark.parametrize(
    ("prose", "fault"),
    [
        ("It falls to 1.48 here.", None),
        ("It falls to 1.46 here.", "should say 'falls to 1.48'"),
        ("It falls to 1.485.", "should say"),
        ("It falls to 1.48, from 6.33.", "the figure 6.33"),
    ],
)
def test_a_figure_that_drifts_is_caught(prose, fault):
    notebook = v4.new_notebook(cells=[v4.new_markdown_cell(prose)])
    found = " ".join(faults(notebook, json.dumps([["falls to 1.48"]])))
    assert fault in found if fault else not found


def test_each_route_names_sections_that_exist():
    start = read(notebooks()[0]).cells
    stops = re.findall(r'\| \[(\d+)\]\(.*?\) \| Stop at "(.*)"', "\n".join(cell.source for cell in start))
    teaching = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    for number, words in re.findall(r"[Ll]esson (\d+)((?:(?![Ll]esson)[^|\n])*)", teaching):
        stops += [(number, section) for section in re.findall(r'"(.*?)"', words)]
    assert len(stops) > 10
    for number, section in stops:
        assert any(f"## {section}" in cell.source for cell in read(notebooks()[int(number)]).cells), section
