"""One student's notebooks, and the best verdict that each of their answers gets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from importlib.util import decode_source
from time import monotonic

from ...answers.cells import Modules, as_imported
from ...answers.judging import Judge
from ...answers.program import Program
from ...answers.statements import split
from ...answers.verdict import Verdict, said, unsolved
from ...exercises.exercise import Exercise
from ...workspace.tokenizer_file import NAME
from .assignment import TEACHERS_LESSON, LessonOfExercise, exercises_named_by, is_start_page, work_in
from .reading import Notebook, read_notebook
from .reports import RESULTS
from .submissions import File, Student
from .versions import versions

MOST_SECONDS = 60  # for one student's exercise, after which no further version is begun
LENIENCY = 2  # one call gets this many times as long as in `check`, as the student's computer may be faster


class StudentWork:
    """Reads one student's notebooks, and judges the answers in them."""

    def __init__(
        self, student: Student, known: Mapping[str, Exercise], teachers_exercises: list[str]
    ) -> None:
        self.student, self.known, self.teachers_exercises = student, known, teachers_exercises
        self.handed_in: LessonOfExercise = {}  # the exercises that the notebooks are meant to answer
        self.faults: list[str] = []
        self.notes: list[str] = []
        self.is_stopped = False
        # For each exercise: every version of the answer, and the verdicts that are known without running one.
        self.tries: dict[str, list[tuple[Program, Modules]]] = defaultdict(list)
        self._unrun: dict[str, list[Verdict]] = defaultdict(list)
        self._best: dict[str, Verdict] = {}
        for file in student.notebooks:
            try:
                self._read(file)
            except (ValueError, RecursionError) as error:
                self.faults.append(f"{file.path.name}: {error}")
                for name, lesson in exercises_named_by(file.path.name).items():
                    self.handed_in[name] = lesson
                    self._unrun[name].append(said("unreadable", self.faults[-1]))
        if student.others and not student.notebooks:
            self.faults.append(f"There is no notebook to read, only {student.others[0].path.name}.")

    def _read(self, file: File) -> None:
        notebook = read_notebook(file.read())
        work = work_in(notebook, file.path.name)
        if not work and not {*self.teachers_exercises} & (notebook.defined | notebook.checked):
            if is_start_page(notebook):
                return
            raise ValueError("It is a notebook, but has none of the course's exercises.")
        modules, twice = {}, []
        for module in self.student.modules_beside(file):
            with suppress(ValueError):
                modules[module.path.name] = module.read()
        for name, lesson in (work | dict.fromkeys(self.teachers_exercises, TEACHERS_LESSON)).items():
            self.handed_in[name] = lesson
            self._unrun[name].append(self._without_running(name, notebook))
            if found := versions(name, notebook, modules):
                if name in self.tries:
                    twice.append(name)
                self.tries[name] += [(program, modules) for program in found]
        if twice:
            self.notes.append(f"{file.path} also answers {', '.join(twice)}. The best answer counts.")

    def _without_running(self, name: str, notebook: Notebook) -> Verdict:
        """The verdict for a notebook in which there is no answer to run."""
        if name in notebook.broken:
            return said("failed", f"`{name}` is not valid Python. {notebook.broken[name]}")
        if name not in notebook.defined:
            return said("unsolved", f"`{name}` is not in the notebook.")
        if self.known[name].bug_hunt:
            return said(
                "unsolved", f"`{name}` is not yet fixed: it still has the bug that the lesson gave it."
            )
        return unsolved(name)

    def verdict_on(self, name: str) -> Verdict:
        """The best verdict that any version gets, for one of the exercises in `handed_in`."""
        if name not in self._best:
            tried = []
            self._best[name] = unsolved(name)  # while it is marked, in case two answers ask for each other
            deadline = monotonic() + MOST_SECONDS
            for verdict in self._tried(name):
                tried.append(verdict)
                if verdict.result == "passed" or self.is_stopped or monotonic() > deadline:
                    break
            known = [verdict for verdict in self._unrun[name] if verdict.result == "failed" or not tried]
            self._best[name] = min(tried + known, key=lambda verdict: RESULTS.index(verdict.result))
        return self._best[name]

    def _tried(self, exercise: str) -> Iterator[Verdict]:
        """Yield a verdict on each version: first with our helpers, and then with the student's own, as `check` does."""
        for program, modules in self.tries.get(exercise, []):
            yield self._judged(program, modules)
            own = {name: self._own(name, modules) for name in program.asks_for & self.known.keys()}
            if lent := {name: helper for name, helper in own.items() if helper}:
                yield self._judged(replace(program, lent=lent), modules)

    def _own(self, name: str, modules: Modules) -> Program | None:
        """The student's own answer that `yours` would give: from their my_tokenizer.py, or else from their notebook."""
        with suppress(KeyError, SyntaxError, ValueError):
            kept = Program.of(name, as_imported(split(decode_source(modules[NAME]))[0]))
            if kept.definitions and self._judged(kept, modules).result == "passed":
                return kept
        return self.verdict_on(name).program if name in self.handed_in else None

    def _judged(self, program: Program, modules: Modules) -> Verdict:
        try:
            return Judge(self.known[program.name], modules, tries_at_size=False, patience=LENIENCY)(program)
        except Exception as error:  # one answer must not stop the batch
            return said("unreadable", f"It could not be run ({type(error).__name__}: {error}).")
