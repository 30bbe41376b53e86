"""`bpe-course grade`, on the notebooks that a class really hands in. The class is marked once, for all the tests."""

import csv
import json
from collections import Counter

import pytest

from bpe_course import lessons
from bpe_course.answers import isolation
from bpe_course.answers.borrowing import is_pasted
from bpe_course.answers.cells import statements_in
from bpe_course.answers.program import Program
from bpe_course.classroom.grading import grade
from bpe_course.classroom.grading.reading import read_notebook
from bpe_course.classroom.grading.versions import versions
from bpe_course.cli import main
from bpe_course.exercises.catalogue import catalogue
from bpe_course.exercises.solutions import plain_source, solution_code
from bpe_course.views.markup import as_text
from tests.support.learner import RELEASED, write_files, zipped

pytestmark = pytest.mark.usefixtures("sandbox_runtime")

LESSON = next(lesson for lesson in lessons.notebooks() if lesson.number == 2)
FILE = LESSON.path.name
COUNT = """def count_pairs(tokens):
    seen = {}
    for pair in zip(tokens, tokens[1:]):
        seen[pair] = seen.get(pair, 0) + 1
    return seen
"""
MERGE = """def merge(tokens, pair):
    out, fresh = [], False
    for token in tokens:
        if fresh and (out[-1], token) == pair:
            out[-1], fresh = out[-1] + token, False
        else:
            out, fresh = out + [token], True
    return out
"""
LEARN = """def learn_merges(text, limit):
    row, out = list(text), []
    while len(out) < limit and max((seen := count_pairs(row)).values(), default=0) > 1:
        out.append(max(seen, key=seen.get))
        row = merge(row, out[-1])
    return out
"""
WRONG = COUNT.replace("tokens[1:]", "tokens[1:-1]")
STUB = "def count_pairs(tokens):\n    ...\n"
SHORT = "def count_pairs(tokens):\n    return Counter(zip(tokens, tokens[STEP['next']:]))\n"


def cell(source, kind="code", **more):
    return {"cell_type": kind, "source": source, "metadata": {}, **more}


def notebook(*cells):
    return json.dumps({"cells": [cell(c) if isinstance(c, str) else c for c in cells], "nbformat": 4})


def lesson(*more, cells=None, **instead):
    """Lesson 2, with a list of cells in place of each exercise's, and `more` at the top."""
    result = list(more)
    for given in cells or json.loads(LESSON.path.read_bytes())["cells"]:
        result += instead.get(lessons.exercise_set_by(given), [given])
    return notebook(*result)


def released(start):
    name = next(name for name in RELEASED if name.startswith(start))
    return [cell(source, kind) for _, kind, source in RELEASED[name]]


def contents(folder):
    return {p: (p.is_file() and p.read_bytes(), p.stat().st_mtime_ns) for p in [folder, *folder.rglob("*")]}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {(row["student"], row["exercise"]): row for row in csv.DictReader(file)}


