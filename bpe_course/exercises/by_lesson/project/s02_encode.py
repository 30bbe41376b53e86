"""Stage 2: encode."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import bpe_core as bpe
from bpe_core.plain import Splitter, make_vocab
from bpe_core.terms import BYTES

from ....data.texts import message
from ....topics.beyond.wordpiece import longest_match
from ...exercise import Case, Exercise, Function
from ...harnesses import Merges
from ..l07_in_bytes import explain_byte_ids, no_split
from .s01_train import CROSSES_CHUNKS
from .samples import AWKWARD, FEW_MERGES, SPLITS, split_gpt2, split_words, wide_merges


def text_to_ids(text: str, merges: Merges, split: Splitter) -> list[int]:
    return ids_of(split(text), BYTES, merges)


def ids_of(chunks: list[str], alphabet: Sequence[bytes], merges: Merges) -> list[int]:
    tok = bpe.Tokenizer(alphabet, merges)
    return [i for chunk in chunks for i in tok.encode(chunk)]


def encoding_cases() -> list[Case]:
    small = ["ab", "a", "abc", "aaa", "abab", "aba", "ab ab", "é", "aaaaa abcab", ""]
    cases: list[Case] = [(text, FEW_MERGES, split_words) for text in small]
    texts = ["b b", AWKWARD, message("Kannada")]
    return [*cases, *product(texts, [wide_merges()], SPLITS), ("a é", [], split_gpt2)]


def _longest_first(text: str, merges: Merges, split: Function) -> list[int]:
    vocab: list[Any] = make_vocab(BYTES, merges)
    return [vocab.index(token) for chunk in split(text) for token in longest_match(chunk.encode(), vocab)]


STAGE = Exercise(
    text_to_ids,
    encoding_cases,
    [
        "Cut each chunk into single bytes, and replay the merges on it, as in lesson 3.",
        "Build a dictionary from each token to its ID once, before the loop over the chunks.",
    ],
    {
        CROSSES_CHUNKS: lambda t, m, s: text_to_ids(t, m, no_split),
        "No merge is applied: those are the IDs of the single bytes.": lambda t, m, s: list(t.encode()),
        "It takes the longest token that fits. The order of the merges must decide.": _longest_first,
        "The merges' IDs are one too high. The first merge's token has the ID 256.": (
            lambda t, m, s: [i + (i > 255) for i in text_to_ids(t, m, s)]
        ),
    },
    points=10,
    explain=explain_byte_ids,
)
