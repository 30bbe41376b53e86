"""Finding out whether the fault lies in the learner's answer to another exercise, which this answer calls."""

import inspect
from collections.abc import Generator
from functools import partial
from typing import Any

from ..exercises.catalogue import exercises_called_by
from ..exercises.exercise import Case, Exercise, Function
from ..exercises.functions import globals_of, helpers_replaced
from ..exercises.trial import OUT_OF_ORDER, Failure, attempt, is_out_of_order
from . import errors


def faulty_helper(exercise: Exercise, function: Function, cases: list[Case]) -> Generator[None, None, str]:
    """Give a sentence that names the helper at fault, or "".

    A helper is blamed only if it is caught going wrong, and the first case passes with our solutions in place.
    """
    helpers = exercises_called_by(exercise, function)
    with helpers_replaced(function, {helper.name: helper.solution for helper in helpers}):
        if not helpers or attempt(exercise, function, cases[0]):
            return ""
    yield None

    caught: dict[str, Failure] = {}

    def watched(helper: Exercise, theirs: Function, *arguments: Any, **keywords: Any) -> Any:
        case = inspect.signature(theirs).bind(*arguments, **keywords).args
        if failure := attempt(helper, theirs, case):
            caught.setdefault(helper.name, failure)
        elif is_out_of_order(helper, theirs, case):
            caught.setdefault(helper.name, Failure(case, "It " + OUT_OF_ORDER.format(cause="")))
        return helper.solution(*case)

    theirs = globals_of(function)
    with helpers_replaced(
        function, {each.name: partial(watched, each, theirs[each.name]) for each in helpers}
    ):
        attempt(exercise, function, cases[0])
    if not caught:  # ours only made it quicker, or gives another kind of container
        return ""
    name, failure = next(iter(caught.items()))
    call = f"{name}({', '.join(getattr(value, '__name__', f'{value!r:.80}') for value in failure.case)})"
    why = errors.meaning(failure.error) or failure.diagnosis
    return f"It calls `{name}`, which does not work on this input. Start there, with `{call}`. {why}".strip()
