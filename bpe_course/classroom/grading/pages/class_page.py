"""The teacher's page about the whole class."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from textwrap import shorten
from urllib.parse import quote

from ....views.markup import Html, classed, join, prose, tag
from ..reports import RESULTS, Mark, Report
from ..same_answers import same_answers
from ..study import Study
from .parts import (
    code_and_feedback,
    document,
    fold,
    grid,
    how_many,
    lesson_name,
    not_handed_in,
    quiet,
    score,
    study_score,
    with_commas,
)

MOST_EXERCISES = 5  # to go over in one meeting
MOST_DIAGNOSES = 3  # for each of them
MOST_NAMES = 6  # a longer list is folded away
LONGEST_DIAGNOSIS = 400  # characters
MISSING = "not handed in"
STUCK = ("failed", "unsolved", "borrowed")
ABOUT_BORROWED = prose(
    "`borrowed` means that the answer imports or calls the course's code, or is the solution that it shows. "
    "In the project, it can also mean that the answer uses an installed package. "
    "That is a reason to talk, and no proof of cheating. Nor does `passed` show whose work it is."
)
ABOUT_SAME_ANSWERS = (
    "Answers count as the same if they differ only in comments, layout and the names of variables. "
    "Short answers and code from the lessons are left out, and so is one file that a group handed in together. "
    "A match is a reason to talk, and no proof of copying: two people may have had the same help."
)

Marks = dict[str, Mark]  # on one exercise, by the student's name


class ClassPage:
    """Makes the page, on which each student's name is a link to their own page."""

    def __init__(self, reports: Sequence[Report], paths: Mapping[str, str]) -> None:
        self.reports = reports
        self.links = {name: tag("a", name, href=quote(path), dir="auto") for name, path in paths.items()}
        self.exercises: dict[tuple[str, str], Marks] = defaultdict(dict)  # by lesson and name
        for report in reports:
            for mark in report.marks:
                if mark.exercise:
                    self.exercises[mark.lesson, mark.exercise][report.student.name] = mark

    def page(
        self, studies: Mapping[str, Study], unclaimed: Sequence[tuple[str, str]], what_was_set: str
    ) -> bytes:
        """Give the whole page. It begins with what to go over in the next meeting."""
        sections = {
            "next": ("What to go over in the next meeting", join(*self._to_go_over())),
            "stuck": ("Who is stuck where", self._who_is_stuck()),
            "same": ("Project answers that are the same", self._same_answers()),
            "students": ("Students", self._students()),
            "unmarked": (
                "Work that was not marked",
                grid(["File", "Why"], unclaimed, "stacks") if unclaimed else "",
            ),
        }
        shown = {anchor: section for anchor, section in sections.items() if section[1]}
        links = [tag("a", title, href=f"#{anchor}") for anchor, (title, _) in shown.items()][1:]
        links += [tag("a", "The studies", href="studies.html")] if studies else []
        alert = join(
            "Some work was not marked, because it is not clear whose it is. ",
            tag("a", "See the list.", href="#unmarked"),
        )
        marked_on = f", marked on {what_was_set}" if what_was_set else ""
        return document(
            "The class",
            join(quiet(how_many(len(self.reports), "student"), marked_on), tag("nav", *links)),
            classed("p", "alert", alert) if unclaimed else "",
            *(join(tag("h2", title, id=anchor), content) for anchor, (title, content) in shown.items()),
        )

    def _to_go_over(self) -> Iterator[Html]:
        """Give the exercises on which the most students are stuck, each with its commonest diagnoses."""
        stuck = {key: len(_with_result(marks, *STUCK)) for key, marks in self.exercises.items()}
        hardest = sorted(filter(stuck.get, stuck), key=lambda key: -stuck[key])[:MOST_EXERCISES]
        if not hardest:
            yield tag("p", "Nobody is stuck on an exercise that they handed in.")
        for lesson, name in hardest:
            marks = self.exercises[lesson, name]
            counts = [f"{len(who)} {result}" for result in STUCK if (who := _with_result(marks, result))]
            tried = len(_with_result(marks, "passed", *STUCK))
            yield classed(
                "section",
                "topic",
                tag("h3", tag("code", name), " ", tag("small", lesson_name(lesson))),
                tag("p", tag("b", f"Of the {tried} who handed it in: {', '.join(counts)}.")),
                *self._diagnoses(_with_result(marks, "failed")),
            )

    def _diagnoses(self, failed: Marks) -> Iterator[Html]:
        """Give the commonest diagnoses, each with its students and the shortest answer that got it."""
        alike: dict[str, Marks] = defaultdict(dict)
        for student, mark in failed.items():
            alike[mark.verdict.diagnosis][student] = mark
        commonest = sorted(alike.items(), key=lambda item: -len(item[1]))
        for place, (diagnosis, marks) in enumerate(commonest[:MOST_DIAGNOSES]):
            example = code_and_feedback(min(marks.values(), key=_length_of_code))
            yield classed(
                "div",
                "diagnosis",
                tag("p", prose(shorten(diagnosis, LONGEST_DIAGNOSIS))),
                self._named(how_many(len(marks), "student"), marks),
                fold("An example", example, is_open=place == 0),
            )
        if others := [student for _, marks in commonest[MOST_DIAGNOSES:] for student in marks]:
            who = self._named(how_many(len(others), "student"), others)
            yield classed("div", "diagnosis", tag("p", "Other mistakes"), who)

    def _who_is_stuck(self) -> Html:
        rows = []
        for (lesson, name), marks in self.exercises.items():
            groups = {result: who for result in [*RESULTS, MISSING] if (who := _with_result(marks, result))}
            stuck = (
                self._named(classed("span", f"result {_kind(result)}", f"{len(who)} {result}"), who)
                for result, who in groups.items()
                if result != "passed"
            )
            passed = f"{score(len(groups.get('passed', ())), len(marks))} passed"
            exercise = join(tag("code", name), " ", tag("small", lesson_name(lesson)))
            rows.append([exercise, join(passed, _bar(groups)), join(*stuck)])
        return join(grid(["Exercise", "Passed", "The others"], rows, "stacks stuck"), quiet(ABOUT_BORROWED))

    def _same_answers(self) -> Html:
        if not any(lesson == "project" for lesson, _ in self.exercises):
            return Html()
        rows = [
            [self._named(how_many(len(who), "student"), who), with_commas(tag("code", s) for s in stages)]
            for who, stages in same_answers(self.reports)
        ]
        found = grid(["Who", "Stages"], rows, "stacks") if rows else tag("p", "None were found.")
        return join(quiet(ABOUT_SAME_ANSWERS), found)

    def _students(self) -> Html:
        rows = (
            [
                join(self.links[r.student.name], tag("small", " late") if r.student.is_late else ""),
                score(r.points, r.out_of),
                join(*_remarks(r)),
            ]
            for r in self.reports
        )
        return grid(["Student", "Points", "Not passed, and notes"], rows, "stacks students")

    def _named(self, label: object, students: Collection[str]) -> Html:
        """List some students after a label. A long list opens when the label is clicked."""
        names = with_commas(self.links[student] for student in students)
        return fold(label, names) if len(students) > MOST_NAMES else tag("div", label, ": ", names)


