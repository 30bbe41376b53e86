"""Finding an answer among a kernel's cells, and what to say where only the kernel has all of it."""

import builtins
import re
from dataclasses import replace
from pathlib import Path

from ..answers.cells import imported_by, with_own_files
from ..answers.history import shell, statements_behind, statements_run
from ..answers.judging import Judge
from ..answers.program import Program, without_loans
from ..answers.statements import Statement, bound_in, lacking_in
from ..answers.verdict import Verdict, said, unsolved
from ..exercises.exercise import Exercise, Function
from ..exercises.functions import globals_used
from ..exercises.trial import is_stub
from ..workspace.folder import course_folder, modules_in
from ..workspace.kept_answers import verdicts
from ..workspace.tokenizer_file import NAME
from .lending import loans

MOVE = "Move what that line does into the answer's cell, as plain Python that reads no file and no earlier output."
HAND_IN = "relies on your `{}`. To have it marked, hand that file in too."
NOT_MARKED = "{}. You can go on with it here, but a teacher's marking would fail it."
GLANCE = 1 / 3  # of the usual patience, to see whether the live function fails in the same way


def judge_for(exercise: Exercise) -> Judge:
    """Make a judge that lets an answer import the learner's own Python files."""
    return Judge(exercise, modules_in(course_folder() or Path()))


def examine(exercise: Exercise, function: Function) -> tuple[Verdict, str]:
    """Judge the answer as a saved notebook would hold it. If that fails, try the live function too.

    Give the verdict and, if the answer is right but works only in this kernel, the reason for that.
    """
    if is_stub(function):
        return unsolved(exercise.name), ""
    judge, cells = judge_for(exercise), without_loans(exercise.name, statements_behind(function))
    program = Program.of(exercise.name, with_own_files(cells, judge.modules))
    if program.definitions:
        verdict, needs_own = _of_program(judge, program)
        if verdict.result in ("passed", "borrowed"):
            files = _to_hand_in(Program.of(exercise.name, cells), verdict, judge, needs_own)
            return verdict._replace(habits=(*map(HAND_IN.format, files), *verdict.habits)), ""
        glance = _of_live(replace(judge, finds_cause=False, tries_at_size=False, patience=GLANCE), function)
        is_whole = not lacking_in(program.statements) & globals_used(function).keys()
        is_alike = (
            (glance.result, glance.evidence) == (verdict.result, verdict.evidence) if glance else is_whole
        )
        if is_alike:
            return verdict, ""
    advice = f"`{exercise.name}` uses something that cannot be copied for checking. Let it work from its arguments."
    unmarked = replace(exercise, points=0)  # so that the verdict promises no points
    live = _of_live(replace(judge, exercise=unmarked), function) or said("failed", advice)
    return live, _only_here(program) if live.result == "passed" else ""


def _of_program(judge: Judge, program: Program) -> tuple[Verdict, bool]:
    """Judge it on our helpers, as marking would, and only then on the learner's. Say whether it needs theirs."""
    lent = {name: own for name in program.asks_for & loans.keys() if (own := loans[name].program)}
    verdict = _as_marked(judge, program)
    verdicts[program.name] = {program.digest: verdict}
    if lent and not verdict.lets_go_on:
        return _as_marked(judge, replace(program, lent=lent)), True
    return verdict._replace(program=verdict.program and replace(verdict.program, lent=lent)), False


def _as_marked(judge: Judge, program: Program) -> Verdict:
    """Judge it without what marking lacks. If it used any such thing, judge it again with that, and compare."""
    limited = replace(judge, as_marked=True)(program)
    if not limited.obstacle:
        return limited
    if limited.result == "passed":
        return judge(program)
    verdict = replace(judge, exercise=replace(judge.exercise, points=0))(program)  # so it promises no points
    if verdict.result != "passed":
        return verdict
    return verdict._replace(
        obstacle=limited.obstacle, habits=(NOT_MARKED.format(limited.obstacle), *verdict.habits)
    )


def _of_live(judge: Judge, function: Function) -> Verdict | None:
    try:
        return judge(function)
    except Exception:  # copying a live value can go wrong in any way
        return None


def _to_hand_in(written: Program, verdict: Verdict, judge: Judge, needs_own: bool) -> list[str]:
    """Name the learner's files that marking would need, besides the notebook."""
    # In the Program that ran, each `import *` has become an import of just the names that are used.
    statements = [*(s for s in written.statements if not s.is_star), *(verdict.program or written).statements]
    imported = imported_by("\n".join(statement.text for statement in statements), judge.modules)
    return sorted({*imported, *[NAME] * needs_own})


def _only_here(program: Program) -> str:
    """Say why the live function passes where its Program does not, and which line to move."""
    if not shell():
        return "Its source could not be read whole, so it cannot be marked either."
    opening = "It stops working when it is copied out of its notebook, so it cannot be marked either."
    ever = without_loans(program.name, statements_run(even_if_gone=True))
    whole = Program.of(program.name, ever)
    if gone := [statement for statement in whole.statements if statement not in program.statements]:
        where = "from a cell that has since been changed, cut or deleted"
        return f"{opening} It depends on the line `{_line(gone[-1])}`, {where}. Put that code in the answer's cell."
    if culprit := _culprit(whole, ever):
        return f"{opening} It depends on the line `{_line(culprit)}`. {MOVE}"
    return f"{opening} Define it, and all that it uses, in cells of the notebook."


def _line(statement: Statement) -> str:
    """Give the statement's first line, with a magic as the learner typed it."""
    line = statement.text.strip().partition("\n")[0].replace("`", "'")
    return re.sub(r"get_ipython\(\)\.run_\w+_magic\('(\w+)', '([^']*)'.*", r"%\1 \2", line)[:100]


def _culprit(program: Program, ever: list[Statement]) -> Statement | None:
    """Find the likeliest line that the live function relies on, and that its Program lacks or cannot run."""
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
    """Pick the statements whose text has one of the names, even if only inside a string."""
    return [statement for statement in statements if names & set(re.findall(r"\w+", statement.text))]
