"""The table in which a teacher says whose work it is, where `grade` could not tell."""

from collections.abc import Sequence
from pathlib import Path

from ...data.network import drafts_beside
from .tables import as_typed, for_spreadsheet, read_table

HEADING = ["file", "student", "why it is not clear"]


def read_owners(path: Path) -> dict[str, str]:
    """Give the student whom the teacher typed beside each file, for those that have one."""
    pairs = ([as_typed(cell) for cell in [*row, "", ""][:2]] for row in _rows(path))
    return {file: student.strip() for file, student in pairs if student.strip()}


def add_to_owners(path: Path, unclaimed: Sequence[tuple[str, str]]) -> None:
    """Give each of these files a row to fill in, unless it has one. Whatever the teacher has typed is kept."""
    rows = [list(map(as_typed, row)) for row in _rows(path)]
    listed = {row[0] for row in rows if row}
    if new := [[file, "", reason] for file, reason in unclaimed if file not in listed]:
        with drafts_beside(path) as drafts:
            (draft := drafts / path.name).write_bytes(for_spreadsheet([HEADING, *rows, *new]))
            draft.replace(path)


def _rows(path: Path) -> list[list[str]]:
    heading, *rows = (read_table(path) or [[]]) if path.exists() else [HEADING]
    if heading[:2] != HEADING[:2]:
        raise ValueError(
            f"`grade` uses {path} to ask whose work a file is, but its first two columns are not `file` and `student`. "
            "Move it, or give --csv another name."
        )
    return rows
