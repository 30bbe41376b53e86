"""Marking every student of a class on every exercise, out of the same total."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from tqdm import tqdm

from ...answers.verdict import Verdict, said
from ...data.places import DataUnavailable
from ...exercises.exercise import Exercise
from .assignment import TEACHERS_LESSON, LessonOfExercise
from .reports import Mark, Report
from .student_work import StudentWork
from .submissions import Student

MOST_WORKERS = 4  # students who are marked at once. Each may take isolation.MOST_MEMORY.


def mark_class(
    students: list[Student], known: Mapping[str, Exercise], teachers_exercises: Sequence[str]
) -> list[Report]:
    """Mark everyone, with a progress bar. All owe the teacher's exercises, and whatever anyone handed in."""
    class_work = [StudentWork(student, known, list(teachers_exercises)) for student in students]
    owed = {name: lesson for student_work in class_work for name, lesson in student_work.handed_in.items()}
    owed |= dict.fromkeys(teachers_exercises, TEACHERS_LESSON)
    owed = dict(sorted(owed.items(), key=lambda item: _lesson_order(item[1])))
    for name in {name for student_work in class_work for name in student_work.tries}:
        try:
            known[name].cases()
        except DataUnavailable as error:  # no student should lose marks for that
            raise ValueError(f"{name} cannot be marked on this computer yet. {error}") from None
    pool = ThreadPoolExecutor(min(MOST_WORKERS, _cores()))
    try:
        marking = [pool.submit(_report, student_work, owed or {"": ""}) for student_work in class_work]
        for _ in tqdm(as_completed(marking), "Marking", len(marking), unit="student"):
            pass
    finally:
        for student_work in class_work:
            student_work.is_stopped = True  # after Ctrl+C, the students in hand come to an end at once
        pool.shutdown(cancel_futures=True)
    return [future.result() for future in marking]


def _lesson_order(lesson: str) -> tuple[bool, bool, str]:
    return lesson == TEACHERS_LESSON, not lesson.isdigit(), lesson.zfill(3)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _report(student_work: StudentWork, owed: LessonOfExercise) -> Report:
    marks = []
    for name, lesson in owed.items():
        is_marked = name in student_work.handed_in and not student_work.is_stopped
        verdict = (
            student_work.verdict_on(name) if is_marked else _verdict_if_absent(student_work, name, lesson)
        )
        worth = student_work.known[name].points if name else 0  # no name, if nothing could be read
        marks.append(Mark(lesson, name, verdict, worth, is_missing=name not in student_work.handed_in))
    return Report(student_work.student, marks, student_work.faults + student_work.notes)


def _verdict_if_absent(student_work: StudentWork, name: str, lesson: str) -> Verdict:
    """The verdict on an exercise for which the student handed in nothing that can be read."""
    if student_work.faults and not student_work.handed_in:
        return said("unreadable", " ".join(student_work.faults))
    if lesson in student_work.handed_in.values():
        return said("unsolved", f"`{name}` is not in this copy of the lesson.")
    what = f"Lesson {lesson}" if lesson.isdigit() else "The project" if lesson == "project" else "This"
    return said("unsolved", f"{what} is missing: it was not handed in.")
