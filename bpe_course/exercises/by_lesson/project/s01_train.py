"""Stage 1: train."""

from collections import Counter
from functools import partial

import bpe_core as bpe
from bpe_core import plain
from bpe_core.plain import Splitter

from ....data.texts import message, story
from ...exercise import Case, Exercise, Function, strings
from ...harnesses import Merges
from ...wrong_training import LAST, train_wrongly
from ..l07_in_bytes import explain_byte_training, no_split
from .samples import AWKWARD, SPLITS, split_words

CROSSES_CHUNKS = "A merge reaches from one chunk into the next. Work inside each chunk of `split(text)`."
TIE = "Of pairs with the same count, the one that comes first in the text wins"


def train_merges(text: str, limit: int, split: Splitter) -> Merges:
    return bpe.train(split(text), limit, split="none").pairs


def training_cases() -> list[Case]:
    small = "abab|ab|aaa|cdcd abab|abab cdcd|ab ab ab|a a a a|éé|abcabc|aaaaa aaa"
    cases: list[Case] = [(text, limit, split_words) for text in small.split("|") for limit in (1, 2, 9)]
    cases += [(text, 9, split_words) for text in strings("ab ", 5, shortest=4)]
    texts = ["xy ab ab cd xy cd xy", AWKWARD * 2, message("Kannada"), story()[:500]]
    cases += [(text, 40, split) for text in texts for split in SPLITS]
    return [*cases, ("abab", 0, split_words), ("", 3, split_words)]


def _breaking_ties(tie: Function, text: str, limit: int, split: Splitter) -> Merges:
    return train_wrongly(map(plain.byte_tokens, split(text)), limit, tie)


STAGE = Exercise(
    train_merges,
    training_cases,
    [
        "Keep one list of tokens for each chunk. Each round counts, picks and glues, as in lessons 2 and 7.",
        "A dictionary keeps the order in which its keys came. If several items tie, `max` returns the first.",
    ],
    {
        CROSSES_CHUNKS: lambda t, n, s: train_merges(t, n, no_split),
        "A chunk that occurs several times must count several times.": (
            lambda t, n, s: train_merges(t, n, lambda text: list(Counter(s(text))))
        ),
        "It makes one merge more than `limit`.": lambda t, n, s: train_merges(t, n + 1, s),
        f"{TIE}, not the smallest.": partial(_breaking_ties, min),
        f"{TIE}, not the largest.": partial(_breaking_ties, max),
        f"{TIE}, not the last.": partial(_breaking_ties, LAST),
    },
    points=12,
    explain=explain_byte_training,
)
