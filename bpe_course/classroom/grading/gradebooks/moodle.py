"""Moodle's grading worksheet. Its headings are translated, so its columns are found by their order and cells.

Identifier, [Full name, ID number, Email address], Status, [Group, Marker], Grade, Maximum grade or Scale,
[Marking workflow state], Grade can be changed, [Last modified (submission), Online text],
Last modified (grade), [Feedback comments]. The columns in brackets depend on the assignment's settings.
"""

import io
import re
from collections.abc import Mapping
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ..entries import Entry
from ..reports import Report
from ..roster_columns import Column, columns_of, login_columns, values_at
from ..tables import CELL_START, FORMULA_SIGNS, for_spreadsheet, number_in, tidied, written_number
from .upload import Selection, Upload, refuse_repeats, scaled

IDENTIFIER = re.compile(r"(\D+)([1-9]\d*)")  # "Participant 123"
STATUS_JOINT = re.compile(" [-–] ")  # as in "Submitted for grading - Graded"
OUR_COMMENT = "Marked by bpe-course: {} of {} points."
OUR_EARLIER_COMMENT = re.compile(r"Marked by bpe-course: [\d.]+ of \d+ points\.")
# In a language that is not here, Moodle itself still refuses to change a locked grade.
NO = re.compile("No|Non|Nein|Nee|Nej|Nei|Não|Nie|Ne|Нет|否|いいえ")
LOCKED = "Moodle says that their grade cannot be changed"


class Layout(NamedTuple):
    """Where the columns of a worksheet are, counting from 0."""

    grade: int  # the maximum or the scale is in the next column
    submitted: int | None
    comments: int | None


def is_worksheet(table: list[list[str]]) -> bool:
    """Say whether a table is a worksheet. One in English is known even if it has lost some columns."""
    heading = list(map(tidied, table[0]))
    if "Identifier" in heading and "Last modified (grade)" in heading:
        return True
    identifiers = [IDENTIFIER.fullmatch(tidied(row[0])) for row in table[1:]]
    if not all(identifiers) or len({found[1] for found in identifiers if found}) != 1:
        return False
    return "Maximum grade" in map(str.capitalize, heading) or _layout(_columns(table)) is not None


def _columns(table: list[list[str]]) -> list[Column]:
    heading, *rows = (list(map(tidied, row)) for row in table)
    return columns_of(heading, rows)


def _layout(columns: list[Column]) -> Layout | None:
    """Find the grade: it stands before a column that is the same for everyone, then a word, and then a date."""
    dates = [place for place, column in enumerate(columns) if _holds_dates(column)]
    for place in reversed(range(2, max(dates, default=0) - 2)):
        grades, maxima, words = columns[place : place + 3]
        if len(set(maxima.cells)) > 1 or not maxima.filled or not all(map(_is_word, words.cells)):
            continue
        if number_in(maxima.cells[0]) is not None:
            fits = all(number_in(cell) is not None for cell in grades.filled)
        else:  # a scale lists all the grades that can be given
            scale = maxima.cells[0]
            fits = " " in scale and place + 1 not in dates and all(cell in scale for cell in grades.filled)
        if fits:
            *earlier, marked = (date for date in dates if date > place + 2)
            return Layout(
                place, earlier[0] if earlier else None, marked + 1 if columns[marked + 1 :] else None
            )
    return None


def _holds_dates(column: Column) -> bool:
    """Say whether every cell is a time, or the "-" that Moodle writes for never."""
    is_time = re.compile(r"-|(?=.*\d{2}.*\d)[^<]{0,70}\d ?[:.h時时] ?\d\d[^<]{0,30}").fullmatch
    return any(column.cells) and all(is_time(cell[:200]) for cell in column.cells if cell)


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not any(map(str.isdigit, cell))


class Worksheet:
    """Moodle's table of one assignment's participants."""

    def __init__(self, table: list[list[str]]) -> None:
        self._heading, columns = [cell.strip() for cell in table[0]], _columns(table)
        if not columns:
            raise ValueError("It lists no students. Clear Moodle's filters, and download it again.")
        layout = _layout(columns)
        if not layout or not all(self._heading) or not all(map(IDENTIFIER.fullmatch, columns[0].cells)):
            raise ValueError(
                "It looks like Moodle's grading worksheet, but its rows or columns have been changed. "
                "Download it again, and give it as it is."
            )
        self._layout = layout
        maximum = columns[layout.grade + 1].cells[0]
        self._maximum = number_in(maximum)  # None for a scale, and 0 if the assignment has no grade
        self._decimal_mark = "," if "," in maximum else "."
        self.entries = _entries(columns, layout)
        refuse_repeats(self.entries)
        self._rows = {entry.account: row for entry, row in zip(self.entries, table[1:])}

    def filled(self, reports: list[Report], pages: Mapping[str, bytes], title: str) -> Upload:
        """Give the worksheet with our grades and comments, and the zip of pages. It needs no title."""
        selection, rows = Selection(self.entries, reports), []
        grade_at, comments_at = self._layout.grade, self._layout.comments
        for account, report in list(selection.ready.items()):
            row = list(map(_without_escapes, self._rows[account]))
            if any(NO.fullmatch(tidied(cell)) for cell in row[grade_at + 2 : grade_at + 4]):
                selection.withdraw(account, LOCKED)
                continue
            if self._maximum:
                old, new = tidied(row[grade_at]), scaled(report.points, report.out_of, self._maximum)
                if old:
                    selection.keep_grade(account, old, new)
                    continue
                row[grade_at] = written_number(new).replace(".", self._decimal_mark)
            if comments_at:
                row[comments_at] = _with_our_comment(row[comments_at], report)
            rows.append([row[0].strip(), *row[1:]])
        table = for_spreadsheet([self._heading, *rows])
        return Upload(
            table, _zip_of_pages(selection.ready, pages), [self._summary(len(rows)), *selection.notes]
        )

    def _summary(self, count: int) -> str:
        if not self._maximum:
            return (
                "This assignment is not graded in points, so the upload gives feedback and no grades. "
                "Enter the grades in Moodle, from the table of totals."
            )
        return (
            f'The upload fills the column "{self._heading[self._layout.grade]}" for {count} of the '
            f"{len(self.entries)} students, out of {written_number(self._maximum)}."
        )


