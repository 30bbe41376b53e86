"""Finding out who handed in what. Work that may be either of two people's is left for the teacher to place.

Each answer is given to a person by a platform's account (platforms.py), or else by the names in its path (paths.py).
The roster (roster.py) can overrule those names, and the teacher's own word overrules everything.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ....answers.statements import unused
from ..entries import Entry
from .claims import Claim, Owner, Person
from .files import File, version_of
from .listing import as_text, files_in, within_limits
from .names import label, lessons_named_by, loosely, words
from .paths import by_paths, by_place
from .platforms import by_accounts, is_platform_folder
from .roster import Roster

__all__ = ["LEAVE_OUT", "File", "Student", "Unclaimed", "find_students"]

LEAVE_OUT = "-"  # the owner that a teacher gives to work that is not to be marked
UNKNOWN_OWNER = (
    'The owner of {path} is given as "{typed}", which fits {who}. '
    "Type the full name or the ID of one student, or - to leave the work out."
)


@dataclass
class Student:
    """One student, with the files that are theirs."""

    name: str
    notebooks: list[File] = field(default_factory=list)
    others: list[File] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the teacher alone, as they may name other students
    id: str = ""  # from the roster, or else from the platform's names
    entry: Entry | None = None  # their row of the roster
    is_late: bool | None = None  # None, unless the download or the roster shows it

    def modules_beside(self, notebook: File) -> list[File]:
        """Give the Python files that the notebook could import."""
        return [file for file in self.others if file.is_module and file.path.parent == notebook.path.parent]


class Unclaimed(NamedTuple):
    """Work that is left unmarked until the teacher says whose it is."""

    path: str  # within the submissions
    reason: str
    version: str = ""  # it changes with the work's contents


def find_students(
    submissions: Path,
    leave_out: Sequence[Path] = (),
    roster: Sequence[Entry] = (),
    owners: Mapping[str, str] = {},
    folders_are_students: bool = False,
    teachers_exercises: Collection[str] = (),
    versions: Mapping[str, str] = {},
) -> tuple[list[Student], list[Unclaimed]]:
    """Give everyone who handed something in or is on the roster, and the work whose owner is in doubt.

    `owners` has the name or ID that the teacher typed for a path. It counts only while the work there is still as in
    `versions`. With `folders_are_students`, each folder or zip at the top is one student's, whatever it holds.
    """

    def is_student(folder: PurePosixPath) -> bool:
        return is_platform_folder(folder.name) or (folders_are_students and len(folder.parts) == 1)

    files, listed = files_in(submissions, leave_out, is_student), Roster(roster)
    if not any(file.is_notebook for file in files):
        raise ValueError(f"{submissions} holds no notebooks.")
    title = as_text(submissions.resolve().name if submissions.is_dir() else submissions.stem)
    # A zip is often made from a folder, and then everything in it lies one level down.
    is_wrapped = (
        not submissions.is_dir() and len({file.path.parts[0] for file in files if file.is_notebook}) == 1
    )
    claims = by_accounts(files, listed.accounts, int(is_wrapped) if folders_are_students else -1)
    plain = sorted({*files} - {claim.file for claim in claims}, key=lambda file: file.path)
    answers = [file for file in plain if file.may_answer(teachers_exercises)]
    claims = list(listed.settle([*claims, *by_paths(answers, label(title, is_folder=True) or title)]))
    owners = {
        path: owners[path] for path in owners if versions.get(path, "") in ("", version_of(path, files))
    }
    said = _as_typed(owners, listed, _names_of(claims, roster))
    claims = [_overruled(claim, said) for claim in claims]
    rest = [file for file in plain if not file.may_answer(teachers_exercises)]
    claims += [_overruled(claim, said) for claim in by_place(rest, claims, listed)]
    theirs = defaultdict(list)
    for claim in claims:
        theirs[claim.owner].append(claim)
    names = _names_of(claims, roster)
    students = [_student(names[owner], owner, theirs[owner], teachers_exercises) for owner in names]
    doubts = sorted({(str(claim.piece), claim.doubt) for claim in claims if claim.doubt})
    unclaimed = [Unclaimed(path, doubt, version_of(path, files)) for path, doubt in doubts]
    return _with_warnings(sorted(students, key=lambda student: student.name.casefold())), unclaimed


def _names_of(claims: list[Claim], roster: Sequence[Entry]) -> dict[Owner, str]:
    """Say what the marks call each person. A namesake who is not on the roster gets their ID or folder added."""
    names: dict[Owner, str] = {entry: entry.name for entry in roster}
    people = list(dict.fromkeys(claim.owner for claim in claims if isinstance(claim.owner, Person)))
    fronts = Counter([*names.values(), *(person.name.partition(" - ")[0] for person in people)])
    bearers = Counter([*names.values(), *(person.name for person in people)])
    for person in people:
        front = person.name.partition(" - ")[0]  # as in Google Classroom's "Ann Lee - work"
        name = front if fronts[front] == 1 and not re.search(r"\d", front) else person.name
        name += f" ({person.id or person.place or 'not listed'})" * (bearers[person.name] > 1)
        names[person] = unused(name, names.values())
    return names


def _as_typed(
    owners: Mapping[str, str], roster: Roster, names: dict[Owner, str]
) -> dict[PurePosixPath, Owner | None]:
    """Find the person whom the teacher means for each path. Without a roster, a new name is a new student."""
    by_name, said = (
        {name.casefold(): owner for owner, name in names.items()},
        dict[PurePosixPath, Owner | None](),
    )
    for path, typed in owners.items():
        fits = [owner for owner in names if typed == names[owner]] or list(roster.called(typed))
        fits = fits or [owner for owner in names if typed in (owner.id, getattr(owner, "account", ""))]
        if not fits and not roster.entries:
            fits = [by_name.setdefault(typed.casefold(), Person(typed))]
        if len(fits) != 1 and typed != LEAVE_OUT:
            who = " and ".join(sorted(names[owner] for owner in fits)) or "nobody on the roster"
            raise ValueError(UNKNOWN_OWNER.format(path=path, typed=typed, who=who))
        said[PurePosixPath(path)] = None if typed == LEAVE_OUT else fits[0]
    return said


def _overruled(claim: Claim, said: Mapping[PurePosixPath, Owner | None]) -> Claim:
    nearest = next((path for path in (claim.file.path, *claim.file.path.parents) if path in said), None)
    note = f"{nearest} is marked as theirs, because your table of owners says so."
    return claim._replace(owner=said[nearest], doubt="", note=note) if nearest else claim


def _student(name: str, owner: Owner, claims: list[Claim], teachers_exercises: Collection[str]) -> Student:
    entry = owner if isinstance(owner, Entry) else None
    student = Student(name, notes=sorted({claim.note for claim in claims} - {""}), id=owner.id, entry=entry)
    shown = [claim.is_late for claim in claims if claim.is_late is not None]
    student.is_late = any(shown) if shown else entry.is_late if entry else None
    files = within_limits(sorted({claim.file for claim in claims}, key=lambda file: file.path))
    answers = [file for file in files if file.may_answer(teachers_exercises)]
    student.notebooks = answers or [file for file in files if file.is_notebook]
    student.others = [file for file in files if not file.is_notebook]
    lessons = {lesson for file in answers for lesson in file.lessons}
    for file in student.others:
        if file.is_in_wrong_form and not lessons & lessons_named_by(file.path.name):
            student.notes.append(f"{file.path} was not marked, as it cannot be read as a notebook.")
    student.notes += [] if files else ["No file is known to be theirs."]
    return student


def _with_warnings(students: list[Student]) -> list[Student]:
    """Point out names that differ only in case, accents, the order of their words, or a browser's "(1)"."""
    first: dict[str, Student] = {}
    for student in students:
        alike = first.setdefault(loosely(tuple(sorted(words(student.name)))), student)
        if alike is not student and not (alike.entry and student.entry):
            alike.notes.append(
                f"They may be the same person as {student.name}, who was marked apart from them."
            )
    return students
