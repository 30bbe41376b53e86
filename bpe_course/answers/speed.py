"""Timing an answer against our solution, in a way that is fair on a slow or busy computer."""

from contextlib import redirect_stdout
from cProfile import Profile
from time import perf_counter, process_time

from ..exercises.catalogue import catalogue
from ..exercises.exercise import Case, Function
from ..exercises.functions import code_of, own_helpers
from ..exercises.harnesses import timed
from ..exercises.trial import Printed, fresh

SLOWEST = 15  # an answer may take this many times as long as the solution
NOTICEABLE = 0.1  # seconds of the processor. Nobody minds a shorter wait.


def is_slow_once(function: Function, solution: Function, case: Case) -> bool:
    """Whether `solution` can run SLOWEST times in the processor time that `function` takes to run once.

    One run of the solution is too short to time: a tick of the clock, or a moment's load, can change the figure
    many times over. Here the two get equally long turns, one straight after the other, so load slows both alike.
    """
    with redirect_stdout(Printed()):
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
    """Name the innermost helper in which `function` spends most of its time, or give "".

    The answer to another exercise is never named. Our solution can stand in for that, which is a surer test.
    """
    helpers = own_helpers(function)
    names: dict[object, str] = {code_of(helpers[name]): name for name in helpers if name not in catalogue()}
    if not names:
        return ""
    profile = Profile(perf_counter, builtins=False)
    with redirect_stdout(Printed()):
        profile.runcall(function, *fresh(case))
    quickest_first = sorted(profile.getstats(), key=lambda entry: entry.totaltime)
    busy = (entry.code for entry in quickest_first if entry.totaltime > quickest_first[-1].totaltime / 2)
    return next((names[code] for code in busy if code in names), "")
