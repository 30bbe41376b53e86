"""An opened file's tokens as a person reads them: " the", where the file writes "Ġthe" or "▁the"."""

from functools import cached_property
from typing import Any

from ..terms import Merge, Token
from .model import Model
from .stages import Stages


class ReadableTokens(dict[int, Any]):
    """Each token by its ID. A token is read from the file's spelling when it is first needed."""

    def __init__(self, model: Model, stages: Stages, counts: dict[int, int]) -> None:
        self.model, self.counts = model, counts
        for name, i in stages.ids.items():
            if name in stages.special or name not in model.vocab or not model.spelling.in_bytes:
                self[i] = name.encode() if model.spelling.in_bytes else name
            if name not in stages.special and model.spelling.space:
                self[i] = model.spelling.read(name)
        self.letter_ids = [i for i in model.letter_ids if model.names[i] not in stages.special]
        self.alphabet = [self[i] for i in self.letter_ids]

    def __missing__(self, i: int) -> Token:
        token = self[i] = self.model.spelling.read(self.model.names[i])
        return token

    @cached_property
    def merges(self) -> list[Merge]:
        ranks = self.model.ranks.items()
        return [Merge(self[left], self[right], self.counts.get(n, 0)) for (left, right), n in ranks]
