"""What an upload is, and the rules for who is left out of it, which are the same on every platform."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from ..entries import Entry
from ..reports import Report
from ..tables import number_in, written_number

NOT_LISTED = "they are not in the gradebook"
NO_WORK = "none of the work that was set is known to be theirs (if they handed in none, give the 0 yourself)"
UNREADABLE = "none of their work could be read"
STUDY_AWAITED = "their study has no scores yet"
HAS_GRADE = (
    "they already have a different grade "
    "(to replace it, empty its cell in the file that you gave as --roster, and mark again)"
)


class Upload(NamedTuple):
    """The files to give back to the platform."""

    table: bytes  # a CSV file
    feedback: bytes | None  # a zip of the students' pages, which only Moodle takes
    notes: list[str]  # sentences for the teacher


class Gradebook(Protocol):
    """A platform's table of the class, in which every entry has an `account` of its own."""

    entries: list[Entry]

    def filled(self, reports: list[Report], pages: Mapping[str, bytes], title: str) -> Upload:
        """Give the upload. `pages` has each student's page by name, and `title` names a new Canvas column."""


class Selection:
    """The students whose total is ready to upload, and the reasons why the others are left out."""

    def __init__(self, entries: Sequence[Entry], reports: Sequence[Report]) -> None:
        self.ready: dict[str, Report] = {}  # by account
        self._left_out: dict[str, list[str]] = defaultdict(list)  # the names, by reason
        unmarked = {entry.account: entry.name for entry in entries}
        for report in reports:
            entry = report.student.entry
            if entry is None:
                self.leave_out(report.student.name, NOT_LISTED)
                continue
            del unmarked[entry.account]
            if reason := _why_not_ready(report):
                self.leave_out(report.student.name, reason)
            else:
                self.ready[entry.account] = report
        for name in unmarked.values():
            self.leave_out(name, NO_WORK)

    def leave_out(self, name: str, reason: str) -> None:
        self._left_out[reason].append(name)

    def withdraw(self, account: str, reason: str, remark: str = "") -> None:
        """Leave out a student who was ready. They get no page either, as it would disagree with the gradebook."""
        self.leave_out(self.ready.pop(account).student.name + remark, reason)

    def keep_grade(self, account: str, old: str, new: float) -> None:
        """Leave out a student who has a grade, and tell the teacher unless it is the one that we would give."""
        if (number := number_in(old)) is None or abs(number - new) > 0.005:
            self.withdraw(account, HAS_GRADE, f" (has {old}, earned {written_number(new)})")

    @property
    def notes(self) -> list[str]:
        return [
            f"Left out of the upload, because {reason}: {'; '.join(names)}."
            for reason, names in self._left_out.items()
        ]


def _why_not_ready(report: Report) -> str:
    if not report.student.notebooks:
        return NO_WORK
    if not report.out_of or {mark.verdict.result for mark in report.marks} == {"unreadable"}:
        return UNREADABLE
    if report.study and report.study.is_awaited:
        return STUDY_AWAITED
    return NO_WORK if all(mark.is_missing for mark in report.marks) else ""


def scaled(points: float, out_of: float, maximum: float) -> float:
    """Give the same share of `maximum`, to two decimal places. Rounding never takes it over the maximum."""
    return min(round(points / out_of * maximum, 2), int(round(maximum * 100, 3)) / 100)


def refuse_repeats(entries: Sequence[Entry]) -> None:
    """Refuse a table in which two rows have the same account, as either could be given the other's grade."""
    for account, rows in Counter(entry.account for entry in entries).items():
        if rows > 1:
            raise ValueError(f"{rows} of its rows have the number {account}. Export it again.")
