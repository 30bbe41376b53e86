"""Stands in for `regex`, which has no wheel for Pyodide. It is `re`, with \\p{...}, \\X, and the same \\s and \\w.

The real `regex` lists the members of each class beforehand, so that the two cut a text alike.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path
from types import GenericAlias
from typing import Any

CLASSES = Path(__file__).with_name("regex_classes.json")
REVERSE, error, escape, Match = 0x400, re.error, re.escape, re.Match
I = IGNORECASE = re.IGNORECASE  # noqa: E741
M = MULTILINE = re.MULTILINE
S = DOTALL = re.DOTALL
U = UNICODE = re.UNICODE
X = VERBOSE = re.VERBOSE
IGNORES_TIMEOUT = True  # `re` cannot be stopped, so whoever needs a time limit must look for another way

_CONTROL = r"\p{GCB=Control}\r\n"
_HANGUL = r"\p{GCB=L}*(?:\p{GCB=V}+|\p{GCB=LV}\p{GCB=V}*|\p{GCB=LVT})\p{GCB=T}*|\p{GCB=L}+|\p{GCB=T}+"
_EMOJI = r"\p{ExtPict}(?:\p{GCB=Extend}*\u200d\p{ExtPict})*"
_JOINER = r"\p{InCB=Extend}*\p{InCB=Linker}[\p{InCB=Extend}\p{InCB=Linker}]*"
_CONJUNCT = rf"\p{{InCB=Consonant}}(?:{_JOINER}\p{{InCB=Consonant}})+"
_CORE = rf"{_HANGUL}|\p{{GCB=RI}}{{2}}|{_EMOJI}|{_CONJUNCT}|[^{_CONTROL}]"
_MARKS = r"[\p{GCB=Extend}\u200d\p{GCB=SpacingMark}]*"
_SHORT_FOR = {
    r"\s": r"\p{White_Space}",
    r"\S": r"\P{White_Space}",
    r"\w": r"\p{Word}",  # unlike that of `re`, it includes marks, such as vowel signs
    r"\W": r"\P{Word}",
    r"\X": rf"(?>\r\n|[{_CONTROL}]|\p{{GCB=Prepend}}*(?:{_CORE}){_MARKS})",  # Unicode's grapheme cluster
}
_PART = re.compile(r"\\[pP](?:\{[^}]*\}|[A-Z])|\\.|.", re.DOTALL)
_RANGE = re.compile(r"\\?(.)-\\?(.)", re.DOTALL)  # as the members of a class are listed


class Pattern:
    """A pattern that is compiled when first used, since a class of 140,000 letters takes a while."""

    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(self, pattern: str, flags: int = 0) -> None:
        self.pattern, self.flags = pattern, flags | re.UNICODE.value * isinstance(pattern, str)

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(_as_re_takes(self.pattern), self.flags)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._compiled, name)

    def finditer(self, text: str, *span: int, timeout: float | None = None) -> Iterator[re.Match[str]]:
        """Find every match. `re` has no time limit, so `timeout` is ignored."""
        return self._compiled.finditer(text, *span)


@cache
def compile(pattern: str, flags: int = 0) -> Pattern:
    return Pattern(pattern, flags)


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in ("findall", "finditer", "fullmatch", "match", "search", "split", "sub", "subn"):
        raise AttributeError(f"regex.{name} needs the installed course")
    return lambda pattern, *more, **named: getattr(re, name)(_as_re_takes(pattern), *more, **named)


def _as_re_takes(pattern: Any) -> Any:
    if isinstance(pattern, Pattern):
        return pattern._compiled
    return for_re(pattern) if isinstance(pattern, str) else pattern


@cache
def for_re(pattern: str) -> str:
    """Return `pattern` with each class written out."""
    if posix := re.search(r"\[.*(\[:\^?\w+:\])", pattern):  # `re` would read it as a few letters
        raise error(f"{posix[1]} needs the installed course")
    short_for = {} if re.match(r"\(\?[a-z]*a", pattern) else _SHORT_FOR  # (?a) keeps \s and \w to ASCII
    parts, in_brackets = [], False
    for part in _PART.findall(_PART.sub(lambda found: short_for.get(found[0], found[0]), pattern)):
        in_brackets = {"[": True, "]": False}.get(part, in_brackets)
        is_class = part.startswith((r"\p", r"\P")) and len(part) > 2
        parts.append(_written_out(part, in_brackets) if is_class else part)
    return "".join(parts)


def _written_out(part: str, in_brackets: bool) -> str:
    name, negated = part[2:].strip("{}"), part[1] == "P"
    members = classes().get(name) or classes().get(re.sub(r"^(SCRIPT|SC|GC)=|[ _]", "", name.upper()))
    if members is None:
        raise error(f"{part} is misspelt, or needs the installed course")
    if in_brackets:
        return _all_but(members) if negated else members
    return f"[{'^' * negated}{members}]"


def _all_but(members: str) -> str:
    """Give the ranges of characters that lie before, between and after the ranges of `members`."""
    gaps, start = [], 0
    for first, last in _RANGE.findall(members):
        gaps.append((start, ord(first) - 1))
        start = ord(last) + 1
    gaps.append((start, sys.maxunicode))
    return "".join(f"{escape(chr(low))}-{escape(chr(high))}" for low, high in gaps if low <= high)


@cache
def classes() -> dict[str, str]:
    """Give the members of each class. More may be added to the dictionary."""
    return dict(json.loads(CLASSES.read_bytes()))
