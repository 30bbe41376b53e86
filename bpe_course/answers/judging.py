"""Running an answer on its exercise's cases, to get its Verdict."""

import linecache
import sys
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..exercises.catalogue import our_exercises
from ..exercises.exercise import Case, Exercise, Function
from ..exercises.functions import code_of, own_helpers, packages_used
from ..exercises.trial import Failure, Stack, attempt, is_stub, ordered_cases
from . import isolation, verdict
from .borrowing import calls_ours, is_imported, is_pasted
from .cells import Modules, imported_by
from .marking_limits import rehearsed
from .program import Program, file_of, run
from .soundness import flaws, printing, trouble_with_bytes, wrong_container
from .statements import Statement, lacking_in
from .verdict import Verdict, said

MOST_STUCK = 3  # statements that may be left out because they never end
STOPPED = (
    "It did not finish in {:g} seconds, so it was stopped: it is endless, or very slow. "
    "Does its loop always move forward? Does it repeat any work?"
)
HELPER_STOPPED = (
    "It was stopped because your `{0}`, which it calls, is endless or very slow. "
    "With our `{0}` it is right, so fix `{0}`. Does its loop always move forward?"
)
USES_PACKAGE = "uses `{}`, and may use only Python's standard library"
CLOSED = "Python closed while running it. Does it exit, or use up the memory?"

# What the second Python reports: the statement or the number of the case that it is about to run,
# or the verdict so far, or None to say that it is still working.
Step = Statement | int | Verdict | None


@dataclass(frozen=True)
class Judge:
    """Gives the Verdict on an answer to one exercise. Call it with the answer."""

    exercise: Exercise
    modules: Modules = field(default_factory=dict)  # it runs in an empty folder, with copies of these
    finds_cause: bool = True  # whether to look for the cause of a wrong answer
    tries_at_size: bool = True  # whether to find out if later lessons can run on a right answer
    patience: float = 1  # how many times the exercise's own time limit one call may take
    as_marked: bool = False  # whether to deny the answer whatever marking's sandbox lacks

    def __call__(self, answer: Program | Function) -> Verdict:
        """Judge a Program or, where the answer's source cannot be found, the live function."""
        if isinstance(answer, Program) and is_imported(answer):
            return verdict.borrowed(self.exercise.name)
        cases, lines = ordered_cases(self.exercise), lines_of(answer)
        patience = self.exercise.patience * self.patience
        for _ in range(MOST_STUCK + 1):
            ran = self.run(answer, cases, patience)
            last = next((step for step in reversed(ran.results) if step is not None), None)
            if isinstance(last, Verdict):
                return last
            if isinstance(last, int):
                why = STOPPED.format(patience * isolation.STEP_SECONDS) if ran.stack else CLOSED
                if isinstance(answer, Program) and (helper := self._endless_helper(answer, ran.stack)):
                    why = HELPER_STOPPED.format(helper)
                stopped = verdict.failed(self.exercise, Failure(cases[last], why, stack=ran.stack), lines)
                return stopped._replace(evidence=f"{last} stopped")
            if not isinstance(answer, Program) or last is None or last in answer.definitions[-1:]:
                break
            answer = replace(answer, statements=tuple(s for s in answer.statements if s != last))
        return said(
            "failed", f"The code that `{self.exercise.name}` needs did not finish, or could not be started."
        )

    def run(self, answer: Program | Function, cases: list[Case], patience: float) -> isolation.Run:
        """Run `steps` in a second Python. Marking has a judge that runs them in its sandbox instead."""
        lines = lines_of(answer)
        return isolation.isolated(self.steps, answer, cases, lines, patience=patience, files=self.modules)

    def _endless_helper(self, program: Program, stack: Stack) -> str:
        """The helper that was running when the answer was stopped, if the answer is right with ours in its place."""
        functions = {file_of(s): name for s in program.statements if s.body for name in s.binds}
        running = (functions.get(file) for file, _ in stack)
        helper = next((name for name in running if name in our_exercises()), None)
        if not self.finds_cause or not helper or helper == program.name:
            return ""
        ours = Statement(f"{helper} = yours({helper!r})\n")
        statements = tuple(ours if helper in s.binds else s for s in program.statements)
        judge = replace(self, finds_cause=False, tries_at_size=False, patience=self.patience / 3)
        return helper if judge(Program(program.name, statements)).result in ("passed", "borrowed") else ""

    def steps(self, answer: Program | Function, cases: list[Case], lines: dict[str, Any]) -> Iterator[Step]:
        """Judge the answer in the Python that `run` started. Only HTML goes back, and no object of the learner's."""
        linecache.cache.update(lines)
        steps = self._steps(answer, cases, lines)
        if self.as_marked and isinstance(answer, Program) and sys.platform != "emscripten":
            return rehearsed(
                steps, code_in(answer, self.modules), self.exercise.patience * isolation.STEP_SECONDS
            )
        return steps

    def _steps(self, answer: Program | Function, cases: list[Case], lines: dict[str, Any]) -> Iterator[Step]:
        exercise, program, errors = self.exercise, None, list[str]()
        if isinstance(answer, Program):
            names = answer.namespace()
            program, errors = yield from _set_up(answer, names)
            if errors and answer.definitions[-1:] != program.definitions[-1:]:
                yield said("failed", f"`{exercise.name}` could not be defined. {errors[-1]}")
                return
            answer = names.get(exercise.name)  # type: ignore[assignment]
        if not callable(answer) or is_stub(answer):
            yield verdict.unsolved(exercise.name)
            return
        evidence = ""
        for step in try_cases(exercise, answer, cases, self.finds_cause):
            if isinstance(step, Failure):
                evidence = evidence or f"{cases.index(step.case)} {step.error}"
                yield verdict.failed(exercise, _blaming_an_import(step, errors), lines)._replace(
                    evidence=evidence
                )
            else:
                yield step
        if not evidence:
            found = verdict.passed(exercise, len(cases))._replace(program=program, ran_whole=not errors)
            yield from self._further_checks(answer, found, cases)

    def _further_checks(self, function: Function, found: Verdict, cases: list[Case]) -> Iterator[Step]:
        """Yield the verdict on a right answer, again each time that more is known: is it borrowed, and is it sound?"""
        exercise = self.exercise
        if found.program and is_pasted(exercise, found.program):
            found = verdict.pasted(exercise.name, found)
        yield found
        for is_borrowed in [] if found.is_pasted else calls_ours(exercise, function, cases):
            if is_borrowed:
                yield verdict.borrowed(exercise.name)
                return
            yield None
        if exercise.standard_library_only and (packages := packages_used(function)):
            yield verdict.borrowed(exercise.name, USES_PACKAGE.format(packages[0]))
        elif self.tries_at_size:
            habits = *printing(exercise, function, cases), *trouble_with_bytes(exercise, function)
            for flaw in flaws(exercise, function, cases):
                yield found._replace(habits=habits, flaw=flaw)


