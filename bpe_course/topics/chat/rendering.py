"""Running a chat template within limits on time and memory.

A template is somebody else's program. Jinja's sandbox keeps it away from your files, but one line can still
loop for hours or fill the memory. So it runs in a second Python, `template_runner.py`, which is watched
from here and ended if it passes a limit.
"""

import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any

# A browser has no psutil, and still imports `encode_chat`. So each function imports psutil for itself.
if TYPE_CHECKING:
    import psutil

# Each limit is an allowance, and so much more for each byte of the chat.
SECONDS, SECONDS_PER_BYTE = 2.0, 0.00001  # of processor time, so that a busy computer changes nothing
MEMORY, MEMORY_PER_BYTE = 200_000_000, 50
LENGTH, LENGTH_PER_BYTE = 1_000_000, 20  # of what the template writes
_LOOK_EVERY = 0.01  # seconds

_runners: dict[int, "subprocess.Popen[bytes]"] = {}  # by process, as a fork must not share its parent's
_one_at_a_time = Lock()


def render(template: str, variables: dict[str, Any]) -> str:
    """Return the text that `template` writes, given `variables`. Any failure is a ValueError."""
    import psutil

    size = len(pickle.dumps(variables))
    request = pickle.dumps((template, variables, LENGTH + LENGTH_PER_BYTE * size))
    with _one_at_a_time, ThreadPoolExecutor(1) as pool:
        runner = _runner()
        try:
            reply = _watched(runner, pool.submit(_ask, runner, request), size)
        except BaseException:
            del _runners[os.getpid()]
            for process in _processes(runner):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            raise
    if "error" in reply:
        raise ValueError(reply["error"])
    return reply["text"]


def _runner() -> "subprocess.Popen[bytes]":
    """Return the second Python, which is started once, and again whenever it has ended."""
    runner = _runners.get(os.getpid())
    if runner is None or runner.poll() is not None:
        command = [sys.executable, "-P", str(Path(__file__).with_name("template_runner.py"))]
        runner = _runners[os.getpid()] = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        Thread(target=runner.wait, daemon=True).start()  # a closing kernel would wait for it otherwise
        assert runner.stdout
        runner.stdout.readline()  # it is ready, so its start is not charged to a template
    return runner


def _ask(runner: "subprocess.Popen[bytes]", request: bytes) -> dict[str, str]:
    assert runner.stdin and runner.stdout
    with suppress(OSError, ValueError):
        runner.stdin.write(request)
        runner.stdin.flush()
        return dict(json.loads(runner.stdout.readline()))
    raise ValueError("the chat template ended the Python that was running it")


def _watched(runner: "subprocess.Popen[bytes]", reply: Future[dict[str, str]], size: int) -> dict[str, str]:
    """Wait for the reply, but raise a ValueError as soon as the runner passes a limit."""
    import psutil

    seconds, memory = SECONDS + SECONDS_PER_BYTE * size, MEMORY + MEMORY_PER_BYTE * size
    began = None
    while not wait([reply], _LOOK_EVERY).done:
        with suppress(psutil.NoSuchProcess):
            processes = _processes(runner)
            used = sum(sum(process.cpu_times()[:2]) for process in processes)
            began = used if began is None else began
            if used - began > seconds:
                raise ValueError(
                    f"the chat template ran for more than {seconds:.0f} seconds, and was stopped"
                )
            if sum(process.memory_info().rss for process in processes) > memory:
                raise ValueError(f"the chat template took more than {memory // 10**6} MB, and was stopped")
    return reply.result()


def _processes(runner: "subprocess.Popen[bytes]") -> "list[psutil.Process]":
    """Return the runner and its children. On Windows, a virtual environment's Python starts the real one."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(runner.pid)
        return [process, *process.children()]
    return []
