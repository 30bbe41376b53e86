"""Reading whose a file or a folder is, from the names that each learning platform gives."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import accumulate
from os.path import commonprefix
from pathlib import PurePosixPath

import yaml

from .claims import Claim, Person
from .files import File
from .names import label

# Each pattern matches the part of a name that the platform writes. The student chose whatever follows it.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
CANVAS = re.compile(
    r"(?P<name>[^A-Z\s]+?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d{2,})_(?:(?P<file>[1-9]\d{2,})_|(?:text|link)\.html$)"
)
# A new Canvas has small numbers. Only its gradebook can tell such a name from "hw_2_1_ann".
SMALL_CANVAS = re.compile(CANVAS.pattern.replace("{2,}", "*"))
ANONYMOUS_CANVAS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]{5})_(?P<file>\d+)_")
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?:\w+\.? \d\d?,?|\d\d?\.? [^\d-]{3,20}) 20\d\d,? [\d:_.]{3,8}(?: ?[AP]M)?(?= - |$)"
)
BLACKBOARD = re.compile(r"(?P<title>[^_]+)_(?P<name>.+?)_(?:attempt|尝试)_\d{4}(?:-\d\d){5}")
FORMS = {"Moodle": MOODLE, "Brightspace": BRIGHTSPACE, "Blackboard": BLACKBOARD}
GRADESCOPE_LIST = "submission_metadata.yml"
DAMAGED_LIST = f"Gradescope's {GRADESCOPE_LIST} cannot be read. Export the submissions again."
DEEPEST_LIST = 100  # YAML's fast reader crashes on a list that is nested thousands deep

Match = tuple[str, re.Match[str]]  # a platform, and the parts of a name in its form


def is_platform_folder(name: str) -> bool:
    """Whether a platform gave this name to one student's folder."""
    return bool(MOODLE.match(name) or BRIGHTSPACE.match(name))


def by_accounts(files: list[File], listed: Collection[str], homes: int) -> list[Claim]:
    """Give a claim for each file that lies under a platform's name. The outermost such name counts.

    `listed` has the accounts that a gradebook lists. `homes` is the depth at which the teacher says that every folder
    is one student's, or -1.
    """
    claims = list(_claims_in(files, listed, homes, depth=0))
    names = {claim.piece.name for claim in claims if getattr(claim.owner, "platform", "") == "Canvas"}
    false = _not_from_canvas(names, listed)
    return [claim for claim in claims if claim.piece.name not in false]


def _claims_in(files: list[File], listed: Collection[str], homes: int, depth: int) -> Iterator[Claim]:
    inside = defaultdict(list)
    for file in files:
        inside[file.path.parts[depth]].append(file)
    folders = {name for name in inside if any(len(file.path.parts) > depth + 1 for file in inside[name])}
    matches = _matches(inside, folders, listed)
    people = {name: [person] for name, person in _people(matches).items()}
    submitters = _submitters(inside[GRADESCOPE_LIST][0]) if GRADESCOPE_LIST in inside.keys() - folders else {}
    for name, some in inside.items():
        piece, found = PurePosixPath(*some[0].path.parts[: depth + 1]), people.get(name)
        if depth == homes and not found and (name in folders or some[0].refusal):
            stem = re.sub(r"(?i)\.zip$", "", name)
            found = [Person(stem, name, platform="folder", aliases=(stem,))]
        platform, match = matches.get(name, ("", None))
        is_late = bool(match["late"]) if match and platform == "Canvas" else None
        if submitters is None and re.fullmatch(r"submission_\d+", name):
            yield from (Claim(file, None, piece, DAMAGED_LIST) for file in some)
        elif found := (submitters or {}).get(name) or found:
            yield from (Claim(file, person, piece, is_late=is_late) for person in found for file in some)
        elif name in folders:
            yield from _claims_in([file for file in some if file.path != piece], listed, homes, depth + 1)


