"""`check`: judge an answer, record the outcome, and tell the learner where the exercise stands."""

import sys
from typing import Any
from weakref import WeakSet

from ..answers.cells import statements_in
from ..answers.history import shell, statements_run
from ..answers.program import Program, without_loans
from ..answers.statements import Statement
from ..answers.verdict import EARNS_NOTHING, Verdict, unsolved
from ..exercises.catalogue import catalogue, find
from ..exercises.exercise import Exercise, Function
from ..lessons import source
from ..views import feedback
from ..views.markup import Html, aside, join, line, notice, prose
from ..views.states import Kind, explanation
from ..workspace.folder import cell_setting, course_folder
from ..workspace.keeping import record_check
from ..workspace.releases import exercises_gone
from ..workspace.states import standings
from ..workspace.tokenizer_file import NAME
from .finding import examine, judge_for
from .lending import Loan, loan_of
from .result import Result

NOT_A_FUNCTION = (
    "check needs a function, and was given the value {}. "
    "Write only the function's name, as in check(merge). Do not call it, and do not put it in quotes."
)

solved: dict[str, Function] = {}  # the functions that passed their latest check, in this kernel
listeners: WeakSet[Any] = WeakSet()  # widgets to refresh when `solved` may have changed
_checked: dict[str, set[Statement]] = {}  # the statements that each answer had at its latest check


def check(function: Function) -> Result:
    """Try the learner's function on its exercise, found by the function's name. A wrong one never raises."""
    try:
        if not callable(function):
            raise ValueError(NOT_A_FUNCTION.format(f"{function!r:.60}"))
        exercise = asked_about(function)
    except ValueError as error:
        return Result(False, "unsolved", notice(error, tone="bad"))
    verdict, remarks = _check_answer(exercise, function)
    if verdict.result in ("passed", "borrowed"):
        return Result(True, verdict.result, join(verdict.feedback, remarks))
    stuck = "" if exercise.secret else f"Still stuck? Run `solution({exercise.name})` in a new cell."
    hints = feedback.hint_ladder(exercise.hints, then=line(prose(stuck)))
    return Result(False, verdict.result, join(verdict.feedback, remarks), hints)


def _check_answer(exercise: Exercise, function: Function) -> tuple[Verdict, Html]:
    """Judge and record the answer in this notebook. Give its verdict, and what to show under the verdict."""
    name, loan = exercise.name, loan_of(exercise.name, function)
    program = _program_here(name)
    if loan:
        if not loan.replaced or program.is_only_lent:
            return _check_loan(exercise, loan)
        function = loan.replaced
    verdict, only_here = examine(exercise, function)
    _checked[name] = set(program.statements)
    to_record = unsolved(name) if exercise.bug_hunt and _is_as_given(program) else verdict
    state, notes = record_check(name, function, to_record, only_here)
    solved.pop(name, None)
    if verdict.result in ("passed", "borrowed"):
        solved[name] = function
    for listener in list(listeners):
        listener.refresh()
    if loan:
        notes.append(f"This check tried the `{name}` in your own cell, not the one that `yours` gave.")
    shown = [notice(prose(f"`{name}` {habit}")) for habit in verdict.habits]
    if state.kind is not Kind.FAILS:
        shown.append(explanation(state, with_link=False))
    elif state.has_passed:  # the verdict itself gives the reason
        shown.append(notice(prose(state.headline)))
    if small_print := " ".join(filter(None, notes)):
        shown.append(aside(prose(small_print)))
    return verdict, join(*shown)


def _program_here(name: str) -> Program:
    """Slice the learner's answer out of the cells that this kernel has run."""
    return Program.of(name, without_loans(name, statements_run()))


def _is_as_given(program: Program) -> bool:
    """Say whether the function is still just as its lesson gives it."""
    found = cell_setting(program.name)
    given = [statement.meaning for statement in statements_in(source(found[1]))] if found else []
    return any(statement.meaning in given for statement in program.definitions[-1:])


def _check_loan(exercise: Exercise, loan: Loan) -> tuple[Verdict, Html]:
    """Judge a function from `yours`, where this kernel has no answer of its own. The state does not change."""
    name = exercise.name
    state = standings(course_folder(), [name])[name].state
    remarks = explanation(state)
    if loan.function is exercise.solution:
        # Talk of earning nothing would alarm someone whose own answer does earn its mark.
        marking = "" if state.earns else f" {EARNS_NOTHING}"
        ours = f"This is our `{name}`, which `yours` gave you.{marking} To check your own, run its cell."
        return Verdict("borrowed", ours, notice(prose(ours))), remarks
    if loan.program:
        origin = f"This is the `{name}` that you kept. To have it marked, hand in its lesson or `{NAME}`."
        remarks = join(remarks, aside(prose(origin)))
    return judge_for(exercise)(loan.program or loan.function), remarks


def check_changed_answers() -> set[str]:
    """Check again, without showing a verdict, each answer whose code has changed since its check.

    Name the exercises that this kernel has checked. It cannot tell whether the others have changed.
    """
    for name, checked in list(_checked.items()):
        program = _program_here(name)
        if set(program.statements) == checked or not callable(function := shell().user_ns.get(name)):
            continue
        if program.definitions and not program.is_only_lent:
            _check_answer(find(name), function)
        elif any(name in statement.binds for statement in checked):  # its cell has gone, or no longer runs
            record_check(name, function, unsolved(name), only_here="")
    return set(_checked)


def asked_about(function: Function | str) -> Exercise:
    """Find the exercise that is meant, for a function that was called straight from the learner's cell."""
    name, cell = str(getattr(function, "__name__", function)), sys._getframe(2)
    if name in exercises_gone() and name not in catalogue():
        raise ValueError(f"The course no longer has the exercise {name}. Your answer can stay where it is.")
    return find(function, cell.f_globals | dict(cell.f_locals))
