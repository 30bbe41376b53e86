"""Bringing a learner's lessons up to date, with their work in place. Starting the course does so, and `update` too."""

import stat
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from ..answers.statements import unused
from ..lessons import Lesson, notebooks
from .copies import Copy, Notebook, fresh_copy, write_notebook
from .folder import copy_lessons, copy_of, is_course_folder, must_be_course_folder
from .merging import merged
from .outdated import mended
from .releases import Edition, editions_of
from .snapshots import drop_live_views

OLD = "old_lessons"
NOTHING_LOST = f"Your answers and your own cells are in place, and the old copies are in {OLD}."
RELOAD = (
    "If a lesson is open in JupyterLab, use File > Reload Notebook from Disk. "
    "If it asks, choose Revert, not Overwrite."
)


@dataclass
class Report:
    """What an update did, by file name. `str()` gives all of it in words."""

    updated: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)  # lessons that could not be updated, and why
    renamed: dict[str, str] = field(default_factory=dict)  # each renamed copy, with its lesson's name

    def __str__(self) -> str:
        lines = [f"Updated {name}" for name in self.updated] + [f"Added {name}" for name in self.added]
        lines += [f"Left {name} as it is: only {own} is updated." for name, own in self.renamed.items()]
        lines += self._failures()
        if self.updated:
            lines += [NOTHING_LOST, RELOAD]
        elif not self.left:
            lines.append("Your lessons are up to date.")
        return "\n".join(lines)

    def in_brief(self) -> list[str]:
        """Return the lines to print when the course starts: none, if no lesson needed an update."""
        lessons = "1 lesson" if len(self.updated) == 1 else f"{len(self.updated)} lessons"
        return ([f"Updated {lessons}. {NOTHING_LOST}"] if self.updated else []) + self._failures()

    def _failures(self) -> list[str]:
        lines = [f"Could not update {name}: {why}." for name, why in self.left.items()]
        return [*lines, "For a fresh copy of a lesson, move yours away and run this again."] if lines else []


def update_at_start(folder: Path) -> Report:
    """Make the course folder if it is new, and otherwise update it."""
    if is_course_folder(folder):
        return update(folder)
    added = copy_lessons(folder)  # the folder may already hold one lesson, copied by hand
    return replace(update(folder) if is_course_folder(folder) else Report(), added=added)


def update(folder: Path) -> Report:
    """Bring each lesson in `folder` up to date. One that cannot be is left alone, and does not stop the rest."""
    must_be_course_folder(folder)
    report = Report()
    try:
        report.added = copy_lessons(folder)
    except OSError as error:
        report.left[Path(error.filename).name] = _cause(error)
    lessons = {copy_of(lesson, folder).name: lesson for lesson in notebooks()}
    names = {lesson.id: lesson.path.name for lesson in notebooks()}
    for path in sorted(folder.glob("*.ipynb")):
        if path.name not in lessons:
            with suppress(OSError, ValueError):
                if own := names.get(Copy.parse(path.read_bytes(), path.name).lesson_id):
                    report.renamed[path.name] = own
            continue
        try:
            if _update_lesson(path, lessons[path.name]):
                report.updated.append(lessons[path.name].path.name)
        except Exception as error:  # whatever a file holds, it must not stop the course from starting
            report.left[path.name] = _cause(error)
    return report


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _update_lesson(path: Path, lesson: Lesson) -> bool:
    """Save the file in the folder of old copies, and then rewrite it. Return whether it needed that."""
    before = path.read_bytes()
    if not (notebook := _new_version(Copy.parse(before, path.name), lesson, path.parent)):
        return False
    if not path.stat().st_mode & stat.S_IWUSR:
        raise ValueError("it is read-only")
    old = path.parent / OLD
    old.mkdir(exist_ok=True)
    backup = old / (unused(f"{path.stem}_{date.today()}", (file.stem for file in old.iterdir())) + ".ipynb")
    backup.touch(stat.S_IMODE(path.stat().st_mode), exist_ok=False)
    try:
        backup.write_bytes(before)
        if path.read_bytes() != before:
            raise ValueError("it was saved during the update, so run the update again")
        write_notebook(path, notebook)
    except Exception:  # the lesson is as it was, and each start would otherwise add one more backup
        backup.unlink()
        raise
    path.rename(path.with_name(lesson.path.name))
    return True


def _new_version(copy: Copy, lesson: Lesson, folder: Path) -> Notebook | None:
    """Return the updated notebook, or None if there is nothing to change."""
    fresh = fresh_copy(lesson)
    if copy.lesson_id not in ("", lesson.id):
        raise ValueError("it is a copy of another lesson")
    today = Edition.of(fresh["cells"])
    given = max([*editions_of(lesson.id), today], key=lambda edition: edition.likeness_to(copy.cells))
    if copy.given:  # only a copy that was made by hand has no note of what it was given
        given = replace(given, digests=copy.given)
    is_current = [*given.digests.items()] == [*today.digests.items()] and copy.lesson in (
        "",
        lesson.path.name,
    )
    cells = copy.cells if is_current else merged(copy.cells, given, fresh["cells"])
    cells = mended(cells, fresh["cells"], folder)
    if is_current and cells == copy.cells:
        return None
    chosen = {key: value for key, value in copy.metadata.items() if key == "kernelspec"}
    notebook = fresh | {"cells": cells, "metadata": copy.metadata | fresh["metadata"] | chosen}
    drop_live_views(notebook)
    return notebook
