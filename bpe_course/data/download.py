"""Downloading one file: with progress, a limit on silence and a hash, and whole or not at all."""

import atexit
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import Any, TextIO
from uuid import uuid4

SILENCE = 15.0  # seconds without data before a download is given up
LONGEST_WAIT = 60.0  # seconds that a busy server may ask for, and still be tried again
DRAFT = ".bpe-course-{}.part"
ABANDONED = 300  # seconds after which a draft that has not grown belongs to no download
UNTRUSTED = "no secure connection: if the network has its own certificate, add it to the system's store"

Part = tuple[bytes, int | None]  # some bytes of a file, and its total size


class Refused(ConnectionError):
    """The server answered, and said no."""

    def __init__(self, status: int, code: str, wait: float | None = None) -> None:
        asks = "" if wait is None else f", and asks for a wait of {wait:.0f} seconds"
        super().__init__(f"the server answered with status {status}{asks}")
        self.status, self.code, self.wait = status, code, wait  # `code` is Hugging Face's name for the cause


def download(
    url: str,
    target: Path,
    digest: str = "",
    label: str = "",
    is_whole: Callable[[Path], bool] = Path.is_file,
    **options: Any,
) -> None:
    """Fetch `url` to `target`. A `label` shows a progress bar. `options` are for `requests.get`."""
    _save(parts(url, **options), target, digest, label, is_whole)


def copy_whole(source: Path, target: Path, digest: str, is_whole: Callable[[Path], bool]) -> None:
    """As `download`, for a file that is on this computer."""
    with source.open("rb") as file:
        _save(((part, None) for part in iter(lambda: file.read(2**20), b"")), target, digest, "", is_whole)


def _save(
    content: Iterable[Part], target: Path, digest: str, label: str, is_whole: Callable[[Path], bool]
) -> None:
    from tqdm import tqdm

    target.parent.mkdir(parents=True, exist_ok=True)
    _sweep(target.parent)
    draft, arrived = target.with_name(DRAFT.format(uuid4().hex)), sha256()
    style: dict[str, Any] = {"unit": "B", "unit_scale": True, "leave": False, "disable": not label}

    @atexit.register  # a background download gets no `finally` when Python ends
    def discard() -> None:
        with suppress(OSError):
            draft.unlink()

    try:
        with (
            draft.open("wb") as file,
            tqdm(desc=f"Downloading {label}", file=progress_stream(), **style) as bar,
        ):
            for part, total in content:
                file.write(part)
                arrived.update(part)
                bar.total = total
                bar.update(len(part))
        if digest and arrived.hexdigest() != digest:
            raise ConnectionError("what arrived has the wrong SHA-256 hash: it is damaged, or a login page")
        if not is_whole(draft):
            raise ConnectionError("what arrived is not the whole file: it is damaged, or a login page")
        draft.replace(target)
    finally:
        discard()
        atexit.unregister(discard)


def progress_stream() -> TextIO:
    """Where a progress bar goes. JupyterLab paints stderr red, as if something had failed."""
    return sys.stdout if type(sys.stderr).__module__.startswith("ipykernel") else sys.stderr


def _sweep(folder: Path) -> None:
    """Remove the drafts of processes that were killed, as a kernel is on a restart."""
    for draft in folder.glob(DRAFT.format("*")):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > ABANDONED:
                draft.unlink()


def parts(url: str, **options: Any) -> Iterator[Part]:
    """Each part as it arrives. A busy server that says when to come back is asked once more."""
    try:
        yield from _ask(url, options)
    except Refused as refusal:
        if refusal.wait is None or refusal.wait > LONGEST_WAIT:
            raise
        time.sleep(refusal.wait)
        yield from _ask(url, options)


def _ask(url: str, options: dict[str, Any]) -> Iterator[Part]:
    """One request. In a thread, as no time limit covers finding the host."""
    import requests

    from .connection import asked_wait, session

    arrived: Queue[Part | Exception | None] = Queue(maxsize=256)

    def receive() -> None:
        try:
            with session() as web, web.get(url, stream=True, timeout=2 * SILENCE, **options) as response:
                if not response.ok:
                    code = response.headers.get("X-Error-Code", "")
                    raise Refused(response.status_code, code, asked_wait(response))
                total = int(response.headers.get("Content-Length", 0)) or None
                for part in response.iter_content(2**15):
                    arrived.put((part, total))
            arrived.put(None)
        except requests.exceptions.ChunkedEncodingError:
            arrived.put(ConnectionError("the download was cut short"))
        except requests.exceptions.SSLError:
            arrived.put(ConnectionError(UNTRUSTED))
        except requests.RequestException as error:
            arrived.put(ConnectionError(f"no connection: {type(error).__name__}"))
        except Exception as error:
            arrived.put(error)

    Thread(target=receive, daemon=True).start()
    try:
        while (part := arrived.get(timeout=SILENCE)) is not None:
            if isinstance(part, Exception):
                raise part
            yield part
    except Empty:
        raise TimeoutError(f"no answer for {SILENCE:g} seconds; the network may block the download") from None
