"""How long `grade` takes over a large class, and how much memory it needs: `python -m benchmarks.marking`.

The same answers are then judged as `check` judges them, with no sandbox, to compare the times and the results.
"""

import ast
import csv
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import nbformat
import psutil

from bpe_course.answers.judging import Judge
from bpe_course.classroom.grading.reading import read_notebook
from bpe_course.classroom.grading.versions import versions
from bpe_course.data.runtime import fetch_runtime
from bpe_course.exercises.catalogue import catalogue
from bpe_course.exercises.solutions import imports, plain_source
from bpe_course.lessons import exercise_set_by, lessons

STUDENTS, LESSONS = 120, lessons()[1:4]
SLIPS = 0.3  # the share of answers in which a number is changed

Results = dict[tuple[str, str], str]  # by the student and the exercise


def answer(name: str, student: int, has_slip: bool) -> str:
    """Give an answer that no other student has. With a slip, its first whole number is one too large."""
    tree = ast.parse(plain_source(catalogue()[name]))
    function = next(node for node in tree.body if isinstance(node, ast.FunctionDef))
    renamed, constants = function.args.args[0].arg, []
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and node.id == renamed:
            node.id += f"_{student}"
        if isinstance(node, ast.Constant) and type(node.value) is int:
            constants.append((node, node.value))
    function.args.args[0].arg += f"_{student}"
    for constant, value in constants[:has_slip]:
        constant.value = value + 1
    return "\n".join([*imports(catalogue()[name]), ast.unparse(tree), f"check({name})"])


def write_class(folder: Path) -> None:
    dice = Random(1)
    for student in range(STUDENTS):
        (home := folder / f"student{student}").mkdir(parents=True)
        for lesson in LESSONS:
            notebook = nbformat.read(lesson.path, as_version=4)
            for cell in notebook.cells:
                if name := exercise_set_by(cell):
                    cell.source = answer(name, student, has_slip=dice.random() < SLIPS)
            nbformat.write(notebook, home / lesson.path.name)


def by_grade(folder: Path) -> tuple[Results, int]:
    """Mark the class. Give the results, and the most bytes that all of `grade`'s processes held at once."""
    command = [sys.executable, "-m", "bpe_course", "grade", "class", "--csv", "marks.csv"]
    grade, peak = psutil.Popen(command, cwd=folder, stdout=sys.stderr), 0
    while grade.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in [grade, *grade.children(recursive=True)]))
        sleep(0.1)
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {(row["student"], row["exercise"]): row["result"] for row in csv.DictReader(file)}, peak


def without_a_sandbox(home: Path) -> Results:
    """Judge one student's answers in a second Python of this computer's."""
    results = {}
    for lesson in LESSONS:
        notebook = read_notebook((home / lesson.path.name).read_bytes())
        for name in lesson.exercises:
            judge = Judge(catalogue()[name], tries_at_size=False)
            results[home.name, name] = str(judge(versions(name, notebook, {})[0]).result)
    return results


def main() -> None:
    fetch_runtime()
    with TemporaryDirectory() as name, ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        write_class((folder := Path(name)) / "class")
        start = perf_counter()
        marked, peak = by_grade(folder)
        middle = perf_counter()
        judged = pool.map(without_a_sandbox, (folder / "class").iterdir())
        checked = {key: result for results in judged for key, result in results.items()}
        inside, outside = middle - start, perf_counter() - middle
    wrong = sum(result == "failed" for result in marked.values())
    print(f"{STUDENTS} students, {len(marked)} answers, {wrong} of them wrong")
    print(f"grade: {inside:.0f} s and {peak / 1e6:.0f} MB")
    print(f"With no sandbox: {outside:.0f} s, so the ratio is {inside / outside:.1f}")
    print(f"Results that differ: {sorted(key for key in checked if checked[key] != marked[key]) or 'none'}")


if __name__ == "__main__":
    main()
