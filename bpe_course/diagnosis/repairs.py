"""Trying small edits on a copy of the learner's code, to find the line that is at fault.

That an edit makes every case pass does not prove that it undoes the mistake. So a line is pointed at only if
no edit of the same sort works in another.
"""

import ast
import inspect
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from textwrap import dedent
from time import process_time
from typing import Any
from warnings import catch_warnings

from ..exercises.catalogue import catalogue
from ..exercises.exercise import Case, Exercise, Function
from ..exercises.functions import globals_of, own_helpers
from ..exercises.trial import attempt
from .edits import Edit, replaced

SEARCH_SECONDS = 2.0  # seconds of the processor for one sort of edit
FREE_ROUNDS = 300  # rounds that its loops may make on one case before the clock is looked at
# An edit may make a loop endless, or a list double in every round. So an edited function
# gets only this much time and memory for each character of the case's `repr`.
SECONDS_PER_CHARACTER, BYTES_PER_CHARACTER = 1e-4, 200


def repair(
    exercise: Exercise, function: Function, cases: list[Case], edits: Callable[[ast.Module], Iterator[Edit]]
) -> Generator[None, None, tuple[str, str] | None]:
    """Give the line that one of the `edits` fixes, with its advice. Gives None unless exactly one line can be fixed."""
    copy = _EditableCopy(function)
    if not _source(function) or (yield from copy.passes(exercise, cases)):  # the fault is not in this source
        return None
    mended: dict[str, str] = {}
    deadline = process_time() + SEARCH_SECONDS
    for source in copy.sources:
        for edit in edits(ast.parse(source)):
            if process_time() > deadline:
                break
            line = source.split("\n")[edit.line - 1].strip()
            if line not in mended and copy.define(source, edit) and (yield from copy.passes(exercise, cases)):
                mended[line] = edit.advice
        copy.define(source)
    return mended.popitem() if len(mended) == 1 else None


def remembers_earlier_calls(
    exercise: Exercise, function: Function, cases: list[Case]
) -> Generator[None, None, bool]:
    """Whether a fresh copy of the function gets the last case right alone, and wrong after the other cases."""
    if not _source(function) or not (yield from _EditableCopy(function).passes(exercise, cases[-1:])):
        return False
    return not (yield from _EditableCopy(function).passes(exercise, cases))


def unused_argument(function: Function) -> str:
    """A sentence about the first argument that the function never uses, or ""."""
    nodes = list(ast.walk(ast.parse(_source(function))))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    arguments = next((node.args.args for node in nodes if isinstance(node, ast.FunctionDef)), [])
    return next((f"It never uses `{each.arg}`." for each in arguments if each.arg not in used), "")


def _source(function: Function) -> str:
    """The source of the function's `def`, or "" if it has none that can be read."""
    with suppress(OSError, TypeError, SyntaxError):
        source = dedent(inspect.getsource(function))
        if isinstance(ast.parse(source).body[0], ast.FunctionDef):
            return source
    return ""


class _EditableCopy:
    """The learner's functions in a namespace of their own, with loops that give up before they run for ever."""

    def __init__(self, function: Function) -> None:
        helpers = [helper for name, helper in own_helpers(function).items() if name not in catalogue()]
        self.sources = [source for source in map(_source, [function, *helpers]) if source]
        self.name = getattr(function, "__name__", "")
        self.names = globals_of(function) | {self.name: function, "_another_round": self._another_round}
        self.rounds, self.size, self.deadline = 0, 0, 0.0
        for source in self.sources:
            self.define(source)

    def define(self, source: str, edit: Edit | None = None) -> bool:
        with suppress(Exception), catch_warnings(action="ignore"):  # many an edit is not even Python
            tree = replaced(ast.parse(source), edit.node, edit.code) if edit else ast.parse(source)
            for loop in ast.walk(tree):
                if isinstance(loop, ast.For | ast.While):
                    loop.body.insert(0, ast.parse("_another_round(locals())").body[0])
            exec(compile(tree, "<edited>", "exec"), self.names)
            return True
        return False

    def passes(self, exercise: Exercise, cases: list[Case]) -> Generator[None, None, bool]:
        for case in cases:
            yield None
            self.rounds, self.size = 0, len(repr(case)) + 100
            self.deadline = process_time() + min(SECONDS_PER_CHARACTER * self.size, 1)
            if attempt(exercise, self.names[self.name], case):
                return False
        return True

    def _another_round(self, variables: dict[str, Any]) -> None:
        self.rounds += 1
        largest = max(map(sys.getsizeof, variables.values()), default=0)
        if largest > BYTES_PER_CHARACTER * self.size or (
            self.rounds > FREE_ROUNDS and process_time() > self.deadline
        ):
            raise OverflowError
