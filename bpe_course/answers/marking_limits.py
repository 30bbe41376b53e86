"""What marking's sandbox lacks. `check` denies an answer the same things, to learn whether it can be marked.

This is a rehearsal for honest code. It is no defence against code that means harm.
"""

import builtins
import os
import re
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from time import process_time
from typing import Any

from ..data.places import NOTEBOOKS, TEXTS
from ..exercises.harnesses import close_calls
from ..stand_ins import regex_for
from .verdict import Verdict

LIBRARIES = ["platformdirs", "tqdm", "webencodings"]  # they are pure Python, and are copied into the sandbox
PACKAGES = {"bpe_core", "bpe_course", "numpy", "regex", *LIBRARIES}
# The parts of Python's own library that do not work in marking. The second paragraph's were gone by Python 3.14.
NOT_IN_PYODIDE = """
    asyncio curses dbm ensurepip fcntl grp idlelib msvcrt nt pty pwd pydoc_data readline resource syslog termios tkinter
    tty turtle turtledemo venv winreg winsound

    aifc asynchat asyncore audioop cgi cgitb chunk crypt distutils imghdr imp lib2to3 mailcap msilib nis nntplib
    ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib
""".split()  # noqa: SIM905
STANDARD = sys.stdlib_module_names - {*NOT_IN_PYODIDE}

# Each of these completes "It ...".
USES_STAND_IN = "uses a feature of `regex` that marking lacks, or that works differently there"
USES_PACKAGE = "uses the package `{}`, which marking does not have"
USES_COURSE = "uses a part of the course that marking does not have, such as `show`"
USES_FILE = "uses the file `{}`, which marking does not have"
_PROCESS = "starts another program or process, which marking does not allow"
_THREAD = "starts a thread, which marking does not allow"
_NETWORK = "uses the network, which marking does not allow"
DENIED = {  # by the name of Python's audit event
    **dict.fromkeys(
        ["subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "_winapi.CreateProcess"], _PROCESS
    ),
    **dict.fromkeys(["socket.connect", "socket.bind", "socket.getaddrinfo", "socket.sendto"], _NETWORK),
}
# These are differences that cannot be rehearsed, and that may cost the mark.
NEARLY_TOO_SLOW = (
    "is close to the time limit. Marking runs Python more slowly and may stop it, so make it faster."
)
SMALL_NUMBERS = (
    "uses numpy and a large number. In marking, numpy's whole numbers have 32 bits, so they go wrong above about "
    "2 billion. To be safe, make your arrays with `dtype=np.int64`."
)
LARGE_NUMBER = re.compile(r"\b(\d[\d_]{6,}|0x\w{5,}|\d+e\d+)\b|(<<|\*\*) *(\d\d|[6-9])")


def rehearsed(steps: Iterator[Any], code: str, seconds: float) -> Iterator[Any]:
    """Run a judge's steps without what marking lacks, and add to each verdict what stood in the answer's way.

    `code` is the learner's, and `seconds` is the time that `check` allows for one call.
    """
    obstacles, cautions = _Limits(code).obstacles, set()
    if re.search(r"\bnumpy\b", code) and LARGE_NUMBER.search(code) and "int64" not in code:
        cautions.add(SMALL_NUMBERS)
    case_begun = None
    for step in steps:
        if case_begun and process_time() - case_begun > seconds / 2:
            cautions.add(NEARLY_TOO_SLOW)
        case_begun = process_time() if type(step) is int else None
        if isinstance(step, Verdict):
            habits = (
                (*step.habits, *sorted(cautions | close_calls)) if step.result == "passed" else step.habits
            )
            step = step._replace(obstacle="".join(obstacles[-1:]), habits=habits)
        yield step


def _calling_package() -> str:
    """Name the package whose code called the function that asks."""
    return str(sys._getframe(2).f_globals.get("__name__")).partition(".")[0]


class _Limits:
    """Denies the rest of this Python's work whatever marking lacks, and lists in `obstacles` what was denied."""

    def __init__(self, code: str) -> None:
        self.obstacles: list[str] = []
        self._code, self._real_import = code, builtins.__import__
        self._own = {path.stem for path in Path.cwd().glob("*.py")}
        self._folder = Path.cwd().parent  # the job's own, which holds the working folder
        self._readable = [
            self._folder,
            NOTEBOOKS,
            TEXTS,
            Path(sys.prefix).resolve(),
            Path(sys.base_prefix).resolve(),
        ]
        tempfile.tempdir = str(self._folder)
        vars(builtins)["__import__"] = self._import
        setattr(threading.Thread, "start", self._deny_a_thread)  # noqa: B010
        sys.addaudithook(self._on_event)

    def _deny_a_thread(self) -> None:
        if _calling_package() not in LIBRARIES:  # tqdm asks for a thread, and does well without it
            self.obstacles.append(_THREAD)
        raise RuntimeError(f"It {_THREAD}.")

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """Import as marking would. What a library imports for its own use is that library's business."""
        package = name.partition(".")[0]
        importer = _calling_package()
        is_learners = importer in {"__main__", *self._own}
        if is_learners and package == "regex":
            self.obstacles.append(USES_STAND_IN)
            return regex_for(self._code)
        is_there = level or package in STANDARD or package in PACKAGES or package in self._own
        is_copied_in = importer in {"bpe_core", "bpe_course", *LIBRARIES}
        if not is_there and (is_learners or (is_copied_in and package not in sys.modules)):
            self.obstacles.append(USES_COURSE if importer == "bpe_course" else USES_PACKAGE.format(package))
            raise ModuleNotFoundError(f"No module named {package!r}", name=package)
        return self._real_import(name, globals, locals, fromlist, level)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in DENIED:
            self.obstacles.append(DENIED[event])
            raise OSError(f"It {DENIED[event]}.")
        if (
            event == "open"
            and not isinstance(arguments[0], int)
            and self._is_outside(os.fsdecode(arguments[0]))
        ):
            self.obstacles.append(USES_FILE.format(Path(os.fsdecode(arguments[0])).name))
            raise FileNotFoundError(2, "No such file or directory", arguments[0])

    def _is_outside(self, file: str) -> bool:
        path = Path(file).resolve()
        is_code = path.suffix == ".py" or path.parent.name == "__pycache__"
        return not (is_code or file == os.devnull or any(map(path.is_relative_to, self._readable)))
