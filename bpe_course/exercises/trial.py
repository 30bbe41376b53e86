"""Trying a function on an exercise's cases."""

import dis
import inspect
import io
import traceback
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from copy import copy
from dataclasses import dataclass, field
from itertools import islice
from math import ceil, isclose
from numbers import Real
from typing import Any

from .exercise import Case, Exercise, Function

Stack = list[tuple[str, int]]  # file names and line numbers, innermost first

MOST_PRINTED = 600  # characters
CHANGES_INPUT = (
    "It changes its input `{name}`, which the caller still needs. Only read it, or work on a copy."
)
OUT_OF_ORDER = (
    "lists the pairs in another order than it meets them{cause}. Training needs that order to settle a tie."
)
CHANGES_INNER = (
    "It changes one of the {inner} inside its input `{name}`, which the caller still needs. "
    "A copy such as `{name}.copy()` is not enough, because it shares its inner {inner} with the original. "
    "Build new inner {inner}, or copy each one before you change it."
)


@dataclass
class Failure:
    """A small case that went wrong, and how."""

    case: Case
    diagnosis: str = ""
    values: dict[str, Any] = field(default_factory=dict)  # such as "expected" and "yours"
    error: str = ""
    stack: Stack = field(default_factory=list)
    printed: str = ""
    line: str = ""  # of the learner's code, where the diagnosis points


def is_stub(function: Function) -> bool:
    """Whether the body is still only a docstring, `...`, `pass` or `raise NotImplementedError`."""
    if not hasattr(function, "__code__"):
        return False
    steps = [step for step in dis.get_instructions(function) if step.opname not in ("RESUME", "NOP")]
    return bool(steps[0].argval == "NotImplementedError") or (
        len(steps) <= 2 and all(step.argval in (None, ...) for step in steps)
    )


def ordered_cases(exercise: Exercise) -> list[Case]:
    """The exercise's cases, with those that have an empty input last. A slip there must not hide a larger mistake."""
    return sorted(exercise.cases(), key=has_empty)


def spread(cases: list[Case], most: int) -> list[Case]:
    """At most `most` of the cases, evenly spaced through the list."""
    return cases[:: ceil(len(cases) / most) or 1]


def has_empty(case: Case) -> bool:
    """Whether any argument of the case is an empty string, list or dictionary."""
    return any(isinstance(value, str | list | dict) and not value for value in case)


class Printed(io.StringIO):
    """Keeps only the beginning of what an answer prints, because an endless loop would fill the memory."""

    def write(self, text: str) -> int:
        super().write(text[: MOST_PRINTED - self.tell()])
        return len(text)


def attempt(exercise: Exercise, function: Function, case: Case) -> Failure | None:
    """Try `function` on one case. Gives a Failure if it goes wrong, and None if it is right."""
    with redirect_stdout(Printed()) as printed:
        failure = _attempt(exercise, function, case)
    if failure:
        failure.printed = printed.getvalue()
    return failure


def _attempt(exercise: Exercise, function: Function, case: Case) -> Failure | None:
    given = fresh(case)
    shallow_copies = [copy(value) if isinstance(value, list | dict) else None for value in given]
    try:
        answer = call(exercise, function, given)
    except BaseException as error:  # sys.exit() too
        stack = [(frame.filename, frame.lineno or 0) for frame in traceback.extract_tb(error.__traceback__)]
        return Failure(case, error=f"{type(error).__name__}: {error}"[:300], stack=stack[::-1])
    if exercise.judge:
        failure = Failure(case, values={"yours": answer})
        try:
            failure.diagnosis = exercise.judge(answer, *case) or ""
        except (TypeError, ValueError, KeyError, IndexError):
            failure.diagnosis = "That is not the kind of thing that the exercise asks for."
        if failure.diagnosis:
            return failure
    elif not same(answer, expected := call(exercise, exercise.solution, fresh(case))):
        return Failure(case, values={"expected": expected, "yours": answer})
    return None if exercise.may_change_input else _changed_input(exercise, case, given, shallow_copies)


def _changed_input(exercise: Exercise, case: Case, given: Case, shallow_copies: list[Any]) -> Failure | None:
    """A failure if the call changed an argument. A shallow copy has changed only if something inside it has."""
    for n, (before, after, shallow) in enumerate(zip(case, given, shallow_copies)):
        if shallow is not None and before != after:
            name = argument_names(exercise, case)[n]
            items = before.values() if isinstance(before, dict) else before
            inner = "dictionaries" if any(isinstance(item, dict) for item in items) else "lists"
            advice = (CHANGES_INPUT if shallow == before else CHANGES_INNER).format(name=name, inner=inner)
            return Failure(case, advice, {f"{name} afterwards": after})
    return None


def argument_names(exercise: Exercise, case: Case) -> list[str]:
    """A name for each value of the case: the solution's name for that argument, or else its number."""
    names = list(inspect.signature(exercise.solution).parameters)
    return names + [f"argument {n + 1}" for n in range(len(names), len(case))]


def is_out_of_order(exercise: Exercise, function: Function, case: Case) -> bool:
    """Whether the answer's keys settle ties in training, and come in another order than the solution's."""
    if not exercise.settles_ties:
        return False
    yours, expected = outcome(exercise, function, case), outcome(exercise, exercise.solution, case)
    return isinstance(yours, dict) and [pair for pair in yours if pair in expected] != list(expected)


def outcome(exercise: Exercise, function: Function, case: Case) -> Any:
    """The function's answer for one case or, if it raises an error, the type of that error."""
    try:
        with redirect_stdout(Printed()):
            return call(exercise, function, fresh(case))
    except Exception as error:
        return type(error)


def call(exercise: Exercise, function: Function, case: Case) -> Any:
    """The function's answer for one case, as a plain value. A harness makes the call, if the exercise has one."""
    return plain_value(exercise.harness(function, *case) if exercise.harness else function(*case))


def fresh(value: Any) -> Any:
    """A deep copy in which equal values are different objects, as in real data. That exposes `is` used for `==`."""
    if type(value) in (list, tuple):
        return type(value)(map(fresh, value))
    if type(value) is dict:
        return {fresh(key): fresh(item) for key, item in value.items()}
    return (value + " ")[:-1] if type(value) is str else value + 1 - 1 if type(value) is int else value


def plain_value(value: Any) -> Any:
    """The value without differences of style: any sequence or generator becomes a list, any mapping a dict."""
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        value = value.tolist()
    if isinstance(value, bytearray):
        return bytes(value)
    if isinstance(value, Mapping):
        return {key: plain_value(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | set | frozenset):
        return [plain_value(item) for item in islice(value, 10**6)]
    return value


def same(a: Any, b: Any) -> bool:
    """Whether two answers are equal, apart from rounding. In a dictionary, a 0 or an empty value equals no entry."""
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return all(same(a.get(key) or 0, b.get(key) or 0) for key in a.keys() | b.keys())
    if isinstance(a, Real) and isinstance(b, Real):
        return isinstance(a, bool) == isinstance(b, bool) and isclose(a, b, abs_tol=1e-9)
    return bool(a == b)