def _entries(columns: list[Column], layout: Layout) -> list[Entry]:
    identifiers, *others = columns[: layout.grade]
    names = others.pop(0) if _shows_names(others) else identifiers
    status = _status_among(others)
    personal = others[: others.index(status)] if status else others
    logins = login_columns(personal) if names is not identifiers else []
    ids = [column for column in logins if not column.holds_emails][:1]
    entries = []
    for place, identifier in enumerate(identifiers.cells):
        account, name = re.sub(r"\D", "", identifier), names.cells[place] or identifier
        is_submitted = layout.submitted and re.search(r"\d", columns[layout.submitted].cells[place])
        is_late = _is_late(status.cells[place]) if status and is_submitted else None
        student_id = next(iter(values_at(place, ids)), account)
        entries.append(Entry(name, student_id, account, (name,), values_at(place, logins), is_late))
    return entries


def _shows_names(columns: list[Column]) -> bool:
    """Say whether the first of these columns holds names. If identities are hidden, it holds the status."""
    first = columns[0]
    if len(columns) == 1 or first.heading == "Status" or first.holds_emails:
        return False
    has_more_identity = columns[1].heading == "Status" or any(column.holds_emails for column in columns)
    is_varied = first.is_varied and len(first.cells) > 1
    return has_more_identity or (is_varied and not first.mostly(STATUS_JOINT.search))


def _status_among(columns: list[Column]) -> Column | None:
    """Give the column of statuses, or None if a group or a department could be taken for it."""
    headed = [column for column in columns if column.heading == "Status"]
    worded = [
        c
        for c in columns
        if all(_is_word(STATUS_JOINT.split(cell)[0]) for cell in c.cells) and not c.holds_emails
    ]
    found = headed or [column for column in worded if not column.holds_usernames]
    return found[0] if len(found) == 1 else None


def _is_late(status: str) -> bool:
    """Say whether a submission's status goes on with a delay, as in "Submitted for grading - 2 days late".

    The only other number that can stand there is the date of an extension, which has a year.
    """
    return any(
        re.search(r"\d", part) and not re.search(r"\d{4}", part) for part in STATUS_JOINT.split(status)[1:2]
    )


def _with_our_comment(comments: str, report: Report) -> str:
    """Give the comments with our sentence before them, or in place of the one that we wrote last time."""
    ours = OUR_COMMENT.format(written_number(report.points), report.out_of)
    comments, replaced = OUR_EARLIER_COMMENT.subn(ours, comments, count=1)
    comments = comments if replaced else f"<p>{ours}</p>{comments}"
    # An apostrophe before a formula would show in Moodle. In HTML, "&#61;" still shows as "=".
    signs = {ord(sign): f"&#{ord(sign)};" for sign in FORMULA_SIGNS}
    return re.sub(rf'{CELL_START}[\s"{FORMULA_SIGNS}]*', lambda found: found[0].translate(signs), comments)


def _without_escapes(cell: str) -> str:
    """Write a backslash as HTML if a quotation mark may follow it, because Moodle would misread the two."""
    return re.sub(r'\\(?="|\Z)', "&#92;", cell)


def _zip_of_pages(reports: Mapping[str, Report], pages: Mapping[str, bytes]) -> bytes:
    """Give a zip with each page in the folder by which Moodle knows its student. `reports` is by account."""
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for account, report in reports.items():
            if page := pages.get(report.student.name):
                name = " ".join(re.sub(r'[\0-\x1f_/\\:*?"<>|.~]', " ", report.student.name).split())[:60]
                # Moodle takes the number after the first "_". Before version 4.1 it also needs the last "_".
                path = f"{name or 'Participant'}_{account}_assignsubmission_file_/feedback.html"
                archive.writestr(ZipInfo(path), page, ZIP_DEFLATED)
    return content.getvalue()
