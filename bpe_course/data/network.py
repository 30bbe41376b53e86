"""What the course adds to the libraries that download: a limit on silence, a progress bar and plain words."""

import atexit
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import cache, partial
from hashlib import file_digest
from pathlib import Path
from threading import Thread
from typing import Any, TextIO, TypeVar
from uuid import uuid4

T = TypeVar("T")

SILENCE = 15.0  # seconds to wait for a server's answer
LEAVE_ALONE = 60  # seconds for which a server that did not answer is not waited for again
DRAFTS = ".bpe-course-{}.part"
ABANDONED = 3600  # seconds after which a folder of drafts is taken to belong to no download
DAMAGED = "what arrived is damaged, or is a login page"
UNWRITABLE = "It cannot be kept in the data folder. Set BPE_COURSE_DATA to a folder that you can write to."
NO_ANSWER = "the server gave no answer, so the network may block it"

_fell_silent: dict[str, float] = {}  # when, by the server's name and port


def answer_of(server: str, ask: Callable[[], T], seconds: float = 0) -> T:
    """Return `ask()`, or raise `TimeoutError` after `seconds`, or after `SILENCE` if that is longer.

    A library's own time limit is not enough. It leaves out the search for the server's addresses, and then starts
    again for each address, so a firewall that drops everything would cost minutes.
    """
    if time.time() - _fell_silent.get(server, 0) < LEAVE_ALONE:
        raise TimeoutError(NO_ANSWER)
    answer: Future[T] = Future()

    def run() -> None:
        try:
            answer.set_result(ask())
        except Exception as error:
            answer.set_exception(error)

    Thread(target=run, daemon=True).start()
    if not wait([answer], max(seconds, SILENCE)).done:
        _fell_silent[server] = time.time()
        raise TimeoutError(NO_ANSWER)
    return answer.result()


def cause_of(error: BaseException) -> str:
    """Say in plain words why a download failed. An address is never quoted, as it may hold a password."""
    import httpx2

    if isinstance(error, httpx2.HTTPStatusError):
        return f"the server, or the network on the way, refused with status {error.response.status_code}"
    if isinstance(error, httpx2.TimeoutException):
        return NO_ANSWER
    if isinstance(error, httpx2.RemoteProtocolError | httpx2.ReadError):
        return "the download was cut short"
    if isinstance(error, httpx2.HTTPError) and "certificate" in str(error).lower():
        return "no secure connection: if the network has its own certificate, add it to the system's store"
    if isinstance(error, httpx2.HTTPError):
        return "there is no connection to the server"
    return str(error)


@contextmanager
def reading_certificates() -> Iterator[None]:
    """Explain a failure to read a certificate. Python's own error does not say which file it means."""
    try:
        yield
    except OSError:
        raise ConnectionError(
            "a certificate file cannot be read: check SSL_CERT_FILE, REQUESTS_CA_BUNDLE, "
            "and pip's cert and client-cert"
        ) from None


@contextmanager
def drafts_beside(target: Path) -> Iterator[Path]:
    """Give a temporary folder to download into. A checked file is then moved to `target` in one step."""
    for old in target.parent.glob(DRAFTS.format("*")):  # a kernel that is restarted leaves its own behind
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > ABANDONED:
                shutil.rmtree(old)
    folder = target.with_name(DRAFTS.format(uuid4().hex[:8]))
    folder.mkdir(parents=True)  # on Windows, no other user could read a file made in one of `tempfile`'s
    remove = partial(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(remove)  # a background download gets no `finally` when Python ends
    try:
        yield folder
    finally:
        remove()
        atexit.unregister(remove)


def copy_whole(source: Path, target: Path) -> Path:
    """Copy a file, so that nobody ever sees half of it, and return `target`."""
    with drafts_beside(target) as drafts:
        return shutil.copyfile(source, drafts / "copy").replace(target)


def has_digest(file: Path, digest: str) -> bool:
    """Say whether `file` is there and has this SHA-256 hash."""
    with suppress(OSError):
        return _digest(file, file.stat().st_mtime_ns, file.stat().st_size) == digest
    return False


@cache
def _digest(file: Path, _changed: int, _size: int) -> str:
    with file.open("rb") as opened:
        return file_digest(opened, "sha256").hexdigest()


def progress_bar(label: str, total: int | None = None) -> Any:
    """Start a bar that counts bytes. With no label, it shows nothing."""
    from tqdm import tqdm

    style: dict[str, Any] = {"unit": "B", "unit_scale": True, "leave": False, "disable": not label}
    style["position"] = 0  # a notebook cannot move up a line, so two bars share one
    return tqdm(desc=f"Downloading {label}", total=total, file=progress_stream(), **style)


def progress_stream() -> TextIO:
    """Return the stream for a progress bar. JupyterLab paints stderr red, as if something had failed."""
    return sys.stdout if type(sys.stderr).__module__.startswith("ipykernel") else sys.stderr
