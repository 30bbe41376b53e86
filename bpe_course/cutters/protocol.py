"""What the course asks of any tokenizer."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

_STRETCH = re.compile(r"(?s).{1,50000}\s*\S*")  # it ends where a word does


class Cut(NamedTuple):
    """A text in pieces. `ids` holds None for a piece without an ID, and is None if no piece has one."""

    tokens: Sequence[Any]  # str or bytes
    ids: Sequence[int | None] | None = None

    @property
    def unknown(self) -> int:
        return (self.ids or []).count(None)


class Count(NamedTuple):
    tokens: int
    unknown: int = 0
    lost: int = 0  # visible characters that no known token stands for


class Cutter(Protocol):
    """What the pictures need from a tokenizer. An adapter must write `cut`, and may replace the rest."""

    @property
    def rows(self) -> int:
        """The highest ID plus one, or 0 where that is not known."""
        return 0

    def cut(self, text: str) -> Cut: ...

    def count(self, text: str) -> Count:
        pieces = self.cut(text)
        return Count(len(pieces.tokens), pieces.unknown)

    def given_back(self, text: str) -> str:
        """Return what encoding and then decoding makes of `text`."""
        return text

    def stretches(self, text: str) -> Iterable[str]:
        """Cut a long text between words, into parts that `topics.bill.tally` counts one at a time."""
        return (found[0] for found in _STRETCH.finditer(text))
