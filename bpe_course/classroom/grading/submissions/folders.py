"""Cutting the submissions into pieces of work, each of which is plainly one person's."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ....lessons import notebooks
from ....workspace.tokenizer_file import NAME
from .files import File, repeat_a_lesson
from .listing import MOST_FILES
from .names import COURSE_FOLDER, UNTITLED, label, words
from .platforms import GRADESCOPE_LIST, Owner, not_from_canvas, owners_of, submitters
from .roster import Roster


@dataclass(frozen=True, eq=False)
class Work:
    """One file or folder that was handed in, with its owner. An owner with no name is not known."""

    path: PurePosixPath
    files: list[File]
    owner: Owner
    doubt: str = ""  # why it must not be marked until the teacher says whose it is
    note: str = ""

    @property
    def is_folder(self) -> bool:
        return self.files[0].path != self.path

    @property
    def has_notebooks(self) -> bool:
        return any(file.is_notebook for file in self.files)

    def without_lesson_numbers(self, some: tuple[str, ...]) -> tuple[str, ...]:
        """These words, less the number of the lesson that the work holds. "hw2" gives "hw#", if it is lesson 2."""
        if not re.search(r"\d", "".join(some)):
            return some
        numbers = {lesson for file in self.files if file.is_notebook for lesson in file.lessons}
        return tuple(re.sub(r"\d+$", lambda n: "#" if n[0].lstrip("0") in numbers else n[0], w) for w in some)


@dataclass
class Cutter:
    """Decides which folders are one learner's, and which hold several people."""

    roster: Roster
    teachers_exercises: Collection[str]

    def cut(self, files: list[File], title: str, folders_are_students: bool) -> list[Work]:
        """Each piece of work among `files`, which are those of a folder or a zip called `title`."""
        whole = Work(PurePosixPath(), sorted(files, key=lambda file: file.path.parts), Owner(title))
        if folders_are_students:
            works = [_as_a_home(part) for part in self._parts(whole)]
        else:
            works = self._opened(whole, is_alone=True)
        canvas = [(work.path.name, work.owner) for work in works if work.owner.platform == "Canvas"]
        false = not_from_canvas(canvas, self.roster.accounts)
        return [
            replace(work, owner=Owner(label(work.path.name))) if work.owner.account in false else work
            for work in works
        ]

    def _parts(self, folder: Work) -> list[Work]:
        """A piece of work for each file and folder that lies directly in this folder."""
        depth, inside = len(folder.path.parts), defaultdict(list)
        for file in folder.files:
            inside[file.path.parts[depth], len(file.path.parts) > depth + 1].append(file)
        listed, doubt = {}, ""
        if listing := inside.pop((GRADESCOPE_LIST, False), None):
            try:
                listed = submitters(listing[0])
            except ValueError:
                doubt = f"Gradescope's {GRADESCOPE_LIST} cannot be read. Export the submissions again."
        uploads = {name: not is_folder or name.lower().endswith(".zip") for name, is_folder in inside}
        named = owners_of(uploads, self.roster.names_and_accounts)
        parts = []
        for (name, is_folder), files in inside.items():
            typed = Owner("" if name == NAME else label(name, is_folder))
            is_exported = re.fullmatch(r"submission_\d+", name)
            for owner in (is_exported and listed.get(name)) or [named.get(name, typed)]:
                parts.append(Work(folder.path / name, files, owner, doubt if is_exported else ""))
        return parts

    def _opened(self, work: Work, is_alone: bool) -> list[Work]:
        """The work itself if it is one learner's, or else its pieces. `is_alone` says that it has every notebook."""
        is_own_course = work.path.name == COURSE_FOLDER and len(work.path.parts) > 1
        if work.owner.account or work.doubt or is_own_course or not work.is_folder or not work.has_notebooks:
            return [work]
        parts = self._parts(work)
        if len(parts) > MOST_FILES and not is_alone:
            return [work]
        is_wrapping = is_alone and sum(part.has_notebooks for part in parts) == 1
        inside = [each for part in parts for each in self._opened(part, is_wrapping)]
        if not work.path.name and any(file.is_linked for file in work.files):
            return inside  # a learner's own folder must not gain a classmate's work through a link
        answers = self._answers(inside)
        fit = self.roster.fit(work.owner)
        rivals = {entry for each in answers for entry in self.roster.fit(each.owner).entries} - fit.entries
        is_listed = bool(fit.entries and not fit.rest)
        accounts = {each.owner.account for each in inside} - {""}
        if is_listed and not rivals and len(accounts) < 2:
            return [work]
        if accounts or rivals:
            if is_listed and work.path.name:
                return _in_doubt(
                    inside, f"{work.path} has the name of one student, and holds work under another's."
                )
            return inside
        return self._by_lessons(work, inside, answers, is_alone)

    def _by_lessons(self, work: Work, inside: list[Work], answers: list[Work], is_alone: bool) -> list[Work]:
        """The same, for a folder in which neither a platform nor the roster shows who is who."""
        named = [each for each in answers if _other_words(each, work)]
        is_settled = not any(each.doubt for each in answers)
        if _is_course_folder(work, answers):
            if is_settled and len(named) < 2:  # one is a backup or a trial, but several may be a class
                return [work]
            others = {file for each in named for file in each.files}
            own = replace(work, files=[file for file in work.files if file not in others])
            return [
                own,
                *_in_doubt(named, "It is in a course folder, under a name that may be another person's."),
            ]
        if is_settled and _bear_one_name(answers, work) and not _repeat(answers):
            return self._as_one(work, named, is_alone) or inside
        if is_alone:
            return inside
        if named != answers or not _repeat(answers) or self.roster.fit(work.owner).entries:
            return _in_doubt(
                inside, f"{work.path} may be one student's folder, or may hold the work of several."
            )
        note = f"{work.path} holds a lesson more than once, so it was marked as a group of students."
        return [
            replace(each, note=note) if each is named[0] and not each.is_folder else each for each in inside
        ]

    def _as_one(self, folder: Work, named: list[Work], is_alone: bool) -> list[Work]:
        """A folder that has one person's answers, or nothing if the name inside it says better whose they are."""
        if not named:
            return [folder]
        if not folder.path.name or not folder.owner.name or (is_alone and named[0].is_folder):
            return []
        is_plain = folder.path.suffix.lower() == ".zip" or self.roster.fit(folder.owner).entries
        if is_plain or len(named) > 1 or not named[0].is_folder:
            return [folder]
        both = f"{folder.owner.name}/{named[0].owner.name}"  # nothing tells "monday/ann" from "ann/work"
        return [replace(folder, owner=Owner(both))]

    def _answers(self, inside: list[Work]) -> list[Work]:
        """The pieces that may be somebody's answers. Beside a lesson under its own name, the others are scratch."""
        marked = [each for each in inside if any(f.is_notebook or f.is_in_wrong_form for f in each.files)]
        if any(not each.owner.name and not UNTITLED.fullmatch(each.path.name) for each in marked):
            return [each for each in marked if not all(map(self.is_scratch, each.files))]
        return [each for each in marked if each.owner.name or not all(map(self.is_scratch, each.files))]

    def is_scratch(self, file: File) -> bool:
        """Whether the file is known to answer no exercise."""
        if not file.is_notebook:
            return not file.is_in_wrong_form
        return not file.lessons and bool(
            file.contents and file.contents[1].isdisjoint(self.teachers_exercises)
        )


