"""What happens after a check: the verdict is recorded, and an answer that passed is kept."""

from pathlib import Path

from ..answers.cells import with_own_files
from ..answers.history import statements_behind
from ..answers.judging import Judge
from ..answers.program import Program
from ..answers.verdict import Verdict
from ..exercises.catalogue import catalogue
from ..exercises.exercise import Function
from ..views.markup import Html
from .folder import course_folder, modules_in
from .kept_answers import Judging, KeptAnswers
from .record import DAMAGED, UNREADABLE, changing
from .tokenizer_file import NAME

BEGUN_AGAIN = "Your progress record was damaged, so a new one is begun."

passed_here: dict[str, tuple[Verdict, Function]] = {}  # what last passed in this kernel


def record_check(name: str, function: Function, verdict: Verdict, judge: Judging | None = None) -> str:
    """Returns what to tell the learner. A full disk, say, must not stop a lesson."""
    if verdict.lets_go_on:
        passed_here[name] = verdict, function
    if not (folder := course_folder()):
        return ""
    try:
        with changing(folder) as record:
            if record.fault == UNREADABLE:
                return f"{UNREADABLE} Nothing was changed. Run this cell again in a moment."
            record.latest = name
            if verdict.lets_go_on and name not in record.passed:
                record.passed.append(name)
            said = list(KeptAnswers(folder, record, judge).keep(verdict.program)) if verdict.program else []
    except Exception as error:
        return f"It could not be kept in `{NAME}`: {error}" if verdict.lets_go_on else ""
    return " ".join([*said, BEGUN_AGAIN if record.fault == DAMAGED else record.fault]).strip()


def remember(name: str, function: Function, passed: bool) -> str:
    """As `check` does, but with a verdict of your own, which is taken on trust. Returns a sentence, or ""."""
    trusted = Verdict("passed" if passed else "failed", "", Html())
    modules = modules_in(course_folder() or Path())
    program = Program.of(name, with_own_files(statements_behind(function), modules))
    if passed and name in catalogue():
        found = Judge(catalogue()[name], modules, finds_cause=False, tries_at_size=False)(program)
        if found.result == "borrowed" and not found.lets_go_on:
            return f"{found.diagnosis} {record_check(name, function, found)}".strip()
    kept = trusted._replace(program=program) if passed and program.definitions else trusted
    return record_check(name, function, kept, lambda _: trusted)
