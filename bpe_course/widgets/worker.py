"""Long work in the background, with a progress bar and a Stop button.

The jobs of all widgets take turns on one thread, in the order asked. So none is lost, and a timing runs alone.
Python in a browser has no threads. There a job runs at once, to its end, and cannot be stopped.
"""

import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from queue import Queue
from threading import Event, RLock, Thread
from time import monotonic
from traceback import print_exc

import ipywidgets as ipw

from ..topics.reporting import Report
from ..views.markup import notice, safe
from .controls import button, row
from .panel import errors_shown_in

Job = Callable[[Report], object]
WAITING = "Waiting for other work to finish"
HAS_THREADS = sys.platform != "emscripten"


class _Stopped(BaseException):
    pass


@cache
def _job_queue() -> Queue[Callable[[], None]]:
    """Return the queue that all widgets share. The first call starts the thread that works through it."""
    waiting: Queue[Callable[[], None]] = Queue()

    def serve() -> None:
        while True:
            try:
                waiting.get()()
            except Exception:  # the widget has shown it, and the jobs behind it must still run
                print_exc()
            finally:
                waiting.task_done()

    Thread(target=serve, daemon=True).start()
    return waiting


class Worker(ipw.VBox):  # type: ignore[misc]
    """One widget's jobs. A job calls `report(doing, share)` often, and that is where it is stopped."""

    def __init__(self) -> None:
        self.bar = ipw.FloatProgress(max=1, description="Progress", layout={"flex": "1 1 16em"})
        self.status = ipw.HTML()
        self._running = row(self.bar, button("Stop", self.stop)) if HAS_THREADS else row(self.bar)
        self._running.layout.display = "none"
        self._stop_signals: dict[Hashable, Event] = {}  # each is set once its job is stopped or over
        self._lock = RLock()  # or a late report could bring the bar back after Stop
        self._working, self._retired = RLock(), False
        super().__init__([self._running, self.status])

    def start(self, job: Job, wait: bool = False, purpose: Hashable = None) -> None:
        """Queue `job`, in place of any earlier job with the same `purpose`.

        With `wait`, return only when the job is done, unless other jobs are ahead of it.
        """
        if self._retired:
            return
        if not HAS_THREADS:
            self._run(job, Event(), show_progress=not wait)
            return
        with self._lock:
            if earlier := self._stop_signals.get(purpose):
                earlier.set()
            stop = self._stop_signals[purpose] = Event()
            if ahead := _job_queue().unfinished_tasks:
                self._show(WAITING, 0)
        _job_queue().put(lambda: self._run(job, stop, show_progress=ahead > 0 or not wait))
        if wait and not ahead:
            try:
                self.wait()
            except KeyboardInterrupt:
                self.stop()
                raise

    def wait(self) -> None:
        if HAS_THREADS:
            _job_queue().join()

    def cancel(self) -> None:
        with self._lock:
            for stop in self._stop_signals.values():
                stop.set()
            self._hide()

    def stop(self) -> None:
        self.cancel()
        self.status.value = notice("Stopped.")

    def retire(self) -> None:
        """Cancel every job and take no more. Return only when the job that is running has stopped."""
        self._retired = True
        self.cancel()
        with self._working:
            self.cancel()

    def _show(self, doing: str, share: float) -> None:
        self._running.layout.display, self.bar.value, self.status.value = None, share, safe(doing)

    def _hide(self) -> None:
        self._running.layout.display, self.status.value = "none", ""

    def _run(self, job: Job, stop: Event, show_progress: bool) -> None:
        last_shown = 0.0

        def report(doing: str, share: float) -> None:
            nonlocal last_shown
            with self._lock:
                if stop.is_set():
                    raise _Stopped
                if show_progress and monotonic() - last_shown > 0.15:
                    last_shown = monotonic()
                    self._show(doing, share)

        with self._working, errors_shown_in(self.status), suppress(_Stopped):
            try:
                if not stop.is_set():
                    job(report)
            finally:
                self._end(stop)

    def _end(self, stop: Event) -> None:
        with self._lock:
            if stop.is_set():
                return
            stop.set()
            if all(other.is_set() for other in self._stop_signals.values()):
                self._hide()
            else:
                self._show(WAITING, 0)