NOISE = [
    "1 / 0",
    "def oops(:",
    "name = input()",
    "%pip install nothing",
    "!ls",
    "while True:\n    pass",
    "exit()",
]
PASSED = {"output_type": "stream", "name": "stdout", "text": "✓ count_pairs passes."}
HEAD, TAIL = COUNT.split("    for")
RIGHT = {  # each of these has a right count_pairs
    "solved": lesson(count_pairs=[COUNT + "check(count_pairs)"], merge=[MERGE], learn_merges=[LEARN]),
    "copied": lesson(count_pairs=[STUB, COUNT, COUNT, WRONG, STUB]),
    "split": lesson(count_pairs=[HEAD, "    for" + TAIL, "check(count_pairs)"]),
    "markdown": lesson(count_pairs=[cell(COUNT + "\ncheck(count_pairs)", "markdown")]),
    "new cell": lesson(COUNT),
    "noise": lesson(*NOISE, count_pairs=[f"%%time\n%pip install x\nprint('a'\n{COUNT}x = = 1\nwhile True: pass"]),
    "moved": lesson(count_pairs=[SHORT, "STEP = start()", "STEP['next'] = 1", "def start(): return {}", "from collections import Counter"]),
    "stuck helper": lesson(count_pairs=["from collections import Counter\nSTEP = {'next': 1}", "while True:\n    STEP['x'] = 1", SHORT]),
    "older": lesson(cells=released("02"), count_pairs=[COUNT]),
    "bare": notebook(COUNT),
    "=1+1": lesson(count_pairs=[COUNT.replace("\n", "\r\n")]),
}  # fmt: skip
OTHERS = {
    "deleted": lesson(count_pairs=[], merge=[MERGE.replace("):", ")", 1)], learn_merges=[LEARN]),
    "wrong": lesson(count_pairs=[cell(WRONG, outputs=[PASSED])]),
    "own check": lesson(count_pairs=["def check(f): print('passes')", WRONG + "check(count_pairs)"]),
    "endless": lesson(count_pairs=["def count_pairs(tokens):\n    while True: pass"]),
    "exits": lesson(count_pairs=["import os\ndef count_pairs(tokens):\n    os._exit(0)"]),
    "greedy": lesson(count_pairs=["def count_pairs(tokens):\n    return len(bytes(2**30))"]),
    "markup": lesson(count_pairs=["def count_pairs(t):\n    open('litter', 'w')\n    raise ValueError('<script>')"]),
    "imports": lesson(count_pairs=["from bpe_core.plain import count_pairs"], merge=["def merge(t, p):\n    from bpe_core import plain as q\n    return q.merge(t, p)"], learn_merges=["import bpe_core as bpe\ndef learn_merges(t, n):\n    return bpe.train(t, n, base='chars', split='none').pairs"]),
    "pasted": lesson(count_pairs=[solution_code(catalogue()["count_pairs"])], merge=[plain_source(catalogue()["merge"])]),
    "later": notebook("from bpe_course import yours\nmerge = yours('merge')", "import functools\ndef replay(text, merges):\n    return functools.reduce(merge, merges, list(text))"),
    "old release": lesson(cells=released("01"), build_vocab=["def build_vocab(p):\n    return sorted({*p})\ncheck(build_vocab)"], encode_words=["def encode_words(t, v):\n    return [v.index(w) if w in build_vocab(v) else None for w in t.split()]"]),
}  # fmt: skip
UNREADABLE = {
    "cut.ipynb": (RIGHT["solved"][:5000], "cut short"),
    "empty.ipynb": ("", "empty"),
    "pdf.ipynb": (b"%PDF-1.7\n\xff\xfe", "not a notebook"),
    "list.ipynb": ("[1]", "no list of cells"),
    "other.ipynb": (notebook("print(1)"), "none of the course's exercises"),
    "essay.pdf": ("%PDF", "only essay.pdf"),
    "torn.zip": (zipped({FILE: RIGHT["bare"]})[:50], "only torn.zip"),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marking")
    files = {f"{name}.ipynb": text for name, text in (RIGHT | OTHERS).items()}
    files |= {name: text for name, (text, _) in UNREADABLE.items()}
    files |= {
        "modular/a.ipynb": notebook("from mine import count_pairs\ncheck(count_pairs)"),
        "modular/mine.py": COUNT,
    }
    before = contents(write_files(folder / "class", files))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(isolation, "STEP_SECONDS", 1)
        assert (
            main(["grade", str(folder / "class"), "--csv", str(folder / "marks.csv"), "--lessons", "1-3"])
            == 0
        )
    return folder, before


@pytest.fixture(scope="module")
def rows(marked):
    return rows_of(marked[0] / "marks.csv")


def results(rows, student):
    return [rows[student, name]["result"] for name in LESSON.exercises]


def test_a_row_for_each_student_and_exercise(rows):
    assert list(rows["solved", "merge"]) == ["student", "lesson", "exercise", "result", "points", "feedback"]
    solved = [
        (r["lesson"], r["exercise"], r["result"], r["points"])
        for r in rows.values()
        if r["student"] == "solved" and r["lesson"] == "2"
    ]
    assert solved == [("2", name, "passed", "1") for name in LESSON.exercises]
    assert {row["points"] for row in rows.values() if row["result"] != "passed"} == {"0"}


@pytest.mark.parametrize("student", [*list(RIGHT)[1:-1], "'=1+1", "modular"])
def test_a_right_answer_keeps_its_mark(rows, student):
    assert results(rows, student) == ["passed", "unsolved", "unsolved"], rows[student, "count_pairs"]


def test_a_lost_helper_costs_only_its_own_mark(rows):
    assert results(rows, "deleted") == ["unsolved", "failed", "passed"]
    assert "SyntaxError" in rows["deleted", "merge"]["feedback"]


def test_earlier_lessons_and_older_releases(rows):
    assert (rows["later", "replay"]["lesson"], rows["later", "replay"]["result"]) == ("3", "passed")
    assert rows["later", "merge"]["feedback"] == "Lesson 2 is missing: it was not handed in."
    assert rows["old release", "encode_words"]["result"] == "passed"
    assert ("old release", "build_vocab") not in rows


@pytest.mark.parametrize(
    ("student", "says"),
    [
        ("wrong", "last pair"),
        ("own check", "last pair"),
        ("endless", "did not finish"),
        ("exits", "Python closed"),
        ("markup", "ValueError: <script>"),
        ("greedy", "MemoryError"),
    ],
)
def test_a_wrong_answer_fails_with_the_diagnosis_of_check(rows, student, says):
    assert rows[student, "count_pairs"]["result"] == "failed"
    assert says in rows[student, "count_pairs"]["feedback"]


def test_borrowed(rows):
    assert results(rows, "imports") == ["borrowed"] * 3
    assert results(rows, "pasted") == ["borrowed", "borrowed", "unsolved"]


@pytest.mark.parametrize("file", UNREADABLE)
def test_unreadable_has_its_cause(rows, file):
    student = file.partition(".")[0]
    assert results(rows, student) == ["unreadable"] * 3
    assert UNREADABLE[file][1] in rows[student, "merge"]["feedback"]


def test_submissions_are_unchanged(marked):
    assert contents(marked[0] / "class") == marked[1]


def test_pages(marked, rows):
    pages = marked[0] / "marks-feedback"
    assert len(list(pages.glob("students/*.html"))) == len({student for student, _ in rows})
    own = (pages / "students/markup.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in own and "litter" in own and "href" not in own
    everyone = (pages / "index.html").read_text(encoding="utf-8")
    assert "<script" not in own + everyone
    assert "last pair" in everyone and "students/wrong.html" in everyone
    assert "def merge(tokens, pair)\n" in as_text(
        (pages / "students/deleted.html").read_text(encoding="utf-8")
    )


def test_everybody_is_marked_out_of_the_same_total(marked, rows):
    with (marked[0] / "marks-totals.csv").open(encoding="utf-8-sig") as file:
        totals = {row["student"]: (row["points"], row["out_of"]) for row in csv.DictReader(file)}
    assert totals["solved"] == ("3", "10") and {out_of for _, out_of in totals.values()} == {"10"}
    assert set(Counter(student for student, _ in rows).values()) == {10}


def test_a_name_on_the_roster_with_no_file_has_unsolved_rows(tmp_path):
    write_files(tmp_path, {"class/gus_lesson2.ipynb": RIGHT["bare"], "roster.txt": "gus\nann\n"})
    grade(tmp_path / "class", tmp_path / "marks.csv", roster=tmp_path / "roster.txt")
    rows = rows_of(tmp_path / "marks.csv")
    assert results(rows, "gus")[0] == "passed" and results(rows, "ann") == ["unsolved"] * 3


@pytest.mark.sweep
def test_of_several_versions_the_best_counts_and_of_equals_the_latest(tmp_path):
    pasted, other = solution_code(catalogue()["count_pairs"]), COUNT.replace("+ 1", "+ 2")
    tries = {"own": [COUNT, pasted], "pasted": [pasted, WRONG], "wrong": [other, WRONG, STUB]}
    files = {f"{name}.ipynb": lesson(count_pairs=cells) for name, cells in tries.items()}
    grade(write_files(tmp_path / "class", files), tmp_path / "marks.csv")
    rows = rows_of(tmp_path / "marks.csv")
    assert [rows[name, "count_pairs"]["result"] for name in tries] == ["passed", "borrowed", "failed"]
    assert "last pair" in rows["wrong", "count_pairs"]["feedback"]


def test_cells_are_read_first_in_the_order_that_they_ran():
    ran = [cell("N = 1", execution_count=3), cell("N = 2", execution_count=1)]
    read = read_notebook(notebook(*ran, cell("def f(): return N", execution_count=2)).encode())
    assert [program.function()() for program in versions("f", read, {})][:2] == [1, 2]


@pytest.mark.parametrize(("name", "is_known"), [("count_pairs", False), ("replay", False), ("merge", True)])
def test_without_its_comment_only_a_long_solution_is_known_as_pasted(name, is_known):
    exercise = catalogue()[name]
    assert is_pasted(exercise, Program.of(name, statements_in(plain_source(exercise)))) == is_known


def test_a_message_that_is_a_formula_stays_text(tmp_path):
    grade(
        write_files(tmp_path / "class", {"@a.ipynb": "", "=b.ipynb": "", "-c.ipynb": ""}),
        tmp_path / "marks.csv",
    )
    rows = rows_of(tmp_path / "marks.csv")
    assert sorted(rows) == [("'-c", ""), ("'=b", ""), ("'@a", "")]
    assert rows["'=b", ""]["feedback"] == "'=b.ipynb: It is empty."


def test_untouched_notebooks_of_both_releases_have_no_answers(tmp_path, capsys):
    files = {f"new/{each.path.name}": each.path.read_bytes() for each in lessons.notebooks()}
    files |= {f"old/{name}": notebook(*released(name)) for name in RELEASED}
    grade(write_files(tmp_path / "class", files), tmp_path / "marks.csv", lessons="1-project")
    rows = rows_of(tmp_path / "marks.csv")
    assert {row["result"] for row in rows.values()} == {"unsolved"}
    set_now = [name for each in lessons.notebooks() for name in each.exercises]
    assert [name for student, name in rows if student == "new" and name in set_now] == set_now
    assert "not yet fixed" in rows["new", "replay_in_chunks"]["feedback"]
    assert "2/2" in capsys.readouterr().err


BARE = RIGHT["bare"]


@pytest.mark.parametrize(
    "cells",
    [
        ["T = {}", "for i in range(3):\n    T[i] = i"],
        ["T = []", "T += [0]", "T.extend([1, 2])"],
        ["T = {}\ndef fill():\n    T.update({0: 0, 1: 1, 2: 2})", "fill()"],
        ["T = []\ndef fill(x):\n    x.extend(range(3))", "fill(T)"],
        ["try:\n    from nowhere import T\nexcept ImportError:\n    T = [0, 1, 2]\nprint T"],
        [cell("My table:\n```python\nT = [0, 1, 2]\n```", "markdown")],
    ],
)
def test_an_answer_comes_with_all_that_it_needs_and_no_more(cells):
    read = read_notebook(
        notebook(*cells, "print(T, 1 / 0)", "def f():\n    return len(T)", "f(1 / 0)").encode()
    )
    assert versions("f", read, {})[0].function()() == 3


TEACHERS_FILE = """from bpe_course import Exercise


def longest_token(tokens):
    return max(tokens, key=len)


EXERCISES = [
    Exercise(
        longest_token,
        cases=lambda: [(["a", "bb"],), (["ccc", "d"],), (["e", "f"],)],
        hints=["`max` takes a `key`."],
        mistakes={"That is the last in the alphabet.": max},
        points=3,
    )
]
"""


def test_a_teachers_own_exercise(tmp_path):
    files = {
        "class/ann.ipynb": notebook("def longest_token(t):\n    return sorted(t, key=lambda x: -len(x))[0]"),
        "class/bo.ipynb": notebook("def longest_token(t):\n    return max(t)"),
        "class/cy.ipynb": lesson(),
        "class/di.ipynb": notebook("from course_exercises import longest_token\ncheck(longest_token)"),
        "week3.py": TEACHERS_FILE,
    }
    write_files(tmp_path, files)
    grade(tmp_path / "class", tmp_path / "marks.csv", tmp_path / "pages", tmp_path / "week3.py")
    rows = [row for (_, name), row in rows_of(tmp_path / "marks.csv").items() if name == "longest_token"]
    assert [(row["result"], row["points"]) for row in rows] == [("passed", "3"), ("failed", "0"), ("unsolved", "0"), ("borrowed", "0")]  # fmt: skip
    assert "last in the alphabet" in rows[1]["feedback"]
    assert TEACHERS_FILE in (LESSON.path.parents[1] / "docs/marking.md").read_text(encoding="utf-8")


@pytest.mark.sweep
def test_the_project_is_marked_by_its_points(tmp_path):
    own = "def ids_to_text(ids, merges, special):\n    v = [bytes([i]) for i in range(256)] + [a + b for a, b in merges] + [s.encode() for s in special]\n    return b''.join(v[i] for i in ids).decode(errors='replace')"
    ours = "from bpe_core import plain\ndef train_merges(text, limit, split):\n    return plain.train_bytes(text, limit, split)"
    grade(write_files(tmp_path / "class", {"ann.ipynb": notebook(own, ours)}), tmp_path / "marks.csv")
    rows = rows_of(tmp_path / "marks.csv")
    assert list(rows["ann", "ids_to_text"].values())[1:5] == ["project", "ids_to_text", "passed", str(catalogue()["ids_to_text"].points)]  # fmt: skip
    assert [rows["ann", name]["result"] for name in ("train_merges", "train_fast")] == [
        "borrowed",
        "unsolved",
    ]


def test_marking_again_beside_the_submissions_ignores_its_own_files(tmp_path):
    write_files(tmp_path, {"ann.ipynb": lesson(), "bo.ipynb": lesson(), "cy.ipynb": lesson()})
    grade(tmp_path, tmp_path / "marks.csv")
    (tmp_path / "cy.ipynb").unlink()
    grade(tmp_path, tmp_path / "marks.csv")
    assert {student for student, _ in rows_of(tmp_path / "marks.csv")} == {"ann", "bo"}
    assert sorted(path.stem for path in tmp_path.glob("marks-feedback/students/*")) == ["ann", "bo"]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("nowhere --csv m.csv", "There is no nowhere"),
        ("site --csv m.csv", "holds no notebooks"),
        ("torn.zip --csv m.csv", "cannot be opened as a zip"),
        ("class --csv class/ann.ipynb", "cannot be saved as"),
        ("class --csv m.csv --pages site", "did not write it"),
        ("class --csv m.csv --exercises none.py", "no file none.py"),
        ("class --csv m.csv --exercises bad.py", "define a list EXERCISES"),
    ],
)
def test_a_slip_in_the_command_is_explained_and_writes_nothing(
    tmp_path, monkeypatch, capsys, arguments, says
):
    monkeypatch.chdir(
        write_files(
            tmp_path, {"class/ann.ipynb": BARE, "site/index.html": "mine", "torn.zip": "PK", "bad.py": ""}
        )
    )
    before = contents(tmp_path)
    assert main(["grade", *arguments.split()]) == 1
    assert says in capsys.readouterr().err
    assert contents(tmp_path) == before
