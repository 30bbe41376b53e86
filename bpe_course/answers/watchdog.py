"""Stopping a step that takes too long."""

import faulthandler
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from threading import Thread
from time import monotonic, process_time, sleep
from types import CodeType
from typing import IO, Any

from ..exercises.trial import Stack

WAITING = 5  # a step that only waits is stopped after this many times its limit, by the clock
# A step that uses more than this share of one processor is working on a busy computer, and is not waiting.
LEAST_SHARE = 1 / 30
NOT_THE_LEARNERS = (
    str(Path(traceback.__file__).parent),
    str(Path(__file__).parents[2] / "bpe_co"),
    "<frozen",
)


class Watchdog:
    """Ends this Python, and writes its stack, when a step takes too long.

    The limit is on the processor's time, so that a busy computer fails no answer. A step that waits for ever uses
    none of that, so the clock stops it. faulthandler is written in C, and works even while Python itself is stuck.
    """

    def __init__(self, seconds: float, stack: IO[str]) -> None:
        self.seconds, self.stack, self.clock_set, self.begun = seconds, stack, -seconds, process_time()
        if sys.platform == "win32":  # it has no timer for the processor
            Thread(target=self._watch_processor, daemon=True).start()
        else:
            faulthandler.register(signal.SIGPROF, stack, all_threads=False, chain=True)
        Thread(target=self._allow_for_load, daemon=True).start()
        self.begin_step()

    def begin_step(self) -> None:
        """Give the next step the whole of the time limit."""
        self.begun = process_time()
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, self.seconds)
        if monotonic() - self.clock_set > self.seconds / 30:  # seldom, as it starts a thread, which is slow
            self._set_clock()

    def _set_clock(self) -> None:
        faulthandler.dump_traceback_later(self.seconds * WAITING, file=self.stack, exit=True)
        self.clock_set = monotonic()

    def _allow_for_load(self) -> None:
        """Keep setting the clock back for as long as the step is working."""
        if sys.platform != "win32":  # the signal must reach the thread whose stack is wanted
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPROF])
        while True:
            before = process_time()
            sleep(self.seconds)
            if process_time() - before > self.seconds * LEAST_SHARE:
                self._set_clock()

    def _watch_processor(self) -> None:
        while process_time() - self.begun < self.seconds:
            sleep(0.1)
        faulthandler.dump_traceback(self.stack)
        os._exit(1)


class Overdue(BaseException):
    """The error that stops a learner's code in a browser, at its next loop or call after the time is up."""


def watched(steps: Iterator[Any], seconds: float) -> tuple[list[Any], bool, Stack]:
    """Run `steps` in this Python, with a limit on each. Gives the results, whether they ended, and the stack if not."""
    monitoring: Any = vars(sys)["monitoring"]  # the browser's Python is new enough to have it
    tool, events = 4, (monitoring.events.JUMP, monitoring.events.PY_START)
    results: list[Any] = []
    stack: Stack = []
    deadline, turns = monotonic() + seconds, 0

    def on_turn(code: CodeType, *_: int) -> None:
        nonlocal turns
        turns += 1
        is_due = stack or (turns % 61 == 0 and monotonic() > deadline)
        if is_due and not code.co_filename.startswith(NOT_THE_LEARNERS):
            frames = traceback.walk_stack(sys._getframe(1))
            stack.extend([] if stack else [(frame.f_code.co_filename, line) for frame, line in frames])
            raise Overdue

    monitoring.use_tool_id(tool, "bpe-course")
    for event in events:
        monitoring.register_callback(tool, event, on_turn)
    monitoring.set_events(tool, sum(events))
    try:
        for step in steps:
            if stack:
                break
            results.append(step)
            deadline = monotonic() + seconds
    except (Exception, Overdue):
        return results, False, stack
    finally:
        monitoring.set_events(tool, 0)
        monitoring.free_tool_id(tool)
    return results, not stack, stack
