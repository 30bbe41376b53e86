"""Finding the cause of a failure. All of this runs wherever the learner's code does.

A diagnosis says what is wrong with the answer, and then where in the code to look. Each part says only what
has been seen to be so, because a wrong diagnosis is worse than none.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..exercises.exercise import Case, Exercise, Function
from ..exercises.trial import Failure, attempt, has_empty, outcome, same
from . import errors, shapes
from .changes import changes
from .helpers import faulty_helper
from .mistakes import known_mistake
from .repairs import remembers_earlier_calls, repair, unused_argument
from .slips import slips

SAMPLE_CASES = 20  # cases that are tried to see what kind of thing a function gives
LONGEST_CASE = 10_000  # characters in a case that is quick to try again: a longer one is there to test speed
ONLY_WHEN_EMPTY = "It goes wrong only when an input is empty."
REMEMBERS = "Called again with the same input, it gives another answer. Each call must start afresh."
WRONG_AFTER_OTHER_CALLS = (
    "It is right on this input as its first call, and wrong after other calls. "
    "It keeps something from one call to the next. A list or a dictionary in a default argument does that."
)


def causes(
    exercise: Exercise, function: Function, cases: list[Case], n: int, failure: Failure
) -> Iterator[Failure | None]:
    """Yield the `failure` of case `n`, again each time that more is known, perhaps with a more telling case.

    Looking for a cause runs the function further, and may not come back. None only says "still working".
    """
    at_the_edge = has_empty(cases[n]) and not has_empty(cases[0])
    tried, cases = cases[: n + 1], [*cases[n:], *cases[:n]]
    if failure.error and not exercise.judge:
        failure.values["expected"] = outcome(exercise, exercise.solution, failure.case)
    with suppress(Exception):  # even an answer's `repr` may fail
        failure.diagnosis = _fault(exercise, failure)
    yield failure
    if len(repr(failure.case)) > LONGEST_CASE:
        return

    if blame := (yield from faulty_helper(exercise, function, cases)):
        yield replace(failure, diagnosis=blame)
        return

    if (yield from remembers_earlier_calls(exercise, function, tried)):
        yield replace(failure, diagnosis=WRONG_AFTER_OTHER_CALLS)
        return

    mistake = ""
    if "yours" in failure.values:
        mistake = yield from known_mistake(exercise, function, cases)
        if mistake:
            failure.diagnosis = mistake
        else:
            with suppress(Exception):
                failure = _most_telling(exercise, function, cases[:SAMPLE_CASES], failure)
        yield failure
    if not failure.case:  # a puzzle has no arguments, and an edit would only guess its answer
        return

    found = yield from repair(exercise, function, cases, slips)
    if not found and not mistake:
        found = yield from repair(exercise, function, cases, changes)
    line, advice = found or ("", unused_argument(function))
    sentences = [ONLY_WHEN_EMPTY if at_the_edge else "", failure.diagnosis, advice]
    yield replace(failure, diagnosis=" ".join(filter(None, sentences)), line=line)


def _fault(exercise: Exercise, failure: Failure) -> str:
    """What this one case shows: the meaning of its error, or the rule that its answer breaks."""
    if failure.error:
        return errors.meaning(failure.error)
    if failure.diagnosis:  # the exercise's judge has spoken, or the trial itself
        return failure.diagnosis
    yours, expected = failure.values["yours"], failure.values["expected"]
    if wrong_kind := shapes.wrong_kind(yours, expected):
        return wrong_kind
    with suppress(Exception):  # the rule was written for answers that make some sense
        if exercise.explain and (rule := exercise.explain(yours, expected, *failure.case)):
            return rule
    return shapes.difference(yours, expected)


def _most_telling(exercise: Exercise, function: Function, cases: list[Case], failure: Failure) -> Failure:
    """A failure that shows a deeper fault, such as never returning anything, if the other cases reveal one."""
    if failure.values["yours"] is None and all(outcome(exercise, function, case) is None for case in cases):
        return replace(failure, diagnosis=shapes.NOTHING)
    if exercise.judge:
        return failure
    for case in cases:
        other = attempt(exercise, function, case)
        if other and (kind := shapes.wrong_kind(other.values.get("yours"), other.values.get("expected"))):
            return replace(other, diagnosis=kind)
    if not same(outcome(exercise, function, failure.case), failure.values["yours"]):
        return replace(failure, diagnosis=REMEMBERS)
    return failure
