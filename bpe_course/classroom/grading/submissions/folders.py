"""Which folders hold a class, and which hold one student's work."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from ....exercises.catalogue import catalogue
from ....workspace.tokenizer_file import NAME
from .files import File
from .names import names_a_group, names_nobody, share_a_word, without_lesson
from .platforms import Owner, is_from_platform, owners
from .roster import Roster

LARGEST_SCRATCH = 2**22  # bytes


class Submission(NamedTuple):
    """One file or folder that was handed in, with its owner."""

    owner: Owner
    path: PurePosixPath
    notebooks: list[File]
    others: list[File]

    @property
    def is_folder(self) -> bool:
        return (self.notebooks or self.others)[0].path != self.path


def are_several_accounts(works: list[Submission]) -> bool:
    """Whether a platform has said that these are not one person's."""
    accounts = defaultdict(set)
    for work in works:
        accounts[work.path.parent if work.owner.is_local else None].add(work.owner.account)
    return any(len(found - {""}) > 1 for found in accounts.values())


def names_inside(work: Submission) -> list[str]:
    """The names on the answers in a student's folder that could be other people's."""
    names = set()
    for file in work.notebooks:
        first, *below = file.path.relative_to(work.path).parts
        name = first if below else without_lesson(first)
        if not names_nobody(name) and not share_a_word(work.owner.name, name) and _has_answers(file):
            names.add(name)
    return sorted(names)


def handed_in(files: list[File], name: str, roster: Roster | None) -> list[Submission]:
    """Each piece of work among `files`, which are those of a folder or a zip called `name`."""
    whole = Submission(Owner(name), PurePosixPath(), [], [])
    for file in sorted(files, key=lambda file: file.path):
        (whole.notebooks if file.is_notebook else whole.others).append(file)
    in_use = {file.path.parent for file in whole.notebooks if not _is_blank(file)}
    whole.notebooks[:] = [
        file for file in whole.notebooks if file.path.parent not in in_use or not _is_blank(file)
    ]
    return _in_wrapping(whole, roster) if whole.notebooks else []


def _in_wrapping(whole: Submission, roster: Roster | None) -> list[Submission]:
    """The submissions inside a folder that holds all the notebooks. It is the class's, or the only student's."""
    if _is_one_students(whole):
        return [whole]
    parts = list(_parts(whole))
    inner, *more = [part for part in parts if part.notebooks]
    is_wrapping = not more and inner.is_folder and not is_from_platform(inner.path.name)
    if is_wrapping and _is_one_students(inner):
        return [whole] if names_nobody(inner.path.name) else parts  # ann/my-course, or class/ann
    holds_more = len(inner.notebooks) > 1 or inner.notebooks[0].path.parent != inner.path
    if is_wrapping and holds_more:
        return _in_wrapping(inner, roster)
    works = [work for part in parts for work in _opened(part, roster)]
    if roster and not any(work.owner.account or roster.fits(work.owner.name) for work in works):
        return [whole] if any(not fit.beside for fit in roster.fits(whole.owner.name)) else works
    return works


def _opened(work: Submission, roster: Roster | None) -> list[Submission]:
    """The submission of each student in a group's folder, such as "monday". Any other gives just itself."""
    fits = roster.fits(work.owner.name) if roster else []
    is_listed = any(not fit.beside for fit in fits)
    if is_listed or not work.is_folder or not work.notebooks or is_from_platform(work.path.name):
        return [work]
    modules = [file for file in work.others if file.path.parent == work.path and file.path.suffix == ".py"]
    parts = [part for part in _parts(work) if part.notebooks or part.is_folder or part.owner.account]
    inside = [each._replace(others=each.others + modules) for part in parts for each in _opened(part, roster)]
    marked = [each.owner for each in inside if each.notebooks]
    listed = {fit.entry for owner in marked for fit in roster.fits(owner.name)} if roster else set()
    if fits:  # "12 May" is not May's if it holds the work of several on the roster
        return inside if len(listed) > 1 else [work]
    if listed or any(owner.account for owner in marked):
        return inside
    is_group = names_a_group(work.path.name) and not all(names_nobody(owner.name) for owner in marked)
    return inside if is_group and not _is_one_students(work) else [work]


def _parts(work: Submission) -> Iterator[Submission]:
    """Yield a submission for each file and folder that lies directly in this folder."""
    depth = len(work.path.parts)
    entries: dict[str, File | None] = {}
    notebooks: dict[str, list[File]] = defaultdict(list)
    others: dict[str, list[File]] = defaultdict(list)
    for files, by_entry in (work.notebooks, notebooks), (work.others, others):
        for file in files:
            name = file.path.parts[depth]
            entries[name] = file if len(file.path.parts) == depth + 1 else None
            by_entry[name].append(file)
    found = owners(entries) if entries else {}
    for name in entries:
        for owner in found[name]:
            yield Submission(owner, work.path / name, notebooks[name], others[name])


def _is_one_students(work: Submission) -> bool:
    """Whether a folder is one student's: a file has the course's own name, and no answer has a person's name."""
    loose = [file for file in work.notebooks if file.path.parent == work.path]
    has_tokenizer = any(file.path == work.path / NAME for file in work.others)
    if not has_tokenizer and all(without_lesson(file.path.name) for file in loose):
        return False
    for file in work.notebooks:
        *folders, name = file.path.relative_to(work.path).parts
        is_nobodys = all(map(names_nobody, [*folders, without_lesson(name)]))
        if not is_nobodys and _has_answers(file):
            return False
    return True


def _has_answers(notebook: File) -> bool:
    return not _is_without(notebook, rf"check\(|def ({'|'.join(catalogue())})\(")


def _is_blank(notebook: File) -> bool:
    return notebook.path.name.startswith("Untitled") and _is_without(notebook, "def ")


def _is_without(notebook: File, pattern: str) -> bool:
    """Whether the notebook is whole, and `pattern` is nowhere in it."""
    text = notebook.opening(LARGEST_SCRATCH).decode(errors="replace")
    return text.rstrip().endswith("}") and not re.search(pattern, text)
