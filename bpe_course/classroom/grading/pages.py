"""A page of feedback for each student, and one about the class for the teacher."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from ...answers.statements import unused
from ...views.markup import Html, aside, bar, join, line, notice, prose, table, tag
from .reports import RESULTS, Mark, Report

WRITTEN_BY_GRADE = '<meta name="generator" content="bpe-course grade">'
STYLE = "max-width:60em;margin:1em auto 4em;padding:0 1em;font:16px/1.5 system-ui,sans-serif"
MOST_DIAGNOSES = 15
CAUTION = (
    "`borrowed` means that the answer imports or calls the course's code, or is the solution that it shows. "
    "In the project, it can also mean that the answer uses an installed package. "
    "That is a reason to talk, and no proof of cheating. Nor does `passed` show whose work it is."
)


def refuse_others_pages(folder: Path) -> None:
    """Refuse a folder in which we would replace someone else's page."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Give --pages a folder.")
    for path in _pages_in(folder):
        if WRITTEN_BY_GRADE.encode() not in path.read_bytes()[:200]:
            raise ValueError(f"{path} was not written by `grade`. Give --pages a folder of its own.")


def _pages_in(folder: Path) -> list[Path]:
    return [*folder.glob("index.html"), *folder.glob("students/*.html")]


def write_pages(reports: list[Report], folder: Path) -> Path:
    """Write the pages in place of the last run's, and give the path of the class page."""
    for old in _pages_in(folder):
        old.unlink()
    (folder / "students").mkdir(parents=True, exist_ok=True)
    stems: dict[str, str] = {}
    for report in reports:
        stem = re.sub(r"[\x00-\x20<>:\"/\\|?*=.]+", "-", report.student.name.lower())[:50].strip("-")
        stems[report.student.name] = stem = unused(stem or "student", stems.values())
        _write(folder / "students" / f"{stem}.html", report.student.name, student_page(report))
    links = {name: tag("a", name, href=f"students/{quote(stem)}.html") for name, stem in stems.items()}
    return _write(folder / "index.html", "The class", class_page(reports, links))


def _write(path: Path, title: str, body: Html) -> Path:
    path.write_text(
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">{WRITTEN_BY_GRADE}'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{tag('title', title)}</head>\n{tag('body', tag('h1', title), body, style=STYLE)}</html>\n",
        encoding="utf-8",
        errors="replace",
    )
    return path


def student_page(report: Report) -> Html:
    """One student's marks and feedback. It names nobody else, so that it can be sent as it is."""
    sections = (
        join(tag("h2", f"{_label(mark)}: {mark.verdict.result}"), mark.verdict.feedback)
        for mark in report.marks
    )
    return join(line(tag("b", f"Points: {_score(report)}")), *map(notice, report.notes), *sections)


def class_page(reports: list[Report], links: dict[str, Html]) -> Html:
    """The teacher's page: who is stuck where, the commonest diagnoses, and each student's points."""
    by_exercise: dict[str, dict[str, Mark]] = {}
    everything = [(report.student.name, mark) for report in reports for mark in report.marks]
    for student, mark in everything:
        by_exercise.setdefault(_label(mark), {})[student] = mark

    def named(students: list[str]) -> Html:
        return Html(", ".join(links[student] for student in students))

    counts, alike = [], dict[tuple[str, str], list[str]]()
    for label, marks in by_exercise.items():
        handed_in = {student: mark for student, mark in marks.items() if not mark.is_missing}
        results = Counter(mark.verdict.result for mark in handed_in.values())
        stuck = [
            student for student, mark in handed_in.items() if mark.verdict.result in ("failed", "unsolved")
        ]
        numbers = [*(results[result] for result in RESULTS), len(reports) - len(handed_in)]
        counts.append([label, bar(results["passed"] / len(reports) / 2), *numbers, named(stuck)])
        for student in stuck:
            if marks[student].verdict.result == "failed":
                alike.setdefault((label, marks[student].verdict.diagnosis), []).append(student)
    commonest = sorted(alike.items(), key=lambda item: -len(item[1]))[:MOST_DIAGNOSES]
    diagnoses = [[len(who), label, prose(diagnosis), named(who)] for (label, diagnosis), who in commonest]
    students = [
        [links[r.student.name], _score(r), _not_passed(r), join(*map(line, r.student.notes + r.notes))]
        for r in reports
    ]
    return join(
        tag("h2", "Who is stuck where"),
        table(["Exercise", "", *RESULTS, "not handed in", "Stuck"], counts),
        aside(prose(CAUTION)),
        tag("h2", "The commonest diagnoses"),
        table(["Students", "Exercise", "Diagnosis", "Who"], diagnoses)
        if diagnoses
        else line("No answer failed."),
        tag("h2", "Students"),
        table(["Student", "Points", "Not passed", "Notes"], students),
    )


def _label(mark: Mark) -> str:
    lesson = f"lesson {mark.lesson}" if mark.lesson.isdigit() else mark.lesson
    return f"{mark.exercise} ({lesson})" if mark.exercise else "The submission"


def _score(report: Report) -> str:
    return f"{sum(mark.points for mark in report.marks)} of {sum(mark.worth for mark in report.marks)}"


def _not_passed(report: Report) -> Html:
    handed_in = [mark for mark in report.marks if not mark.is_missing]
    names = {r: [mark.exercise for mark in handed_in if mark.verdict.result == r] for r in RESULTS[1:]}
    names["missing"] = [mark.exercise for mark in report.marks if mark.is_missing]
    return join(*(line(f"{result}: {', '.join(found)}") for result, found in names.items() if found))
