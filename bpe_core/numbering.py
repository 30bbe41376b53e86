"""IDs that do not simply count through the vocabulary.

A model has learned what each ID means, so `extend` may not move one. If a tokenizer has a special token,
the merges that `extend` adds must therefore come after it, and the tokenizer needs a `Numbering`.
"""

from collections.abc import Mapping, Sequence
from itertools import chain, pairwise, repeat, starmap
from operator import eq
from typing import Any, NamedTuple

from .terms import whole_number


class Numbering(NamedTuple):
    """The IDs of a tokenizer. Only one that came from another library has `spare` or `absorbing` tokens."""

    ids: Sequence[int]  # the ID of each token of the alphabet, and then of each merge
    spare: Mapping[int, Any] = {}  # tokens that no merge makes: they are decoded, and never encoded
    absorbing: Sequence[str] = ()  # special tokens that swallow the spaces before them

    def checked(self, size: int, special: Mapping[str, int]) -> "Numbering":
        """Return a copy, if it fits a tokenizer with `size` ordinary tokens and these special ones."""
        every = sorted(map(whole_number, chain(self.ids, self.spare, special.values()), repeat("an ID")))
        if len(self.ids) != size or any(starmap(eq, pairwise(every))):
            raise ValueError("numbering takes one ID for each token, and no ID twice")
        if not special.keys() >= set(self.absorbing):
            raise ValueError("only special tokens can absorb spaces")
        return Numbering(list(self.ids), dict(self.spare), list(self.absorbing))

    def if_needed(self) -> "Numbering | None":
        """Return this numbering, or None if it only counts 0, 1, 2, as a tokenizer does without one."""
        only_counts = all(starmap(eq, enumerate(self.ids)))
        return None if only_counts and not self.spare and not self.absorbing else self
