"""Stage 8: give GPT-2's IDs."""

from itertools import islice, product

from bpe_core.interop import visible_spelling
from bpe_core.plain import Splitter, make_vocab
from bpe_core.terms import BYTES

from ....data.texts import everyday
from ...exercise import Case, Exercise
from ...harnesses import Merges
from ...rules import ids_fault
from ..l07_in_bytes import no_split
from .s01_train import CROSSES_CHUNKS
from .s02_encode import encoding_cases, ids_of, text_to_ids
from .samples import FEW_MERGES, split_gpt2

GPT2_BYTES = sorted(BYTES, key=visible_spelling)


def gpt2_ids(text: str, merges: Merges, split: Splitter) -> list[int]:
    return ids_of(split(text), GPT2_BYTES, merges)


def _cases() -> list[Case]:
    """The cases. The last has as many merges as GPT-2, made up so that no mark depends on a download."""
    singles = [(text, FEW_MERGES, split_gpt2) for text in ["!", " ", "\n", "\x7f¡\u00ad®"]]
    many = list(islice(product(BYTES[::-1], repeat=2), 50_000))
    return [*singles, *encoding_cases(), (" ".join(everyday())[:20_000], many, split_gpt2)]


def _explain(yours: list[int], expected: list[int], text: str, merges: Merges, split: Splitter) -> str:
    return ids_fault(yours, expected, make_vocab(GPT2_BYTES, merges))


STAGE = Exercise(
    gpt2_ids,
    _cases,
    [
        "Only the 256 single bytes change their IDs. Sort them by the characters that stand for them.",
        "If it is stopped for time: a chunk has a few pairs, and there are 50,000 merges. Loop over which?",
        "Map each pair to its rank, once for the whole text. In a chunk, keep gluing the pair of lowest rank.",
    ],
    {
        "In GPT-2, a single byte's ID is not its value. It follows the order of the table.": text_to_ids,
        CROSSES_CHUNKS: lambda t, m, s: gpt2_ids(t, m, no_split),
    },
    points=6,
    explain=_explain,
)
