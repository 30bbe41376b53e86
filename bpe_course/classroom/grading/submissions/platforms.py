"""Reading whose a file or a folder is, from the names that each learning platform gives."""

import re
from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

import yaml

from .files import File
from .names import COPY, WORK, is_full_name, names_nobody, without_lesson

MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_.*")
CANVAS = re.compile(
    rf"(?!(?i:{WORK})\d*_)"  # hw_2026_1234_ann is no Canvas name
    r"([^\W\d_][^_]*)(?:_LATE|_late)?_([1-9]\d{2,})_(?:[1-9]\d{2,}_.*|(?:text|link)\.html)"
)
CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(anon)_([^\W_]{5})_\d+_.*")
BRIGHTSPACE = re.compile(r"(\d+)-\d+ - (.+?) ?- [^-]*\d{4}.*")
ATTEMPT = "(?:attempt|尝试)"  # any other word could be a student's own, and would join two people
BLACKBOARD = re.compile(rf"(.+?_.+?)_{ATTEMPT}_\d{{4}}-.*")
GRADESCOPE = re.compile(r"submission_\d+")
GRADESCOPE_LIST = "submission_metadata.yml"
PLATFORMS = [MOODLE, CANVAS, CANVAS_ANONYMOUS, BRIGHTSPACE, BLACKBOARD, GRADESCOPE]


class Owner(NamedTuple):
    """The person to whom a file or a folder belongs."""

    name: str  # what the marks call them, without a roster
    account: str = ""  # what a platform knows them by. Two accounts are two people.
    aliases: tuple[str, ...] = ()  # what else a roster may call them, the surest first
    is_local: bool = False  # the account holds for one download: Moodle numbers each assignment afresh


def is_from_platform(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in PLATFORMS)


def as_typed(name: str) -> str:
    """A file's name as its student gave it, without what a platform put in front."""
    prefixes = "_assignsubmission_[a-z]+_", rf"_{ATTEMPT}_[\d-]+_", r"_\d{3,}_\d{3,}_", r"\d{4}[^-]* - "
    return re.sub(f".*({'|'.join(prefixes)})", "", name)


def owners(entries: dict[str, File | None]) -> dict[str, list[Owner]]:
    """The owners of each entry of one folder. An entry that is a folder maps to None. Group work has several owners."""
    stems = {name: without_lesson(name) if file else name for name, file in entries.items()}
    typed = {name: stems[name] for name, file in entries.items() if file and not is_from_platform(name)}
    found = {name: [Owner(stem)] for name, stem in (stems | _classroom(typed)).items()}
    for name in entries:
        if match := MOODLE.fullmatch(name) or CANVAS.fullmatch(name) or CANVAS_ANONYMOUS.fullmatch(name):
            found[name] = [
                Owner("_".join(match.groups()), match[2], (match[2], match[1]), match.re is MOODLE)
            ]
        elif match := BRIGHTSPACE.fullmatch(name):
            found[name] = [Owner(match[2], match[1], (match[1], match[2]))]
    return found | _blackboard(list(entries)) | _gradescope(entries.get(GRADESCOPE_LIST))


def _classroom(stems: dict[str, str]) -> dict[str, str]:
    """The person in each name such as "Ann Lee - work" or "work - Ann Lee". A side that all share is a title."""
    people, sure = {}, {}
    for name, stem in stems.items():
        sides = re.sub(COPY, "", stem).split(" - ")
        ends = [side for side in (sides[0], sides[-1]) if is_full_name(side)]
        if len(ends) == 1:
            people[name] = ends[0] + "".join(re.findall(COPY, stem))
            if names_nobody(" ".join(side for side in sides if side != ends[0])):
                sure[name] = people[name]
    return people if len({re.sub(COPY, "", person) for person in people.values()}) > 1 else sure


def _blackboard(names: list[str]) -> dict[str, list[Owner]]:
    """The owner of each Blackboard file. Titles and usernames may both hold "_", so the title is what all share."""
    by_title: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for match in filter(None, map(BLACKBOARD.fullmatch, names)):
        title, *rest = match[1].split("_")
        by_title[title][match[0]] = tuple(rest)
    found = {}
    for title, rests in by_title.items():
        is_chance = " " in title and len(set(rests.values())) < 3
        columns = zip(*(rest[:-1] for rest in rests.values()))
        shared = 0 if is_chance else len(list(takewhile(lambda column: len(set(column)) == 1, columns)))
        for name, rest in rests.items():
            usernames = tuple("_".join(rest[start:]) for start in range(shared + 1))
            found[name] = [Owner(usernames[-1], usernames[-1], usernames)]
    return found


def _gradescope(listing: File | None) -> dict[str, list[Owner]]:
    """The owners of each folder, from Gradescope's list of submissions."""
    try:
        text = listing.read() if listing else b"{}"
        text = re.sub(rb"(?m)^\.\.\.\r?$", b"", text)  # Ruby ends some values with YAML's end of a document
        submissions = yaml.load(text, yaml.CBaseLoader)  # all values are text
        return {
            folder: list(map(_submitter, submission[":submitters"]))
            for folder, submission in submissions.items()
            if submission[":submitters"]
        }
    except (ValueError, yaml.YAMLError, LookupError, TypeError, AttributeError):
        raise ValueError(
            f"{GRADESCOPE_LIST} cannot be read. Export the submissions again, or mark them without that file."
        ) from None


def _submitter(person: dict[str, str]) -> Owner:
    aliases = tuple(filter(None, (person.get(field, "").strip() for field in (":sid", ":email", ":name"))))
    return Owner(aliases[-1], person.get(":email") or aliases[0], aliases)
