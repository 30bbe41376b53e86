"""Reading the teacher's list of the class: one name a line, a table, or a platform's gradebook."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from .entries import Entry
from .gradebooks import Gradebook, canvas, moodle
from .roster_columns import columns_of, is_heading, login_columns, name_columns, values_at
from .tables import read_table, tidied

LONGEST_NAME = 200  # characters
MOST_TITLE_ROWS = 10  # above the heading
SUMMARY_ROW = re.compile(r"(?i)(total|average|mean|points possible):?")
HEADING_OF_A_LIST = re.compile(
    r"(?i)(?:(?:student|learner|full|first|last|user|sis|login|name|id|number|e-?mail|address|roster)s?,?[ _]?)+"
)


class Roster(NamedTuple):
    """The class, and the platform's table to fill in if the roster is one."""

    entries: list[Entry]
    gradebook: Gradebook | None = None


def read_roster(path: Path, column: str = "") -> Roster:
    """Give the roster in a file. `column` is the title of the assignment to fill in Canvas's gradebook.

    Raises ValueError with the cause, if the file is no roster or the column cannot be filled.
    """
    rows = [row for row in read_table(path) if not re.match(r"#\D", tidied(row[0]))]
    try:
        gradebook = _gradebook_in(rows, column)
        entries = gradebook.entries if gradebook else _entries_in(rows)
    except ValueError as error:
        raise ValueError(f"{path} cannot be used as the roster. {error}") from None
    if not entries:
        raise ValueError(f"{path} names nobody. Put a name or an ID on each line.")
    if len(longest := max((entry.name for entry in entries), key=len)) > LONGEST_NAME:
        raise ValueError(f"{path} has a line that is too long for a name or an ID: {longest[:60]!r}.")
    return Roster(_told_apart(entries), gradebook)


def _gradebook_in(rows: list[list[str]], column: str) -> Gradebook | None:
    tables = [rows[start:] for start in range(min(MOST_TITLE_ROWS, len(rows)))]
    for table in tables:
        if canvas.is_gradebook(table):
            return canvas.CanvasGradebook(table, column)
    if column:
        raise ValueError("It is not Canvas's gradebook, and --column is only for that. Leave --column out.")
    return next((moodle.Worksheet(table) for table in tables if moodle.is_worksheet(table)), None)


def _entries_in(rows: list[list[str]]) -> list[Entry]:
    lines = [line for row in rows if (line := _only_entry(row)) is not None]
    if len(lines) == len(rows):
        return _entries_of_list(lines)
    # pandas saves the ID 1234 as 1234.0 if any student has none
    return _entries_of_table([[re.sub(r"^(\d+)\.0$", r"\1", tidied(cell)) for cell in row] for row in rows])


def _only_entry(row: list[str]) -> str | None:
    """Give the name or ID in a row, or None if the row has several. "Lee, Ann" counts as one name."""
    cells = [cell for cell in row if tidied(cell)]
    is_name = len(cells) == 2 and cells[1].startswith(" ") and not re.search(r"[\d@]", "".join(cells))
    return ", ".join(map(tidied, cells)) if len(cells) < 2 or is_name else None


def _entries_of_list(lines: list[str]) -> list[Entry]:
    lines = [line for line in lines if any(map(str.isalnum, line))]
    if lines and HEADING_OF_A_LIST.fullmatch(lines[0][:LONGEST_NAME]):
        lines = lines[1:]
    return _first_of_each(
        (
            _folded(line),
            Entry(line, line, logins=(line,)) if re.search(r"[\d@]", line) else Entry(line, names=(line,)),
        )
        for line in lines
    )


def _entries_of_table(rows: list[list[str]]) -> list[Entry]:
    heading, rows = _heading_and_students(rows)
    columns = columns_of(heading, rows)
    names = name_columns(columns)
    logins = login_columns([column for column in columns if column not in names])
    if len(rows) == 1 and not any(heading) and not any(column.holds_logins for column in logins):
        raise ValueError("Its only line has several names. Put each student on a line of their own.")
    if rows and not names and not logins:
        raise ValueError('No column holds names or IDs. Give that column the heading "Name" or "ID".')
    entries = []
    for place, row in enumerate(rows):
        name, own_logins = _whole_name(values_at(place, names)), values_at(place, logins)
        if own_logins or (any(map(str.isalpha, name)) and not SUMMARY_ROW.fullmatch(name)):
            entry = Entry(name or own_logins[0], names=(name,) if name else (), logins=own_logins)
            # A row with the same name and ID is the same student, who may be in two sections.
            entries.append(((_folded(name), own_logins or tuple(row)), entry))
    entries_once = _without_shared_logins(_first_of_each(entries))
    return [entry._replace(id=next(iter(entry.logins), "")) for entry in entries_once]


def _heading_and_students(rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """Give the heading, which is blank if there is none, and the rows below it. Titles are left out."""
    sizes = [sum(map(bool, row)) for row in rows]
    usual_size = max(2, sorted(sizes)[len(sizes) // 2])
    first_full = next((place for place, size in enumerate(sizes) if size >= usual_size), 0)
    for place in reversed(range(min(first_full, MOST_TITLE_ROWS) + 1)):
        if sizes[place] > 1 and is_heading(rows[place], rows[place + 1 :]):
            return rows[place], [row for row in rows[place + 1 :] if row != rows[place]]
    return [""] * len(rows[0]), rows


def _whole_name(parts: tuple[str, ...]) -> str:
    """Join the parts of a name, unless one of them is the whole name already."""
    words = set(re.findall(r"\w+", " ".join(parts)))
    return next((part for part in parts if set(re.findall(r"\w+", part)) == words), " ".join(parts))


def _first_of_each(keyed: Iterable[tuple[Hashable, Entry]]) -> list[Entry]:
    first: dict[Hashable, Entry] = {}
    for key, entry in keyed:
        first.setdefault(key, entry)
    return list(first.values())


def _without_shared_logins(entries: list[Entry]) -> list[Entry]:
    """Drop each login that several students have, such as "unknown", because it identifies nobody."""
    bearers = Counter(login for entry in entries for login in set(map(_folded, entry.logins)))
    return [
        entry._replace(logins=tuple(login for login in entry.logins if bearers[_folded(login)] == 1))
        for entry in entries
    ]


def _told_apart(entries: list[Entry]) -> list[Entry]:
    """Give namesakes different names, by adding their ID, or else their place on the roster."""
    bearers = Counter(_folded(entry.name) for entry in entries)
    taken, distinct = set(bearers), []
    for place, entry in enumerate(entries, 1):
        name = entry.name
        if bearers[_folded(name)] > 1:
            name += f" ({entry.id or place})"
            while _folded(name) in taken:
                name += f" ({place})"
            taken.add(_folded(name))
        distinct.append(entry._replace(name=name))
    return distinct


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold()
