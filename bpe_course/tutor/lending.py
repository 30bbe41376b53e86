"""`yours`: the learner's own functions where they have them, and ours where not."""

import io
import re
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import wraps
from typing import Any, NamedTuple

from ..answers.program import Program
from ..exercises.catalogue import find
from ..exercises.exercise import Function
from ..exercises.trial import is_stub
from ..views.states import State, whose
from ..workspace.folder import course_folder
from ..workspace.keeping import passed_here
from ..workspace.linking import closed
from ..workspace.states import standings

PRINTING = re.compile(r"print|display|stdout|stderr|tqdm")


class Own(NamedTuple):
    """The learner's function for an exercise, if they have one to use."""

    state: State
    function: Function | None = None
    program: Program | None = None  # its source, unless it works only in this kernel


class Loan(NamedTuple):
    """What `yours` gave for an exercise."""

    function: Function
    program: Program | None  # its source, where it is the learner's
    replaced: Function | None  # the answer that had the exercise's name in the notebook until then


loans: dict[str, Loan] = {}  # the latest for each exercise


def yours(*names: str) -> Any:
    """Give the functions of these exercises, and show whose each is. One name gives one function, not a tuple."""
    from IPython.display import display

    if not (exercises := [find(name) for name in names]):
        raise ValueError('Name exercises of the lessons, as in yours("count_pairs", "merge").')
    found = own([exercise.name for exercise in exercises])
    if lacking := [each.name for each in exercises if each.secret and not found[each.name].function]:
        raise ValueError(
            f"{lacking[0]} has not passed its check, and the course has no version of it to lend."
        )
    theirs = [each.state for each in found.values() if each.function]
    display(whose(theirs, [each.state for each in found.values() if not each.function]))
    for name, each in found.items():
        answer = _answer_among(sys._getframe(1).f_globals, name)
        loans[name] = Loan(each.function or find(name).solution, each.program, answer)
    functions = [loans[exercise.name].function for exercise in exercises]
    return functions[0] if len(functions) == 1 else tuple(functions)


def loan_of(name: str, function: object) -> Loan | None:
    """Give the loan, if `function` is what `yours` last gave for this exercise."""
    return loans[name] if name in loans and loans[name].function is function else None


def _answer_among(variables: dict[str, Any], name: str) -> Function | None:
    """Find the answer that the learner has written in their notebook, even if an earlier loan has its name."""
    function = variables.get(name)
    if loan := loan_of(name, function):
        return loan.replaced
    return function if callable(function) and not is_stub(function) else None


def own(names: list[str], even_if_flawed: bool = False) -> dict[str, Own]:
    """Find the learner's function for each exercise: one that only this kernel has, or else the kept one."""
    found = {}
    for name, (state, program, is_sound) in standings(course_folder(), names).items():
        live = None
        if name in passed_here:
            verdict, live = passed_here[name]
            program, is_sound = verdict.program, not verdict.flaw
        if not (is_sound or even_if_flawed):
            found[name] = Own(state)
        else:
            found[name] = _loaded(state, program) if program else Own(state, live and _quiet(live))
    return found


def _loaded(state: State, program: Program) -> Own:
    try:
        with redirect_stdout(io.StringIO()):
            function = program.function()
    except (Exception, SystemExit) as error:
        return Own(replace(state, headline=f"Your `{state.name}` could not be loaded.", reason=repr(error)))
    may_print = any(PRINTING.search(statement.meaning) for statement in closed(program))
    return Own(state, _quiet(function) if may_print else function, program)


def _quiet(function: Function) -> Function:
    @wraps(function)
    def quiet(*arguments: Any, **named: Any) -> Any:
        with redirect_stdout(io.StringIO()) as unseen, redirect_stderr(unseen):
            return function(*arguments, **named)

    return quiet
