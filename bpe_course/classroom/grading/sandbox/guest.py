"""The Python inside the sandbox. It judges one answer as `check` does, and reports each step as a line of JSON.

It is copied into the sandbox as the module `bpe_guest`.
"""

import builtins
import gc
import json
import os
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp
from types import FrameType
from typing import Any

MOST_MEMORY = 512 * 2**20  # bytes
JOB_FILE = "/job"
DEEPEST_STACK = 50  # frames that are reported

_clock: list[Callable[[], float]] = [time.perf_counter]


def get_ready() -> None:
    """Import whatever judging needs, so that the snapshot holds it."""
    # Pyodide's own process_time is the clock on the wall, which would blame an answer for a busy computer.
    time.process_time = lambda: _clock[0]()
    for name in "bpe_course.answers.judging", "bpe_course.diagnosis", "bpe_course.exercises.catalogue":
        import_module(name)
    sys.modules["bpe_course.exercises.catalogue"].our_exercises()
    vars(builtins)["display"] = print  # a notebook has it without an import
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # until a job has a use for it
    gc.collect()


def server(send: Callable[[str], None], processor_seconds: Callable[[], float]) -> Callable[[], bool]:
    """Take the two functions that JavaScript lends, and give the one that it calls for each job."""
    _clock[0] = processor_seconds
    return lambda: _serve(send)


def _serve(send: Callable[[str], None]) -> bool:
    """Judge the answer in JOB_FILE, and say whether it could be begun.

    The first line that is sent says "ready", or why not, before any of the student's code runs.
    """
    os.chdir(mkdtemp())
    program, *setting = pickle.loads(Path(JOB_FILE).read_bytes())
    try:
        steps = _steps(program, *setting)
    except Exception as error:
        send(f"{error}".replace("\n", " ") or type(error).__name__)
        return False

    def report_stack(_: int, frame: FrameType | None) -> None:
        stack = [(each.f_code.co_filename, line or 0) for each, line in traceback.walk_stack(frame)]
        send(json.dumps(["stack", stack[:DEEPEST_STACK]]))

    send("ready")
    signal.signal(signal.SIGINT, report_stack)
    for step in steps:
        send(json.dumps(_as_plain_data(step, program.statements)))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # or a report could be taken for the next job's first line
    send(json.dumps(["finished", None]))
    return True


def _steps(
    program: Any,
    cases: bytes,
    modules: dict[str, bytes],
    teachers_code: str,
    classes: dict[str, str],
    finds_cause: bool,
) -> Iterator[Any]:
    """Load the exercise and the student's files, and give the judge's steps, none of which has begun."""
    from bpe_course.answers.judging import Judge, lines_of
    from bpe_course.exercises.catalogue import TEACHERS_FILE, find
    from bpe_course.exercises.trial import ordered_cases

    import_module("regex").classes().update(classes)
    if teachers_code:
        TEACHERS_FILE.write_text(teachers_code, encoding="utf-8")
    exercise = find(program.name)
    inputs = pickle.loads(cases) if cases else ordered_cases(exercise)
    for name, data in modules.items():
        Path(name).write_bytes(data)
    sys.path[:] = [*filter(None, sys.path), str(Path.cwd())]  # as in `check`, their files hide no library
    return Judge(exercise, modules, finds_cause, tries_at_size=False).steps(
        program, inputs, lines_of(program)
    )


def _as_plain_data(step: Any, statements: tuple[Any, ...]) -> tuple[str, Any]:
    """Give the kind of a step, and what the marker needs to know of it."""
    if step is None:
        return "working", None
    if isinstance(step, int):
        return "case", step
    if step in statements:
        return "statement", statements.index(step)
    ran = step.program and [(statement.text, statement.line) for statement in step.program.statements]
    return "verdict", (step.result, step.diagnosis, step.feedback, ran)
