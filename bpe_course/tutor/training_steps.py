"""Training with the learner's own `count_pairs` and `merge`. This runs in the second Python."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bpe_core import Merge
from bpe_core.terms import Pair

from ..exercises.exercise import Function


class Step(NamedTuple):
    """Training as it stands after some merges."""

    rows: list[list[str]]  # the tokens of each line
    counts: Mapping[Pair[str], int]  # in the order first met
    merges: list[Merge]


def training_steps(count_pairs: Function, merge: Function, lines: list[str], limit: int) -> Iterator[Step]:
    """Yield the state of training before the first merge, and after each one."""
    rows = [list(line) for line in lines]
    merges: list[Merge] = []
    while True:
        counts = {pair: 0 for tokens in rows for pair in zip(tokens, tokens[1:])}  # fixes the order only
        for tokens in rows:
            for pair, count in count_pairs(tokens).items():
                if count:
                    counts[pair] += count
        yield Step(rows, counts, merges)
        if len(merges) == limit or max(counts.values(), default=0) < 2:
            return
        best = max(counts, key=counts.__getitem__)
        merges = [*merges, Merge(*best, counts[best])]
        rows = [list(merge(tokens, best)) for tokens in rows]
