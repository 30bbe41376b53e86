"""The marks as a CSV file."""

import csv
from pathlib import Path

from ...views.markup import as_text
from .reports import Report

COLUMNS = ["student", "lesson", "exercise", "result", "points", "feedback"]
LONGEST_FEEDBACK = 1000  # characters: the student's page has all of it


def write_sheet(reports: list[Report], path: Path) -> None:
    """Write a CSV file with one row for each student and exercise."""
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(COLUMNS)
        for student, marks, *_ in reports:
            for mark in marks:
                feedback = " | ".join(as_text(mark.verdict.feedback).splitlines())[:LONGEST_FEEDBACK]
                row = student.name, mark.lesson, mark.exercise, mark.verdict.result, mark.points, feedback
                rows.writerow(_kept_as_text(value) if isinstance(value, str) else value for value in row)


def _kept_as_text(text: str) -> str:
    """The text, with an apostrophe in front if a spreadsheet would otherwise run it as a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