def try_cases(
    exercise: Exercise, function: Function, cases: list[Case], finds_cause: bool = True
) -> Iterator[int | Failure | None]:
    """Yield each case's number before trying it, and then any failure, again each time that more is known."""
    for n, case in enumerate(cases):
        yield n
        if failure := attempt(exercise, function, case):
            yield failure
            if finds_cause:
                from ..diagnosis import causes

                yield from causes(exercise, function, cases, n, failure)
            return
    yield from wrong_container(exercise, function, cases)


def _set_up(program: Program, names: dict[str, Any]) -> Generator[Step, None, tuple[Program, list[str]]]:
    """Run the statements, and give those that ran, with every error.

    A statement that fails is tried again after the others, as it may only stand too early.
    """
    waiting, done, errors = list(program.statements), [], []
    while True:
        left = []
        for statement in waiting:
            yield statement
            try:
                run(statement, names)
                done += _spelled_out(statement, program) if statement.is_star else [statement]
            except BaseException as error:  # sys.exit() too
                left.append(statement)
                errors.append(f"{type(error).__name__}: {error}"[:300])
        if len(left) in (0, len(waiting)):
            return replace(program, statements=tuple(done)), errors
        waiting = left


def _blaming_an_import(failure: Failure, errors: list[str]) -> Failure:
    """A name may be undefined only because a package or a file was missing. If so, give that as the cause."""
    missing = [
        error for error in errors if error.startswith(("ModuleNotFound", "ImportError", "FileNotFound"))
    ]
    if missing and failure.error.startswith("NameError"):
        return replace(failure, diagnosis=f"It needs a package or a file that is missing here. {missing[0]}")
    return failure


def _spelled_out(star: Statement, program: Program) -> list[Statement]:
    """One import for each name that the program takes from `import *`. The rest could hide another answer's names."""
    run(star, offered := dict[str, Any]())
    used = (lacking_in(program.statements) | {program.name}) & offered.keys()
    return [Statement(star.text.replace("*", name)) for name in sorted(used)]


def code_in(program: Program, modules: Modules) -> str:
    """Give all of the learner's code that a Program could run, as one text to search."""
    lent = (code_in(helper, {}) for helper in program.lent.values())
    own = "\n".join([*(statement.text for statement in program.statements), *lent])
    return "\n".join([own, *(modules[name].decode(errors="replace") for name in imported_by(own, modules))])


def lines_of(answer: Program | Function) -> dict[str, Any]:
    """The learner's own source, as `linecache` holds it."""
    if isinstance(answer, Program):
        files = list(map(file_of, answer.statements))
    else:
        files = [code.co_filename for code in map(code_of, [answer, *own_helpers(answer).values()]) if code]
    return {file: (0, None, linecache.getlines(file), file) for file in files}
