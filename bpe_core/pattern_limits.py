"""Guards against a split pattern that would hang the computer, or fill its memory.

A few characters are enough. To match `(a+)+b` against "aaa...", an engine tries every way of sharing out the
letters among the repeats, and each further letter doubles the work. That is called backtracking.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from time import process_time

import regex

MOST_COPIES = 10_000  # of a pattern's repeated parts, once they are written out
SECONDS, SECONDS_PER_CHARACTER = 1.0, 0.00005  # of processor time, to split one text
BACKTRACKS = "the split pattern backtracks for too long: look for a repeat inside a repeat, as in (a+)+"

_ESCAPE_OR_CLASS = r"\\[pPN]\{[^}]*\}|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]"
_REPEAT = r"(?:\{\s*(?P<least>\d[\d\s]*)?(?:,[\d\s]*)?\}|(?P<sign>[*+?]))[+?]?"
PART = re.compile(rf"(?s)(?P<comment>\(\?#[^)]*\))|{_REPEAT}|{_ESCAPE_OR_CLASS}|.")  # one part of a pattern


def compiled_within_limits(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    """Compile a pattern that came from a file. `regex` writes out each repeat, which could take gigabytes."""
    readings = [pattern]
    if flags & re.VERBOSE or re.search(r"\(\?\w*x", pattern):  # then spaces and comments may not count
        readings.append(re.sub(rf"(?s)({_ESCAPE_OR_CLASS})|\s|#[^\n]*", r"\1", pattern))
    if max(map(_copies, readings)) > MOST_COPIES:
        raise ValueError(f"the split pattern's repeat counts come to more than {MOST_COPIES:,}")
    return regex.compile(pattern, flags)


def _copies(pattern: str) -> int:
    """Count the copies that a pattern's repeats make. Repeats side by side add, and nested ones multiply."""
    groups: list[list[int]] = [[]]  # for each open bracket, the size of each part so far. A copy is 100.
    for part in PART.finditer(pattern):
        if part[0] == "(":
            groups.append([])
        elif part[0] == ")" and len(groups) > 1:
            size = sum(groups.pop())
            groups[-1].append(size)
        elif (part["least"] or part["sign"]) and groups[-1]:
            least = int("".join((part["least"] or "0").split())) + (part["sign"] == "+")
            times = least + bool(part["sign"] or "," in part[0])  # one more copy serves for all the rest
            groups[-1][-1] = max(groups[-1][-1], 100) * max(times, 1)
        elif not part["comment"]:
            groups[-1].append(1)
    return sum(map(sum, groups)) // 100


def matches_in_time(pattern: re.Pattern[str] | regex.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    """Yield where each match begins and ends, or raise a ValueError if that would take far too long."""
    if isinstance(pattern, re.Pattern):
        _try_on_long_runs(pattern)
        yield from map(re.Match.span, pattern.finditer(text))
        return
    try:
        for match in pattern.finditer(text, timeout=SECONDS + SECONDS_PER_CHARACTER * len(text)):
            yield match.span()
    except (TimeoutError, MemoryError):
        raise ValueError(BACKTRACKS) from None


@lru_cache
def _try_on_long_runs(pattern: re.Pattern[str]) -> None:
    """Python's own `re` cannot be stopped, so it first gets ever longer runs, which show a doubling early."""
    words = list(dict.fromkeys(re.findall(r"\w+", re.sub(r"\\\w", " ", pattern.pattern))))[:8]
    letters = list(dict.fromkeys(pattern.pattern))[:40]
    units = {*words, *letters, *map("".join, product("aA1 .\n", repeat=2))}
    for length in range(1, 60):
        deadline = process_time() + SECONDS / 2
        for start, unit in product(["", *words], units):
            pattern.sub("", f"{start}{unit * length}\0")
            if process_time() > deadline:
                raise ValueError(BACKTRACKS)
