"""Stage 5: train with special tokens."""

from itertools import product

import bpe_core as bpe
from bpe_core.plain import Splitter, byte_tokens
from bpe_core.special import between_special

from ...exercise import Case, Exercise
from ...harnesses import Merges
from ...rules import training_fault
from .s01_train import train_merges
from .s04_encode_special import LONGER_WINS, without_longer
from .samples import AWKWARD, OVERLAPPING_NAMES, OVERLAPPING_TEXT, SPECIAL, SPLITS, split_gpt2, split_words


def train_special(text: str, limit: int, split: Splitter, special: list[str]) -> Merges:
    return bpe.train(text, limit, split=SPLITS[split], special=special, allow_special=True).pairs


def _stretches(text: str, special: list[str]) -> list[str]:
    return between_special(text, special)[::2]


def _deleting_names(text: str, limit: int, split: Splitter, special: list[str]) -> Merges:
    for name in sorted(special, key=len, reverse=True):
        text = text.replace(name, "")
    return train_merges(text, limit, split)


def _cases() -> list[Case]:
    texts = ["abab<s>", "<s><s>", "a<s>ba<s>b", "ab<s>ab", "cd<s>ab<s>ab<s>cd", "<s>>a<s>>a"]
    texts += ["xy[x]xy<|end|>", "a  <s>a  <s>b", AWKWARD * 2, ""]
    return [
        *product(texts, [30], [split_words, split_gpt2], [SPECIAL, SPECIAL[::-1], ["<s>"], []]),
        (OVERLAPPING_TEXT, 30, split_words, OVERLAPPING_NAMES),
        ("abab<s>cdcd", 1, split_words, SPECIAL),
    ]


def _explain(
    yours: Merges, expected: Merges, text: str, limit: int, split: Splitter, special: list[str]
) -> str:
    chunks = [chunk for stretch in _stretches(text, special) for chunk in split(stretch)]
    fault = training_fault(yours, expected, map(byte_tokens, chunks))
    return f"With the names cut out, training runs once, on all of the chunks `{chunks[:8]}`. {fault}"


STAGE = Exercise(
    train_special,
    _cases,
    [
        "Cut the text at the names, drop them, and split each stretch by itself.",
        "All the chunks go into one training. `train_merges` takes any function as its `split`.",
    ],
    {
        "It learns from the letters of the names. Leave them out.": (
            lambda t, n, s, special: train_merges(t, n, s)
        ),
        "Deleting a name joins the text on its two sides. Cut there instead.": (
            lambda t, n, s, special: train_merges("".join(_stretches(t, special)), n, s)
        ),
        "With the names deleted, the text on their two sides is joined. Cut there instead.": _deleting_names,
        "Each stretch between names must still go through `split`.": (
            lambda t, n, s, special: train_merges(t, n, lambda text: _stretches(text, special))
        ),
        LONGER_WINS: lambda t, n, s, special: train_special(t, n, s, without_longer(special)),
    },
    points=6,
    explain=_explain,
)
