"""What marking found: a Mark for each answer, and a Report for each student."""

from collections.abc import Mapping
from typing import NamedTuple

from ...answers.program import Program
from ...answers.verdict import Verdict
from .submissions import Student

RESULTS = ["passed", "borrowed", "failed", "unsolved", "unreadable"]  # from best to worst


class Mark(NamedTuple):
    """One student's result on one exercise."""

    lesson: str  # a number, "project" or "extra"
    exercise: str
    verdict: Verdict
    worth: int
    is_missing: bool = False  # none of their notebooks is meant to answer it
    answer: Program | None = None  # the version of their answer that got this verdict
    broken_code: str = ""  # what they wrote, if it is not valid Python

    @property
    def points(self) -> int:
        return self.worth if self.verdict.result == "passed" else 0


class StudyMark(NamedTuple):
    """The teacher's scores for one student's study."""

    scores: Mapping[str, float]  # by the part of the rubric. It is empty until every part has a score.
    worth: int
    is_awaited: bool  # they wrote a study, and the teacher has not scored it yet
    comment: str = ""


class Report(NamedTuple):
    """All of one student's marks."""

    student: Student
    marks: list[Mark]
    notes: list[str]  # about their files, for them and the teacher
    study: StudyMark | None = None  # None, unless the study counts

    @property
    def points(self) -> float:
        return sum(mark.points for mark in self.marks) + (
            sum(self.study.scores.values()) if self.study else 0
        )

    @property
    def out_of(self) -> int:
        return sum(mark.worth for mark in self.marks) + (self.study.worth if self.study else 0)
