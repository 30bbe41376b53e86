"""Whether later cells can build on a right answer: the kind of thing that it returns, its printing and its speed.

An answer often calls other functions that the learner wrote, its helpers. A fault that comes from one names it.
"""

import io
import sys
import traceback
from collections.abc import Callable, Generator, Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any

from ..exercises.catalogue import exercises_called_by
from ..exercises.exercise import Case, Exercise, Function
from ..exercises.functions import code_of, helpers_replaced, own_helpers
from ..exercises.trial import OUT_OF_ORDER, Failure, Printed, attempt, call, fresh, is_out_of_order, spread
from ..views.feedback import AsPython
from .speed import SLOWEST, busiest_helper, is_slow_once

# The parts of the full size that are tried in turn, so that a very slow answer is known after a short wait.
SHARES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
TIMINGS = 3  # an answer is too slow only if it is too slow this many times running

# Each of these completes "Your `name` ...".
# {culprit} is the function to fix. If that is a helper, {cause} says so.
LONG_WAIT = f"takes over {SLOWEST} times as long as ours on a long text"
TOO_SLOW = LONG_WAIT + "{cause}. Does `{culprit}` copy, or count, the same things again?"
SLOW_INSIDE = (
    LONG_WAIT + ", and spends most of that time in your `{culprit}`. "
    "Does `{culprit}` copy, or count, the same things again? Is it called more often than it needs to be?"
)
PRINTS = (
    "prints as it works{cause}. Take the `print` out of `{culprit}`. "
    "Until then, later lessons hide what it prints."
)
ONLY_STRINGS = (
    "works only on strings{cause}. Lesson 7 will give it other tokens, so glue with `+` in `{culprit}`."
)
CONTAINERS: dict[type, str] = {
    list: "a list",
    tuple: "a tuple",
    dict: "a dictionary",
    set: "a set",
    bytes: "`bytes`",
}


def wrong_container(exercise: Exercise, function: Function, cases: list[Case]) -> Iterator[Failure]:
    """Yield a failure if later cells need, say, a list, and the right values come in something else."""
    for case in spread(cases, 40) if exercise.built_on else ():
        with redirect_stdout(Printed()):
            yours, expected = function(*fresh(case)), exercise.solution(*fresh(case))
        if difference := _other_container(yours, expected, "It returns"):
            advice = f"The values are right, but later cells build on this answer. {difference}"
            yield Failure(case, advice, {"expected": AsPython(expected), "yours": AsPython(yours)})
            return


def _other_container(yours: Any, expected: Any, opening: str) -> str:
    """A sentence about the first container in `yours` that is not of the expected kind, or ""."""
    wanted = next((kind for kind in CONTAINERS if isinstance(expected, kind)), object)
    if not isinstance(yours, wanted):
        return f"{opening} {_kind(yours)}, and they need {CONTAINERS[wanted]}."
    items = list(zip(yours, expected)) if isinstance(yours, list | tuple) else []
    if isinstance(yours, dict):
        items = [(yours[key], expected[key]) for key in expected if key in yours]
    differences = (_other_container(mine, ours, "An item in it is") for mine, ours in items)
    return next(filter(None, differences), "")


def _kind(value: object) -> str:
    if isinstance(value, Iterator):
        return "a generator, which can be gone through only once"
    return CONTAINERS.get(type(value), f"a `{type(value).__name__}`")


def printing(exercise: Exercise, function: Function, cases: list[Case]) -> list[str]:
    """A sentence for each of the learner's functions that prints while the answer works."""
    names = {code_of(helper): name for name, helper in own_helpers(function).items()}
    printers: dict[str, None] = {}

    class Listener(io.StringIO):
        def write(self, text: str) -> int:
            callers = (names.get(frame.f_code) for frame, _ in traceback.walk_stack(sys._getframe()))
            if text:
                printers[next(filter(None, callers), exercise.name)] = None
            return len(text)

    with redirect_stdout(Listener()) as listener, redirect_stderr(listener):
        for case in spread(cases, 12):
            with suppress(Exception):
                call(exercise, function, fresh(case))
    return [_blaming(name, PRINTS, exercise) for name in printers]


def trouble_with_bytes(exercise: Exercise, function: Function) -> list[str]:
    """A sentence if the answer fails on the `bytes` tokens that lesson 7 will give it."""
    case = exercise.bytes_case
    culprit = case and _culprit(exercise, function, lambda: attempt(exercise, function, case))
    return [_blaming(culprit, ONLY_STRINGS, exercise)] if culprit else []


def flaws(exercise: Exercise, function: Function, cases: list[Case]) -> Iterator[str]:
    """Yield why later lessons cannot run on a right answer, or "" if they can.

    Only the last sentence is the true one. Each earlier one is what to say if the next long run has to be stopped.
    """

    def has_wrong_order() -> bool:
        return any(is_out_of_order(exercise, function, case) for case in cases)

    if culprit := _culprit(exercise, function, has_wrong_order):
        yield _blaming(culprit, OUT_OF_ORDER, exercise)
        return
    for case in map(exercise.long_case, SHARES) if exercise.long_case else ():
        culprit = fault = ""
        for suspect, ours in _suspects(exercise, function):
            if culprit and ours:  # all that is left is to see the fault with the learner's own helpers
                continue
            with helpers_replaced(function, ours):
                if_stopped = _blaming(culprit or suspect, TOO_SLOW, exercise)
                fault = yield from _fault_on_long_case(exercise, function, case, if_stopped)
            culprit = culprit or (suspect if fault else "")
        if fault:
            yield _blaming(culprit, fault, exercise)
            if fault == TOO_SLOW and culprit == exercise.name and (helper := busiest_helper(function, case)):
                yield _blaming(helper, SLOW_INSIDE, exercise)
            return
    yield ""


def _fault_on_long_case(
    exercise: Exercise, function: Function, case: Case, if_stopped: str
) -> Generator[str, None, str]:
    """Give the sentence for what goes wrong on `case`, or "". One quick timing clears the answer."""
    for _ in range(TIMINGS):
        yield if_stopped
        try:
            if not is_slow_once(function, exercise.solution, case):
                return ""
        except Exception as error:
            return f"stops with `{type(error).__name__}` on a long text{{cause}}."
    return TOO_SLOW


def _culprit(exercise: Exercise, function: Function, has_fault: Callable[[], object]) -> str:
    """The name of the function that brings the fault, or "" if the answer does not have the fault."""
    if not has_fault():
        return ""
    for suspect, ours in _suspects(exercise, function):
        with helpers_replaced(function, ours):
            if has_fault():
                return suspect
    return exercise.name


def _suspects(exercise: Exercise, function: Function) -> Iterator[tuple[str, dict[str, Function]]]:
    """Yield each function that could be at fault, with the solutions that stand in for the helpers after it.

    First the answer runs on our solutions alone. Then the learner's helpers come back, one at a time, and the
    one with which a fault first shows is its cause. The last run is on the learner's own code throughout.
    """
    helpers = exercises_called_by(exercise, function)
    for n, suspect in enumerate([exercise, *helpers]):
        yield suspect.name, {helper.name: helper.solution for helper in helpers[n:]}


def _blaming(culprit: str, sentence: str, exercise: Exercise) -> str:
    """Fill in a sentence with the function to fix: the answer itself, or one of its helpers."""
    cause = "" if culprit == exercise.name else f", because of your `{culprit}`"
    return sentence.format(cause=cause, culprit=culprit)
