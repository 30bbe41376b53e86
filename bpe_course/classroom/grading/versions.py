"""Every way to read a saved notebook's answer. Cells get copied and moved, so there may be several."""

import ast
from collections.abc import Iterator, Sequence

from ...answers.cells import Modules, with_own_files
from ...answers.program import Program, without_loans
from ...answers.slicing import Slicer
from ...answers.statements import Statement, bound_in
from ...exercises.catalogue import our_exercises
from .assignment import as_given, is_as_given
from .reading import Notebook


def versions(name: str, notebook: Notebook, modules: Modules) -> list[Program]:
    """Give the answer as the cells last ran, which is what `check` saw, and then as the cells stand."""
    orders = [with_own_files(order, modules) for order in (notebook.as_run, notebook.statements) if order]
    found = (program for order in orders for program in _in_order(name, [*_lost(name, order), *order]))
    return list({program.statements: program for program in found}.values())


def _lost(name: str, statements: Sequence[Statement]) -> Iterator[Statement]:
    """Give the lesson's imports and our answers, to replace cells that are gone or are not valid Python."""
    present = bound_in(statements) | {name}
    for given in as_given(name):
        if given.is_import and not given.binds & present:
            yield given
    for other in sorted(bound_in(as_given(name)) & our_exercises().keys() - present):
        yield Statement(f"{other} = yours({other!r})\n")


def _in_order(name: str, statements: list[Statement]) -> Iterator[Program]:
    """Give each version, the latest first: as it is at its check, at the notebook's end, and where it is defined."""
    written = bound_in(s for s in statements if s.body and not _is_unwritten(s))
    statements = [s for s in statements if not (_is_unwritten(s) and s.binds & written)]
    statements = without_loans(name, statements) if name in written else statements
    places = [n for n, statement in enumerate(statements) if name in statement.binds]
    places = places or [n for n, statement in enumerate(statements) if statement.is_star][-1:]
    checks = [n for n, statement in enumerate(statements) if f"check({name})" in statement.meaning]
    for place, following in reversed(list(zip(places, [*places[1:], len(statements)]))):
        own_checks = [n for n in checks if place < n < following]
        if _is_answer(statements[place], is_checked=bool(own_checks), is_only=len(places) == 1):
            slicer = Slicer([s for n, s in enumerate(statements) if n <= place or n not in places])
            for end in [*reversed(own_checks), None, place + 1]:
                yield Program.of(name, slicer, end)


def _is_answer(statement: Statement, is_checked: bool, is_only: bool) -> bool:
    """Say whether a statement is meant as an answer. A fetched function is one only if it is then checked."""
    if "yours" in statement.needs_at_once:
        return is_checked
    if statement.is_import:
        return is_checked or is_only
    return not _is_unwritten(statement) and not isinstance(statement.tree, ast.Delete)


def _is_unwritten(statement: Statement) -> bool:
    return statement.is_stub or is_as_given(statement)