def _with_result(marks: Marks, *results: str) -> Marks:
    return {student: mark for student, mark in marks.items() if _result(mark) in results}


def _result(mark: Mark) -> str:
    return MISSING if mark.is_missing and mark.verdict.result != "unreadable" else mark.verdict.result


def _bar(groups: Mapping[str, Marks]) -> Html:
    """Draw a bar with a part for each result, as long as its share of the class."""
    parts = (tag("i", style=f"flex:{len(who)}", **{"class": _kind(result)}) for result, who in groups.items())
    return classed("div", "bar", *parts)


def _kind(result: str) -> str:
    """Give the class that colours a result in pages.css."""
    return "missing" if result == MISSING else result


def _length_of_code(mark: Mark) -> int:
    return sum(len(s.text) for s in mark.answer.statements) if mark.answer else len(mark.broken_code)


def _remarks(report: Report) -> Iterator[Html]:
    """Give each way in which a student lost points, and each note about their files."""
    handed_in = [mark for mark in report.marks if not mark.is_missing]
    lost = {r: [tag("code", m.exercise) for m in handed_in if m.verdict.result == r] for r in RESULTS[1:]}
    for result, names in (lost | {MISSING: not_handed_in(report)}).items():
        if names:
            yield tag(
                "span", classed("span", f"result {_kind(result)}", f"{result}: "), with_commas(names), " "
            )
    if report.study and (report.study.scores or report.study.is_awaited):
        yield classed("span", "quiet", f"study: {study_score(report.study)}")
    yield from map(quiet, report.student.notes + report.notes)
