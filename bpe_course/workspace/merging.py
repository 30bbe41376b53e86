"""Putting a learner's answers, edits and added cells into the new version of a lesson."""

import ast
from collections import defaultdict
from itertools import pairwise
from uuid import uuid4

from ..answers.cells import statements_in
from ..answers.slicing import needed_for
from ..answers.statements import Statement, bound_in
from ..lessons import Cell, digest, exercise_set_by, source
from .releases import Edition, exercises_gone, slide_type

YOUR_VERSION = "*Your version of a cell that the course has since changed. The new version follows it.*"
OLD_ANSWER = "*Your answer to `{}`, an exercise that the course no longer has.*"
CARRIED = "# From the earlier version of this lesson, as your next cell uses it.\n"
RESTORED = "# The lesson's own value again, as your cell above changes it, and the next cell needs it.\n"


def merged(copy: list[Cell], given: Edition, lesson: list[Cell]) -> list[Cell]:
    """Return the lesson's cells in the lesson's order, with what the learner changed in their copy of `given`.

    A cell that the learner added follows the cell that it followed before.
    """
    old = _identified(copy, given, lesson)
    new = {cell["id"]: cell for cell in lesson}
    if not old.keys() & (new.keys() | given.digests.keys()):
        raise ValueError("it holds none of this lesson's cells")
    edited = {key: cell for key, cell in old.items() if _is_edited(cell, given, new.get(key))}

    following = _following(old, edited, given, lesson)
    cells = following[""]
    for cell_id, cell in new.items():
        course_changed_it = given.digests.get(cell_id) != digest(source(cell))
        if cell_id in edited:
            cells += _both_changed(edited[cell_id], cell) if course_changed_it else [edited[cell_id]]
        elif cell_id in old:
            cells.append(_with_their_additions(cell, old[cell_id], given))
        elif course_changed_it:  # a cell that the learner deleted stays deleted until the course changes it
            cells.append(cell)
        cells += following[cell_id]
    old_versions = {cell["source"] for cell_id, cell in edited.items() if cell_id in given.digests}
    cells = _with_values_restored(cells, set(new), old_versions)
    return _with_what_they_use(cells, list(old.values()), {cell["source"] for cell in edited.values()})


def _following(
    old: dict[str, Cell], edited: dict[str, Cell], given: Edition, lesson: list[Cell]
) -> dict[str, list[Cell]]:
    """Return the learner's cells that the lesson lacks, by the ID of the lesson's cell that they are to follow."""
    following: dict[str, list[Cell]] = defaultdict(list)
    anchor, lesson_ids = "", {cell["id"] for cell in lesson}
    for cell_id, cell in old.items():
        if cell_id in lesson_ids:
            anchor = cell_id
        elif cell_id in edited:
            if cell_id in given.digests and (name := exercise_set_by(cell)) in exercises_gone():
                following[anchor].append(_cell("markdown", OLD_ANSWER.format(name)))
            following[anchor].append(cell)
    for instructions, cell in pairwise(lesson):
        if exercise_set_by(cell) and cell["id"] not in old:  # a new exercise stays under its instructions
            following[cell["id"]] = following.pop(instructions["id"], [])
    return following


def _identified(copy: list[Cell], given: Edition, lesson: list[Cell]) -> dict[str, Cell]:
    """Return the copy's cells by ID. A cell that lost its ID, by cut and paste for example, gets it back."""
    current = Edition.of(lesson).digests
    present = {cell["id"] for cell in copy}
    known = [*given.digests.items(), *current.items()]
    by_text = {text: cell_id for cell_id, text in known if cell_id not in present}
    by_exercise = {
        name: cell["id"] for cell in lesson if (name := exercise_set_by(cell)) and cell["id"] not in present
    }
    cells: dict[str, Cell] = {}
    for cell in copy:
        cell_id, text = cell["id"], digest(cell["source"])
        if cell_id not in current and given.digests.get(cell_id) != text:
            cell_id = by_text.get(text) or by_exercise.get(exercise_set_by(cell) or "") or cell_id
        if not cell_id or cell_id in cells:
            cell_id = _new_id()
        cells[cell_id] = cell | {"id": cell_id}
    return cells


def _is_edited(cell: Cell, given: Edition, new: Cell | None) -> bool:
    """Say whether the cell holds something of the learner's that its `new` version cannot take over."""
    text = digest(cell["source"])
    is_same_type = new is not None and cell["cell_type"] == new["cell_type"]
    if new and text == digest(source(new)):
        return not is_same_type
    return text != given.digests.get(cell["id"]) or (bool(cell.get("attachments")) and not is_same_type)


