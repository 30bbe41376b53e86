"""Finding out who handed in what. Work that may be either of two people's is left for the teacher to place."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ....exercises.catalogue import TEACHERS_FILE
from ..entries import Entry
from .files import File
from .folders import Cutter, Work
from .listing import as_text, files_in
from .names import UNTITLED, label
from .owners import LEAVE_OUT, as_the_teacher_says
from .platforms import is_platform_folder
from .roster import Roster
from .shares import allocate, with_modules
from .students import Student, names_of, student_with, warn_of_look_alikes

__all__ = ["LEAVE_OUT", "File", "Found", "Student", "Unclaimed", "find_students"]


class Unclaimed(NamedTuple):
    """Work that is left unmarked until the teacher says whose it is."""

    path: str  # within the submissions
    reason: str  # a sentence for the teacher


class Found(NamedTuple):
    """Who handed in what."""

    students: list[Student]
    unclaimed: list[Unclaimed]


def find_students(
    submissions: Path,
    leave_out: Sequence[Path] = (),
    roster: Sequence[Entry] = (),
    owners: Mapping[str, str] = {},
    folders_are_students: bool = False,
    teachers_exercises: Collection[str] = (),
) -> Found:
    """Everyone who handed something in or is on the roster, by name, and the work whose owner is in doubt.

    `owners` gives the name or ID that the teacher typed for a path, which beats every other rule. With
    `folders_are_students`, each folder or zip at the top is one student's, whatever it holds.
    """

    def is_student(folder: PurePosixPath) -> bool:
        return is_platform_folder(folder.name) or (folders_are_students and len(folder.parts) == 1)

    files = files_in(submissions, leave_out, is_student)
    if not any(file.is_notebook for file in files):
        raise ValueError(f"{submissions} holds no notebooks.")
    name = as_text(submissions.resolve().name if submissions.is_dir() else submissions.stem) or "submission"
    listed = Roster(roster)
    cutter = Cutter(listed, teachers_exercises)
    shares = allocate(cutter.cut(files, label(name, is_folder=True) or name, folders_are_students), listed)
    names = names_of(shares, roster)  # before `owners` is used, so that no name changes from run to run
    works: dict[Hashable, list[Work]] = {entry: [] for entry in roster}
    for work, person in with_modules(list(as_the_teacher_says(shares, owners, listed, names))):
        works.setdefault(person, []).append(work)
    unclaimed = {
        Unclaimed(str(work.path), work.doubt) for work in works.pop(None, []) if _matters(work, cutter)
    }
    students = [student_with(names[person], person, own, cutter) for person, own in works.items()]
    if not roster:
        warn_of_look_alikes([(student, own[0].owner) for student, own in zip(students, works.values())])
    return Found(sorted(students, key=lambda student: student.name.casefold()), sorted(unclaimed))


def _matters(work: Work, cutter: Cutter) -> bool:
    """Whether unclaimed work could change a mark, as a syllabus or a blank notebook could not."""
    if UNTITLED.fullmatch(work.path.name):
        return not cutter.is_scratch(work.files[0])
    is_module = work.path.suffix == ".py" and work.path.name != TEACHERS_FILE.name
    return (
        bool(work.owner.account) or is_module or any(f.is_notebook or f.is_in_wrong_form for f in work.files)
    )
