"""How long a check takes: `python -m benchmarks.answers`."""

import json
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory

from bpe_course.exercises.catalogue import catalogue
from bpe_course.exercises.solutions import plain_source

ROUNDS = 5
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


def main() -> None:
    rounds = [checks() for _ in range(ROUNDS + 1)][1:]  # the first compiles
    for label in rounds[0]:
        taken = [seconds[label] for seconds in rounds]
        print(f"check, {label}: {median(taken):.2f} s ({min(taken):.2f} to {max(taken):.2f})")


if __name__ == "__main__":
    main()
