"""The sandbox in which students' code is marked: Pyodide, inside a Deno that has no permissions.

No two students share a process or a result, so nothing that one student's code does can change another's mark.
"""

import io
import pickle
from contextlib import closing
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
from .instance import Instance, Job, JobRefused
from .replies import Replies

__all__ = ["Sandbox", "SandboxFailure", "SandboxJudge", "StudentSandbox"]

PATIENCE = 3  # one call gets this many times as long as in `check`, since Python is slower as WebAssembly
JOB_SECONDS = 300  # of the processor, for one version of an answer
TEACHERS_FAULT = (
    "Your exercise `{name}` does not work in the sandbox, so nothing was marked. {cause}\n"
    "The sandbox has Python's own library, numpy, regex and the course, but none of your files. "
    "To take cases from a file, read it inside the function `cases`, and return plain lists, texts and numbers."
)

_image = cache(Image)


class Sandbox:
    """What all the students of one marking have in common: the teacher's exercises, and the signal to stop."""

    def __init__(self, teachers_file: Path | None = None) -> None:
        self.teachers_exercises = teachers_exercises(teachers_file) if teachers_file else {}
        self.teachers_code = read_text(teachers_file) if teachers_file else ""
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
            with closing(StudentSandbox(self)) as own:
                verdict = SandboxJudge(exercise, finds_cause=False, sandbox=own)(solution)
        except JobRefused as error:
            return f"It cannot be loaded there: {error}"
        if (
            verdict.result == "failed"
            and Judge(exercise, finds_cause=False)(exercise.solution).result != "failed"
        ):
            return f"Its own solution fails there: {verdict.diagnosis}"
        return ""


class StudentSandbox:
    """Runs one student's jobs. Raises SandboxFailure if it cannot, and never runs one anywhere else.

    Starting a process takes longer than most jobs do, so one process serves as many of them as it can.
    """

    def __init__(self, marking: Sandbox) -> None:
        self._marking = marking
        self._instance: Instance | None = None
        self._compiler = ""
        self._done: dict[bytes, tuple[isolation.Run, float]] = {}  # equal jobs have equal results

    def run(
        self, judge: Judge, answer: Program, cases: list[Case], patience: float
    ) -> tuple[isolation.Run, float]:
        """Run a judge's steps in a fresh Python. Give the outcome, and the seconds that it used of the processor."""
        teachers_code = self._marking.teachers_code if answer.name in self._marking.teachers_exercises else ""
        classes = regex_classes(code_in(answer, judge.modules) + teachers_code)
        data = pickle.dumps(
            (answer, _if_plain(cases), dict(judge.modules), teachers_code, classes, judge.finds_cause)
        )
        if (key := sha256(data + str(patience).encode()).digest()) in self._done:
            return self._done[key]
        compiler = QUICK_TO_RUN if judge.exercise.patience > 1 else QUICK_TO_START
        # An earlier job may have spoiled the process, or something else on this computer may end it.
        for _ in range(2 + self._has_instance_with(compiler)):
            job = Job(data, Replies(answer, cases), patience * isolation.STEP_SECONDS, JOB_SECONDS)
            instance = self._instance = self._instance or Instance(
                _image().start(compiler), self._marking.cancelled
            )
            if instance.run(job):
                break
            self.close()
        else:
            instance.blame_the_computer_unless_it_crashed()
        stack = job.replies.stack or [("", 0)]  # to the judge, a stack is the sign that time ran out
        ran = isolation.Run([job.replies.last], job.replies.finished, stack if job.is_overdue else [])
        return self._done.setdefault(key, (ran, job.seconds))

    def _has_instance_with(self, compiler: str) -> bool:
        """Say whether the last job's process can run the next one. If it cannot, end it."""
        if not (self._instance and self._instance.can_go_on and compiler == self._compiler):
            self.close()
        self._compiler = compiler
        return self._instance is not None

    def close(self) -> None:
        """End the process, if there is one."""
        if self._instance:
            self._instance.close()
        self._instance = None


@dataclass(frozen=True)
class SandboxJudge(Judge):
    """Gives the same Verdict as `check`'s judge, but runs the answer in the sandbox."""

    tries_at_size: bool = False
    patience: float = PATIENCE
    sandbox: StudentSandbox = field(kw_only=True)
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
