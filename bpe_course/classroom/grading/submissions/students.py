"""One student's files, name and notes, put together from the pieces of work that are theirs."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from ....exercises.catalogue import TEACHERS_FILE
from ..entries import Entry
from .files import LARGEST_FILE, File
from .folders import Cutter, Work
from .listing import MOST_FILES, TOO_MANY
from .names import UNTITLED, lessons_named_by, loosely, words
from .platforms import Owner
from .shares import Share

MOST_BYTES = 3 * LARGEST_FILE  # in one student's notebooks and Python files


@dataclass
class Student:
    """One student, with the files that are theirs."""

    name: str
    notebooks: list[File] = field(default_factory=list)
    others: list[File] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the teacher alone, as they name other students
    id: str = ""  # from the roster, or else from the platform's names
    entry: Entry | None = None  # their row of the roster
    is_late: bool | None = None  # None, unless the download or the roster shows it

    def modules_beside(self, notebook: File) -> list[File]:
        """The Python files that the notebook could import."""
        return [
            file
            for file in self.others
            if file.path.parent == notebook.path.parent
            and re.fullmatch(r"\w{1,100}\.py", file.path.name)
            and file.path.name != TEACHERS_FILE.name
        ]


def names_of(shares: list[Share], roster: Sequence[Entry]) -> dict[Hashable, str]:
    """What the marks call each person. Namesakes who are not on the roster get their ID or their folder added."""
    names: dict[Hashable, str] = {entry: entry.name for entry in roster}
    strangers = {person: work for work, person in shares if person is not None and person not in names}
    fronts = Counter(work.owner.name.partition(" - ")[0] for work in strangers.values())
    for person, work in strangers.items():
        front = work.owner.name.partition(" - ")[0]  # Google Classroom's "Ann Lee - work"
        is_name = fronts[front] == 1 and re.fullmatch(
            r"\D+ \D+|[^\0-\u058f]+", front
        )  # or a script with no spaces
        names[person] = front if is_name and not work.owner.account else work.owner.name
    for by_path in False, True:
        bearers = Counter(names.values())
        for person, work in strangers.items():
            if bearers[names[person]] > 1:
                mark = work.path if by_path else work.owner.id or work.path.parent.name or work.path
                names[person] = f"{names[person]} ({mark})"
    return names


def student_with(name: str, person: Hashable, works: list[Work], cutter: Cutter) -> Student:
    """The student who handed in these pieces of work."""
    entry = person if isinstance(person, Entry) else None
    student = Student(name, notes=[work.note for work in works if work.note], entry=entry)
    student.id = next(filter(None, [entry and entry.id, *(work.owner.id for work in works)]), "")
    shown = [work.owner.is_late for work in works if work.owner.is_late is not None]
    student.is_late = any(shown) if shown else entry.is_late if entry else None
    files = sorted((file for work in works for file in work.files), key=lambda file: file.path.parts)
    if len(files) > MOST_FILES:
        files = [File(works[0].path, refusal=TOO_MANY)]
    elif (
        sum(min(f.size, LARGEST_FILE) for f in files if f.is_notebook or f.path.suffix == ".py") > MOST_BYTES
    ):
        files = [
            File(works[0].path, refusal=f"It has more than {MOST_BYTES >> 20} MB of notebooks and code.")
        ]
    for file in files:
        (student.notebooks if file.is_notebook else student.others).append(file)
    in_use = [f for f in student.notebooks if not (UNTITLED.fullmatch(f.path.name) and cutter.is_scratch(f))]
    student.notebooks = in_use or student.notebooks
    for file in student.others:
        named = lessons_named_by(file.path.name) if file.is_in_wrong_form else None
        if named is not None and not any(named & notebook.lessons for notebook in student.notebooks):
            student.notes.append(f"{file.path} was not marked, as it cannot be read as a notebook.")
    if not files:
        student.notes.append("No file was found to be theirs.")
    return student


def warn_of_look_alikes(students: list[tuple[Student, Owner]]) -> None:
    """Tell the teacher of names that differ only in case, accents, the order of their words, or a browser's "(1)"."""
    alike = defaultdict(list)
    for student, owner in students:
        if not owner.account or owner.platform == "Moodle":  # Moodle numbers each assignment afresh
            name = owner.aliases[0] if owner.account else owner.name
            alike[loosely(tuple(sorted(words(name))))].append(student)
    for first, *rest in alike.values():
        if rest:
            others = " and ".join(student.name for student in rest)
            first.notes.append(f"They may be the same person as {others}, who was marked apart from them.")
