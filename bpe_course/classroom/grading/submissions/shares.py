"""Giving each piece of work to its entry on the roster. No entry gets the work of two people."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .folders import Submission, are_several_accounts
from .names import without_lesson
from .platforms import as_typed
from .roster import Roster

APART = "so it is marked under its own name."


class Allocation(NamedTuple):
    """A submission, and the entry of the roster that gets it."""

    work: Submission
    entry: str = ""  # none, if it is marked under its own name
    note: str = ""


class Claim(NamedTuple):
    """A submission, and the entries of the roster that it fits."""

    work: Submission
    entries: list[str]
    more: str = ""  # what else its owner is called: "lee", when "Ann Lee" fits the entry Ann
    is_sure: bool = False


def allocate(works: list[Submission], roster: Roster) -> list[Allocation]:
    """Give each submission to its entry of the roster, with a note wherever that is in doubt."""
    shares, by_entry = [], defaultdict(list)
    for work in works:
        claim = _claim(work, roster)
        if len(claim.entries) == 1:
            by_entry[claim.entries[0]].append(claim)
        elif work.notebooks or work.is_folder or work.owner.account or claim.entries:
            fitted = " and ".join(claim.entries) or "nobody"
            shares.append(Allocation(work, "", f"{_shown(work)} fits {fitted} on the roster, {APART}"))
    for entry, claims in by_entry.items():
        shares += _settled(entry, claims, has_namesake=roster.entries[entry] > 1)
    return shares


def _claim(work: Submission, roster: Roster) -> Claim:
    for name in work.owner.aliases or [work.owner.name]:
        if fits := roster.fits(name):
            is_all_name = work.is_folder or work.owner.account  # a file's name may hold any remark
            more = [word.key for word in fits[0].beside if is_all_name or word.text.istitle()]
            entries = [fit.entry for fit in fits]
            if re.search(r"\d", entries[0]):  # an ID is nobody else's, whatever stands beside it
                return Claim(work, entries, is_sure=True)
            return Claim(work, entries, " ".join(more), is_sure=not fits[0].beside)
    if not work.owner.account:
        return Claim(work, [])
    typed = [without_lesson(as_typed(file.path.name)) for file in work.notebooks]  # these may hold an ID
    return Claim(work, sorted({fit.entry for name in typed for fit in roster.fits(name)}), work.owner.name)


def _settled(entry: str, claims: list[Claim], has_namesake: bool) -> Iterator[Allocation]:
    """Decide which claims one entry gets. The entry Ann gets "Ann", or "Ann Lee" if there is no other Ann."""
    rivals = {claim.more for claim in claims}
    winner = rivals.pop() if len(rivals) == 1 else ""
    works = [claim.work for claim in claims if claim.more == winner]
    accounts = {work.owner.account for work in works} - {""}
    are_several = len(accounts) > 1 and (has_namesake or are_several_accounts(works))
    for work, _, more, is_sure in claims:
        if more != winner or are_several:
            yield Allocation(work, "", f"{_shown(work)} may be {entry}'s or someone else's, {APART}")
        else:
            yield Allocation(work, entry, "" if is_sure else f"{_shown(work)} was taken to be theirs.")


def _shown(work: Submission) -> str:
    return str(work.path) if work.path.name else work.owner.name