def _matches(names: Collection[str], folders: Collection[str], listed: Collection[str]) -> dict[str, Match]:
    """Find the names in one folder that a platform wrote.

    A student can give a file a name in another platform's form. So if a name fits two forms, the one that more of the
    folder fits is believed, and then the one that ends sooner.
    """
    uploads = [name for name in names if name not in folders or name.lower().endswith(".zip")]
    fits = [("Canvas", match) for name in uploads if (match := _as_canvas(name, listed))]
    fits += [
        (platform, match) for platform in FORMS for name in names if (match := FORMS[platform].match(name))
    ]
    counts = Counter(platform for platform, _ in fits)
    likeliest_last = sorted(fits, key=lambda fit: (counts[fit[0]], -fit[1].end()))
    return {match.string: (platform, match) for platform, match in likeliest_last}


def _as_canvas(name: str, listed: Collection[str]) -> re.Match[str] | None:
    small = SMALL_CANVAS.match(name)
    return (
        ANONYMOUS_CANVAS.match(name)
        or CANVAS.match(name)
        or (small if small and small["id"] in listed else None)
    )


def _not_from_canvas(names: Collection[str], listed: Collection[str]) -> set[str]:
    """Pick the names that only look like Canvas's, such as "hw_2026_1234_ann" and "hw_2026_1235_bo".

    In a real download, no attachment's number repeats, and nor does the name of one student's file. If all the files
    begin with one name, it may be the name of an assignment, so they are believed only if they end alike too.
    """
    matches, endings = [match for name in names if (match := _as_canvas(name, listed))], defaultdict(list)
    for match in (match for match in matches if match["id"] not in listed):
        endings[match["id"]].append(match.string[match.end() :])
    attachments = Counter(match["file"] for match in matches)
    false = {match["id"] for match in matches if match["file"] and attachments[match["file"]] > 1}
    beginnings = {match["name"] for match in matches if match["id"] not in false}
    for account, some in endings.items():
        # Canvas adds "-1" to the name of a file that is handed in again.
        labels = {label(re.sub(r"-\d+(\.\w+)$", r"\1", ending)) for ending in some}
        is_title = len(beginnings) == 1 and beginnings != {"anon"} and len(labels) > 1
        if is_title or len({*some}) < len(some):
            false.add(account)
    return {match.string for match in matches if match["id"] in false}


def _people(matches: dict[str, Match]) -> dict[str, Person]:
    people, logins = {}, [match["name"] for platform, match in matches.values() if platform == "Blackboard"]
    shared = commonprefix(logins).count("_")  # noqa: RUF071
    for name, (platform, match) in matches.items():
        if platform == "Blackboard":
            # A title may hold "_", and so may a username. What all the names begin with is taken as the title's.
            cuts = range(1 if " " in match["title"] else shared + 1)
            aliases = tuple(match["name"].split("_", cut)[-1] for cut in cuts)
            people[name] = Person(aliases[-1], aliases[0], aliases[-1], platform, aliases)
        else:
            shown = match["name"] if platform == "Brightspace" else f"{match['name']}_{match['id']}"
            people[name] = Person(shown, match["id"], match["id"], platform, (match["name"],))
    return people


def _submitters(listing: File) -> dict[str, list[Person]] | None:
    """Give the owners of each folder, from Gradescope's list of submissions, or None if that is damaged."""
    try:
        text = re.sub(rb"(?m)^\.\.\.\r?$", b"", listing.read())  # Ruby ends some values with these dots
        events = (type(event).__name__ for event in yaml.parse(text, yaml.CBaseLoader))
        if all(depth < DEEPEST_LIST for depth in accumulate(("Start" in e) - ("End" in e) for e in events)):
            folders = yaml.load(text, yaml.CBaseLoader).items()  # all values are text
            return {name: [_submitter(each, name) for each in one[":submitters"]] for name, one in folders}
    except (ValueError, yaml.YAMLError, LookupError, TypeError, AttributeError):
        pass
    return None


def _submitter(person: dict[str, str], folder: str) -> Person:
    number, email, name = (person.get(field, "").strip() for field in (":sid", ":email", ":name"))
    aliases = tuple(filter(None, (email, number, name)))
    return Person(aliases[-1], email or number or folder, number or email, "Gradescope", aliases)
