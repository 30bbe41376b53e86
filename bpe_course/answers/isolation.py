"""Running a learner's code in a second Python, which can be stopped whatever that code does.

A browser has no second Python, so there the code runs in this one, under a time limit.

This keeps an endless loop away from the kernel. It is no defence against code that means harm.
"""

import builtins
import faulthandler
import json
import os
import pickle
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import monotonic
from typing import Any, NamedTuple

from ..exercises.catalogue import our_exercises
from ..exercises.trial import Stack
from .watchdog import Watchdog, watched

STEP_SECONDS = 3.0  # seconds that one step may take
JOB_SECONDS = 120  # seconds after which no further step is begun
MOST_MEMORY = 2 * 2**30

_waiting: list["subprocess.Popen[bytes]"] = []  # Pythons that have loaded the course, and fork for each job


class Run(NamedTuple):
    """What a job yielded, whether it reached its end, and if not, the stack where it stood."""

    results: list[Any]
    finished: bool
    stack: Stack


def isolated(
    job: Callable[..., Iterator[Any]],
    *args: object,
    patience: float = 1,
    files: Mapping[str, bytes] | None = None,
) -> Run:
    """Run the generator `job(*args)` apart. It is ended after `patience` × STEP_SECONDS without a yield.

    Given `files`, it works in a folder that holds them and nothing else.
    """
    if sys.platform == "emscripten":
        return Run(*watched(job(*args), patience * STEP_SECONDS))
    from .copying import copied

    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "job").write_bytes(copied((job, args, patience * STEP_SECONDS)))
        (work := folder / "work").mkdir()
        for file, data in (files or {}).items():
            (work / file).write_bytes(data)
        _hand_over(folder, Path.cwd() if files is None else work)
        dump = (folder / "stack").read_text(encoding="ascii") if (folder / "stack").exists() else ""
        stack = [(file, int(line)) for file, line in re.findall(r'File "(.*)", line (\d+)', dump)]
        return Run(list(_results(folder / "results")), (folder / "finished").exists(), stack)


def _hand_over(folder: Path, work: Path) -> None:
    """Have a second Python serve the job in `folder`, and wait until it has."""
    paths = [str(Path(entry).resolve()) for entry in sys.path]
    python = None
    with suppress(IndexError):
        while (python := _waiting.pop()).poll() is not None:  # interrupting the kernel ends it too
            python = None
    if python is None:
        start = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import take_jobs; take_jobs()"
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        python = subprocess.Popen(
            [sys.executable, "-c", start, *paths], 0, stdin=pipe, stdout=pipe, stderr=quiet
        )
        Thread(target=python.wait, daemon=True).start()  # a closing kernel waits seconds on a zombie
    assert python.stdin and python.stdout
    try:
        python.stdin.write(json.dumps([str(folder), str(work), paths, dict(os.environ)]).encode() + b"\n")
        if python.stdout.readline():
            _waiting.append(python)
            return
    except BaseException:
        python.kill()
        raise
    python.communicate()


def _results(path: Path) -> Iterator[Any]:
    """Yield each result that the job wrote before it ended or was stopped."""
    with suppress(EOFError, FileNotFoundError, pickle.UnpicklingError), path.open("rb") as file:
        while True:
            yield pickle.load(file)


def take_jobs() -> None:
    """Serve jobs in the second Python, each in a fresh fork. Windows cannot fork, so there it serves only one."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", 0)
    for stream in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    if sys.platform != "win32":
        our_exercises()
        import_module(f"{__package__}.copying")
    for request in requests:
        if sys.platform != "win32" and (child := os.fork()):
            os.waitpid(child, 0)
            replies.write(b"done\n")
            continue
        try:
            folder, work, paths, environment = json.loads(request)
            os.chdir(work)
            os.environ.clear()
            os.environ.update(environment)
            sys.path[:] = [*paths, work]
            serve(folder)
        finally:
            os._exit(0)  # do not wait for threads that the learner's code started


def serve(name: str) -> None:
    """Run the job in the folder `name`, and write its results there."""
    from .copying import copied

    folder, deadline = Path(name), monotonic() + JOB_SECONDS
    faulthandler.dump_traceback_later(JOB_SECONDS, exit=True)  # loading it may import a file of the learner's
    job, args, step_seconds = pickle.loads((folder / "job").read_bytes())
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # on Windows it is not UTF-8
    vars(builtins)["display"] = print  # a notebook has it without an import
    if sys.platform == "linux":  # a list that doubles fills any memory long before the time is up
        import resource

        with suppress(ValueError):  # a shared server may have set a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    with (folder / "results").open("wb", buffering=0) as results, (folder / "stack").open("w") as stack:
        watchdog = Watchdog(step_seconds, stack)
        for result in job(*args):
            results.write(pickle.dumps(result) if type(result) is int else copied(result))
            if monotonic() > deadline:
                return
            watchdog.begin_step()
    (folder / "finished").touch()
