"""The sandbox in which students' code is marked: Pyodide, inside a Deno that has no permissions.

Every version of every answer gets a new process, so nothing that one leaves behind can reach another.
"""

import io
import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from threading import Event
from typing import Any

from ....answers import isolation
from ....answers.judging import Judge, code_in
from ....answers.program import Program
from ....exercises.exercise import Case, Function
from ....stand_ins import regex_classes
from .image import Image, SandboxFailure
from .instance import Instance, Limits
from .replies import Replies

__all__ = ["Sandbox", "SandboxFailure", "SandboxJudge"]

PATIENCE = 6  # one call gets this many times as long as in `check`, since Python is slower as WebAssembly
JOB_SECONDS = 300  # of the processor, for one version of an answer

_image = cache(Image)


@dataclass
class Sandbox:
    """What every job of one marking shares. Making one raises SandboxFailure if the sandbox cannot start."""

    teachers_code: Mapping[str, str] = field(default_factory=dict)  # the file that defines each of their exercises
    image: Image = field(default_factory=_image)
    cancelled: Event = field(default_factory=Event)  # set it to end every job at once


@dataclass(frozen=True)
class SandboxJudge(Judge):
    """Gives the same Verdict as `check`'s judge, but runs the answer in the sandbox."""

    tries_at_size: bool = False
    patience: float = PATIENCE
    sandbox: Sandbox = field(kw_only=True)
    seconds: list[float] = field(default_factory=list)  # of the processor, for each job so far

    def run(self, answer: Program | Function, cases: list[Case], patience: float) -> isolation.Run:
        assert isinstance(answer, Program)
        teachers_code = self.sandbox.teachers_code.get(answer.name, "")
        classes = regex_classes(code_in(answer, self.modules) + teachers_code)
        job = pickle.dumps((answer, _if_plain(cases), dict(self.modules), teachers_code, classes, self.finds_cause))
        limits = Limits(patience * isolation.STEP_SECONDS, JOB_SECONDS)
        for _ in range(2):  # something else on this computer may have ended the first try
            deno, replies = self.sandbox.image.start(self.exercise.is_timed), Replies(answer, cases)
            instance = Instance(deno, limits, self.sandbox.cancelled)
            instance.run(job, replies.take)
            self.seconds.append(instance.seconds)
            if instance.has_ended_well:
                break
        else:
            instance.blame_the_computer_unless_it_crashed()
        stack = replies.stack or [("", 0)]  # a stack is the judge's sign that time ran out
        return isolation.Run([replies.last], replies.finished, stack if instance.is_overdue else [])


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
