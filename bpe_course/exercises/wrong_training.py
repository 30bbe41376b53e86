"""Training with another rule for ties, from which the exercises on training make their known mistakes."""

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any

from bpe_core.plain import count_in_chunks, merge

LAST = itemgetter(-1)


def train_wrongly(chunks: Iterable[Iterable[Any]], limit: int, tie: Callable[[list[Any]], Any]) -> list[Any]:
    """The merges that training gives if `tie` picks from the list of commonest pairs."""
    rows = [list(chunk) for chunk in chunks]
    merges: list[Any] = []
    while len(merges) < limit and (counts := count_in_chunks(rows)) and (most := max(counts.values())) > 1:
        merges.append(tie([pair for pair in counts if counts[pair] == most]))
        rows = [merge(tokens, merges[-1]) for tokens in rows]
    return merges
