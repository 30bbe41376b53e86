"""The sandbox in which students' code is marked: Pyodide, inside a Deno that has no permissions.

Every version of every answer gets a new process, so nothing that one leaves behind can reach another.
"""

import io
import pickle
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import Event
from typing import Any

from ....answers import isolation
from ....answers.judging import Judge, code_in
from ....answers.program import Program
from ....answers.statements import Statement
from ....data.files import read_text
from ....exercises.catalogue import teachers_exercises
from ....exercises.exercise import Case, Exercise, Function
from ....stand_ins import regex_classes
from .image import QUICK_TO_RUN, QUICK_TO_START, Image, SandboxFailure
from .instance import Instance, JobRefused, Limits
from .replies import Replies

__all__ = ["Sandbox", "SandboxFailure", "SandboxJudge"]

PATIENCE = 3  # one call gets this many times as long as in `check`, since Python is slower as WebAssembly
JOB_SECONDS = 300  # of the processor, for one version of an answer
TEACHERS_FAULT = (
    "Your exercise `{name}` does not work in the sandbox, so nothing was marked. {cause}\n"
    "The sandbox has Python's own library, numpy, regex and the course, but none of your files. "
    "To take cases from a file, read it inside the function `cases`, and return plain lists, texts and numbers."
)

_image = cache(Image)


class Sandbox:
    """Runs the jobs of one marking. Raises SandboxFailure if it cannot, and never runs one anywhere else."""

    def __init__(self, teachers_file: Path | None = None) -> None:
        self.teachers_exercises = teachers_exercises(teachers_file) if teachers_file else {}
        self._teachers_code = read_text(teachers_file) if teachers_file else ""
        self._done: dict[bytes, tuple[isolation.Run, float]] = {}  # equal jobs have equal results
        self.cancelled = Event()  # set it to end every job at once

    def get_ready_for(self, exercise: Exercise) -> None:
        """Start the sandbox. Try a teacher's exercise in it, so that no student is blamed for a fault in that."""
        _image()
        if exercise.name in self.teachers_exercises and (cause := self._fault_in(exercise)):
            raise ValueError(TEACHERS_FAULT.format(name=exercise.name, cause=cause))

    def _fault_in(self, exercise: Exercise) -> str:
        """Say why an exercise fails in the sandbox though it works outside, or give nothing."""
        solution = Program(exercise.name, (Statement(f"{exercise.name} = yours({exercise.name!r})\n"),))
        try:
            verdict = SandboxJudge(exercise, finds_cause=False, sandbox=self)(solution)
        except JobRefused as error:
            return f"It cannot be loaded there: {error}"
        if (
            verdict.result == "failed"
            and Judge(exercise, finds_cause=False)(exercise.solution).result != "failed"
        ):
            return f"Its own solution fails there: {verdict.diagnosis}"
        return ""

    def run(
        self, judge: Judge, answer: Program, cases: list[Case], patience: float
    ) -> tuple[isolation.Run, float]:
        """Run a judge's steps in a new process. Give the outcome, and the seconds that it used of the processor."""
        teachers_code = self._teachers_code if answer.name in self.teachers_exercises else ""
        classes = regex_classes(code_in(answer, judge.modules) + teachers_code)
        job = pickle.dumps(
            (answer, _if_plain(cases), dict(judge.modules), teachers_code, classes, judge.finds_cause)
        )
        if (key := sha256(job + str(patience).encode()).digest()) in self._done:
            return self._done[key]
        compiler = QUICK_TO_RUN if judge.exercise.patience > 1 else QUICK_TO_START
        limits = Limits(patience * isolation.STEP_SECONDS, JOB_SECONDS)
        for _ in range(2):  # something else on this computer may have ended the first try
            replies, instance = (
                Replies(answer, cases),
                Instance(_image().start(compiler), limits, self.cancelled),
            )
            instance.run(job, replies.take)
            if instance.has_ended_well:
                break
        else:
            instance.blame_the_computer_unless_it_crashed()
        stack = replies.stack or [("", 0)]  # to the judge, a stack is the sign that time ran out
        ran = isolation.Run([replies.last], replies.finished, stack if instance.is_overdue else [])
        return self._done.setdefault(key, (ran, instance.seconds))


@dataclass(frozen=True)
class SandboxJudge(Judge):
    """Gives the same Verdict as `check`'s judge, but runs the answer in the sandbox."""

    tries_at_size: bool = False
    patience: float = PATIENCE
    sandbox: Sandbox = field(kw_only=True)
    seconds: list[float] = field(default_factory=list)  # each job adds the processor's time that it used

    def run(self, answer: Program | Function, cases: list[Case], patience: float) -> isolation.Run:
        assert isinstance(answer, Program)
        ran, seconds = self.sandbox.run(self, answer, cases, patience)
        self.seconds.append(seconds)
        return ran


class _PlainPickler(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        raise pickle.PicklingError  # only what is not a number, a text or a container comes here


def _if_plain(cases: list[Case]) -> bytes:
    """Pickle cases that are plain data, which a teacher may have read from a file. Others are made in the sandbox."""
    try:
        _PlainPickler(file := io.BytesIO()).dump(cases)
    except pickle.PicklingError:
        return b""
    return file.getvalue()
