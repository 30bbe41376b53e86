"""Signs that an answer is the course's own. They catch the plain cases, and their absence proves nothing."""

import ast
import inspect
import sys
from collections.abc import Iterator
from time import process_time
from types import FrameType
from typing import Any

from ..exercises.catalogue import TEACHERS_FILE
from ..exercises.exercise import Case, Exercise, Function
from ..exercises.solutions import SIGNATURE, plain_source
from ..exercises.trial import outcome, spread
from .program import Program
from .statements import Statement

COURSE = ("bpe_core", "bpe_course")
DISTINCTIVE = 70  # nodes of syntax. Anyone might write a shorter solution letter for letter.
WATCHED_CASES = 12
WATCHED_SECONDS = 1.0  # of the processor
ENGINE = ("bpe_core.training", "bpe_core.fast", "bpe_core.tokenizer", "bpe_core.encoding")


def is_imported(program: Program) -> bool:
    """Say whether the answer is our version in my_tokenizer.py, or the solution in the teacher's file."""
    last = program.definitions[-1:]
    return any(s.is_ours or s.text.startswith(f"from {TEACHERS_FILE.stem} import") for s in last)


def is_pasted(exercise: Exercise, program: Program) -> bool:
    """Say whether the answer's text is the solution that the course shows."""
    if any(SIGNATURE in statement.text for statement in program.definitions):
        return True
    if exercise.secret or exercise.bug_hunt:  # whoever mends the bug arrives at the solution
        return False
    try:
        shown = Statement(plain_source(exercise))
        is_long = len(list(ast.walk(shown.tree))) >= DISTINCTIVE
    except (OSError, TypeError, SyntaxError):  # a teacher's solution need have no source
        return False
    return is_long and any(statement.body == shown.body for statement in program.statements)


def calls_ours(exercise: Exercise, function: Function, cases: list[Case]) -> Iterator[bool]:
    """Say, for each of a few cases, whether the function hands its work to the course."""
    yield str(getattr(inspect.unwrap(function), "__module__", "")).startswith(COURSE)
    # Where the task is to build the tokenizer, the finished one is as good as the solution.
    home = exercise.solution.__module__
    forbidden: tuple[str, ...] = ENGINE if home == "bpe_core.plain" else ()
    if exercise.secret and home.startswith(COURSE):
        # The project may not use the lessons' code either.
        forbidden = (*ENGINE, "bpe_core.plain", "bpe_core.special", "bpe_core.interop")
    seen = []

    def watched(*arguments: Any) -> Any:
        return function(*arguments)

    def on_call(frame: FrameType, event: str, argument: object) -> None:
        module = str(frame.f_globals.get("__name__"))
        same_name = frame.f_code.co_qualname == exercise.name and module.startswith((*COURSE, home))
        if same_name or module.startswith(forbidden):
            caller = frame.f_back
            while caller and caller.f_code is not watched.__code__ and not _is_students(caller):
                caller = caller.f_back
            if caller:
                seen.append(module)
        if seen or process_time() > deadline:
            sys.settrace(None)

    deadline = process_time() + WATCHED_SECONDS
    for case in spread(cases, WATCHED_CASES):
        sys.settrace(on_call)
        try:
            outcome(exercise, watched, case)
        finally:
            sys.settrace(None)
        yield bool(seen)
        if process_time() > deadline:
            break


def _is_students(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith("<answer")
