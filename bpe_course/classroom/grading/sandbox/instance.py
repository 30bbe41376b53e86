"""One sandboxed process: giving it jobs, and ending it if a job takes too much time, memory or output."""

import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from threading import Event, Thread

import psutil

from ....answers.watchdog import LEAST_SHARE
from .guest import MOST_MEMORY
from .image import LONGEST_START, SandboxFailure, cannot_start, last_words
from .replies import Replies

MOST_RESIDENT = MOST_MEMORY + 384 * 2**20  # bytes for all of Deno, with the files that Python has written
MOST_TO_GO_ON = 384 * 2**20  # bytes. A larger process would leave its next job short of memory.
LONGEST_LINE, MOST_OUTPUT = 2**20, 2**26  # bytes
TICK = 0.05  # seconds between two looks at the process
READY = b"ready\n"
CRASHES = {
    -getattr(signal, name, signal.SIGABRT) for name in ["SIGABRT", "SIGSEGV", "SIGILL", "SIGTRAP", "SIGBUS"]
}
WINDOWS_CRASHES = 0x80000000  # its exit statuses from here on


class JobRefused(SandboxFailure):
    """The sandbox started, but could not load the exercise."""


@dataclass
class Job:
    """One answer to judge, with its limits and what it has used so far. Seconds are the processor's."""

    data: bytes
    replies: Replies
    most_for_a_step: float
    most_in_all: float
    steps: int = 0  # it stays 0 until the student's code may run
    seconds: float = 0.0
    is_overdue: bool = False
    is_over_a_limit: bool = False


class Instance:
    """One Deno process, with the threads that watch it."""

    def __init__(self, deno: "subprocess.Popen[bytes]", cancelled: Event) -> None:
        self._deno, self._cancelled, self._closed = deno, cancelled, Event()
        self._job: Job | None = None
        self._complaint = b""
        self._is_new = True
        self._helpers = [Thread(target=work, daemon=True) for work in (self._watch, self._listen)]
        for helper in self._helpers:
            helper.start()

    def run(self, job: Job) -> bool:
        """Run a job, and say whether its outcome stands: it ended by itself, or was ended for going over a limit.

        Raises SandboxFailure if a new process cannot begin the job. One that has run a student's code never
        raises that, or the code could stop the whole marking.
        """
        assert self._deno.stdin and self._deno.stdout
        was_new, self._is_new = self._is_new, False
        job.steps, self._job = int(not was_new), job
        with suppress(OSError):  # it may have ended already
            self._deno.stdin.write(len(job.data).to_bytes(4, "little") + job.data)
            self._deno.stdin.flush()
        greeting = self._deno.stdout.readline(LONGEST_LINE)
        if greeting == READY:
            job.steps += 1
            self._read(job)
        if not job.replies.finished and (was_new or greeting == READY):
            self._deno.wait()
        self._job = None
        if self._cancelled.is_set():
            raise InterruptedError
        if greeting == READY:
            return job.replies.finished or job.is_over_a_limit or self._deno.returncode == 0
        if was_new:
            self.close()
            if greeting:
                raise JobRefused(greeting.decode(errors="replace").strip())
            raise cannot_start(last_words(self._complaint, self._deno.returncode))
        return False

    @property
    def can_go_on(self) -> bool:
        """Whether it is fit for another job."""
        with suppress(psutil.Error):
            return self._deno.poll() is None and _memory_of(self._deno.pid) < MOST_TO_GO_ON
        return False

    def close(self) -> None:
        """End the process, and wait for it."""
        self._closed.set()
        self._deno.kill()
        for helper in self._helpers:
            helper.join()
        with suppress(OSError), self._deno:  # this closes its pipes
            pass
        self._deno.wait()

    def blame_the_computer_unless_it_crashed(self) -> None:
        """Raise SandboxFailure for an end that no answer can bring about, such as being killed."""
        status = self._deno.returncode
        if status not in CRASHES and status < WINDOWS_CRASHES:
            raise SandboxFailure(
                "Marking has stopped, and no marks were written. The sandbox was ended twice from outside, "
                f"which usually means that this computer is short of memory. {last_words(self._complaint, status)}"
            )

    def _read(self, job: Job) -> None:
        assert self._deno.stdout
        room = MOST_OUTPUT
        while not job.replies.finished and (line := self._deno.stdout.readline(LONGEST_LINE)):
            if len(line) == LONGEST_LINE or (room := room - len(line)) < 0:
                return self._end(job)
            job.steps += job.replies.take(line)

    def _listen(self) -> None:
        """Keep the start of what Deno complains of. The rest is read too, or Deno would wait for ever."""
        assert self._deno.stderr
        self._complaint = self._deno.stderr.read(10_000)
        while self._deno.stderr.read(2**16):
            pass

    def _watch(self) -> None:
        """Count the processor's time, so that a busy computer fails no answer, and the time in which it only waits."""
        steps, total, in_step = (0, 0), 0.0, 0.0
        with suppress(psutil.Error):
            process = psutil.Process(self._deno.pid)
            while not self._closed.wait(TICK):
                job, used = self._job, sum(process.cpu_times()[:2]) - total
                total += used
                if _memory_of(process.pid) > MOST_RESIDENT or self._cancelled.is_set():
                    return self._end(job)
                if job:
                    spent = used + TICK * (used < TICK * LEAST_SHARE and not _wants_the_processor(process))
                    job.seconds += spent
                    in_step = in_step + spent if steps == (id(job), job.steps) else 0.0
                    steps = id(job), job.steps
                    most = job.most_for_a_step if job.steps else LONGEST_START
                    if in_step > most or (job.steps and job.seconds > job.most_in_all):
                        job.is_overdue = True
                        return self._end(job)

    def _end(self, job: Job | None) -> None:
        if job:
            job.is_over_a_limit = True
        self._deno.kill()


def _wants_the_processor(process: psutil.Process) -> bool:
    """Say whether a process is known to be ready to run. Windows calls even a sleeping process "running"."""
    return not psutil.WINDOWS and process.status() == psutil.STATUS_RUNNING


def _memory_of(process: int) -> int:
    return psutil.Process(process).memory_info().rss
