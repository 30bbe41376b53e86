"""Finding out who handed in what. Where that is in doubt, the work stays apart and the teacher is told."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from bpe_core.terms import valid_text

from ....exercises.catalogue import TEACHERS_FILE
from ....workspace.tokenizer_file import NAME
from ..entries import Entry
from .files import File, files_in
from .folders import Submission, are_several_accounts, handed_in, names_inside
from .names import look_alikes
from .platforms import GRADESCOPE_LIST, Owner
from .roster import Roster
from .shares import Allocation, allocate

__all__ = ["File", "Student", "find_students"]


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


def find_students(
    submissions: Path, leave_out: Sequence[Path | None] = (), roster: Path | None = None
) -> list[Student]:
    """Everyone who handed something in, or is on the roster, by name."""
    listed = Roster(roster) if roster else None
    title = valid_text(submissions.resolve().name if submissions.is_dir() else submissions.stem)
    files = files_in(submissions, [path for path in [*leave_out, roster] if path])
    works = [work for work in handed_in(files, title, listed) if _counts(work)]
    if not works:
        raise ValueError(f"{submissions} holds no notebooks.")
    shares = allocate(works, listed) if listed else [Allocation(work) for work in works]
    students = {entry: Student(entry) for entry in (listed.entries if listed else ())}
    own_names = _own_names([share.work for share in shares if not share.entry], title, set(students))
    for work, entry, note in shares:
        name = entry or own_names[work.owner, work.path]
        student = students.setdefault(name, Student(name))
        student.notebooks += work.notebooks
        student.others += work.others
        student.notes += [note] if note else []
    if listed:
        _remark_on_roster(students, listed)
    else:
        _warn_of_look_alikes(students, [(own_names[work.owner, work.path], work) for work in works])
    for work, entry, _ in shares:
        if not entry and work.is_folder and not work.owner.account:
            _warn_of_several(students[own_names[work.owner, work.path]], names_inside(work))
    return sorted(students.values(), key=lambda student: student.name.casefold())


def _counts(work: Submission) -> bool:
    """Whether a submission is somebody's work, and not a loose file such as my_tokenizer.py."""
    return bool(work.notebooks) or (bool(work.owner.name) and work.path.name not in (NAME, GRADESCOPE_LIST))


def _own_names(
    works: list[Submission], title: str, taken: set[str]
) -> dict[tuple[Owner, PurePosixPath], str]:
    """The name under which to mark each submission. Namesakes get their account or folder added."""
    people = {
        (work.owner, work.path): (
            work.owner.name or work.path.parent.name or title,
            work.owner.account or "/".join(work.path.parent.parts),
        )
        for work in works
    }
    bearers = Counter([*taken, *(name for name, _ in set(people.values()))])
    return {
        key: f"{name} ({place or title})" if bearers[name] > 1 else name
        for key, (name, place) in people.items()
    }


def _remark_on_roster(students: dict[str, Student], roster: Roster) -> None:
    for entry, times in roster.entries.items():
        student = students[entry]
        if times > 1:
            student.notes.append(
                "The roster has this more than once. If they are two people, list them by ID."
            )
        if not student.notebooks and not student.others:
            student.notes.append("No file was found to be theirs.")


def _warn_of_look_alikes(students: dict[str, Student], named: list[tuple[str, Submission]]) -> None:
    called = defaultdict(list)
    for name, work in named:
        called[work.owner.aliases[-1] if work.owner.is_local else name].append((name, work))
    for group in look_alikes(sorted(called)):
        works = [work for each in group for _, work in called[each]]
        first, *rest = sorted({name for each in group for name, _ in called[each]})
        is_typed = not all(work.owner.account for work in works)
        if rest and (is_typed or not are_several_accounts(works)):
            students[first].notes.append(
                f"{', '.join([first, *rest[:-1]])} and {rest[-1]} may be one person, and were marked apart. "
                "To join them, give --roster a file with a name on each line."
            )


def _warn_of_several(student: Student, names: list[str]) -> None:
    if len(names) > 1:
        student.notes.append(
            f"This folder was marked as one student, but has answers under the names {', '.join(names)}. "
            "If those are people, list them in a file for --roster."
        )
