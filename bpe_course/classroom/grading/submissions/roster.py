"""The teacher's list of the class, and which of its entries a name fits."""

import csv
import re
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ....data.files import decoded
from .names import Word, words

LARGEST_ROSTER = 2**20  # bytes
LONGEST_LINE = 200  # characters in a line
HEADING = re.compile(
    r"(?i)(?:(?:student|learner|full|user|sis|login|name|id|number|e-?mail|address|roster)s?[ _]?)+"
)


class Fit(NamedTuple):
    """An entry of the roster that was found in a name."""

    entry: str
    beside: tuple[Word, ...] = ()  # the words next to it, which may be more of a longer name


class Roster:
    def __init__(self, path: Path) -> None:
        lines = _lines(path)
        first = {_exact(line): line for line in reversed(lines)}
        self.entries = Counter(first[_exact(line)] for line in lines)  # how often each is listed
        self._by_key: dict[str, set[str]] = defaultdict(set)
        for entry in self.entries:
            keys = [word.key for word in words(entry.partition("@")[0])]
            turns = 1 if re.search(r"\d", entry) else len(keys)  # the family name may come first or last
            for turn in range(turns):
                self._by_key["".join(keys[turn:] + keys[:turn])].add(entry)
        self._exactly = first

    def fits(self, name: str) -> list[Fit]:
        """The entries that occur in `name` as whole words. One that is only part of a longer fit is left out."""
        if _exact(name) in self._exactly:
            return [Fit(self._exactly[_exact(name)])]
        found = words(name.partition("@")[0])
        keys = [word.key for word in found]
        spans = {
            (start, end): self._by_key[key]
            for start, end in combinations(range(len(found) + 1), 2)
            if (key := "".join(keys[start:end])) in self._by_key and _stands_alone(found, start, end)
        }
        fits = {}
        for (start, end), entries in spans.items():
            if sum(left <= start and end <= right for left, right in spans) == 1:
                spelled = [
                    entry for entry in entries if _spelling(words(entry)) == _spelling(found[start:end])
                ]
                beside = found[max(start - 1, 0) : start] + found[end : end + 1]
                for entry in (entry for entry in spelled or entries if not _is_other_address(entry, name)):
                    fits[entry] = Fit(entry, tuple(word for word in beside if not word.is_work))
        return sorted(fits.values())


def _stands_alone(found: list[Word], start: int, end: int) -> bool:
    """Whether these words are a name of their own, unlike the "2" of "lesson 2" or the "Ann" of "JoAnn"."""
    if re.fullmatch(r"\d\d?", found[start].text) and start and found[start - 1].is_work:
        return False
    for before, after in (found[edge - 1 : edge + 1] for edge in (start, end) if 0 < edge < len(found)):
        are_names = all(word.text.istitle() and not word.is_work for word in (before, after))
        if are_names and after.joint in ("", "-", "'", "’"):
            return False
    return True


def _is_other_address(entry: str, name: str) -> bool:
    return "@" in entry and "@" in name and _exact(entry) not in _exact(name)


def _spelling(found: list[Word]) -> list[str]:
    return [word.text.casefold() for word in found]


def _exact(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())


def _lines(path: Path) -> list[str]:
    if not path.is_file():
        raise ValueError(
            f"There is no file {path}. Give --roster a text file with a name or an ID on each line."
        )
    if path.stat().st_size > LARGEST_ROSTER:
        raise ValueError(f"{path} is over {LARGEST_ROSTER >> 20} MB, which is too large for a roster.")
    entries: list[str] = []
    for number, line in enumerate(decoded(str(path), path.read_bytes()).splitlines(), 1):
        line = re.sub("[\ufeff\u200b\u200e\u200f]", "", normalize("NFC", line)).strip()
        if len(line) > LONGEST_LINE or (entry := _entry(line)) is None:
            raise ValueError(
                f"Line {number} of {path} has more than one name or ID: {line[:60]!r}. Keep just one column."
            )
        if words(entry) and (entries or not HEADING.fullmatch(entry)):
            entries.append(entry)
    if not entries:
        raise ValueError(f"{path} names nobody. Put a name or an ID on each line.")
    return entries


def _entry(line: str) -> str | None:
    """The name or ID on a line, or None if the line has several. "Lee, Ann" counts as one name."""
    if re.fullmatch(r"sep=.?|#\D.*", line):
        return ""
    delimiter = next((mark for mark in "\t;" if mark in line), ",")
    cells = [" ".join(cell.split()) for cell in next(csv.reader([line], delimiter=delimiter)) if cell.strip()]
    is_name = len(cells) == 2 and ", " in line and not re.search(r"[\d@\t;]", line)
    return ", ".join(cells) if len(cells) < 2 or is_name else None
