"""The named split patterns."""

import re
from typing import Any

import regex

_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_ENDING = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"

# The three GPT patterns are part of OpenAI's vocabularies: any other spelling could change an ID.
PATTERNS: dict[Any, regex.Pattern[str]] = {
    "words": regex.compile(r" ?\S+|\s+(?!\S)|\s"),
    "gpt2": regex.compile(r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s"),
    "cl100k": regex.compile(
        rf"'(?i:[sdmt]|ll|ve|re)|{_LEAD}+\p{{L}}++"
        r"|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
    ),
    "o200k": regex.compile(
        f"{_LEAD}{_UPPER}*{_LOWER}+{_ENDING}|{_LEAD}{_UPPER}+{_LOWER}*{_ENDING}"
        r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    ),
}
# Each named split as the text of a pattern, for another library.
WRITTEN_OUT = {"none": r"[\s\S]+"} | {name: pattern.pattern for name, pattern in PATTERNS.items()}


def _for_ascii(pattern: str) -> re.Pattern[str]:
    """Rewrite a pattern for text that is all ASCII, on which Python's own `re` is twice as fast."""
    members = {"L": "A-Za-z", "Lu": "A-Z", "Ll": "a-z", "N": "0-9"}  # the other classes have none in ASCII
    # First put each bare \p{L} in brackets, leaving alone what is in brackets already. Then spell it out.
    bracketed = re.sub(r"(\[.*?\])|\\p\{\w+\}", lambda found: found[1] or f"[{found[0]}]", pattern)
    return re.compile(re.sub(r"\\p\{(\w+)\}", lambda found: members.get(found[1], ""), bracketed), re.ASCII)


ASCII_PATTERNS = {name: _for_ascii(pattern.pattern) for name, pattern in PATTERNS.items()}
