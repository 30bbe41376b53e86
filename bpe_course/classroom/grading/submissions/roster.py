"""Which entries of the teacher's roster a name fits."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..entries import Entry
from .names import loosely, words
from .platforms import Owner

MOST_WORDS = 8  # in a name that is looked for inside a longer one


class Fit(NamedTuple):
    """The entries that a name fits, and how well."""

    entries: frozenset[Entry] = frozenset()
    found: tuple[str, ...] = ()  # the words that fit
    rest: tuple[str, ...] = ()  # the other words, which may be a remark or more of somebody else's name


class Roster:
    """The class's entries, which can be looked up by any of their names, logins and accounts."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.accounts: dict[str, set[Entry]] = defaultdict(set)
        self.names_and_accounts: set[tuple[str, str]] = set()  # each name as Canvas would write it
        self._literally: dict[str, set[Entry]] = defaultdict(set)
        self._spelled: dict[tuple[str, ...], set[Entry]] = defaultdict(set)
        self._loosely: dict[str, set[Entry]] = defaultdict(set)
        for entry in entries:
            if entry.account:
                self.accounts[entry.account].add(entry)
            for login in entry.name, entry.id, *entry.logins:
                self._literally[login].add(entry)
                for spelling in words(login), words(login.partition("@")[0]):
                    self._spelled[spelling].add(entry)
                    self._loosely[loosely(spelling)].add(entry)
            for text in entry.names:
                name = words(text)
                self._literally[text].add(entry)
                self._spelled[name].add(entry)
                for turn in range(len(name)):  # the family name may come first or last
                    self._loosely[loosely(name[turn:] + name[:turn])].add(entry)
                    self.names_and_accounts.add(("".join(name[turn:] + name[:turn]), entry.account))

    def called(self, name: str) -> frozenset[Entry]:
        """The entries that have this as a name or a login."""
        return frozenset(self._literally.get(name, ()) if name else ()) or self._with_words(words(name))

    def _with_words(self, name: tuple[str, ...]) -> frozenset[Entry]:
        """The entries that have just these words as a name or a login. The same spelling beats a near one."""
        return frozenset((self._spelled.get(name) or self._loosely.get(loosely(name)) or []) if name else [])

    def is_spelled(self, name: tuple[str, ...], entry: Entry) -> bool:
        """Whether these words are the entry's own, letter for letter."""
        return entry in self._spelled.get(name, ())

    def fit(self, owner: Owner) -> Fit:
        """The entries that an owner may be."""
        if not self.entries:
            return Fit()
        if owner.account:
            return Fit(self._holders_of(owner))
        for side in owner.name, *owner.name.split(" - ")[:1]:  # Google Classroom puts the name first
            if entries := self.called(side):
                return Fit(entries, words(side))
        return self._inside(words(owner.name))

    def _holders_of(self, owner: Owner) -> frozenset[Entry]:
        """The entries that fit an account. Nobody typed its name, so the whole of that name must fit."""
        if self.accounts and owner.platform in ("Moodle", "Canvas"):
            return frozenset(self.accounts.get(owner.id, ()))
        named = next(filter(None, map(self.called, owner.aliases)), frozenset())
        if owner.id in owner.aliases:
            return named
        # The platform's number may be another student's ID by chance, so it cannot overrule a name.
        numbered = self.called(owner.id)
        return (named & numbered) or (named | {entry for entry in numbered if not entry.names})

    def _inside(self, name: tuple[str, ...]) -> Fit:
        """The entries that occur as whole words of a name. One that is only part of a longer fit is left out."""
        fits, reached = [], 0
        for start in range(len(name)):
            for end in range(min(len(name), start + MOST_WORDS), max(start, reached), -1):
                is_small_number = re.fullmatch(r"\d\d?", "".join(name[start:end]))  # as in "week 2"
                if not is_small_number and (entries := self._with_words(name[start:end])):
                    fits.append(Fit(entries, name[start:end], name[:start] + name[end:]))
                    reached = end
                    break
        if not fits:
            return Fit()
        shared = frozenset.intersection(
            *(fit.entries for fit in fits)
        )  # an ID beside a name settles namesakes
        found = tuple(word for fit in fits for word in fit.found)
        rest = tuple(word for word in name if word not in found)
        return Fit(shared or frozenset.union(*(fit.entries for fit in fits)), fits[0].found, rest)
