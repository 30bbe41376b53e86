"""Stands in for `tiktoken`, which has no wheel for Pyodide. It gives the same IDs."""

import re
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

    def encode(
        self, text: str, *, allowed_special: Collection[str] = (), disallowed_special: Collection[str] = "all"
    ) -> list[int]:
        special = self._special_tokens
        allowed = special.keys() if allowed_special == "all" else special.keys() & allowed_special
        for name in special.keys() - allowed if disallowed_special == "all" else disallowed_special:
            if name in text:
                raise ValueError(f"The text holds {name}. To treat that as text, pass disallowed_special=().")
        ids = []
        for part in re.split(f"({'|'.join(map(re.escape, allowed))})", text) if allowed else [text]:
            ids += [special[part]] if part in allowed else self.encode_ordinary(part)
        return ids

    def encode_single_token(self, token: str | bytes) -> int:
        spelling = token.encode() if isinstance(token, str) else token
        if spelling in self._mergeable_ranks:
            return self._mergeable_ranks[spelling]
        return self._special_tokens[spelling.decode(errors="replace")]

    def encode_ordinary(self, text: str) -> list[int]:
        pieces = chunks(text, self._split)
        ids = {piece: self._merged(piece.encode()) for piece in set(pieces)}
        return [i for piece in pieces for i in ids[piece]]

    def decode(self, ids: Iterable[int], errors: str = "replace") -> str:
        return self.decode_bytes(ids).decode(errors=errors)

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        return b"".join(self.decode_tokens_bytes(ids))

    def decode_tokens_bytes(self, ids: Iterable[int]) -> list[bytes]:
        return list(map(self.decode_single_token_bytes, ids))

    def decode_single_token_bytes(self, i: int) -> bytes:
        return self._tokens[i]

    def token_byte_values(self) -> list[bytes]:
        return sorted(self._mergeable_ranks)

    @property
    def special_tokens_set(self) -> set[str]:
        return set(self._special_tokens)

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
