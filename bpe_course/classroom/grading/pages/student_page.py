"""One student's page. It names nobody else and has no link, so that it can be sent as it is."""

from collections.abc import Iterator

from ....answers.statements import Statement
from ....views.markup import Html, classed, join, tag
from ..reports import Report, StudyMark
from ..study import rubric
from .parts import (
    by_lesson,
    code_and_feedback,
    document,
    grid,
    not_handed_in,
    quiet,
    score,
    study_score,
    with_commas,
)


def student_page(report: Report, what_was_set: str) -> bytes:
    """Give the page with a student's total, each answer beside its feedback, and their study's scores."""
    study, missing = report.study, not_handed_in(report)
    is_unreadable = any(mark.is_missing and mark.verdict.result == "unreadable" for mark in report.marks)
    absence = "Not found in your files: " if is_unreadable else "Not handed in: "
    so_far = " so far" if study and study.is_awaited else ""
    return document(
        report.student.name,
        quiet(f"Feedback on {what_was_set}" if what_was_set else "Feedback"),
        classed("p", "total", tag("b", score(report.points, report.out_of)), f" points{so_far}"),
        tag("p", absence, with_commas(missing), ".") if missing else "",
        *(classed("p", "alert", note) for note in report.notes),
        *_answers(report),
        _study(study) if study else "",
    )


def _answers(report: Report) -> Iterator[Html]:
    shown: set[Statement] = set()
    for lesson, marks in by_lesson(report.marks):
        handed_in = [mark for mark in marks if not mark.is_missing]
        if handed_in:
            points = score(sum(mark.points for mark in marks), sum(mark.worth for mark in marks))
            yield tag("h2", lesson.capitalize(), " ", tag("small", points))
        for mark in handed_in:
            result = classed("span", f"result {mark.verdict.result}", mark.verdict.result)
            points = tag("small", score(mark.points, mark.worth))
            heading = tag("h3", tag("code", mark.exercise), " ", result, " ", points)
            yield classed("section", "answer", heading, code_and_feedback(mark, shown))
            shown.update(mark.answer.statements if mark.answer else ())


def _study(study: StudyMark) -> Html:
    heading = tag("h2", "The study ", tag("small", study_score(study)))
    if study.is_awaited:
        return join(heading, tag("p", f"It can add up to {study.worth} points to your total."))
    rows = [[part, score(points, rubric().most)] for part, points in study.scores.items()]
    scores = grid(["Part", "Points"], rows, "narrow") if rows else ""
    comment = join(tag("h3", "Your teacher's comment"), classed("p", "comment", study.comment))
    return join(heading, scores, comment if study.comment else "") if rows or study.comment else Html()
