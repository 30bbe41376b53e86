"""From what a class handed in to a mark for each student and exercise, out of one total."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NamedTuple

from tqdm import tqdm

from ...answers.verdict import Verdict, said
from ...data.places import DataUnavailable
from ...exercises.exercise import Exercise
from .assignment import TEACHERS, Work
from .student_work import StudentWork
from .submissions import Student

MOST_WORKERS = 4  # each may take isolation.MOST_MEMORY


class Mark(NamedTuple):
    lesson: str
    exercise: str
    verdict: Verdict
    worth: int
    is_missing: bool = False

    @property
    def points(self) -> int:
        return self.worth if self.verdict.result == "passed" else 0


class Report(NamedTuple):
    student: Student
    marks: list[Mark]
    notes: list[str]  # about their files, for them and the teacher


def mark_class(
    students: list[Student], known: Mapping[str, Exercise], teachers: Sequence[str]
) -> list[Report]:
    """Mark everyone, with a progress bar. All owe the `teachers` exercises, and whatever anyone handed in."""
    papers = [StudentWork(student, known, list(teachers)) for student in students]
    owed = {name: lesson for paper in papers for name, lesson in paper.work.items()}
    owed |= dict.fromkeys(teachers, TEACHERS)
    owed = dict(sorted(owed.items(), key=lambda item: _lesson_order(item[1])))
    for name in set().union(*(paper.attempted() for paper in papers)):
        try:
            known[name].cases()
        except DataUnavailable as error:  # no student should lose marks for that
            raise ValueError(f"{name} cannot be marked on this computer yet. {error}") from None
    worth = {name: known[name].points for name in owed}
    pool = ThreadPoolExecutor(min(MOST_WORKERS, _cores()))
    try:
        marking = [pool.submit(_report, paper, owed or {"": ""}, worth) for paper in papers]
        for _ in tqdm(as_completed(marking), "Marking", len(marking), unit="student"):
            pass
    finally:
        for paper in papers:
            paper.is_stopped = True  # after Ctrl+C, the students in hand come to an end at once
        pool.shutdown(cancel_futures=True)
    return [future.result() for future in marking]


def _lesson_order(lesson: str) -> tuple[bool, bool, str]:
    return lesson == TEACHERS, not lesson.isdigit(), lesson.zfill(3)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _report(paper: StudentWork, owed: Work, worth: Mapping[str, int]) -> Report:
    marks = []
    for name, lesson in owed.items():
        is_marked = name in paper.work and not paper.is_stopped
        verdict = paper.verdict_on(name) if is_marked else _absent(paper, name, lesson)
        marks.append(Mark(lesson, name, verdict, worth.get(name, 0), is_missing=name not in paper.work))
    return Report(paper.student, marks, paper.faults + paper.notes)


def _absent(paper: StudentWork, name: str, lesson: str) -> Verdict:
    if paper.faults and not paper.work:
        return said("unreadable", " ".join(paper.faults))
    if lesson in paper.work.values():
        return said("unsolved", f"`{name}` is not in this copy of the lesson.")
    what = f"Lesson {lesson}" if lesson.isdigit() else "The project" if lesson == "project" else "This"
    return said("unsolved", f"{what} is missing: it was not handed in.")
