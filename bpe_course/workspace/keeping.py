"""What happens after a check: its outcome is recorded, and an answer that passed is kept."""

from collections.abc import Iterator
from pathlib import Path

from ..answers.program import Program
from ..answers.verdict import Verdict
from ..exercises.catalogue import find
from ..exercises.exercise import Function
from ..views.markup import explained
from ..views.states import State
from .folder import course_folder
from .kept_answers import KeptAnswers
from .record import DAMAGED, UNREADABLE, Check, Record, changing
from .states import standing, unrecorded
from .tokenizer_file import NAME

BEGUN_AGAIN = "Your progress record was damaged, so a new one is begun."
NO_FOLDER = (
    "This notebook is not in a course folder. For later lessons to run on your answers, "
    "start the course with `bpe-course`, and work in `my-course`."
)
ANSWER_GONE = "Its cell no longer holds your answer, or no longer runs."
FAILS_IN_FILE = (
    f"It would not pass in `{NAME}`. Restart the kernel, run the cells again, and fix any that fails."
)

passed_here: dict[str, tuple[Verdict, Function]] = {}  # answers that passed in this kernel, and are not kept


def record_check(name: str, function: Function, verdict: Verdict, only_here: str) -> tuple[State, list[str]]:
    """Record a check, and keep the answer if it passed. Give the exercise's state, and notes for the learner.

    `only_here` says why a right answer works only in this kernel, if that is so.
    """
    if verdict.lets_go_on:
        passed_here[name] = verdict, function
    unrecorded.checks.pop(name, None)
    if not (folder := course_folder()):
        _note(unrecorded, name, verdict, only_here or NO_FOLDER)
        return standing(name, None).state, []
    try:
        return _record_in(folder, name, verdict, only_here)
    except Exception as error:  # a full disk, say, must not stop a lesson
        _note(unrecorded, name, verdict, only_here or "Run this cell again once your progress can be saved.")
        return standing(name, None).state, [f"This check was not recorded. {explained(error)}"]


def _record_in(folder: Path, name: str, verdict: Verdict, only_here: str) -> tuple[State, list[str]]:
    with changing(folder) as record:
        if record.fault == UNREADABLE:
            raise OSError(UNREADABLE)
        kept = KeptAnswers(folder, record)
        _note(record, name, verdict, only_here)
        notes = list(_keep(kept, verdict.program, verdict)) if verdict.program else []
        state = standing(name, kept).state
    if verdict.lets_go_on and not record.checks[name].problem:
        del passed_here[name]
    return state, [*notes, BEGUN_AGAIN if record.fault == DAMAGED else record.fault]


def _keep(kept: KeptAnswers, program: Program, verdict: Verdict) -> Iterator[str]:
    """Put a right answer into the record and the file. Yield what to tell the learner."""
    name, before = program.name, kept.linked
    if not kept.add(program):
        _note(kept.record, name, verdict, FAILS_IN_FILE)
        return
    yield from kept.protect_others(name, before)
    try:
        yield from kept.write(name)
    except OSError as error:
        _note(kept.record, name, verdict, f"`{NAME}` could not be written ({error.strerror}).")


def _note(record: Record, name: str, verdict: Verdict, why_not_kept: str) -> None:
    """Put the outcome of a check into the record."""
    record.latest = name
    if verdict.lets_go_on:
        if why_not_kept and verdict.flaw:
            why_not_kept += f" Also, lessons use ours, because yours {verdict.flaw}"
        earns = verdict.result == "passed" and bool(verdict.program) and not verdict.obstacle
        record.checks[name] = Check(passes=True, earns=earns, problem=why_not_kept)
        record.passed += [] if name in record.passed else [name]
    elif verdict.result != "unsolved":
        problem = "" if find(name).bug_hunt else f"Its last check said: {verdict.diagnosis}"
        record.checks[name] = Check(passes=False, earns=False, problem=problem)
    elif name in record.passed:
        record.checks[name] = Check(passes=False, earns=False, problem=ANSWER_GONE)
    else:
        record.checks.pop(name, None)
