"""Random choices that are the same on every computer."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")

# Letters that are hard to confuse in handwriting. With only one vowel, they seldom spell a word by accident.
LETTERS = "eghmrstwz"


class Dice:
    """Choices made from `Random.random` alone, as Python may change `choice` and `shuffle` in any release."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random

    def pick(self, items: Sequence[Item]) -> Item:
        """Return one of the items."""
        return items[int(self._random() * len(items))]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        """Return the items in a random order."""
        return sorted(items, key=lambda _: self._random())

    def letters(self, count: int) -> list[str]:
        """Return `count` different letters."""
        return self.shuffled(LETTERS)[:count]
