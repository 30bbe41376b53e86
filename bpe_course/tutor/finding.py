"""Finding an answer among a kernel's cells, and what to say where only the kernel has all of it."""

import builtins
import re
from dataclasses import replace
from pathlib import Path

from ..answers.cells import with_own_files
from ..answers.history import shell, statements_behind, statements_run
from ..answers.judging import Judge
from ..answers.program import Program
from ..answers.statements import Statement, bound_in, lacking_in
from ..answers.verdict import Verdict, said, unsolved
from ..exercises.exercise import Exercise, Function
from ..exercises.functions import globals_used
from ..exercises.trial import is_stub
from ..workspace.folder import course_folder, modules_in
from ..workspace.kept_answers import verdicts
from ..workspace.tokenizer_file import NAME
from .lending import lent_here

MOVE = "Move what that line does into this cell, as plain Python that reads no file and no earlier output."
GLANCE = 1 / 3  # of the usual patience, to see whether the live function fails in the same way


def examine(exercise: Exercise, function: Function) -> tuple[Verdict, list[str]]:
    """The verdict on what a saved notebook would hold, and the reasons for which `grade` could differ."""
    if is_stub(function):
        return unsolved(exercise.name), []
    judge, cells = Judge(exercise, modules_in(course_folder() or Path())), statements_behind(function)
    program = Program.of(exercise.name, with_own_files(cells, judge.modules))
    if program.definitions:
        verdict, needs_own = _of_program(judge, program)
        if verdict.result in ("passed", "borrowed"):
            return verdict, _to_hand_in(Program.of(exercise.name, cells), judge, needs_own)
        glance = _of_live(replace(judge, finds_cause=False, tries_at_size=False, patience=GLANCE), function)
        is_whole = not lacking_in(program.statements) & globals_used(function).keys()
        is_alike = (
            (glance.result, glance.evidence) == (verdict.result, verdict.evidence) if glance else is_whole
        )
        if is_alike:
            return verdict, []
    advice = f"`{exercise.name}` uses something that cannot be copied for checking. Let it work from its arguments."
    live = _of_live(judge, function) or said("failed", advice)
    return live, [_only_here(program)] if live.result == "passed" and shell() else []


def _of_program(judge: Judge, program: Program) -> tuple[Verdict, bool]:
    """First on our helpers, as when the notebook is handed in alone. Also gives whether it needs the learner's."""
    lent = {name: lent_here[name] for name in program.asks_for & lent_here.keys()}
    verdict = verdicts[program.name, program.digest] = judge(program)
    if lent and not verdict.lets_go_on:
        return judge(replace(program, lent=lent)), True
    return verdict._replace(program=verdict.program and replace(verdict.program, lent=lent)), False


def _of_live(judge: Judge, function: Function) -> Verdict | None:
    try:
        return judge(function)
    except Exception:  # copying a live value can go wrong in any way
        return None


def _to_hand_in(program: Program, judge: Judge, needs_own: bool) -> list[str]:
    imported = {f"{s.meaning.split()[1]}.py" for s in program.statements if s.is_import}
    files = sorted(imported & judge.modules.keys() | ({NAME} if needs_own else set()))
    return [
        f"`{program.name}` relies on your `{file}`. To have it marked, hand that file in too."
        for file in files
    ]


def _only_here(program: Program) -> str:
    opening = f"But `{program.name}` passes only in this kernel, so it can be neither kept nor marked."
    ever = statements_run(even_if_gone=True)
    whole = Program.of(program.name, ever)
    if gone := [statement for statement in whole.statements if statement not in program.statements]:
        where = "from a cell that has since been changed, cut or deleted"
        return (
            f"{opening} It depends on the line `{_line(gone[-1])}`, {where}. Move that code into this cell."
        )
    if culprit := _culprit(whole, ever):
        return f"{opening} It depends on the line `{_line(culprit)}`. {MOVE}"
    return f"{opening} Define it, and all that it uses, in cells of this notebook."


def _line(statement: Statement) -> str:
    """Its first line, with a magic as the learner typed it."""
    line = statement.text.strip().partition("\n")[0].replace("`", "'")
    return re.sub(r"get_ipython\(\)\.run_\w+_magic\('(\w+)', '([^']*)'.*", r"%\1 \2", line)[:100]


def _culprit(program: Program, ever: list[Statement]) -> Statement | None:
    """The line that the live function seems to owe something to, and the Program lacks or cannot run."""
    taken = program.statements
    lacking = lacking_in(taken) - {"yours", "display", *vars(builtins)} if taken else {program.name}
    values = [s for s in taken if not s.body and not s.is_import]
    left_out = [s for s in reversed(ever) if s not in taken and not s.body]
    left_out = [s for s in left_out if not s.needs & {"check", program.name}]  # those only try the answer
    likeliest_first = [
        *_mentioning(lacking, left_out),
        *(s for s in values if s.needs & lacking),
        *_mentioning(bound_in(values), left_out),
        *(s for s in left_out if lacking and s.needs & {"get_ipython", "exec", "globals"}),
        *values,
        *reversed(taken),
    ]
    return likeliest_first[0] if likeliest_first else None


def _mentioning(names: set[str], statements: list[Statement]) -> list[Statement]:
    """Even inside a string."""
    return [statement for statement in statements if names & set(re.findall(r"\w+", statement.text))]
