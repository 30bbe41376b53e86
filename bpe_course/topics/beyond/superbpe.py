"""SuperBPE (Liu and others, arXiv 2503.13423): ordinary BPE first, then merges that may cross words."""

from collections.abc import Iterable

import bpe_core as bpe


class SuperBPE:
    """Two tokenizers in a row. The second sees each token of the first as one character, and no words."""

    def __init__(self, within_words: bpe.Tokenizer, across_words: bpe.Tokenizer) -> None:
        self.within_words, self.across_words = within_words, across_words
        self._spelling = {chr(i): token for i, token in enumerate(within_words.vocab)}
        crossing = [self._spell(left + right) for left, right, _ in across_words.merges]
        self.vocab = [*within_words.vocab, *crossing]

    def tokens(self, text: str) -> list[str]:
        first = self.within_words.tokens(text)
        pieces, start = [], 0
        for run in self.across_words.tokens(one_character_each(self.within_words, first)):
            pieces.append("".join(first[start : start + len(run)]))
            start += len(run)
        return pieces

    def _spell(self, run: str) -> str:
        return "".join(self._spelling[character] for character in run)


def one_character_each(tok: bpe.Tokenizer, tokens: list[str]) -> str:
    """Write each token as the character whose number is its ID. Tokens without one share a spare character."""
    return "".join(chr(len(tok.vocab) if i is None else i) for i in map(tok.id_of, tokens))


def train_superbpe(text: str, sizes: Iterable[int], switch: float = 0.9) -> dict[int, SuperBPE]:
    """Train a tokenizer for each vocabulary size. Merges may cross words once the share `switch` of it is full."""
    sizes = sorted(sizes)
    if not 0 <= switch <= 1 or sizes[-1] > 50_000:  # from 55,296 on, numbers stop being characters
        raise ValueError("switch takes a share from 0 to 1, and sizes go up to 50,000")
    ordinary = bpe.train(text, sizes[-1], base="chars", split="words")
    trained = {}
    for size in sizes:
        first = ordinary.after(max(0, round(switch * size) - len(ordinary.alphabet)))
        spelled = one_character_each(first, first.tokens(text))
        second = bpe.train(spelled, max(0, size - first.vocab_size), base="chars", split="none")
        trained[size] = SuperBPE(first, second)
    return trained
