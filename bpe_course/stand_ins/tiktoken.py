"""Stands in for `tiktoken`, which has no wheel for Pyodide. It gives the same IDs, for ordinary text."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import regex

from bpe_core import PATTERNS, chunks
from bpe_core.encoding import Ranks, apply_merges
from bpe_core.terms import BYTES


class Encoding:
    def __init__(
        self, name: str, *, pat_str: str, mergeable_ranks: dict[bytes, int], special_tokens: dict[str, int]
    ) -> None:
        self.name, self._pat_str = name, pat_str
        self._mergeable_ranks, self._special_tokens = mergeable_ranks, special_tokens
        self.n_vocab = 1 + max([*mergeable_ranks.values(), *special_tokens.values()])
        named = (split for split, pattern in PATTERNS.items() if pattern.pattern == pat_str)
        self._split = next(named, regex.compile(pat_str))

    def encode(self, text: str, *, disallowed_special: Collection[str] = "all") -> list[int]:
        for name in self._special_tokens if disallowed_special == "all" else disallowed_special:
            if name in text:
                raise ValueError(f"The text holds {name}. To treat that as text, pass disallowed_special=().")
        return self.encode_ordinary(text)

    def encode_ordinary(self, text: str) -> list[int]:
        pieces = chunks(text, self._split)
        ids = {piece: self._merged(piece.encode()) for piece in set(pieces)}
        return [i for piece in pieces for i in ids[piece]]

    def decode(self, ids: Iterable[int], errors: str = "replace") -> str:
        return b"".join(self.decode_tokens_bytes(ids)).decode(errors=errors)

    def decode_tokens_bytes(self, ids: Iterable[int]) -> list[bytes]:
        return list(map(self.decode_single_token_bytes, ids))

    def decode_single_token_bytes(self, i: int) -> bytes:
        return self._tokens[i]

    @cached_property
    def _tokens(self) -> dict[int, bytes]:
        special = {i: name.encode() for name, i in self._special_tokens.items()}
        return {i: token for token, i in self._mergeable_ranks.items()} | special

    def _merged(self, chunk: bytes) -> list[int]:
        """Glue whichever neighbours spell the token of lowest rank, until no two spell a token."""
        ranks = self._mergeable_ranks
        if chunk in ranks:
            return [ranks[chunk]]
        letters, every_id = [ranks[BYTES[value]] for value in chunk], range(self.n_vocab)
        return apply_merges(letters, _RanksBySpelling(self), made=every_id, limit=self.n_vocab)


class _RanksBySpelling(Ranks):
    """tiktoken has no list of merges. The rank of a pair is the ID of the token that the pair spells."""

    def __init__(self, encoding: Encoding) -> None:
        self.ids, self.tokens = encoding._mergeable_ranks, encoding._tokens

    def get(self, pair: tuple[int, int], default: Any = None) -> Any:
        left, right = map(self.tokens.get, pair)
        return self.ids.get(left + right, default) if left and right else default
