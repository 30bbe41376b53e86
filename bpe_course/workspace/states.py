"""The one place that works out the state of an exercise, for `check`, `yours`, the start page and `status`."""

from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..answers.program import Program
from ..exercises.catalogue import find
from ..views.states import Kind, State
from .folder import cell_setting, copy_of
from .kept_answers import FAILS, KeptAnswers
from .record import Record, changing
from .tokenizer_file import NAME

NO_REASON_RECORDED = "Run its cell again, and the check will say why."  # an older record holds only the pass

unrecorded = Record()  # this kernel's checks that no record holds, as happens outside a course folder


class Standing(NamedTuple):
    """An exercise's state, with the kept version that goes with it."""

    state: State
    program: Program | None  # the version that lessons run on or, failing that, one that at least passes
    is_sound: bool  # lessons can run on `program`


def standings(folder: Path | None, names: Iterable[str]) -> dict[str, Standing]:
    """Work out where each exercise stands. A kept version that has never been judged is judged now, once."""
    if not folder:
        return {name: standing(name, None) for name in names}
    record = Record.read(folder)
    before, kept = deepcopy((record.proven, record.flaws)), KeptAnswers(folder, record)
    found = {name: standing(name, kept) for name in names}
    if (record.proven, record.flaws) != before and not record.fault:
        with suppress(OSError), changing(folder) as latest:
            if latest.answers == record.answers:  # or else another kernel knows better
                latest.proven, latest.flaws = record.proven, record.flaws
    return found


def standing(name: str, kept: KeptAnswers | None) -> Standing:
    """Work out where one exercise stands, from its last check and its kept versions."""
    record = kept.record if kept else unrecorded
    check = unrecorded.checks.get(name) or record.checks.get(name)
    has_passed = name in record.passed or name in unrecorded.passed
    faults = [(program, kept.fault_of(program)) for program in kept.versions(name)] if kept else []
    passing = [(program, fault) for program, fault in faults if fault != FAILS]
    program, flaw = min(passing, key=lambda pair: bool(pair[1]), default=(None, ""))
    is_sound = bool(program) and not flaw
    earlier = (
        " Later lessons use the version that you kept earlier." if is_sound and not find(name).secret else ""
    )

    if check and not check.passes:
        kind, headline, reason = Kind.FAILS, _fails_now(name, has_passed) + earlier, check.problem
    elif check and check.problem:
        kind, headline, reason = Kind.NOT_KEPT, f"`{name}` passes, but is not kept.", check.problem + earlier
    elif not faults and not has_passed:
        kind, headline, reason = Kind.NOT_TRIED, "", ""
    elif faults and not program:
        kind, headline = Kind.FAILS, _fails_now(name, has_passed)
        reason = f"The version that you kept {FAILS}"
    elif absence := kept.why_not_in_file(name) if kept and faults else NO_REASON_RECORDED:
        kind, headline, reason = Kind.NOT_KEPT, f"`{name}` passes, but is not kept.", absence
    elif flaw:
        kind, headline = Kind.NOT_BUILT_ON, f"`{name}` is kept, but later lessons build on ours."
        reason = f"Yours {flaw}"
    elif kept and (fault_in_file := faults[0][1]):
        kind, headline = Kind.KEPT, f"`{name}` is kept, but lessons do not use your edits in `{NAME}`."
        reason = f"With those edits, it {fault_in_file} {kept.how_to_undo_edits(faults[0][0])}"
    else:
        kind, headline, reason = Kind.KEPT, "", ""

    earns = kind is not Kind.FAILS and (check.earns if check else name in record.answers)
    state = State(name, kind, headline, reason, has_passed, earns)
    return Standing(_with_cell(state, kept.folder) if kept and headline else state, program, is_sound)


def _fails_now(name: str, has_passed: bool) -> str:
    if not has_passed:
        return f"`{name}` fails now."
    points = find(name).points
    lost = f", so it no longer earns its {points} points" if points > 1 else ""
    return f"`{name}` passed before, but fails now{lost}."


def _with_cell(state: State, folder: Path) -> State:
    """Add the place of the cell that sets the exercise. A teacher's own exercise has no known place."""
    if not (found := cell_setting(state.name)):
        return state
    lesson, cell = found
    return replace(
        state,
        lesson=f"lesson {lesson.number}" if lesson.number else "the project",
        link=f"{copy_of(lesson, folder).name}#cell-id={cell['id']}",
    )
