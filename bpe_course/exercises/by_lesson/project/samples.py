"""The splits, texts, merges and special names from which the stages make their cases."""

import bpe_core as bpe
from bpe_core.plain import Splitter

from ...harnesses import Merges


def split_words(text: str) -> list[str]:
    return bpe.chunks(text, "words")


def split_gpt2(text: str) -> list[str]:
    return bpe.chunks(text, "gpt2")


def split_o200k(text: str) -> list[str]:
    return bpe.chunks(text, "o200k")


SPLITS: dict[Splitter, str] = {split_words: "words", split_gpt2: "gpt2", split_o200k: "o200k"}
AWKWARD = "We'll see:  12345 cafés,\r\n\n\tdon't   we? 🙂🙂 ಕನ್ನಡ\x00\u00ad <|end|> "
FEW_MERGES: Merges = [
    (b"b", b"c"),
    (b"a", b"b"),
    (b"a", b"a"),
    (b" ", b"ab"),
    (b"ab", b"a"),
    (b"\xc3", b"\xa9"),
]
SPECIAL = ["<|end|>", "<s>", "<s>>", "[x]"]
OVERLAPPING_NAMES = ["<s>", "s>ab"]
OVERLAPPING_TEXT = "<s>ab<s>ab"  # the shorter name begins first, and so wins


def wide_merges() -> Merges:
    """Merges that reach across every place where a chunk could wrongly begin or end."""
    return bpe.train([AWKWARD, "b b  \n\n<s><|"] * 2, 60, split="none").pairs
