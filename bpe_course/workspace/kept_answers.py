"""The kept answers. Each is tried as it will stand in my_tokenizer.py, and so is each that it could harm."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..answers.cells import as_imported
from ..answers.judging import Judge
from ..answers.program import Program
from ..answers.slicing import Slicer, needed_for
from ..answers.statements import Statement, bound_in
from ..answers.verdict import Verdict
from ..exercises.catalogue import catalogue
from ..lessons import digest
from ..views.states import named
from .folder import modules_in
from .linking import Answer, closed, combined, fitted, meanings_in, opened, packages_needed
from .record import Record, labelled
from .tokenizer_file import NAME, TokenizerFile

FAILS = "does not pass its check."
verdicts: dict[str, dict[str, Verdict]] = defaultdict(dict)  # this kernel's, by exercise and then by digest


class KeptAnswers:
    """The kept answers: as the record has them, and as they stand in the file."""

    def __init__(self, folder: Path, record: Record) -> None:
        self.folder, self.record, self.file = folder, record, TokenizerFile.read(folder)
        self.linked = combined(record.answers)  # what the file would hold if the learner had not edited it

    @property
    def written(self) -> dict[str, str]:
        """Give the digests of the statements that were written to the file. A deleted file holds none."""
        return self.record.written if self.file.path.exists() else {}

    def fault_of(self, program: Program) -> str:
        """Say why lessons cannot run on a program, in words that complete "It ...", or give "".

        The record remembers the result for a program that passes, so that every screen says the same of it.
        """
        name, key = program.name, program.digest
        if name not in catalogue() or self.record.proven.get(name) == key:
            return ""
        if flaw := self.record.flaws.get(name, {}).get(key):
            return flaw
        if key not in verdicts[name]:
            judge = Judge(catalogue()[name], modules_in(self.folder), finds_cause=False)
            verdicts[name][key] = judge(program)
        verdict = verdicts[name][key]
        stands_alone = verdict.ran_whole and not any("yours" in s.needs for s in program.statements)
        if not (verdict.lets_go_on and stands_alone):
            return FAILS
        if verdict.flaw:
            self.record.flaws.setdefault(name, {})[key] = verdict.flaw
        else:
            self.record.proven[name] = key
        return verdict.flaw

    def versions(self, name: str) -> Iterator[Program]:
        """Yield the learner's answer as the file has it and then, if that differs, as it last passed."""
        in_file = _program(name, self.file.statements)
        if _is_learners(in_file):
            yield in_file
        if name in self.record.answers and (recorded := _program(name, self.linked)).digest != in_file.digest:
            yield recorded

    def why_not_in_file(self, name: str) -> str:
        """Say why the file lacks the answer that last passed, and what to do, or give "" if it has it."""
        own = [s for s in self.linked if name in s.binds and not s.is_ours]
        was_written = all(digest(statement.text) in self.written.values() for statement in own)
        if self.file.fault:
            return "" if was_written else f"`{NAME}` {self.file.fault}. Fix that, then check `{name}` again."
        if was_written and _is_learners(_program(name, self.file.statements)):
            return ""
        return f"It is missing from `{NAME}`. Check it again to put it there."

    def how_to_undo_edits(self, in_file: Program) -> str:
        """Say how to bring back the version that passed, naming the parts of it that the learner has edited."""
        written = set(self.written.values())
        edited = bound_in(s for s in in_file.statements if digest(s.text) not in written)
        delete = f"delete {named(sorted(edited))} from that file, and " if edited else ""
        return f"To go back to the version that passed, {delete}check `{in_file.name}` again."

    def add(self, program: Program) -> bool:
        """Put an answer into the record, and say whether it has a form that passes beside the other answers."""
        self.record.flaws.pop(program.name, None)  # a new check is a new chance to be quick enough
        on_ours = replace(program, lent={})
        return self._settle(program.name, [opened(program), closed(program), closed(on_ours)])

    def protect_others(self, name: str, before: Answer) -> Iterator[str]:
        """Let each answer that the new `name` harms keep the earlier `name`. Yield what to tell the learner."""
        for other, was in _programs(before, self.record.answers.keys() - {name}).items():
            now = _program(other, self.linked)
            if other not in catalogue() and now.digest != was.digest:  # its exercise has gone: take no risk
                self._settle(other, [list(was.statements)])
            elif self._is_harmed(was, now):
                self._settle(other, [list(was.statements)])
                yield f"Your kept `{other}` does not work as well with this `{name}`, so it keeps the earlier one."

    def _is_harmed(self, was: Program, now: Program) -> bool:
        if now.digest == was.digest or not (fault := self.fault_of(now)):
            return False
        return self.fault_of(was) not in (fault, FAILS)

    def _settle(self, name: str, forms: list[Answer]) -> bool:
        """Put the first of the forms that is sound into the record, or else the first that passes."""
        answers, exercises = self.record.answers, catalogue().keys() | self.record.answers.keys()
        others = combined({other: answer for other, answer in answers.items() if other != name})
        taken, passing = meanings_in(*others, *self.file.learners_own(self.written)), []
        for form in forms:
            trial = answers | {name: fitted(name, form, taken, exercises)}
            if not (fault := self.fault_of(_program(name, combined(trial)))):
                passing = [trial]
                break
            passing += [] if fault == FAILS else [trial]
        if passing:
            self.record.answers, self.linked = passing[0], combined(passing[0])
        return bool(passing)

    def write(self, name: str) -> Iterator[str]:
        """Bring the file up to date after `name` has passed. Yield what to tell the learner.

        Judging takes time, in which the learner may save an edit. So the file is read afresh, and nothing is
        judged between that reading and the writing.
        """
        while True:
            self.file = TokenizerFile.read(self.folder)
            if self.file.fault:
                return
            text, before = self.file.text, list(self.file.statements)
            set_aside = self.file.take(self.linked, self.written, restore=needed_for([name], self.linked))
            if self.file.text == text or self.file.write_unless_edited():
                break
        self.record.written = {label: digest(s.text) for label, s in labelled(self.linked).items()}
        in_file = _program(name, self.file.statements)
        if in_file.digest == _program(name, self.linked).digest:
            yield f"Kept in `{NAME}`."
        elif not self.fault_of(in_file):
            yield f"`{NAME}` keeps the `{name}` that you edited there."
        if packages_needed(in_file):
            yield _what_it_needs(in_file)
        if set_aside:
            yield f"What you had written there is now {named(set_aside)}."
        for other, was in _programs(before, catalogue().keys() - {name}).items():
            if self._is_harmed(was, _program(other, self.file.statements)):
                yield f"The `{other}` that you edited in `{NAME}` does not work as well with this `{name}`."


def _what_it_needs(program: Program) -> str:
    """Tell the learner which packages their function needs, and which of its names are the cause."""
    packages, names = packages_needed(program), sorted(program.definitions[-1].needs - {program.name})
    causes = [
        name for name in names if {*packages_needed(Program.of(name, program.statements))} & {*packages}
    ]
    because = f", because it uses {named(causes)}" if causes else ""
    return f"`{program.name}` works only where Python can import {named(packages)}{because}."


def _program(name: str, statements: Answer) -> Program:
    """Slice an answer out of a file's statements."""
    return Program.of(name, _slicer(tuple(statements)))


@lru_cache(8)
def _slicer(statements: tuple[Statement, ...]) -> Slicer:
    return Slicer(as_imported(statements))


def _programs(statements: Answer, names: Collection[str]) -> dict[str, Program]:
    """Slice out the learner's answers to these exercises. Each comes after the answers that it uses."""
    programs = filter(_is_learners, (_program(name, statements) for name in sorted(names)))
    return {program.name: program for program in sorted(programs, key=lambda each: len(each.statements))}


def _is_learners(program: Program) -> bool:
    return bool(program.definitions) and not program.definitions[-1].is_ours
