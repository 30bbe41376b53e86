"""The marks and the totals as CSV files."""

from ...views.markup import as_text
from .reports import Mark, Report
from .tables import for_spreadsheet

MARKS_COLUMNS = ["student", "lesson", "exercise", "result", "points", "feedback"]
TOTALS_COLUMNS = ["student", "id", "points", "out_of", "late"]
LONGEST_FEEDBACK = 1000  # characters: the student's page has all of it
LATE = {True: "yes", False: "no", None: ""}


def marks_table(reports: list[Report]) -> bytes:
    """Give a CSV file with one row for each student and exercise."""
    rows = (
        [report.student.name, mark.lesson, mark.exercise, mark.verdict.result, mark.points, _feedback(mark)]
        for report in reports
        for mark in report.marks
    )
    return for_spreadsheet([MARKS_COLUMNS, *rows])


def _feedback(mark: Mark) -> str:
    return " | ".join(as_text(mark.verdict.feedback).splitlines())[:LONGEST_FEEDBACK]


def totals_table(reports: list[Report]) -> bytes:
    """Give a CSV file with one row for each student."""
    rows = (
        [report.student.name, report.student.id, report.points, report.out_of, LATE[report.student.is_late]]
        for report in reports
    )
    return for_spreadsheet([TOTALS_COLUMNS, *rows])
