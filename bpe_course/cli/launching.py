"""Opening the course in JupyterLab."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from threading import Timer
from urllib.parse import quote

import zmq
from platformdirs import user_state_path

from ..data.places import CHECKOUT, typed_path
from ..data.prepare import prepare
from ..workspace import is_course_folder, update_at_start, where_to_open
from ..workspace.inbox import take_in_downloads

DEFAULT = Path("my-course")
PATH_SETTINGS = ["BPE_COURSE_DATA", "TIKTOKEN_CACHE_DIR"]
HEAD_START = 15  # seconds in which JupyterLab and the browser have the processor, before the downloads begin
SECONDS_TO_END = 15  # if JupyterLab is stopped in the middle of a request, it may never end by itself


def default_folder() -> Path:
    """Return the course folder that is here, or else the one that was opened last, so that no work looks lost."""
    if DEFAULT.exists():
        return DEFAULT
    if is_course_folder(Path()):
        return Path()
    if CHECKOUT:
        return CHECKOUT / DEFAULT
    with suppress(OSError):
        if is_course_folder(last := Path(os.fsdecode(_note_of_last_folder().read_bytes()))):
            return last
    return DEFAULT


def _note_of_last_folder() -> Path:
    return user_state_path("bpe-course", appauthor=False) / "last-folder"


def folder_and_flags(argv: list[str]) -> tuple[str | None, list[str]]:
    """Split a command line into the course folder, as it was typed, and the flags for JupyterLab.

    The folder is the first word that is neither a flag nor a flag's value, as 8890 is in `--port 8890`.
    """
    for n, (before, word) in enumerate(zip(["", *argv], argv)):
        if not word.startswith("-") and not _takes_value(before):
            return word, argv[:n] + argv[n + 1 :]
    return None, argv


def _takes_value(word: str) -> bool:
    if not word.startswith("-") or "=" in word:
        return False
    from jupyterlab.labapp import LabApp

    return word.lstrip("-") not in LabApp.flags


def lab_arguments(folder: Path, flags: list[str]) -> list[str]:
    """Return JupyterLab's command line. Its defaults, loopback only and a token, stay as they are."""
    arguments = [f"--ServerApp.root_dir={folder.resolve()}"]
    arguments.append(f"--LabApp.default_url=/lab/tree/{quote(where_to_open(folder))}")
    if not any(re.match(r"--(debug|log-level|\w+\.log_level)", flag) for flag in flags):
        arguments += ["--log-level=ERROR", "--LabApp.log_level=ERROR"]  # so the terminal ends on the link
    if zmq.has("curve"):  # without it, each kernel prints a warning under that link
        arguments.append("--MappingKernelManager.transport_encryption=auto")
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in flags:
        arguments.append("--allow-root")
    return arguments + flags


def open_course(folder: Path, flags: list[str]) -> int:
    """Copy or update the lessons, and run JupyterLab until it is closed. The data arrives meanwhile."""
    report = update_at_start(folder)
    with suppress(OSError):
        if not CHECKOUT:
            _note_of_last_folder().parent.mkdir(parents=True, exist_ok=True)
            _note_of_last_folder().write_bytes(bytes(folder.resolve()))
    print(f"Your lessons are in {folder.resolve()}")
    for line in chain(report.in_brief(), take_in_downloads(folder)):
        print(line)
    print(
        "Starting JupyterLab. Ctrl+C stops it. If no page opens, paste a link from below into a browser.",
        flush=True,
    )
    # A kernel works in the course folder, where a relative path would lead somewhere else.
    absolute_paths = {
        name: str(typed_path(os.environ[name]).resolve()) for name in PATH_SETTINGS if os.environ.get(name)
    }
    lab = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *lab_arguments(folder, flags)], env=os.environ | absolute_paths
    )
    _after(HEAD_START, lambda: prepare(quiet=True))
    _kill_if_it_hangs(lab)
    while lab.poll() is None:  # on Windows, no signal is handled during a plain wait
        time.sleep(0.2)
    return lab.wait()


def _kill_if_it_hangs(lab: "subprocess.Popen[bytes]") -> None:
    """Once JupyterLab has been told to stop, give it `SECONDS_TO_END` to do so, and then kill it."""

    def terminated(*_: object) -> None:
        lab.terminate()
        _after(SECONDS_TO_END, lab.kill)

    def interrupted(*_: object) -> None:
        """Ctrl+C reaches JupyterLab too, which asks whether to stop, and may be told to carry on."""
        _after(SECONDS_TO_END, kill_unless_serving)

    def kill_unless_serving() -> None:
        if not _is_serving(lab.pid):
            lab.kill()

    signal.signal(signal.SIGINT, interrupted)
    signal.signal(signal.SIGTERM, terminated)


def _is_serving(pid: int) -> bool:
    """Say whether that JupyterLab still takes a connection, and notices when it is closed."""
    from jupyter_server.serverapp import list_running_servers

    server = next((server for server in list_running_servers() if server["pid"] == pid), None)
    if server is None or server["sock"]:
        return server is not None
    with (
        suppress(OSError),
        socket.create_connection((server["hostname"], server["port"]), SECONDS_TO_END) as line,
    ):
        line.shutdown(socket.SHUT_WR)
        line.recv(1)
        return True
    return False


def _after(seconds: float, job: Callable[[], object]) -> None:
    timer = Timer(seconds, job)
    timer.daemon = True
    timer.start()
