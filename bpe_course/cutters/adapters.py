"""Adapters that turn our tokenizers, opened files, tiktoken's encodings and plain functions into a `Cutter`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import countOf
from typing import Any

from tiktoken import Encoding

from bpe_core import PATTERNS, Tokenizer
from bpe_core.interop import Opened

from ..data.vocabularies import gpt_ids
from .protocol import Count, Cut, Cutter


@dataclass
class Ours(Cutter):
    tok: Tokenizer

    @property
    def rows(self) -> int:
        return self.tok.next_id

    def cut(self, text: str) -> Cut:
        tokens = self.tok.tokens(text)
        return Cut(tokens, list(map(self.tok.id_of, tokens)))

    def count(self, text: str) -> Count:
        return Count(len(self.tok.encode(text))) if self.tok.base == "bytes" else super().count(text)

    def stretches(self, text: str) -> Iterable[str]:
        return super().stretches(text) if self.tok.split in PATTERNS else [text]


@dataclass
class OpenedFile(Cutter):
    tok: Opened
    _latest: tuple[str, Sequence[int]] = field(default=("", ()), repr=False, compare=False)

    @property
    def rows(self) -> int:
        return self.tok.next_id

    def _ids(self, text: str) -> Sequence[int]:
        """Return the IDs of `text`. The latest are remembered, as a text is often counted and then given back."""
        if (latest := self._latest)[0] != text:
            latest = self._latest = text, self.tok.encode(text)
        return latest[1]

    def cut(self, text: str) -> Cut:
        ids, unknown = self._ids(text), self.tok.model.unknown_id
        return Cut(self.tok.spell(ids), [None if i == unknown else i for i in ids])

    def count(self, text: str) -> Count:
        return Count(len(self._ids(text)), countOf(self._ids(text), self.tok.model.unknown_id))

    def given_back(self, text: str) -> str:
        return self.tok.decode(self._ids(text))


@dataclass
class Tiktokens(Cutter):
    encoding: Encoding

    @property
    def rows(self) -> int:
        return self.encoding.n_vocab

    def cut(self, text: str) -> Cut:
        ids = gpt_ids(self.encoding, text)
        return Cut(self.encoding.decode_tokens_bytes(ids), ids)

    def count(self, text: str) -> Count:
        return Count(len(gpt_ids(self.encoding, text)))


class WithVocab(Cutter):
    """Anything with `tokens(text)` and a list `vocab`. Its `unknown` token, if it has one, gets no ID."""

    def __init__(self, tok: Any) -> None:
        self.tok = tok
        self.ids = {token: i for i, token in enumerate(tok.vocab) if token != getattr(tok, "unknown", None)}

    @property
    def rows(self) -> int:
        return len(self.tok.vocab)

    def cut(self, text: str) -> Cut:
        tokens = self.tok.tokens(text)
        return Cut(tokens, list(map(self.ids.get, tokens)))

    def stretches(self, text: str) -> Iterable[str]:
        return [text]  # its tokens may cross words, as SuperBPE's do


@dataclass
class Function(Cutter):
    pieces: Callable[[str], Sequence[Any]]

    def cut(self, text: str) -> Cut:
        return Cut(list(self.pieces(text)))
