"""The table in which a teacher says whose work it is, where `grade` could not tell."""

import re
from collections.abc import Sequence
from pathlib import Path

from bpe_core.storage import write_whole

from .submissions import LEAVE_OUT, Unclaimed
from .tables import as_typed, for_spreadsheet, read_table, tidied

HEADING = ["file", "student", "why it is not clear", "version of the file"]


def read_owners(path: Path) -> tuple[dict[str, str], dict[str, str]]:
    """Give the name that the teacher typed beside each file, and the version of it that they were asked about."""
    rows = _rows(path)
    typed = {file: re.sub(r"^[–—−]$", LEAVE_OUT, tidied(student)) for file, student, *_ in rows}
    owners = {file: student for file, student in typed.items() if re.search(r"\w|^-$", student)}
    return owners, {file: tidied(version) for file, _, _, version, *_ in rows}


def add_to_owners(path: Path, unclaimed: Sequence[Unclaimed]) -> None:
    """Give each of these files a row to fill in. What the teacher has typed is kept, unless the file has changed."""
    rows = _rows(path)
    listed = {(file, tidied(version)) for file, _, _, version, *_ in rows}
    new = {
        each.path: [each.path, "", each.reason, each.version]
        for each in unclaimed
        if not {(each.path, each.version), (each.path, "")} & listed
    }
    if new:
        kept = (row for row in rows if row[0] not in new)
        write_whole(path, for_spreadsheet([HEADING, *kept, *new.values()]).decode())


def _rows(path: Path) -> list[list[str]]:
    """Give the rows below the heading, with our four columns first and then any that the teacher has added."""
    heading, *rows = (path.exists() and read_table(path)) or [HEADING]
    titles = [tidied(cell).casefold() for cell in heading]
    if not {*HEADING[:2]} <= {*titles}:
        raise ValueError(
            f"`grade` uses {path} to ask whose work a file is, but it has no columns headed `file` and `student`. "
            "Put those headings back or, if the file is something else, give --csv another name."
        )
    order = [titles.index(title) if title in titles else -1 for title in HEADING]
    order += [place for place in range(len(titles)) if place not in order]
    return [[as_typed([*row, ""][place]) for place in order] for row in rows]
