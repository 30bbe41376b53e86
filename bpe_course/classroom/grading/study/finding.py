"""Finding the study in a student's notebooks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from ....lessons import Cell, digest, source
from ....views.markup import Html
from ....workspace.releases import editions_of
from ..reading import cells_of, content_of
from ..submissions import Student
from .rubric import project, study_cells
from .showing import Display

HEADING = re.compile(r"(?m)^#{1,6} +([^(\n]*)")  # without anything in brackets, such as "(20 points)"


class Study(NamedTuple):
    """One student's study. It has several versions only if they handed in copies that differ."""

    versions: dict[str, Html]  # by the path of the notebook


def study_of(student: Student) -> Study | None:
    """Give what the student wrote under "The study", or None if they wrote nothing. No code is run."""
    versions, seen, display = {}, [], Display(student.others)
    for file in student.notebooks:
        cells = []
        with suppress(ValueError):  # marking reports a file that is no notebook
            found = cells_of(content_of(file.read()))
            cells = [cell | {"cell_type": kind, "source": text} for kind, text, cell in found]
        written = list(_written(cells[_start(cells) :]))
        work = [(cell["source"], cell.get("outputs")) for cell in written]
        if work not in seen and any(cell["source"].strip() not in _given_paragraphs() for cell in written):
            seen.append(work)
            versions[str(file.path)] = display.notebook(written, file.path.parent)
    return Study(versions) if versions else None


def _start(cells: list[Cell]) -> int:
    """Give the place of "The study". If that cell is gone, the study is the writing after the last stage."""
    opening, *later = study_cells()
    if places := [n for n, cell in enumerate(cells) if _is_copy_of(opening, cell)]:
        return places[0]
    places = [n for n, cell in enumerate(cells) if any(_is_copy_of(given, cell) for given in later[:-1])]
    stages = {stage: n for n, cell in reversed(list(enumerate(cells))) if (stage := _stage_in(cell))}
    last_stage = max(stages.values(), default=len(cells))
    has_prose = any(cell["cell_type"] == "markdown" for cell in _written(cells[last_stage:]))
    return min([*places, last_stage]) if places or has_prose else len(cells)


def _is_copy_of(given: Cell, cell: Cell) -> bool:
    """Say whether a cell has the ID or the heading of one of the project's cells."""
    return cell.get("id") == given["id"] or bool(_headings(given) & _headings(cell))


def _headings(cell: Cell) -> set[str]:
    found = HEADING.findall(source(cell)) if cell["cell_type"] == "markdown" else []
    return {heading.strip().casefold() for heading in found}


def _stage_in(cell: Cell) -> str | None:
    """Name the stage of the project that a cell both defines and checks."""
    text = cell["source"]
    return next((s for s in project().exercises if f"def {s}(" in text and f"check({s})" in text), None)


def _written(cells: list[Cell]) -> Iterator[Cell]:
    """Give the cells without the project's own instructions. Its headings stay, above what answers them."""
    for cell in cells:
        text, is_as_given = cell["source"], digest(cell["source"]) in _given_digests()
        if cell["cell_type"] == "code":
            text = "" if is_as_given or _stage_in(cell) else text
        else:
            text = "\n\n".join(
                paragraph
                for paragraph in text.split("\n\n")
                if paragraph.startswith("### ")
                or not (is_as_given or paragraph.strip() in _given_paragraphs())
            )
        if text.strip():
            yield cell | {"source": text.strip("\n")}


@cache
def _given_paragraphs() -> set[str]:
    return {paragraph for cell in study_cells() for paragraph in source(cell).split("\n\n")}


@cache
def _given_digests() -> set[str]:
    """Give the digest of each of the project's cells, in this release and in every earlier one."""
    earlier = {text for edition in editions_of(project().id) for text in edition.digests.values()}
    return earlier | {digest(source(cell)) for cell in project().cells()}
