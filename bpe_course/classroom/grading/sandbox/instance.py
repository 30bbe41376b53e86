"""Running one job in one sandboxed Python, and ending it if it takes too much time, memory or output."""

import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from time import sleep
from typing import NamedTuple

import psutil

from ....answers.watchdog import LEAST_SHARE
from .guest import MOST_MEMORY
from .image import LONGEST_START, SandboxFailure, cannot_start, last_words

MOST_RESIDENT = MOST_MEMORY + 384 * 2**20  # bytes for all of Deno, with the files that Python has written
LONGEST_LINE, MOST_OUTPUT = 2**20, 2**26  # bytes
TICK = 0.05  # seconds between two looks at the process
READY = b"ready\n"
CRASHES = {
    -getattr(signal, name, signal.SIGABRT) for name in ["SIGABRT", "SIGSEGV", "SIGILL", "SIGTRAP", "SIGBUS"]
}
WINDOWS_CRASHES = 0x80000000  # its exit statuses from here on


class JobRefused(SandboxFailure):
    """The sandbox started, but could not load the exercise."""


class Limits(NamedTuple):
    """How many seconds of the processor a job may use."""

    step: float
    whole: float


class Instance:
    """One Deno process, with the thread that watches it."""

    def __init__(self, deno: "subprocess.Popen[bytes]", limits: Limits, cancelled: Event) -> None:
        self._deno, self._limits, self._cancelled = deno, limits, cancelled
        self._steps = 0  # it stays 0 until the student's code may run
        self._complaint = b""
        self._is_over_a_limit = False
        self.is_overdue = False
        self.seconds = 0.0  # of the processor

    def run(self, job: bytes, take: Callable[[bytes], bool]) -> None:
        """Run the job, and give `take` each line that comes back. `take` says whether the line begins a new step."""
        helpers = [Thread(target=work, daemon=True) for work in (self._watch, self._listen)]
        with self._deno as deno:
            assert deno.stdin and deno.stdout
            try:
                for helper in helpers:
                    helper.start()
                with suppress(OSError), deno.stdin:  # it may have ended already
                    deno.stdin.write(job)
                if (greeting := deno.stdout.readline(LONGEST_LINE)) == READY:
                    self._steps = 1
                    self._read(take)
                deno.wait()
            finally:
                deno.kill()
                for helper in filter(Thread.is_alive, helpers):
                    helper.join()
        if self._cancelled.is_set():
            raise InterruptedError
        if not self._steps and greeting:
            raise JobRefused(greeting.decode(errors="replace").strip())
        if not self._steps:
            raise cannot_start(last_words(self._complaint, deno.returncode))

    @property
    def has_ended_well(self) -> bool:
        """Whether the job ended by itself, or was ended for going over a limit."""
        return self._is_over_a_limit or self._deno.returncode == 0

    def blame_the_computer_unless_it_crashed(self) -> None:
        """Raise SandboxFailure for an end that no answer can bring about, such as being killed."""
        status = self._deno.returncode
        if status not in CRASHES and status < WINDOWS_CRASHES:
            raise SandboxFailure(
                "Marking has stopped, and no marks were written. The sandbox was ended twice from outside, "
                f"which usually means that this computer is short of memory. {last_words(self._complaint, status)}"
            )

    def _read(self, take: Callable[[bytes], bool]) -> None:
        assert self._deno.stdout
        room = MOST_OUTPUT
        while line := self._deno.stdout.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE or (room := room - len(line)) < 0:
                return self._end()
            self._steps += take(line)

    def _listen(self) -> None:
        """Keep the start of what Deno complains of. The rest is read too, or Deno would wait for ever."""
        assert self._deno.stderr
        self._complaint = self._deno.stderr.read(10_000)
        while self._deno.stderr.read(2**16):
            pass

    def _watch(self) -> None:
        """Count the processor's time, so that a busy computer fails no answer, and the time in which it only waits."""
        steps, begun, waited = 0, 0.0, 0.0
        with suppress(psutil.Error):
            process = psutil.Process(self._deno.pid)
            while self._deno.poll() is None:
                before, self.seconds = self.seconds, sum(process.cpu_times()[:2])
                if steps != self._steps:
                    steps, begun, waited = self._steps, self.seconds, 0.0
                is_idle = (
                    self.seconds - before < TICK * LEAST_SHARE and process.status() != psutil.STATUS_RUNNING
                )
                waited += TICK * is_idle
                if steps:
                    self.is_overdue = self.seconds - begun + waited > self._limits.step
                    self.is_overdue |= self.seconds + waited > self._limits.whole
                is_stuck = not steps and self.seconds + waited > LONGEST_START
                if (
                    self.is_overdue
                    or is_stuck
                    or process.memory_info().rss > MOST_RESIDENT
                    or self._cancelled.is_set()
                ):
                    return self._end()
                sleep(TICK)

    def _end(self) -> None:
        self._is_over_a_limit = True
        self._deno.kill()
