"""`bpe-course grade`: marking a class by running the students' functions."""

from pathlib import Path

from ...exercises.catalogue import TEACHERS_FILE, catalogue, teachers_exercises
from .marks import mark_class
from .pages import refuse_others_pages, write_pages
from .sheet import write_sheet
from .submissions import find_students

__all__ = ["grade"]


def grade(
    submissions: Path,
    csv: Path,
    pages: Path | None = None,
    exercises: Path | None = None,
    roster: Path | None = None,
) -> None:
    """Mark a folder, a zip or one notebook. Writes the marks to `csv`, and the feedback into `pages`."""
    pages = pages or csv.with_name(f"{csv.stem}-feedback")
    if exercises is None and TEACHERS_FILE.is_file():
        exercises = TEACHERS_FILE
    if exercises and not exercises.is_file():
        raise ValueError(
            f"There is no file {exercises}. Give --exercises the Python file with your EXERCISES."
        )
    if (
        csv.is_dir()
        or csv.suffix.lower() in (".ipynb", ".zip", ".py")
        or csv.resolve() == submissions.resolve()
    ):
        raise ValueError(f"The marks would replace {csv}. Give --csv a name such as marks.csv.")
    refuse_others_pages(pages)
    teachers = teachers_exercises(exercises) if exercises else {}
    students = find_students(submissions, leave_out=[csv, pages, exercises], roster=roster)
    csv.parent.mkdir(parents=True, exist_ok=True)
    csv.open("a").close()  # a spreadsheet may hold it open, which is better known before the wait
    reports = mark_class(students, catalogue() | teachers, list(teachers))
    write_sheet(reports, csv)
    class_page = write_pages(reports, pages)
    for report in reports:
        for note in report.student.notes + report.notes:
            print("".join(filter(str.isprintable, f"{report.student.name}: {note}")))
    print(f"Students marked: {len(reports)}. The marks are in {csv}. Open {class_page} in a browser.")
