"""One student's notebooks, and the best verdict that each of their answers gets."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.util import decode_source
from time import monotonic

from ...answers.cells import Modules, as_imported
from ...answers.judging import Judge
from ...answers.program import Program
from ...answers.statements import split
from ...answers.verdict import Verdict, said, unsolved
from ...exercises.exercise import Exercise
from ...workspace.tokenizer_file import NAME
from .assignment import TEACHERS, Work, is_start_page, work_in, work_named
from .reading import Notebook, read_notebook
from .submissions import File, Student
from .versions import versions

RESULTS = ["passed", "borrowed", "failed", "unsolved", "unreadable"]  # of several, the first here counts
MOST_SECONDS = 60  # for one student's exercise, after which no further version is begun
LENIENCY = 2  # times the patience of `check`, as the student's computer may be the faster


@dataclass
class _Entry:
    """What a student has for one exercise."""

    verdicts: list[Verdict] = field(default_factory=list)  # known without running anything
    tries: list[tuple[Program, Modules]] = field(default_factory=list)


class StudentWork:
    def __init__(self, student: Student, known: Mapping[str, Exercise], teachers: list[str]) -> None:
        self.student, self.known, self.teachers = student, known, teachers
        self.work: Work = {}  # what was handed in
        self.faults: list[str] = []
        self.notes: list[str] = []
        self.is_stopped = False
        self._entries: dict[str, _Entry] = {}
        self._best: dict[str, Verdict] = {}
        for file in student.notebooks:
            try:
                self._read(file)
            except (ValueError, RecursionError) as error:
                self.faults.append(f"{file.path.name}: {error}")
                for name in self._add(work_named(file.path.name)):
                    self._entries[name].verdicts.append(said("unreadable", self.faults[-1]))
        if student.others and not student.notebooks:
            self.faults.append(f"There is no notebook to read, only {student.others[0].path.name}.")

    def _add(self, work: Work) -> Work:
        self.work |= work
        self._entries = {name: self._entries.get(name, _Entry()) for name in self.work}
        return work

    def _read(self, file: File) -> None:
        notebook = read_notebook(file.read())
        work = work_in(notebook, file.path.name)
        if not work and not {*self.teachers} & (notebook.defined | notebook.checked):
            if is_start_page(notebook):
                return
            raise ValueError("It is a notebook, but has none of the course's exercises.")
        modules, twice = {}, []
        for module in self.student.modules_beside(file):
            with suppress(ValueError):
                modules[module.path.name] = module.read()
        for name in self._add(work | dict.fromkeys(self.teachers, TEACHERS)):
            entry, found = self._entries[name], versions(name, notebook, modules)
            if found and entry.tries:
                twice.append(name)
            entry.tries += [(program, modules) for program in found]
            entry.verdicts.append(self._without_running(name, notebook))
        if twice:
            self.notes.append(f"{file.path} also answers {', '.join(twice)}. The best answer counts.")

    def _without_running(self, name: str, notebook: Notebook) -> Verdict:
        if name in notebook.broken:
            return said("failed", f"`{name}` is not valid Python. {notebook.broken[name]}")
        if name not in notebook.defined:
            return said("unsolved", f"`{name}` is not in the notebook.")
        if self.known[name].bug_hunt:
            return said("unsolved", f"`{name}` is not yet mended: it is as the lesson gives it, bug and all.")
        return unsolved(name)

    def verdict_on(self, name: str) -> Verdict:
        """For an exercise of `work`."""
        if name not in self._best:
            entry, tried = self._entries[name], []
            self._best[name] = unsolved(name)  # while it is marked, in case two answers ask for each other
            deadline = monotonic() + MOST_SECONDS
            for verdict in self._tried(entry):
                tried.append(verdict)
                if verdict.result == "passed" or self.is_stopped or monotonic() > deadline:
                    break
            known = [verdict for verdict in entry.verdicts if verdict.result == "failed" or not tried]
            self._best[name] = min(tried + known, key=lambda verdict: RESULTS.index(verdict.result))
        return self._best[name]

    def _tried(self, entry: _Entry) -> Iterator[Verdict]:
        """Each version on our helpers, and then on the student's own, as `check` tries it."""
        for program, modules in entry.tries:
            yield self._judged(program, modules)
            own = {name: self._own(name, modules) for name in program.asks_for & self.known.keys()}
            if lent := {name: helper for name, helper in own.items() if helper}:
                yield self._judged(replace(program, lent=lent), modules)

    def _own(self, name: str, modules: Modules) -> Program | None:
        """What `yours` gave the student: from their my_tokenizer.py, or else from the notebook that has it."""
        with suppress(KeyError, SyntaxError, ValueError):
            kept = Program.of(name, as_imported(split(decode_source(modules[NAME]))[0]))
            if kept.definitions and self._judged(kept, modules).result == "passed":
                return kept
        return self.verdict_on(name).program if name in self.work else None

    def _judged(self, program: Program, modules: Modules) -> Verdict:
        try:
            return Judge(self.known[program.name], modules, tries_at_size=False, patience=LENIENCY)(program)
        except Exception as error:  # one answer must not stop the batch
            return said("unreadable", f"It could not be run ({type(error).__name__}: {error}).")

    def attempted(self) -> set[str]:
        return {name for name, entry in self._entries.items() if entry.tries}
