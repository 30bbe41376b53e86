"""Stage 4: encode special tokens."""

from collections.abc import Sequence

import bpe_core as bpe
from bpe_core.plain import Splitter, make_vocab
from bpe_core.terms import BYTES

from ...exercise import Case, Exercise
from ...harnesses import Merges
from ...rules import ids_fault, spelling_fault
from .s02_encode import text_to_ids
from .samples import (
    AWKWARD,
    FEW_MERGES,
    OVERLAPPING_NAMES,
    OVERLAPPING_TEXT,
    SPECIAL,
    SPLITS,
    split_gpt2,
    split_words,
    wide_merges,
)

LONGER_WINS = "Where two names fit at the same place, the longer one wins."


def encode_special(
    text: str, merges: Merges, split: Splitter, special: list[str], allowed: list[str]
) -> list[int]:
    tok: bpe.Tokenizer = bpe.Tokenizer(BYTES, merges, split=SPLITS[split], special=special)
    return tok.encode(text, allowed)


def without_longer(names: Sequence[str]) -> list[str]:
    return [name for name in names if not any(name != other and name.startswith(other) for other in names)]


def _cases() -> list[Case]:
    texts = ["<s>", "ab<s>ab", "a<|end|>b", "<s><s>", "<s>>", "x[x]", "b  <s> b", "<|end", AWKWARD, ""]
    allowed = [SPECIAL, SPECIAL[::-1], ["<s>"], ["[x]", "<|end|>"], []]
    settings = [(FEW_MERGES, split_words), (wide_merges(), split_gpt2)]
    cases = [(text, *setting, SPECIAL, names) for setting in settings for text in texts for names in allowed]
    return [*cases, (OVERLAPPING_TEXT, FEW_MERGES, split_words, OVERLAPPING_NAMES, OVERLAPPING_NAMES)]


def _explain(
    yours: list[int], expected: list[int], text: str, merges: Merges, split: Splitter, *names: list[str]
) -> str:
    special, first = names[0], 256 + len(merges)
    vocab = make_vocab(BYTES, merges) + [name.encode() for name in special]
    numbering = f"`special[n]` has the ID {first} + n."
    if not set(yours) <= set(range(len(vocab))):
        return f"{ids_fault(yours, expected, vocab)} {numbering}"
    if fault := spelling_fault([vocab[i] for i in yours], [text]):
        return f"{fault} All the text between the names is encoded, and {numbering}"
    mine, wanted = ([special[i - first] for i in ids if i >= first] for ids in (yours, expected))
    if mine != wanted:
        return (
            f"It finds the names `{mine}`, and should find `{wanted}`: "
            "the allowed ones, from left to right, and the longest where several begin at one place."
        )
    return "The names are right, but not the rest. Each stretch between names is encoded by itself, as in stage 2."


STAGE = Exercise(
    encode_special,
    _cases,
    [
        "Cut the text at the allowed names first. Each stretch between them is a job for `text_to_ids`.",
        "`re.split` keeps what it cuts at if the pattern is in round brackets. Names need `re.escape`.",
        "In a pattern, the first alternative that fits wins. And what does an empty pattern match?",
    ],
    {
        "A name that is not in `allowed` must stay ordinary text.": (
            lambda t, m, s, special, a: encode_special(t, m, s, special, special)
        ),
        "An allowed name is encoded as ordinary text. It should give its one ID.": (
            lambda t, m, s, special, a: text_to_ids(t, m, s)
        ),
        "A name's ID comes from its place in `special`, not in `allowed`.": (
            lambda t, m, s, special, a: encode_special(t, m, s, a, a)
        ),
        LONGER_WINS: lambda t, m, s, special, a: encode_special(t, m, s, special, without_longer(a)),
    },
    points=8,
    explain=_explain,
)