def _as_a_home(part: Work) -> Work:
    """The work, as an account of its own if it is a folder or a zip."""
    if part.owner.account or not (part.is_folder or part.files[0].refusal):
        return part
    name = re.sub(r"(?i)\.zip$", "", part.path.name)
    return Work(part.path, part.files, Owner(name, f"folder {part.path}", aliases=(name,)))


def _is_course_folder(work: Work, answers: list[Work]) -> bool:
    """Whether the folder is one that the course made: it has that name, or most of the course's notebooks."""
    given = {each.path.name for each in answers if not each.owner.name and not each.is_folder}
    has_the_name = (work.path.name or work.owner.name) == COURSE_FOLDER
    return bool(given) and (
        has_the_name or len(given & {each.path.name for each in notebooks()}) > len(notebooks()) / 2
    )


def _other_words(piece: Work, folder: Work) -> tuple[str, ...]:
    """The words of a piece's name, less the folder's name if it repeats that, as "ann/ann_draft.ipynb" does."""
    own, outer = words(piece.owner.name) or (piece.owner.name,), set(words(folder.owner.name))
    return tuple(word for word in own if word and not (word in outer and outer <= set(own)))


def _bear_one_name(pieces: list[Work], folder: Work) -> bool:
    """Whether the pieces of a folder have one name or none, apart from their lessons' numbers."""
    return (
        len(pieces) < 2
        or len({each.without_lesson_numbers(_other_words(each, folder)) for each in pieces}) == 1
    )


def _repeat(works: list[Work]) -> bool:
    return repeat_a_lesson([work.files for work in works])


def _in_doubt(works: list[Work], doubt: str) -> list[Work]:
    return [replace(work, doubt=doubt) for work in works]
