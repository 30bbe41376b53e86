"""Stage 3: decode."""

import bpe_core as bpe
from bpe_core.terms import BYTES

from ...exercise import Case, Exercise
from ...harnesses import Merges
from ...rules import spelling_fault
from .s02_encode import text_to_ids
from .samples import AWKWARD, FEW_MERGES, SPECIAL, split_gpt2, wide_merges


def ids_to_text(ids: list[int], merges: Merges, special: list[str]) -> str:
    tok: bpe.Tokenizer = bpe.Tokenizer(BYTES, merges, special=special)
    return tok.decode(ids)


def _tokens(ids: list[int], merges: Merges, special: list[str]) -> list[bytes]:
    return list(map(bpe.Tokenizer(BYTES, merges, special=special).token_of, ids))


def _cases() -> list[Case]:
    first_special = 256 + len(FEW_MERGES)
    lists = [[97], [257], [259, 260], [261], [195, 169], [195], [97, 169, 98]]
    lists += [[first_special], [97, first_special + 2, 98], []]
    wide = wide_merges()
    return [
        *((ids, FEW_MERGES, SPECIAL) for ids in lists),
        (text_to_ids(AWKWARD, wide, split_gpt2), wide, ["<é>"]),
        ([256 + len(wide), 32], wide, ["<é>"]),
        ([104, 105], [], []),
    ]


def _explain(yours: str, expected: str, ids: list[int], merges: Merges, special: list[str]) -> str:
    tokens = _tokens(ids, merges, special)[:8]
    return f"{spelling_fault([yours], [expected])} The IDs stand for `{tokens}`, to be joined and decoded as UTF-8."


STAGE = Exercise(
    ids_to_text,
    _cases,
    [
        "Make a list of every token in order of ID: the bytes, the merges, and the special names as bytes.",
        "A character can be spread over several tokens. So what must happen before you decode?",
    ],
    {
        "It decodes each token alone. Join the bytes first, and decode once.": (
            lambda i, m, s: "".join(token.decode(errors="replace") for token in _tokens(i, m, s))
        ),
        'Broken bytes vanish. Use `errors="replace"`.': (
            lambda i, m, s: b"".join(_tokens(i, m, s)).decode(errors="ignore")
        ),
        "A special token should give its name.": (
            lambda i, m, s: ids_to_text([each for each in i if each < 256 + len(m)], m, s)
        ),
    },
    points=5,
    explain=_explain,
)
