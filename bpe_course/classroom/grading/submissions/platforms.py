"""Reading whose a file or a folder is, from the names that each learning platform gives."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import accumulate
from os.path import commonprefix
from typing import NamedTuple

import yaml

from .files import File
from .names import label

# Each pattern matches the part of a name that the platform writes. The student chose whatever follows it.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
CANVAS = re.compile(
    r"(?P<name>[^A-Z\s]+?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d{2,})_(?:(?P<file>[1-9]\d{2,})_|(?:text|link)\.html$)"
)
SMALL_CANVAS = re.compile(
    CANVAS.pattern.replace("{2,}", "*")
)  # only a roster can tell these from "hw_2_1_ann"
ANONYMOUS_CANVAS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]{5})_(?P<file>\d+)_")
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?:\w+\.? \d\d?,?|\d\d?\.? [^\d-]{3,20}) 20\d\d,? [\d:_.]{3,8}(?: ?[AP]M)?(?= - |$)"
)
BLACKBOARD = re.compile(r"(?P<title>[^_]+)_(?P<name>.+?)_(?:attempt|尝试)_\d{4}(?:-\d\d){5}")
GRADESCOPE_LIST = "submission_metadata.yml"
DEEPEST_LIST = 100  # YAML's fast reader crashes on a list that is nested thousands deep


class Owner(NamedTuple):
    """The person to whom a file or a folder belongs."""

    name: str  # what the marks call them, without a roster
    account: str = ""  # empty, unless a platform or the teacher vouches for it. Two accounts are two people.
    id: str = ""
    aliases: tuple[str, ...] = ()  # what a roster may call the account's holder, the surest first
    platform: str = ""
    is_late: bool | None = None


def is_platform_folder(name: str) -> bool:
    """Whether a platform gave this name to one student's folder."""
    return bool(MOODLE.match(name) or BRIGHTSPACE.match(name))


def owners_of(names: dict[str, bool], known: Collection[tuple[str, str]]) -> dict[str, Owner]:
    """The owner of each of a folder's names that a platform wrote. `names` says which of them are uploaded files.

    A student can give a file a name in another platform's form. So if a name fits two forms, the one that more of the
    folder fits is believed, and then the one that ends sooner. `known` has the roster's pairs of name and account.
    """
    fits = {name: _forms(name, is_upload, known) for name, is_upload in names.items()}
    counts = Counter(platform for forms in fits.values() for platform in forms)
    chosen = {
        name: min(forms.items(), key=lambda form: (-counts[form[0]], form[1].end()))
        for name, forms in fits.items()
        if forms
    }
    found, titles = {}, defaultdict(list)
    for name, (platform, match) in chosen.items():
        if platform == "Blackboard":
            titles[match["title"]].append(match)
            continue
        shown = match["name"] if platform == "Brightspace" else f"{match['name']}_{match['id']}"
        is_late = bool(match["late"]) if platform == "Canvas" else None
        account = f"{platform} {match['id']} {match['name']}"
        found[name] = Owner(shown, account, match["id"], (match["name"],), platform, is_late)
    for title, matches in titles.items():
        # A title may hold "_" in place of spaces, and so may a username. What all the names share may be the title's.
        shared = 0 if " " in title else commonprefix([match["name"] for match in matches]).count("_")  # noqa: RUF071
        for match in matches:
            logins = tuple(match["name"].split("_", cut)[-1] for cut in range(shared + 1))
            found[match.string] = Owner(
                logins[-1], f"Blackboard {logins[0]}", logins[-1], logins, "Blackboard"
            )
    return found


def _forms(name: str, is_upload: bool, known: Collection[tuple[str, str]]) -> dict[str, re.Match[str]]:
    forms = {"Moodle": MOODLE.match(name), "Brightspace": BRIGHTSPACE.match(name)}
    forms["Blackboard"] = BLACKBOARD.match(name)
    if is_upload:
        small = SMALL_CANVAS.match(name)
        is_known = small and (small["name"], small["id"]) in known
        forms["Canvas"] = small if is_known else ANONYMOUS_CANVAS.match(name) or CANVAS.match(name)
    return {platform: match for platform, match in forms.items() if match}


def not_from_canvas(files: list[tuple[str, Owner]], on_roster: Collection[str]) -> set[str]:
    """The accounts whose files only look like Canvas's, as "hw_2026_1234_ann" and "hw_2026_1235_bo" do.

    In a real download no attachment's number repeats, and an account has one name. If every file begins with the same
    name, that may be an assignment's, so the files are joined only if the rest of their names shows no second person.
    """
    numbers, typed, holders = defaultdict(list), defaultdict(set), defaultdict(set)
    for name, owner in files:
        number, _, rest = name.partition(f"_{owner.id}_")[2].partition("_")
        numbers[number if rest else (name, owner.id)].append(owner.account)
        typed[owner.account].add(label(re.sub(r"-\d+(\.\w+)$", r"\1", rest)))  # Canvas numbers a resubmission
        holders[owner.id].add(owner.account)
    false = {account for some in [*numbers.values(), *holders.values()] if len(some) > 1 for account in some}
    names = {owner.aliases for _, owner in files if owner.account not in false}
    if len(names) == 1 and names != {("anon",)}:
        false |= {
            owner.account for _, owner in files if len(typed[owner.account]) > 1 and owner.id not in on_roster
        }
    return false


def submitters(listing: File) -> dict[str, list[Owner]]:
    """The owners of each folder, from Gradescope's list of submissions. Raises ValueError if that is damaged."""
    text = re.sub(
        rb"(?m)^\.\.\.\r?$", b"", listing.read()
    )  # Ruby ends some values with YAML's end of a document
    try:
        steps = (
            isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            for event in yaml.parse(text, yaml.CBaseLoader)
        )
        if any(depth > DEEPEST_LIST for depth in accumulate(steps)):
            raise ValueError
        return {
            folder: [_submitter(person, folder) for person in submission[":submitters"]]
            for folder, submission in yaml.load(text, yaml.CBaseLoader).items()  # all values are text
        }
    except (yaml.YAMLError, LookupError, TypeError, AttributeError):
        raise ValueError from None


def _submitter(person: dict[str, str], folder: str) -> Owner:
    number, email, name = (person.get(field, "").strip() for field in (":sid", ":email", ":name"))
    aliases = tuple(filter(None, (email, number, name)))
    account = f"Gradescope {email or number or (folder, name)}"
    return Owner(aliases[-1], account, number or email, aliases, "Gradescope")
