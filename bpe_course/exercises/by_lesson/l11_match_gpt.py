"""The exercises of lesson 11."""

from collections import Counter
from typing import Any

import bpe_core as bpe
from bpe_core.plain import Splitter, byte_tokens

from ...data.texts import CAT
from ..exercise import Case, Exercise
from ..rules import ids_fault
from .l07_in_bytes import IGNORES_SPLIT, SPLITS, no_split


def encode_by_rank(text: str, ranks: dict[bytes, int], split: Splitter) -> list[int]:
    """The IDs of `text`, as tiktoken finds them."""
    ids = []
    for chunk in split(text):
        parts = byte_tokens(chunk)
        while joints := [i for i in range(len(parts) - 1) if parts[i] + parts[i + 1] in ranks]:
            i = min(joints, key=lambda i: ranks[parts[i] + parts[i + 1]])
            parts[i : i + 2] = [parts[i] + parts[i + 1]]
        ids += [ranks[part] for part in parts]
    return ids


def find_parts(token: str, ranks: dict[str, int]) -> list[str]:
    """The two tokens that `token` was glued from."""
    parts = list(token)
    while len(parts) > 2:
        joints = [i for i in range(len(parts) - 1) if parts[i] + parts[i + 1] in ranks]
        i = min(joints, key=lambda i: ranks[parts[i] + parts[i + 1]])
        parts[i : i + 2] = [parts[i] + parts[i + 1]]
    return parts


def build_prompt(tok: bpe.Tokenizer, text: str) -> list[int]:
    """The IDs of <|user|>, then of what the user typed, then of <|end|>."""
    return [tok.special["<|user|>"], *tok.encode(text), tok.special["<|end|>"]]


def glitch_tokens(tok: bpe.Tokenizer, tokenizer_text: str, model_text: str, least: int) -> set[Any]:
    """The tokens used `least` times or more in the tokenizer's text, and never in the model's."""
    seen = set(tok.tokens(model_text))
    uses = Counter(tok.tokens(tokenizer_text))
    return {token for token, count in uses.items() if count >= least and token not in seen}


def _ranked_texts() -> list[Case]:
    """Cases with large ranks, as real ones are, in which a single byte's rank is not its value."""
    singles = [b"c", b"a", b"b", b" ", b"\xa9", b"\xc3"]
    lists = [[b"ab"], [b"bc", b"ab", b"abc"], [b"ab", b"bc", b"b ", b"aa", b"\xc3\xa9", b"abab", b" ab"]]
    # In these two, the leftmost pair is not the first to glue.
    lists += [[b"bc", b"ab"], [b"ca", b"bc", b"ab", b" b"]]
    tables = [
        {token: i for i, token in enumerate(singles)} | {t: 150_000 + i for i, t in enumerate(made)}
        for made in lists
    ]
    texts = ["ab", "a", "abc", "ab ab", "aaa", "abab", "é", "b b", "cab bca abcab", ""]
    return [(text, ranks, split) for text in texts for ranks in tables for split in SPLITS]


def _leftmost_first(text: str, ranks: dict[bytes, int], split: Splitter) -> list[int]:
    ids = []
    for chunk in split(text):
        parts = byte_tokens(chunk)
        while joints := [i for i in range(len(parts) - 1) if parts[i] + parts[i + 1] in ranks]:
            i = joints[0]
            parts[i : i + 2] = [parts[i] + parts[i + 1]]
        ids += [ranks[part] for part in parts]
    return ids


def _known_tokens() -> list[Case]:
    cases: list[Case] = []
    for made in [
        ["ab"],
        ["ab", "abc"],
        ["bc", "ab", "abc"],
        ["ab", "bc", "abc"],
        ["bc", "ab", "ca", "bca", "abca"],
        ["ca", "ab", "bc", "bca", "abca"],
        ["ab", "ca", "bc", "abc", "abca"],
    ]:
        cases.append((made[-1], {token: rank for rank, token in enumerate([*"abc", *made])}))
    return [*cases, ("aaa", {"a": 0, "aa": 1, "aaa": 2}), ("aaaa", {"a": 0, "aa": 1, "aaa": 2, "aaaa": 3})]


def _any_two(token: str, ranks: dict[str, int]) -> list[list[str]]:
    return [[token[:i], token[i:]] for i in range(1, len(token)) if token[:i] in ranks and token[i:] in ranks]


def _prompts() -> list[Case]:
    toks = (
        bpe.train(CAT, 5, special=["<|user|>", "<|end|>"]),
        bpe.train(CAT, 1, special=["<|end|>", "<|user|>", "<|x|>"]),
    )
    texts = ["", "a", " The cat ", "<|end|>", "<|user|>", "a<|end|><|user|>b", "<|x|>"]
    return [(tok, text) for tok in toks for text in texts]


def _two_texts() -> list[Case]:
    toks = [bpe.train("ab ab abc abc", merges, base="chars", split="words") for merges in (2, 1)]
    texts = ["a", "ab", "c", "abab", "ab ab ab", "cc abc"]
    return [
        (tok, first, second, least) for tok in toks for first in texts for second in texts for least in (1, 2)
    ]


