"""Stage 9: stream a file."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from typing import Any, TextIO

from bpe_core.plain import Splitter, make_vocab
from bpe_core.terms import BYTES

from ...exercise import Case, Exercise, Function
from ...harnesses import TOO_FAR_AHEAD, Merges, PiecewiseFile, streamed_by
from ...rules import first_difference, spelling_fault
from .s02_encode import text_to_ids
from .samples import AWKWARD, FEW_MERGES, SPLITS, split_gpt2, split_o200k, split_words, wide_merges


def encode_file(file: TextIO, merges: Merges, split: Splitter) -> list[int]:
    return text_to_ids(file.read(), merges, split)


def _cases() -> list[Case]:
    small = [["ab"], ["a", "b"], ["ab ", "ab"], ["ab a", "b ab"], ["a", "b", "c"], []]
    cases: list[Case] = [(pieces, FEW_MERGES, split_words) for pieces in small]
    texts, wide = ["b  \n\nb", "b b  \n\n b", "We'll", AWKWARD], wide_merges()
    for text, size, split in product(texts, (1, 2, 3, 7), SPLITS):
        pieces = [text[i : i + size] for i in range(0, len(text), size)]
        cases.append((pieces, wide, split))
    return [
        *cases,
        ([*"a,\nb"], [(b",", b"\n")], split_o200k),
        ([*"a\n  b"], [(b"\n", b" ")], split_gpt2),
        ("abc ab, aaa abab. " * 3500, FEW_MERGES, split_gpt2),
    ]


def _streamed(function: Function, file: str | list[str], merges: Merges, split: Splitter) -> Any:
    pieces = [file] if isinstance(file, str) else file
    if function is encode_file:  # it gives the IDs to expect, and need not stream
        return function(PiecewiseFile(pieces), merges, split)
    return streamed_by(function, pieces, merges, split)


def _judge(ids: Any, file: str | list[str], merges: Merges, split: Splitter) -> str | None:
    expected = text_to_ids("".join(file), merges, split)
    if ids == expected:
        return None
    if ids == TOO_FAR_AHEAD:
        return "It reads too far before it yields. Read a few thousand characters, and `yield` what is safe."
    vocab = make_vocab(BYTES, merges)
    if ids is None or not all(i in range(len(vocab)) for i in ids):
        return "It should `yield` the IDs, one number at a time. `yield from` does that for a list."
    mine, wanted = [vocab[i] for i in ids], [vocab[i] for i in expected]
    if fault := spelling_fault(mine, wanted):
        return f"{fault} Everything that `read` gives must be encoded, and only once."
    n = first_difference(mine, wanted)
    return (
        f"It gives the token `{mine[n]!r}` where stage 2 has `{wanted[n]!r}`. "
        "The text may be cut only at a safe place, wherever a read happens to end."
    )


def _each_alone(parts: Iterable[str], merges: Merges, split: Splitter) -> Iterator[int]:
    for part in parts:
        yield from text_to_ids(part, merges, split)


STAGE = Exercise(
    encode_file,
    _cases,
    [
        "Keep the text that you have read and not yet encoded. After each read, encode the part that is safe.",
        "Search from the end for a space that follows something other than whitespace. Keep it, and all after.",
        "When `read` gives an empty string, something is still waiting.",
    ],
    {
        "It encodes each block alone, but a block can end inside a chunk. Hold back what is not yet safe.": (
            lambda file, m, s: _each_alone(iter(partial(file.read, 4096), ""), m, s)
        ),
        "It encodes each line alone, but a chunk can run past a newline, and a line can be very long.": (
            _each_alone
        ),
    },
    judge=_judge,
    harness=_streamed,
    points=10,
)
