"""The pages that marking gives: one for each student, one about the class, and one with all the studies."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..reports import Report
from ..study import Study
from .class_page import ClassPage
from .file_names import file_names
from .student_page import student_page
from .studies_page import studies_page

__all__ = ["Pages", "pages_for"]


class Pages(NamedTuple):
    """The pages of one marking, ready to be written."""

    files: dict[str, bytes]  # every page, by its path within the folder of pages
    of_student: dict[str, bytes]  # each student's own page, by their name


def pages_for(
    reports: Sequence[Report],
    studies: Mapping[str, Study],
    unclaimed: Sequence[tuple[str, str]],
    what_was_set: str,
) -> Pages:
    """Give all the pages. `unclaimed` has the path of each piece of work that was left unmarked, and why."""
    names = file_names([report.student.name for report in reports])
    paths = {student: f"students/{name}" for student, name in names.items()}
    of_student = {report.student.name: student_page(report, what_was_set) for report in reports}
    files = {"index.html": ClassPage(reports, paths).page(studies, unclaimed, what_was_set)}
    if studies:
        files["studies.html"] = studies_page(reports, studies)
    return Pages(files | {paths[student]: page for student, page in of_student.items()}, of_student)
