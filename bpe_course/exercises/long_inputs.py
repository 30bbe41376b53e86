"""Texts and merges as long as those of the lessons, from which an exercise makes its `long_case`."""

from functools import cache
from itertools import cycle, islice

import bpe_core as bpe
from bpe_core.terms import Pair

from ..data.texts import everyday


def long_text(length: float) -> str:
    """Everyday English, repeated until it has `length` characters."""
    return "".join(islice(cycle(" ".join(everyday())), int(length)))


@cache
def english_merges(count: int, base: str = "chars") -> list[Pair[str]]:
    """The first `count` merges learned from everyday English."""
    return bpe.train(long_text(4000), count, base=base, split="words").pairs
