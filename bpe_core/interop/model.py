"""The "model" of a tokenizer.json: its vocabulary and merges, which we run as Hugging Face does.

The merges are freer than ours. Several may make one token, and one may use a token that only a later merge
makes. The loop in `encoding.py` allows for both.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, count, repeat
from operator import add, itemgetter
from typing import Any

from ..encoding import Step, apply_merges, apply_merges_by_heap
from .library import Part
from .spelling import FALLBACK, VISIBLE_BYTES, Spelling

_OPTIONS = {
    **dict.fromkeys(["unk_token", "continuing_subword_prefix", "end_of_word_suffix"], str),
    **dict.fromkeys(["fuse_unk", "byte_fallback", "ignore_merges"], bool),
}


def refuse_other_models(model: Part) -> None:
    """Raise a ValueError for a model that is not BPE, or that we would not run as the library does."""
    by_fields = "BPE" if "merges" in model else "WordPiece" if "unk_token" in model else "Unigram"
    if (kind := model.get("type") or by_fields) != "BPE":  # older files have no "type"
        raise ValueError(f"we would not reproduce its model ({kind}), as it has no merges")
    if model.get("dropout"):
        raise ValueError("we would not reproduce its dropout, which skips merges at random")
    for option, expected in _OPTIONS.items():
        if not isinstance(model.get(option), expected | None):
            raise ValueError(f"its {option} is of the wrong type")
    ids = model["vocab"].values()
    if set(map(type, ids)) - {int} or not 0 <= min(ids, default=0) <= max(ids, default=0) < 2**32 - 1:
        raise ValueError("its vocabulary has an ID that is not a whole number, 0 or more")
    if len(set(ids)) < len(ids):
        raise ValueError("its vocabulary gives two tokens the same ID")


class Model:
    """The tokens and merges of a file, under the file's own IDs. A `limit` is how many of the merges are in use."""

    def __init__(self, model: Part, in_bytes: bool, space: str) -> None:
        affixes = model.get("continuing_subword_prefix") or "", model.get("end_of_word_suffix") or ""
        self.spelling = Spelling(in_bytes, space, bool(model.get("byte_fallback")), *affixes)
        self.vocab: dict[str, int] = model["vocab"]
        self.unknown: str | None = model.get("unk_token")
        self.fuse_unknown, self.whole_first = bool(model.get("fuse_unk")), bool(model.get("ignore_merges"))
        lefts, rights = merge_sides(model["merges"])
        self.ranks, self.made = self._number(lefts, rights)
        if len(self.ranks) < len(self.made):  # of a merge that is listed twice, only the later counts
            kept = sorted(self.ranks.values())
            self.ranks, self.made = self._number([lefts[n] for n in kept], [rights[n] for n in kept])

    def _number(self, lefts: list[str], rights: list[str]) -> tuple[dict[tuple[int, int], int], list[int]]:
        """Return the rank of each pair of IDs, and the ID that each rank makes."""
        id_of, glue = self.vocab.__getitem__, self.spelling.glue if self.spelling.prefix else add
        try:
            ranks = dict(zip(zip(map(id_of, lefts), map(id_of, rights)), count()))
        except KeyError as error:
            raise ValueError(f"a merge uses {error}, which is not in its vocabulary") from None
        try:
            return ranks, list(map(id_of, map(glue, lefts, rights)))
        except KeyError as error:
            raise ValueError(f"a merge makes {error}, which is not in its vocabulary") from None

    @cached_property
    def names(self) -> dict[int, str]:
        return dict(zip(self.vocab.values(), self.vocab))

    @property
    def unknown_id(self) -> int | None:
        """The ID that stands for any character without one of its own, if the file has such a token."""
        return None if self.unknown is None else self.vocab.get(self.unknown)

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        return list(self.ranks)

    @cached_property
    def letter_ids(self) -> list[int]:
        return sorted(self.vocab[name] for name in filter(self.spelling.is_letter, self.vocab))

    @cached_property
    def _first_needed(self) -> dict[int, int]:
        """For each token that a merge makes, the rank of the first merge that makes it or uses it."""
        first = dict(zip(reversed(self.made), reversed(range(len(self.made)))))
        for (left, right), rank in self.ranks.items():
            if first.get(left, 0) > rank:
                first[left] = rank
            if first.get(right, 0) > rank:
                first[right] = rank
        return first

    @cached_property
    def _highest(self) -> list[int]:
        return list(accumulate(self.made, max))

    def merges_before(self, i: int) -> int:
        """Return how many merges must be in use for the token with an ID to be in the vocabulary."""
        if i in self._first_needed:
            return self._first_needed[i] + 1
        if self.whole_first and not self.spelling.is_letter(self.names[i]) and not self._is_stand_in(i):
            return bisect(self._highest, i)  # no merge makes it, so it arrives with the IDs around it
        return 0

    def _is_stand_in(self, i: int) -> bool:
        return self.names[i] == self.unknown or (self.spelling.fallback and self.names[i] in FALLBACK)

    def holds(self, i: int, limit: int) -> bool:
        """Say whether the token with an ID is in the vocabulary after `limit` merges."""
        return limit == len(self.made) or self.merges_before(i) <= limit

    def whole(self, chunk: str, limit: int) -> int | None:
        """Return the ID of a whole chunk, if the file has it and sets ignore_merges. Otherwise return None."""
        i = self.vocab.get(chunk) if self.whole_first else None
        return i if i is not None and self.holds(i, limit) else None

    def letters(self, chunk: str) -> tuple[list[int], str]:
        """Return the IDs that `chunk` starts as, and those of its letters that the file leaves out."""
        names = self.spelling.letters(chunk) if self.spelling.prefix or self.spelling.suffix else chunk
        found: list[Any] = list(map(self.vocab.get, names))
        if None not in found:
            return found, ""
        ids: list[int] = []
        waiting: list[int] = []  # as in the library, an unknown token is written after any fallback bytes
        dropped = ""
        for letter, name, i in zip(chunk, names, found):
            if i is not None:
                ids += [*waiting, i]
                waiting = []
            elif as_bytes := self._fallback(name):
                ids += as_bytes
            elif self.unknown is None:
                dropped += letter
            elif self.unknown not in self.vocab:
                raise ValueError(f"{letter!r} has no ID, and nor has the file's unk_token, {self.unknown!r}")
            else:
                ids += [] if self.fuse_unknown else waiting
                waiting = [self.vocab[self.unknown]]
        return ids + waiting, dropped

    def _fallback(self, name: str) -> list[int]:
        ids: list[Any] = [self.vocab.get(FALLBACK[value]) for value in name.encode()]
        return ids if self.spelling.fallback and None not in ids else []

    def merge(self, ids: list[int], limit: int) -> list[int]:
        """Apply the first `limit` merges to the letters of one chunk. The list `ids` is used up."""
        return apply_merges(ids, self.ranks, self.made, limit)

    def steps(self, ids: list[int], limit: int) -> list[Step]:
        """Return the merges that are applied to the letters of one chunk, in order."""
        steps: list[Step] = []
        apply_merges_by_heap(ids.copy(), self.ranks, self.made, limit, steps)
        return steps

    def words(self, chunk: str) -> list[str]:
        """Cut a chunk wherever no merge can cross."""
        return self.word_start.split(chunk) if self.word_start else [chunk]

    @cached_property
    def word_start(self) -> re.Pattern[str] | None:
        """The places before a ▁ that no merge crosses. A file with no split is far quicker when cut there."""
        spelling, space = self.spelling, self.spelling.space
        drops = self.unknown is None and not (spelling.fallback and self.vocab.keys() >= set(FALLBACK))
        if space not in self.vocab or drops or self.whole_first or spelling.prefix or spelling.suffix:
            return None
        spaced = {i for name, i in self.vocab.items() if name.startswith(space)}
        lefts = {self.names[left] for left, right in self.ranks if right in spaced}
        stand_ins = (*FALLBACK, *filter(None, [self.unknown]))
        if any(left.endswith(stand_ins) for left in lefts):
            return None
        glued = re.escape("".join({space, *(left[-1] for left in lefts if left)}))
        return re.compile(f"(?={re.escape(space)})(?<=[^{glued}])")

    @cached_property
    def drops_letters(self) -> bool:
        """Whether some text may have a letter that the file leaves out."""
        whole_alphabet = self.spelling.in_bytes and self.vocab.keys() >= set(VISIBLE_BYTES)
        return self.unknown is None and not (
            whole_alphabet and not self.spelling.prefix + self.spelling.suffix
        )

    def beyond_merges(self) -> Iterator[str]:
        """Yield the settings that do more than replay merges on bytes."""
        if self.spelling.prefix:
            yield "continuing_subword_prefix"
        if self.spelling.suffix:
            yield "end_of_word_suffix"


def merge_sides(merges: list[Any]) -> tuple[list[str], list[str]]:
    """Return the left parts and the right parts. Older files write a merge as one string, "left right"."""
    if not isinstance(merges, list):
        raise TypeError("its merges are not a list")
    if merges and isinstance(merges[0], str):
        lines = [line for line in merges if not line.startswith("#version")]
        if set(map(str.count, lines, repeat(" "))) == {1}:
            parts = " ".join(lines).split(" ")  # far quicker than a list for each line
            return parts[::2], parts[1::2]
        merges = [line.split(" ") for line in lines]
    if set(map(type, merges)) - {list} or set(map(len, merges)) - {2}:
        n = next(n for n, pair in enumerate(merges, 1) if not isinstance(pair, list) or len(pair) != 2)
        raise ValueError(f"merge {n} is not a pair of tokens")
    return list(map(itemgetter(0), merges)), list(map(itemgetter(1), merges))
