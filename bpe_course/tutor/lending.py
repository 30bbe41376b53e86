"""`yours`: the learner's own functions where they have them, and ours where not."""

import io
import re
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import wraps
from pathlib import Path
from typing import Any

from ..answers.program import Program
from ..answers.soundness import PRINTS
from ..exercises.catalogue import find
from ..exercises.exercise import Function
from ..views.feedback import whose
from ..workspace.folder import course_folder
from ..workspace.keeping import passed_here
from ..workspace.kept_answers import KeptAnswers
from ..workspace.linking import closed
from ..workspace.record import Record, changing
from ..workspace.tokenizer_file import NAME

PRINTING = re.compile(r"print|display|stdout|stderr|tqdm")

lent_here: dict[str, Program] = {}  # what `yours` last gave, where it was the learner's


def yours(*names: str) -> Any:
    """The functions of these exercises, with a notice of whose each is. One name gives the function itself."""
    from IPython.display import display

    if not (exercises := [find(name) for name in names]):
        raise ValueError('Name exercises of the lessons, as in yours("count_pairs", "merge").')
    remarks: list[str] = []
    found = {exercise.name: own(exercise.name, remarks) for exercise in exercises}
    if lacking := [each.name for each in exercises if each.secret and not found[each.name]]:
        raise ValueError(
            f"{lacking[0]} has not passed its check, and the course has no version of it to lend."
        )
    theirs = [name for name, function in found.items() if function]
    display(whose(theirs, [name for name in found if name not in theirs], list(dict.fromkeys(remarks))))
    functions = [found[exercise.name] or exercise.solution for exercise in exercises]
    return functions[0] if len(functions) == 1 else tuple(functions)


def own(name: str, remarks: list[str] | None = None, even_if_flawed: bool = False) -> Function | None:
    """The learner's function, if they have one that is sound. `remarks` gains the reason for any that is not."""
    remarks = [] if remarks is None else remarks
    lent_here.pop(name, None)
    verdict, live = passed_here.get(name, (None, None))
    if verdict and verdict.flaw and not even_if_flawed:
        remarks.append(f"Your `{name}` {verdict.flaw}")
        return None
    if verdict and not verdict.program:
        return _quiet(live) if live and PRINTS in verdict.habits else live
    folder = course_folder()
    for program in [verdict.program] if verdict else _kept(name, folder, remarks) if folder else []:
        with suppress(Exception, SystemExit), redirect_stdout(io.StringIO()):
            assert program
            function = program.function()
            lent_here[name] = program
            may_print = any(PRINTING.search(statement.meaning) for statement in closed(program))
            return _quiet(function) if may_print else function
    return None


def _kept(name: str, folder: Path, remarks: list[str]) -> Iterator[Program]:
    """The file's version, and then the one that last passed, if they are sound."""
    kept_answers = KeptAnswers(folder, Record.read(folder))
    if kept_answers.file.fault:
        remarks.append(f"`{NAME}` {kept_answers.file.fault}, so it is not used.")
    known_before = kept_answers.record.proven.get(name)
    for where, program in kept_answers.versions(name):
        if fault := kept_answers.fault_of(program):
            remarks.append(f"The `{name}` {where} {fault}")
            continue
        if known_before != program.digest and not kept_answers.record.fault:
            with suppress(OSError), changing(folder) as record:
                record.proven[name] = program.digest
        yield program


def _quiet(function: Function) -> Function:
    @wraps(function)
    def quiet(*arguments: Any, **named: Any) -> Any:
        with redirect_stdout(io.StringIO()) as unseen, redirect_stderr(unseen):
            return function(*arguments, **named)

    return quiet
