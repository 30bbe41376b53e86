"""The kept answers. Each is tried as it will stand in my_tokenizer.py, and so is each that it could harm."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from ..answers.cells import as_imported
from ..answers.judging import Judge
from ..answers.program import Program
from ..answers.slicing import Slicer, needed_for
from ..answers.verdict import Verdict
from ..exercises.catalogue import catalogue
from ..lessons import digest
from .folder import modules_in
from .linking import Answer, Answers, closed, combined, fitted, meanings_in, opened
from .record import Record, labelled
from .tokenizer_file import NAME, TokenizerFile

Judging = Callable[[Program], Verdict]

FAILS = "does not pass its check."
verdicts: dict[tuple[str, str], Verdict] = {}  # of this kernel, by exercise and digest


class KeptAnswers:
    """The kept answers: as the record has them, and as they stand in the file."""

    def __init__(self, folder: Path, record: Record, judge: Judging | None = None) -> None:
        self.folder, self.record, self.file = folder, record, TokenizerFile.read(folder)
        self.written = record.written if self.file.path.exists() else {}
        self._judge = judge or self._as_the_lessons_do

    def _as_the_lessons_do(self, program: Program) -> Verdict:
        key = program.name, program.digest
        if key not in verdicts:
            exercise = catalogue()[program.name]
            verdicts[key] = Judge(exercise, modules_in(self.folder), finds_cause=False)(program)
        return verdicts[key]

    def fault_of(self, program: Program) -> str:
        """Why lessons cannot run on it, completing "It ...", or "". One that is sound is judged only once."""
        if self.record.proven.get(program.name) == program.digest:
            return ""
        verdict = self._judge(program)
        stands_alone = verdict.ran_whole and not any("yours" in s.needs for s in program.statements)
        fault = verdict.flaw if verdict.lets_go_on and stands_alone else FAILS
        if not fault and verdict.feedback:
            self.record.proven[program.name] = program.digest
        return fault

    def in_record(self, name: str) -> Program:
        return _as_in_file(name, self.record.answers)

    def versions(self, name: str) -> Iterator[tuple[str, Program]]:
        """The learner's answer in the file and, if that is another, in the record. Each comes with its place."""
        in_file = Program.of(name, as_imported(self.file.statements))
        if _is_learners(in_file):
            yield f"in `{NAME}`", in_file
        if name in self.record.answers and (recorded := self.in_record(name)).digest != in_file.digest:
            yield "that last passed", recorded

    def keep(self, program: Program) -> Iterator[str]:
        """Keep it, in a form that passes. Yields what to tell the learner."""
        name, before = program.name, _programs(combined(self.record.answers))
        on_ours = replace(program, lent={})
        if not self._settle(name, [opened(program), closed(program), closed(on_ours)]):
            yield f"It is not kept, as it would not pass in `{NAME}`. Restart the kernel, and mend any cell that fails."
            return
        now = _programs(combined(self.record.answers))
        for other, was in before.items():
            if other != name and other in now and self._is_harmed(was, now[other]):
                self._settle(other, [list(was.statements)])
                now = _programs(combined(self.record.answers))
                yield f"Your kept `{other}` does not work as well with this `{name}`, so it keeps the earlier one."
        if self.file.fault:
            yield f"`{NAME}` {self.file.fault}. Mend that and run this cell again, to keep `{name}` there."
        else:
            yield from self._write(name)

    def _is_harmed(self, was: Program, now: Program) -> bool:
        if now.digest == was.digest or not (fault := self.fault_of(now)):
            return False
        return self.fault_of(was) not in (fault, FAILS)

    def _settle(self, name: str, forms: list[Answer]) -> bool:
        """Put the first of the forms that is sound into the record, or else the first that passes."""
        answers, exercises = self.record.answers, catalogue().keys() | self.record.answers.keys()
        others = combined({other: answer for other, answer in answers.items() if other != name})
        taken, passing = meanings_in(others + self.file.learners_own(self.written)), []
        for form in forms:
            trial = answers | {name: fitted(name, form, taken, exercises)}
            if not (fault := self.fault_of(_as_in_file(name, trial))):
                passing = [trial]
                break
            passing += [] if fault == FAILS else [trial]
        self.record.answers = passing[0] if passing else answers
        return bool(passing)

    def _write(self, name: str) -> Iterator[str]:
        wanted = combined(self.record.answers)
        text, before = self.file.text, _programs(self.file.statements)
        set_aside = self.file.take(wanted, self.written, restore=needed_for([name], wanted))
        now, recorded = _programs(self.file.statements), Program.of(name, as_imported(wanted))
        is_edited = name in now and now[name].digest != recorded.digest
        fails = is_edited and self.fault_of(now[name]) == FAILS
        if self.file.text != text:
            self.file.write()
        self.record.written = {label: digest(statement.text) for label, statement in labelled(wanted).items()}
        if fails:
            yield f"With your edits in `{NAME}`, `{name}` does not pass there. Lessons use this version."
        else:
            yield f"`{NAME}` keeps the `{name}` that you edited there." if is_edited else f"Kept in `{NAME}`."
        if set_aside:
            yield f"What you had written there is now `{'`, `'.join(set_aside)}`."
        for other, was in before.items():
            if other != name and other in now and self._is_harmed(was, now[other]):
                yield f"The `{other}` that you edited in `{NAME}` does not work as well with this `{name}`."


def _as_in_file(name: str, answers: Answers) -> Program:
    return Program.of(name, as_imported(combined(answers)))


def _programs(statements: Answer) -> dict[str, Program]:
    """Each of the learner's answers among a file's statements, after those that it uses."""
    slicer, known = Slicer(as_imported(statements)), catalogue()
    programs = [Program.of(name, slicer) for name in list(slicer.binding) if name in known]
    in_order = sorted(filter(_is_learners, programs), key=lambda each: len(each.statements))
    return {program.name: program for program in in_order}


def _is_learners(program: Program) -> bool:
    return bool(program.definitions) and not program.definitions[-1].is_ours
