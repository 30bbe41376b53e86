"""Split patterns across libraries. Each has its own engine, and the same pattern can mean different things."""

import random
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from typing import Any

import regex

from ..pattern_limits import PART, compiled_within_limits, matches_in_time
from ..patterns import WRITTEN_OUT
from ..splitting import Split, chunks
from ..terms import BYTES
from .library import as_value_error

# Each digit alone, and GPT-2's pattern on what lies between. To that pattern, a digit is the end of the text.
_DIGITS_THEN_GPT2 = r"\p{N}|'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?[^\s\p{L}\p{N}]+|\s+(?![^\s\p{N}])|\s"
# Characters on which engines are known to disagree (is it a space, a digit, a letter?), among ordinary ones.
_AWKWARD = "asSZ19_'.-/  \n\r\t\x0b\x1c\x85\xa0\u2028\u200d²٣Ⅷǅſİéಕಿ图🍓"
# The samples cannot try every use of an escape, so only these are trusted. To us \h is a space or a tab, but to
# the others it is a hexadecimal digit. To tiktoken, \< and \> are the edges of a word.
_SHARED_ESCAPE = re.compile(r"\\(?:[sSdDwWbBpPrntfvxuA1-9]|[^\w<>])")


def for_tiktoken(split: Split) -> str:
    """Return the pattern with which tiktoken splits as `split` does."""
    if isinstance(split, str):
        return WRITTEN_OUT[split]
    import tiktoken

    def theirs(text: str) -> list[str]:
        if [text[start:end] for start, end in matches_in_time(split, text)] != (ours := chunks(text, split)):
            raise ValueError(f"it does not match all of {text!r}, and the rest would be dropped")
        # With each of our chunks as a token, tiktoken's tokens are its chunks wherever the two agree.
        tokens = dict.fromkeys([*BYTES, *(chunk.encode() for chunk in ours)])
        ranks = {token: rank for rank, token in enumerate(tokens)}
        trial = tiktoken.Encoding("trial", pat_str=split.pattern, mergeable_ranks=ranks, special_tokens={})
        return [token.decode(errors="replace") for token in trial.decode_tokens_bytes(trial.encode(text))]

    samples = _samples(split.pattern)  # an encoding is slow to build, so most samples go in one text
    _compare(split, theirs, "tiktoken", [*samples[:10], "".join(samples)])
    return split.pattern


def for_huggingface(split: Split) -> str:
    """Return the pattern with which Hugging Face splits as `split` does."""
    pattern = WRITTEN_OUT[split] if isinstance(split, str) else split.pattern
    # Hugging Face's engine reads {1,3}+ as "one to three, repeated". Here {1,3} means the same as ours.
    pattern = pattern.replace("{1,3}+", "{1,3}")
    if not isinstance(split, str):
        _compare_with_huggingface(split, pattern)
    return pattern


def split_of(steps: list[dict[str, Any]]) -> Split | None:
    """Return the one pattern that cuts as a file's pre-tokenizer does, if there is one."""
    byte_level = steps[-1] if steps and steps[-1]["type"] == "ByteLevel" else {}
    if byte_level.get("add_prefix_space"):
        return None
    with_gpt2_pattern = byte_level.get("use_regex", bool(byte_level))
    with suppress(ValueError, regex.error):
        match steps[:-1] if byte_level else steps, with_gpt2_pattern:
            case [], _:
                return "gpt2" if with_gpt2_pattern else "none"
            case [{"type": "Digits", "individual_digits": True}], True:
                return regex.compile(_DIGITS_THEN_GPT2)
            case [{"type": "Split", "pattern": {"Regex": text}, "behavior": "Isolated"}], False:
                return from_huggingface_pattern(text)
            case [
                {"type": "Split", "pattern": {"Regex": text}, "behavior": "Removed", "invert": True}
            ], False:
                return from_huggingface_pattern(text) if matches_everything(text) else None
    return None


def from_huggingface_pattern(pattern: str) -> Split:
    """Return the split that cuts as Hugging Face does with `pattern`."""
    if name := {for_huggingface(name): name for name in WRITTEN_OUT}.get(pattern):
        return name
    split = compiled_within_limits(pattern)
    _compare_with_huggingface(split, pattern)
    return split


def matches_everything(pattern: str) -> bool:
    """Say whether a pattern leaves no character of the samples unmatched."""
    compiled = compiled_within_limits(pattern)
    return all(
        sum(end - start for start, end in matches_in_time(compiled, text)) == len(text)
        for text in _samples(pattern)
    )


def _compare_with_huggingface(split: Split, pattern: str) -> None:
    from tokenizers import Regex, pre_tokenizers

    with as_value_error("cannot read the split pattern"):
        splitter = pre_tokenizers.Split(Regex(pattern), "isolated")

    def theirs(text: str) -> list[str]:
        with as_value_error("cannot run it"):
            return [chunk for chunk, _ in splitter.pre_tokenize_str(text)]

    _compare(split, theirs, "Hugging Face", _samples(pattern))


def _compare(split: Split, theirs: Callable[[str], list[str]], library: str, samples: list[str]) -> None:
    refusal = f"{library} cannot be trusted with the split pattern"
    if not isinstance(split, str) and split.flags != _plainly_compiled(split).flags:
        raise ValueError(f"{refusal}: its flags would be lost, so write them into it, as in (?i)")
    if not isinstance(split, str) and (odd := _unshared_syntax(split.pattern)):
        raise ValueError(f"{refusal}: the engines do not agree on what {odd} means, so write that out")
    for text in samples:
        try:
            differ = [pair for pair in zip(chunks(text, split), theirs(text)) if pair[0] != pair[1]]
        except ValueError as error:
            raise ValueError(f"{refusal}: {str(error)[:200]}") from None
        if differ:
            raise ValueError(
                f"{refusal}: where ours makes the chunk {differ[0][0]!r}, it makes {differ[0][1]!r}"
            )


def _unshared_syntax(pattern: str) -> str:
    """Return a part of `pattern` that the engines read differently, or "" if it has none."""
    for part in PART.finditer(pattern):
        inside = part[0][1:] if part[0].startswith("[") else ""  # of a class, such as [a-z]
        odd = [escape for escape in re.findall(r"(?s)\\.", part[0]) if not _SHARED_ESCAPE.match(escape)]
        if odd := odd + re.findall(r"\[:\^?\w+:\]|\[|&&", re.sub(r"(?s)\\.", " ", inside)):
            return str(odd[0])
    return "".join(re.findall(r"\(\?\w*m\w*[:)]", pattern)[:1])  # to Hugging Face, (?m) means (?s)


def _plainly_compiled(split: re.Pattern[str] | regex.Pattern[str]) -> re.Pattern[str] | regex.Pattern[str]:
    return re.compile(split.pattern) if isinstance(split, re.Pattern) else regex.compile(split.pattern)


def _samples(pattern: str) -> list[str]:
    """Return each awkward character alone, in a long run and beside every other, and mixtures of them."""
    characters = list(dict.fromkeys(_AWKWARD + pattern))
    parts, rng = list(dict.fromkeys([*characters, *re.findall(r"[\w']+", pattern)])), random.Random(0)
    mixtures = ("".join(rng.choices(parts, k=30)) for _ in range(300))
    pairs = map("".join, dict.fromkeys([*product(parts, characters), *product(characters, parts)]))
    return [*characters, *(character * 40 for character in characters), *pairs, *mixtures]
