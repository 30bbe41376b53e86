"""Giving each piece of work to one person. Nobody gets two pieces unless they are plainly the same person's."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..entries import Entry
from .files import repeat_a_lesson
from .folders import Work
from .roster import Fit, Roster


class Share(NamedTuple):
    """A piece of work, and the person who gets it."""

    work: Work
    person: Hashable = (
        None  # an Entry, or what tells apart those who are not on the roster. None, if in doubt.
    )


def allocate(works: list[Work], roster: Roster) -> list[Share]:
    """Say whose each piece is. The work in each Share has a note, or a doubt, wherever that is not plain."""
    shares, claims = [], defaultdict(list)
    for work in works:
        fit = roster.fit(work.owner)
        if work.doubt:
            shares.append(Share(work))
        elif not work.owner.name:
            shares.append(_doubted(work, "Its name does not say whose it is."))
        elif len(fit.entries) > 1:
            names = " and ".join(sorted(entry.name for entry in fit.entries))
            shares.append(_doubted(work, f"It fits more than one student on the roster: {names}."))
        else:
            stranger = work.owner.account or (work.path.parent, work.owner.name)
            claims[next(iter(fit.entries), stranger)].append((work, fit))
    listed = [some for person, some in claims.items() if isinstance(person, Entry)]
    bearers = Counter(word for some in listed for word in {word for _, fit in some for word in fit.rest})
    common = {
        word for word, count in bearers.items() if count > max(1, len(listed) / 2)
    }  # such as "homework"
    for person, some in claims.items():
        if isinstance(person, Entry):
            shares += _for_entry(person, some, common, roster)
        else:
            shares += _for_stranger(person, [work for work, _ in some], roster)
    return shares


def _for_entry(
    entry: Entry, claims: list[tuple[Work, Fit]], common: set[str], roster: Roster
) -> Iterator[Share]:
    """Give an entry all the work that fits it, or none if that may be the work of two people."""
    rests = [
        work.without_lesson_numbers(tuple(w for w in fit.rest if w not in common)) for work, fit in claims
    ]
    spellings = [() if roster.is_spelled(fit.found, entry) else fit.found for _, fit in claims]
    is_one = len(set(zip(rests, spellings))) == 1 and _are_one_persons([work for work, _ in claims])
    for (work, fit), rest in zip(claims, rests):
        is_distinctive = len(fit.found) > 1 or re.search(
            r"[\d@]", "".join(fit.found)
        )  # a full name, or an ID
        is_plain = re.fullmatch(r"(\w* ?#)?", " ".join(rest))  # nothing, or the likes of "lesson 2"
        if not is_one:
            yield _doubted(
                work, f"It fits {entry.name} on the roster, but so does work that may be another person's."
            )
        elif is_plain:
            yield Share(work, entry)
        elif is_distinctive:
            yield Share(replace(work, note=f"{work.path} was taken to be theirs."), entry)
        else:
            yield _doubted(work, f"It may be the work of {entry.name}, or of someone with a longer name.")


def _for_stranger(person: Hashable, works: list[Work], roster: Roster) -> Iterator[Share]:
    """Give the work of one name or account, which is on no roster, to a student of that name."""
    is_one = _are_one_persons(works)
    is_work = any(file.is_notebook or file.is_in_wrong_form for work in works for file in work.files)
    for work in works:
        if not is_one:
            yield _doubted(
                work, "Other work has the same name and the same lesson, and may be another person's."
            )
        elif work.path.suffix == ".py" and not (is_work or work.is_folder or work.owner.account):
            yield _doubted(work, "It is a Python file, and no notebook has the same name.")
        elif not roster.entries:
            yield Share(work, person)
        elif is_work or work.is_folder or work.owner.account:
            shown = work.path if work.path.name else work.owner.name
            yield Share(
                replace(work, note=f"{shown} fits nobody on the roster, so it is marked under its own name."),
                person,
            )
        else:
            yield _doubted(work, "It fits nobody on the roster.")


def _are_one_persons(works: list[Work]) -> bool:
    """Whether pieces that bear one name can be joined: they have one account, or none and no lesson twice."""
    accounts = {work.owner.account for work in works}
    return len(accounts) == 1 and (accounts != {""} or not repeat_a_lesson([work.files for work in works]))


def with_modules(shares: list[Share]) -> Iterator[Share]:
    """Yield the shares, with each unclaimed module given to whoever has all the notebooks in its folder."""
    people = defaultdict(set)
    for work, person in shares:
        if work.has_notebooks:
            for folder in work.path.parents:
                people[folder].add(person)
    for work, person in shares:
        is_module = work.path.suffix == ".py" and not work.is_folder and not work.files[0].is_in_wrong_form
        is_placed = person is None and is_module and len(people[work.path.parent]) == 1
        yield Share(work, *people[work.path.parent]) if is_placed else Share(work, person)


def _doubted(work: Work, doubt: str) -> Share:
    return Share(replace(work, doubt=doubt))
