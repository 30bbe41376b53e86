"""The words in a name that a person typed: which speak of the work, and which may say whose it is."""

import unicodedata
from typing import NamedTuple

import regex

from ....lessons import notebooks

GROUP = "class|group|team|section|period|submission"  # the number after one of these says whose it is
WORK = (
    f"(?:{GROUP}|(?:mon|tues|wednes|thurs|fri)day|lesson|week|homework|hw|assignment|exercise|part|project|lab|task"
    "|version|v|copy|untitled|notebook|work|answer|solution|solved|final|draft|new|old|late|fixed|backup|scratch"
    "|note|test|try|attempt|practice|experiment|playground|my|of|and|bpe|byte|pair|encoding|token|tokenizer|course)s?"
)
COPY = r" ?\(\d+\)$"  # what a browser adds to the second file of one name
WORD = r"\d+|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|(?:\p{Lu}\p{M}*(?![\p{Ll}\p{M}]))+|\p{Lu}\p{M}*|\p{Lt}"
STROKED = str.maketrans("øłđħı", "oldhi")  # Unicode does not take these apart into a letter and an accent


class Word(NamedTuple):
    """One word or number of a name."""

    text: str
    joint: str  # what stands between it and the word before
    is_work: bool  # as are both words of "lesson 2"

    @property
    def key(self) -> str:
        """The word in a form that ignores case, accents and leading zeros."""
        bare = regex.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", self.text.casefold()))
        return f"<{bare.lstrip('0')}>" if bare.isdigit() else bare.translate(STROKED)


def words(name: str) -> list[Word]:
    """The words and numbers of a name.

    >>> [word.text for word in words("AnnLee_week2 (1)") if not word.is_work]
    ['Ann', 'Lee']
    """
    found: list[Word] = []
    name = regex.sub(COPY, "", unicodedata.normalize("NFKC", name))
    for joint, text in regex.findall(rf"([^\p{{L}}\d]*)({WORD})", name):
        before = found[-1].text.lower() if found else ""
        follows_work = bool(regex.fullmatch(WORK, before)) and not regex.fullmatch(GROUP, before)
        counts_work = follows_work and text.isdigit() and len(text) < 3
        found.append(Word(text, joint, counts_work or bool(regex.fullmatch(WORK, text.lower()))))
    return found


def without_lesson(file_name: str) -> str:
    """A file's name, less its ending and the name that the course gave it."""
    stem = regex.sub(r"(?i)\.ipynb.*|\.\w+$", "", file_name)
    for lesson in (lesson.path.stem for lesson in notebooks() if lesson.path.stem in stem):
        stem = regex.sub(rf"(?:^|[ _-]+){regex.escape(lesson)}(?:-Copy\d+)?(?![^ _-])", "", stem)
    return stem.strip(" _").removeprefix("- ")


def names_nobody(name: str) -> bool:
    """Whether every word is about the work, as in "Untitled1" or "week 2". A final "(1)" may mean a second person."""
    return not regex.search(COPY, name) and all(word.is_work for word in words(name))


def names_a_group(name: str) -> bool:
    """Whether the name is that of a group of students, such as "monday" or "section 2"."""
    return any(word.is_work for word in words(name)) and names_nobody(regex.sub(r"\d+", "", name))


def share_a_word(name: str, other: str) -> bool:
    """Whether two names share a word, as "Ann Lee" and "ann_haiku" do. Words about the work do not count."""
    own = {word.key for word in words(name) if not word.is_work}
    return any(word.key in own for word in words(other))


def is_full_name(text: str) -> bool:
    """Whether the text looks like a person's full name, such as "Ann Lee"."""
    found = words(text)
    if not found or any(word.is_work or word.text.isdigit() for word in found):
        return False
    has_case = text.lower() != text.upper()
    return not has_case or (" " in text and found[0].text[0].isupper() and found[-1].text[0].isupper())


def look_alikes(names: list[str]) -> list[list[str]]:
    """Group the names that may be one person's: the same words in any order, or with a remark added."""
    own = {name: [word for word in words(name) if not word.is_work] for name in names}
    whole = {_unordered(found) for found in own.values()}
    groups: dict[str, list[str]] = {}
    for name, found in own.items():
        starts = [_unordered(found[:n]) for n in range(1, len(found)) if not found[n].text.istitle()]
        groups.setdefault(next(filter(whole.__contains__, starts), _unordered(found)), []).append(name)
    return list(groups.values())


def _unordered(found: list[Word]) -> str:
    return "".join(sorted(word.key for word in found))
