"""A limit on the time spent reading a student's code. Reading runs none of it, but tangled code can take hours."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread, get_ident
from time import process_time

NOTEBOOK_SECONDS = 20  # of the processor. A lesson takes well under one.
TOO_SLOW = "Its code is so long or tangled that reading it took too long."


class _TimeIsUp(BaseException):
    """It is no Exception, so that the code being stopped does not catch it."""


@contextmanager
def time_limit(most: float = float("inf")) -> Iterator[None]:
    """Stop the block with a ValueError once it has had a notebook's seconds, or `most` if that is less."""
    deadline, thread, done = process_time() + min(most, NOTEBOOK_SECONDS), get_ident(), Event()

    def watch() -> None:
        while not done.wait(0.05):
            if process_time() > deadline:  # Windows has no alarm signal, so the exception is sent directly
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(_TimeIsUp)
                )
                return

    watcher = Thread(target=watch, daemon=True)
    try:
        try:
            if most <= 0:
                raise _TimeIsUp
            watcher.start()
            yield
        finally:
            done.set()
            if watcher.is_alive():
                watcher.join()
    except _TimeIsUp:
        raise ValueError(TOO_SLOW) from None