ANY_TWO = "Both parts are tokens, but the encoder would never reach them. Glue the lowest rank first."


def _explain_parts(yours: list[str], expected: list[str], token: str, ranks: dict[str, int]) -> str:
    if len(yours) != 2 or "".join(yours) != token:
        return "It should give exactly two parts, which together spell the token."
    return (
        ANY_TWO
        if set(yours) <= ranks.keys()
        else "One of the parts is no token. Glue only what is in `ranks`."
    )


def explain_markers(yours: list[int], expected: list[int], tok: bpe.Tokenizer, typed: object) -> str:
    mine, wanted = ([i for i in ids if i in tok.special.values()] for ids in (yours, expected))
    if (text := tok.decode(yours)) != tok.decode(expected):
        rule = (
            "The markers are right, and the text around them is not."
            if mine == wanted
            else "The markers differ."
        )
        return f"Decoded, it gives `{text!r}`, not `{tok.decode(expected)!r}`. {rule}"
    if len(mine) != len(wanted):
        return f"It has {len(mine)} special IDs, not {len(wanted)}. Only your own markers are special."
    return "The text is right, but it is cut differently. Encode each stretch of text in one call."


def _explain_glitches(
    yours: set[Any], expected: set[Any], tok: bpe.Tokenizer, own: str, model: str, least: int
) -> str:
    token = min(yours ^ expected)
    uses = [tok.tokens(text).count(token) for text in (own, model)]
    return (
        f"It {'lists' if token in yours else 'misses'} `{token!r}`, whose count is {uses[0]} in the tokenizer's "
        f"text and {uses[1]} in the model's text. A glitch token needs a count of at least {least} in the "
        "tokenizer's text, and 0 in the model's text."
    )


EXERCISES = [
    Exercise(
        encode_by_rank,
        _ranked_texts,
        [
            "For each chunk, start from `parts = byte_tokens(chunk)`.",
            "List each position `i` at which `parts[i] + parts[i + 1] in ranks`. If there is none, the chunk is done.",
            "Put the lesson's round in a `while True:`, with a `break` for that. Then note each `ranks[part]`.",
        ],
        {
            IGNORES_SPLIT: lambda t, r, s: encode_by_rank(t, r, no_split),
            "Nothing is glued. Two neighbours join when `left + right` is in `ranks`.": (
                lambda t, r, s: [r[part] for part in byte_tokens(t)]
            ),
            "The leftmost joint gets there first, whatever its rank. The lowest rank must go first.": (
                _leftmost_first
            ),
            "Those are the tokens. Return their ranks.": (
                lambda t, r, s: [{i: token for token, i in r.items()}[i] for i in encode_by_rank(t, r, s)]
            ),
        },
        explain=lambda yours, expected, text, ranks, split: ids_fault(
            yours, expected, dict(zip(ranks.values(), ranks))
        ),
        built_on=True,
    ),
    Exercise(
        find_parts,
        _known_tokens,
        [
            "Start from `list(token)`, and encode it: glue the two neighbours that spell the lowest rank.",
            "Stop one step early, when two parts are left.",
        ],
        {
            f"That is the first cut that fits. {ANY_TWO}": lambda t, r: _any_two(t, r)[0],
            f"That is the cut with the longest left part. {ANY_TWO}": lambda t, r: _any_two(t, r)[-1],
            "That is the whole token, glued all the way. The answer is the last two parts.": lambda t, r: [t],
        },
        explain=_explain_parts,
    ),
    Exercise(
        build_prompt,
        _prompts,
        [
            "Which part of the prompt comes from you, and which from a stranger?",
            "`tok.special[\"<|end|>\"]` is that token's ID. Encode the user's text alone, without `allow_special`.",
        ],
        {
            "The user's text is allowed to become a special token.": (
                lambda t, s: t.encode(f"<|user|>{s}<|end|>", allow_special=True)
            ),
            "Now your own two markers are ordinary text too. They need their special IDs.": (
                lambda t, s: t.encode(f"<|user|>{s}<|end|>")
            ),
            "Deleting the marker changes what the user typed. Keep it, as ordinary text.": (
                lambda t, s: build_prompt(t, s.replace("<|end|>", "").replace("<|user|>", ""))
            ),
        },
        bug_hunt=True,
        explain=explain_markers,
    ),
    Exercise(
        glitch_tokens,
        _two_texts,
        [
            "Encode each text once. `tokens.count(token)` tells how often a token is in a list.",
            "Make a set of the tokens in the model's text, and keep the common tokens that are not in it.",
        ],
        {
            "A token used exactly `least` times counts too.": (
                lambda t, a, b, n: glitch_tokens(t, a, b, n + 1)
            ),
            "It misses a token whose letters are in the model's text. Only a use of the token itself counts.": (
                lambda t, a, b, n: {token for token in glitch_tokens(t, a, "", n) if token not in b}
            ),
            "It lists tokens that the model's text uses too. A glitch token is never used there.": (
                lambda t, a, b, n: glitch_tokens(t, a, "", n)
            ),
            "The two texts are swapped.": lambda t, a, b, n: glitch_tokens(t, b, a, n),
        },
        explain=_explain_glitches,
        built_on=True,
    ),
]
