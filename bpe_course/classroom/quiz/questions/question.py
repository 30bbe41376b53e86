"""What a question is made of."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ....views.markup import Html
from ..dice import Dice


class Question(NamedTuple):
    """One student's question. Only `asked` goes on the paper, and the next three are lines of the key."""

    asked: Html
    answer: Sequence[str]
    working: Sequence[str]
    mistakes: Sequence[str]  # the wrong answers that the commonest misunderstandings give
    parts: Sequence[object]  # the parts of the answer, each of which must differ from a neighbour's


class Kind(NamedTuple):
    """What a question has in common on every paper."""

    title: str
    points: int
    marking: str  # how to give part of the points
    draw: Callable[[Dice], Iterator[Question]]  # it never runs out of questions


def lengths(tokens: Sequence[str]) -> list[int]:
    """Return each token's length. Two cuts with the same lengths differ only in their letters."""
    return [len(token) for token in tokens]
