"""The Verdict on an answer. `check`, `yours`, my_tokenizer.py and `grade` all use the same one."""

import linecache
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from ..exercises.excerpts import excerpts
from ..exercises.exercise import Exercise
from ..exercises.trial import Failure, argument_names
from ..views import feedback
from ..views.markup import Html, join, notice, prose
from .program import Program

USES_OURS = "hands its work to the course's code, so it does not count as yours"
EARNS_NOTHING = "In a teacher's marking it is borrowed, and earns nothing."


class Verdict(NamedTuple):
    """What the judge found out about one answer, and what to show the learner."""

    result: str  # "passed", "borrowed", "failed" or "unsolved"; `grade` also has "unreadable"
    diagnosis: str  # what is wrong, in the same words for everyone who makes that mistake
    feedback: Html
    evidence: str = ""  # the case that failed, and its error
    program: Program | None = None  # of a right answer: what ran, in the order that it ran
    ran_whole: bool = True  # no statement of its Program had to be left out, or tried again
    is_pasted: bool = False  # it is the course's solution, pasted in, with which a learner may go on
    habits: tuple[str, ...] = ()  # warnings about a right answer; each completes "It ..."
    flaw: str = ""  # why later lessons cannot run on a right answer; it completes "It ..."
    obstacle: str = ""  # what the answer uses that marking lacks; it completes "It ..."

    @property
    def lets_go_on(self) -> bool:
        """Whether the learner can go on with this answer: it passed, or it is the pasted solution."""
        return self.result == "passed" or self.is_pasted


def passed(exercise: Exercise, cases: int) -> Verdict:
    """The verdict on an answer that was right on all of its `cases`."""
    tried = f"It was right on all {cases:,} inputs." if cases > 1 else "Well found."
    worth = f" It earns {exercise.points} points." if exercise.points > 1 else ""
    return Verdict("passed", "", notice(prose(f"✓ `{exercise.name}` passes. {tried}{worth}"), tone="good"))


def unsolved(name: str) -> Verdict:
    """The verdict on an answer that is not written yet."""
    advice = f"`{name}` is not written yet. Replace the `...` and run the cell again."
    return Verdict("unsolved", "It is not written.", notice(prose(advice)))


def said(result: str, sentence: str) -> Verdict:
    """A verdict with this result, whose whole feedback is one sentence."""
    return Verdict(result, sentence, notice(prose(sentence), tone="bad"))


def borrowed(name: str, how: str = USES_OURS) -> Verdict:
    """The verdict on an answer that uses code which it may not use. `how` completes "It ..."."""
    sentence = f"`{name}` {how}. {EARNS_NOTHING}"
    return Verdict("borrowed", sentence, notice(prose(sentence)))


def pasted(name: str, right: Verdict) -> Verdict:
    """The verdict `right`, changed to say that the answer is the solution that the course shows."""
    sentence = f"`{name}` is the solution that the course shows, and you can go on with it. {EARNS_NOTHING}"
    shown = join(right.feedback, notice(prose(sentence)))
    return right._replace(result="borrowed", diagnosis=sentence, feedback=shown, is_pasted=True)


def failed(exercise: Exercise, failure: Failure, own_files: Collection[str]) -> Verdict:
    """The verdict on a wrong answer. Only a line of `own_files`, the learner's, is quoted as the place of an error."""
    values, caption = dict(zip(argument_names(exercise, failure.case), failure.case)) | failure.values, ""
    if {"expected", "yours"} <= failure.values.keys():
        with suppress(Exception):  # the learner's value may be one that cannot be compared
            values["expected"], values["yours"], caption = excerpts(values["expected"], values["yours"])
    own = [(file, number) for file, number in failure.stack if file in own_files]
    where = f"line {own[0][1]}: {linecache.getline(*own[0]).strip()}" if own else ""
    shown = join(
        feedback.verdict(
            exercise.name, failure.diagnosis, bool(failure.error), exercise.bug_hunt, failure.line
        ),
        feedback.evidence(values, caption, failure.error, where, failure.printed),
    )
    return Verdict("failed", failure.diagnosis or failure.error or "It gives a wrong answer.", shown)
