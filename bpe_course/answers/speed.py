"""Timing an answer against our solution, in a way that is fair on a slow or busy computer."""

import io
from collections import defaultdict
from contextlib import redirect_stdout
from functools import partial
from time import perf_counter, process_time
from typing import Any

from ..exercises.catalogue import catalogue
from ..exercises.exercise import Case, Function
from ..exercises.functions import code_of, helpers_replaced, own_helpers
from ..exercises.harnesses import timed
from ..exercises.trial import fresh

SLOWEST = 15  # an answer may take this many times as long as the solution
NOTICEABLE = 0.1  # seconds of the processor. Nobody minds a shorter wait.


def is_slow_once(function: Function, solution: Function, case: Case) -> bool:
    """Whether `solution` can run SLOWEST times in the processor time that `function` takes to run once.

    One run of the solution is too short to time: a tick of the clock, or a moment's load, can change the figure
    many times over. Here the two get equally long turns, one straight after the other, so load slows both alike.
    """
    with redirect_stdout(io.StringIO()):
        seconds = timed(function, *fresh(case))[1]
    if seconds < NOTICEABLE:
        return False
    deadline = process_time() + seconds
    for _ in range(SLOWEST):
        solution(*case)
        if process_time() >= deadline:
            return False
    return True


def busiest_helper(function: Function, case: Case) -> str:
    """The name of the helper in which `function` spends most of its time, or "".

    The answer to another exercise is never named. Our solution can stand in for that, which is a surer test.
    """
    seconds: dict[str, float] = defaultdict(float)
    running, since = [""], perf_counter()

    def charge() -> None:
        nonlocal since
        seconds[running[-1]] += perf_counter() - since
        since = perf_counter()

    def charged(name: str, helper: Function, /, *arguments: Any, **keywords: Any) -> Any:
        charge()
        running.append(name)
        try:
            return helper(*arguments, **keywords)
        finally:
            charge()
            running.pop()

    helpers = {name: f for name, f in own_helpers(function).items() if code_of(f) and name not in catalogue()}
    if not helpers:
        return ""
    timers: dict[str, Function] = {name: partial(charged, name, helper) for name, helper in helpers.items()}
    with helpers_replaced(function, timers), redirect_stdout(io.StringIO()):
        function(*fresh(case))
    charge()
    return next((name for name in seconds if seconds[name] > sum(seconds.values()) / 2), "")