def _with_their_additions(new: Cell, theirs: Cell, given: Edition) -> Cell:
    """Return the course's new cell, with the attachments and the metadata that the learner gave the old one."""
    added = {key: value for key, value in theirs["metadata"].items() if key != "figures"}
    if slide_type(theirs) == given.slide_types.get(theirs["id"]):
        added.pop("slideshow", None)  # the learner did not choose it, so the course's new choice holds
    if isinstance(tags := added.get("tags"), list):
        added["tags"] = tags + [tag for tag in new["metadata"].get("tags", []) if tag not in tags]
    attachments = {"attachments": theirs["attachments"]} if theirs.get("attachments") else {}
    return new | attachments | {"metadata": new["metadata"] | added}


def _both_changed(theirs: Cell, new: Cell) -> list[Cell]:
    """Return the cells that replace one which both the learner and the course have changed.

    An answer takes the place of its stub, and any new code round the stub gets cells of its own.
    Any other edit stands before the course's new cell, because later cells rely on the new one.
    """
    name = exercise_set_by(new)
    written = _statements(theirs)
    if not name or not (exercise_set_by(theirs) == name or any(name in s.binds for s in written)):
        return [_cell("markdown", YOUR_VERSION), theirs | {"id": _new_id()}, new]
    known = {f"check({name})", *(statement.text.strip() for statement in written)}
    before: list[Statement] = []
    after: list[Statement] = []
    side = before
    for statement in _statements(new):
        if name in statement.binds and isinstance(statement.tree, ast.FunctionDef):
            side = after
        elif statement.text.strip() not in known:
            side.append(statement)
    return [*_code_cells(before), theirs, *_code_cells(after)]


def _with_values_restored(cells: list[Cell], lesson_ids: set[str], old_versions: set[str]) -> list[Cell]:
    """Where the learner's version of an old cell changes a variable of the new lesson, set it again before its use."""
    result: list[Cell] = []
    lesson: list[Statement] = []
    changed: set[str] = set()
    for cell in cells:
        statements = _statements(cell)
        if cell["id"] in lesson_ids:
            uses = (s.needs - bound_in(statements[:n]) for n, s in enumerate(statements))
            if needed := changed & set().union(*uses):
                result += _code_cells(needed_for(needed, lesson, given=bound_in(lesson) - needed), RESTORED)
            changed -= needed | bound_in(statements)
            lesson += statements
        elif source(cell) in old_versions:
            different = (s for s in statements if s not in lesson and "yours" not in s.needs)
            changed |= bound_in(different) & bound_in(lesson)
        result.append(cell)
    return result


def _with_what_they_use(cells: list[Cell], old: list[Cell], their_sources: set[str]) -> list[Cell]:
    """Before each of the learner's cells, add the old lesson's definitions that it uses and the new one lacks."""
    result: list[Cell] = []
    known: set[str] = set()
    old_sources = [cell["source"] for cell in old]
    for cell in cells:
        statements = _statements(cell)
        binds = {name for statement in statements for name in statement.binds}
        if source(cell) in their_sources:
            lacking = {name for statement in statements for name in statement.needs} - binds - known
            earlier = old[: old_sources.index(source(cell))] if lacking else []
            gone = [s for one in earlier for s in _statements(one) if s.binds - known]
            carried = needed_for(lacking, gone, given=known)
            result += _code_cells(carried, CARRIED)
            known.update(*(statement.binds for statement in carried))
        known |= binds
        result.append(cell)
    return result


def _statements(cell: Cell) -> list[Statement]:
    """Return a code cell's statements, or none if Python cannot read it."""
    try:
        return statements_in(source(cell)) if cell["cell_type"] == "code" else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last two: code nested too deeply
        return []


def _code_cells(statements: list[Statement], comment: str = "") -> list[Cell]:
    """Return one cell that holds the statements, or no cell if there are none."""
    text = "".join(statement.text for statement in statements).rstrip()
    return [_cell("code", comment + text) | {"outputs": [], "execution_count": None}] if text else []


def _cell(kind: str, text: str) -> Cell:
    return {
        "cell_type": kind,
        "id": _new_id(),
        "metadata": {"slideshow": {"slide_type": "skip"}},
        "source": text,
    }


def _new_id() -> str:
    return uuid4().hex[:8]
