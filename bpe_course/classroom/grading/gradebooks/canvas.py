"""Canvas's gradebook. The headings that say who a student is are English in every language."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ....answers.statements import unused
from ....data.files import some_of
from ..entries import Entry
from ..reports import Report
from ..tables import for_spreadsheet, number_in, tidied, written_number
from .upload import Selection, Upload, refuse_repeats, scaled

LOGINS = ["SIS User ID", "SIS Login ID", "Integration ID"]
POINTS_POSSIBLE = "Points Possible"
TOTAL = re.compile("(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")  # never imported


class Assignment(NamedTuple):
    """An assignment's column in the gradebook."""

    title: str
    heading: str  # the title and Canvas's number for it, as in "Homework 2 (345)"
    maximum: float  # its Points Possible


def is_gradebook(table: list[list[str]]) -> bool:
    """Say whether a table is Canvas's. A teacher's own may also have a Student, an ID and a Section."""
    heading = set(map(tidied, table[0]))
    has_points = any(POINTS_POSSIBLE in map(tidied, row) for row in table[1:4])
    is_named = "Student" in heading or {"LastName", "FirstName"} <= heading
    return is_named and {"ID", "Section"} <= heading and (has_points or "SIS Login ID" in heading)


class CanvasGradebook:
    """Canvas's export of a course's grades, of which one column is to be filled."""

    def __init__(self, table: list[list[str]], column: str) -> None:
        heading = list(map(tidied, table[0]))
        rows = [dict(zip(heading, map(tidied, row))) for row in table[1:] if row != table[0]]
        for row in rows:  # Canvas may refuse a file with two columns of names, so the upload has one
            row.setdefault("Student", ", ".join(filter(None, map(row.get, ["LastName", "FirstName"]))))
        points = next((row for row in rows if row["Student"] == POINTS_POSSIBLE), {})
        rows = [row for row in rows if row is not points and (row["Student"] or row["ID"])]
        for row in rows:
            if not row["ID"].isdecimal():
                raise ValueError(f"The row of {row['Student']!r} has no number under ID. Export it again.")
        students = [row for row in rows if not _is_test_student(row, is_last=row is rows[-1])]
        self.entries = list(map(_entry, students))
        refuse_repeats(self.entries)
        self._rows = {row["ID"]: row for row in students}
        self._identity = [
            "Student",
            "ID",
            *filter(heading.__contains__, [*LOGINS, "Root Account"]),
            "Section",
        ]
        if "SIS Login ID" not in heading:  # Canvas takes the other SIS columns only beside that one
            self._identity = ["Student", "ID", "Section"]
        self._assignments = [
            Assignment(found[1], title, number_in(points.get(title, "")) or 0)
            for title in heading
            if (found := re.fullmatch(r"(.+) \(\d+\)", title)) and not TOTAL.search(title)
        ]
        self._chosen = self._assignment_called(tidied(column)) if column else None

    def _assignment_called(self, title: str) -> Assignment:
        """Give the assignment that --column names, with or without its number."""
        found = [
            assignment
            for assignment in self._assignments
            if title.casefold() in (assignment.title.casefold(), assignment.heading.casefold())
        ]
        choices = some_of([f'"{assignment.heading}"' for assignment in found or self._assignments], most=40)
        if len(found) > 1:
            raise ValueError(f'Several assignments are called "{title}". Give --column one of {choices}.')
        if not found:
            advice = f"Give --column one of {choices}, or leave it out" if choices else "Leave --column out"
            raise ValueError(
                f'It has no assignment "{title}" that can be filled. {advice} to get a new column.'
            )
        if not found[0].maximum:
            raise ValueError(f'"{title}" has no Points Possible. Set its points in Canvas, and export again.')
        return found[0]

    def filled(self, reports: list[Report], pages: Mapping[str, bytes], title: str) -> Upload:
        """Give the upload: who each student is, and one column of scores. Canvas takes no pages."""
        assignment = self._chosen or self._own_assignment(title, max((r.out_of for r in reports), default=0))
        selection, rows = Selection(self.entries, reports), []
        for account, report in list(selection.ready.items()):
            row, score = self._rows[account], scaled(report.points, report.out_of, assignment.maximum)
            if old := row.get(assignment.heading):
                selection.keep_grade(account, old, score)
            else:
                rows.append([*(row[heading] for heading in self._identity), score])
        points = [f"    {POINTS_POSSIBLE}", *[""] * (len(self._identity) - 1), assignment.maximum]
        note = (
            f'The upload fills the column "{assignment.heading}" for {len(rows)} of the {len(self.entries)} '
            f"students, out of {written_number(assignment.maximum)}."
        )
        if assignment not in self._assignments:
            note += (
                " Canvas will offer to create that column. To fill one that exists, give --column its title."
            )
        table = for_spreadsheet([[*self._identity, assignment.heading], points, *rows])
        return Upload(table, None, [note, *selection.notes])

    def _own_assignment(self, title: str, out_of: float) -> Assignment:
        """Give the column that an earlier upload made under this title, or else a new one."""
        earlier = [assignment for assignment in self._assignments if assignment.title == title]
        if len(earlier) == 1 and earlier[0].maximum:
            return earlier[0]
        title = unused(title, (assignment.title for assignment in self._assignments))
        return Assignment(title, title, out_of)


def _is_test_student(row: dict[str, str], is_last: bool) -> bool:
    """Say whether a row is Student View's. Its name may be translated, but it is last, with a hash for a login."""
    is_hashed = is_last and re.fullmatch("[0-9a-f]{40}", row.get("SIS Login ID", ""))
    return not row.get("SIS User ID") and bool(
        is_hashed or row["Student"] in ("Student, Test", "Test Student")
    )


def _entry(row: dict[str, str]) -> Entry:
    name = re.sub(r'^="(.*)"$', r"\1", row["Student"])  # how Canvas writes a name that begins with "="
    logins = tuple(dict.fromkeys(filter(None, map(row.get, LOGINS))))
    return Entry(name or row["ID"], row.get("SIS User ID") or row["ID"], row["ID"], (name,), logins)
