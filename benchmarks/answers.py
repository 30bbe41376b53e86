"""How long checking and marking take: `python -m benchmarks.answers`."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat

from bpe_course.exercises.catalogue import catalogue
from bpe_course.exercises.solutions import plain_source
from bpe_course.lessons import exercise_set_by, lessons

STUDENTS, ROUNDS = 60, 5
SET_UP = "from collections import Counter\nfrom bpe_course import check, yours"
IN_A_KERNEL = """
import json, sys, time
from pathlib import Path
from IPython import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("from bpe_course.workspace import copy_lessons; copy_lessons(__import__('pathlib').Path())", True)
seconds = {}
for label, cell, name in json.loads(sys.argv[1]):
    shell.run_cell(cell, True)
    start = time.perf_counter()
    shell.run_cell(f"said = str(check({name}))", True)
    seconds[label] = time.perf_counter() - start
    assert "Kept in" in shell.user_ns["said"], shell.user_ns["said"]
print(json.dumps(seconds))
"""


def answer(name: str, mark: object = "own") -> str:
    """Give a right answer that is not the solution's text."""
    return plain_source(catalogue()[name]).replace("tokens", f"tokens_{mark}")


def run(folder: str, *arguments: str) -> str:
    return subprocess.check_output(
        [sys.executable, *arguments], cwd=folder, encoding="utf-8", errors="replace"
    )


def checks() -> dict[str, float]:
    """Time six kinds of check, in one new kernel."""
    steps = [
        ("the kernel's first", f"{SET_UP}\n{answer('count_pairs')}", "count_pairs"),
        ("a new answer", answer("merge"), "merge"),
        ("one that calls two others", answer("learn_merges"), "learn_merges"),
        ("one that is lent a helper", f"merge = yours('merge')\n{answer('replay')}", "replay"),
        ("the same again", answer("replay"), "replay"),
        ("a changed answer that two others call", answer("merge", "new"), "merge"),
    ]
    with TemporaryDirectory() as folder:
        seconds: dict[str, float] = json.loads(
            run(folder, "-c", IN_A_KERNEL, json.dumps(steps)).splitlines()[-1]
        )
    return seconds


def marking() -> float:
    """Time the marking of copies of lesson 2 with right answers, no two of which are the same text."""
    with TemporaryDirectory() as folder:
        Path(folder, "class").mkdir()
        for n in range(STUDENTS):
            notebook = nbformat.read(lessons()[1].path, as_version=4)
            for cell in notebook.cells:
                if name := exercise_set_by(cell):
                    cell.source = f"{SET_UP}\n{answer(name, n)}\ncheck({name})"
            nbformat.write(notebook, Path(folder, f"class/student{n}.ipynb"))
        start = perf_counter()
        run(folder, "-m", "bpe_course", "grade", "class", "--csv", "marks.csv")
        seconds = perf_counter() - start
        if (marks := Path(folder, "marks.csv").read_text("utf-8")).count(",passed,") != 3 * STUDENTS:
            raise RuntimeError(marks)
    return seconds


def main() -> None:
    rounds = [checks() for _ in range(ROUNDS + 1)][1:]  # the first compiles
    for label in rounds[0]:
        taken = [seconds[label] for seconds in rounds]
        print(f"check, {label}: {median(taken):.2f} s ({min(taken):.2f} to {max(taken):.2f})")
    print(f"marking {STUDENTS} students: {marking():.0f} s")


if __name__ == "__main__":
    main()
