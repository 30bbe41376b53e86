"""Calling a function where the answer is more than what it returns: a file, a stream or a speed."""

import gc
import io
from collections.abc import Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

from bpe_core import plain
from bpe_core.plain import Splitter
from bpe_core.terms import BYTES

from ..views.feedback import Described
from .exercise import Function
from .functions import own_helpers

Merges = list[tuple[bytes, bytes]]

OLD_CONTENTS = "what the file held before\n"
MOST_AHEAD = 20_000  # characters that a streaming encoder may have read and not yet given IDs for
TOO_FAR_AHEAD = Described(
    f"stopped, because it had read more than {MOST_AHEAD:,} characters beyond its last ID"
)

close_calls: set[str] = set()  # where a harness found the answer near a limit; each completes "It ..."


def written_by(function: Function, merges: Merges) -> str:
    """What a file that existed already holds after `function(merges, path)`."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "merges.txt"
        path.write_text(OLD_CONTENTS, encoding="utf-8")
        function(merges, path)
        return path.read_text(encoding="utf-8", errors="replace")


def read_by(function: Function, contents: str) -> Any:
    """What `function(path)` returns for a file with these contents."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "merges.txt"
        path.write_bytes(contents.encode())
        return function(path)


class PiecewiseFile(io.TextIOBase):
    """An open text file in which `read(size)` never goes past the end of a piece, as with a pipe."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self._waiting = [piece for piece in reversed(pieces) if piece]
        self.given = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1, /) -> str:
        if size is None or size < 0:
            return "".join([self.read(len(piece)) for piece in self._waiting[::-1]])
        piece = self._waiting.pop() if self._waiting else ""
        if piece[size:]:
            self._waiting.append(piece[size:])
        self.given += len(piece[:size])
        return piece[:size]

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        line = ""
        while len(line) != size and not line.endswith("\n") and (character := self.read(1)):
            line += character
        return line


def streamed_by(function: Function, pieces: Sequence[str], merges: Merges, split: Splitter) -> Any:
    """The IDs that `function` yields for a file, unless its reading runs too far ahead of them."""
    file, ids, covered = PiecewiseFile(pieces), [], 0
    sizes = dict(enumerate(map(len, plain.make_vocab(BYTES, merges))))
    if (stream := function(file, merges, split)) is None:
        return None
    for i in islice(stream, 10**6):
        if file.given - covered > MOST_AHEAD:
            return TOO_FAR_AHEAD
        ids.append(i)
        covered += sizes.get(i, 1) if hasattr(i, "__int__") else MOST_AHEAD
    return ids


def timed(function: Function, *arguments: Any) -> tuple[Any, float]:
    """Call the function, and give its answer and the seconds that it used on the processor."""
    for each in [function, *own_helpers(function).values()]:
        if hasattr(each, "cache_clear"):  # or a second timing would only look the answer up
            each.cache_clear()
    gc.collect()
    start = process_time()
    answer = function(*arguments)
    return answer, max(process_time() - start, 1e-6)


@cache
def plain_seconds(text: str, limit: int, split: Splitter) -> float:
    """The seconds that lesson 7's trainer takes on this computer."""
    return timed(plain.train_bytes, text, limit, split)[1]
