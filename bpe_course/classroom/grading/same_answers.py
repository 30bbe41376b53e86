"""Finding project answers that are the same in two submissions, apart from comments, layout and names."""

import ast
import builtins
import inspect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from bpe_core import plain

from ...answers.program import Program
from ...answers.statements import Statement, split
from ...exercises.catalogue import our_exercises
from ...exercises.solutions import plain_source
from ...lessons import lessons
from .reading import read_notebook
from .reports import Report
from .study.rubric import project
from .submissions import Student

FEWEST_NODES = 80  # of syntax, or about seven lines. Two people may well write a shorter answer alike.
NAMING = {"id", "arg", "name", "names"}  # the fields of a node that name a variable or a function
IGNORED = {"ctx", "annotation", "returns", "type_comment", "kind"}

Shape = tuple[tuple[object, ...], ...]  # one item for each node of a statement's syntax


class SameAnswers(NamedTuple):
    """Some students, and the stages of the project to which they all gave the same answer."""

    students: tuple[str, ...]
    stages: list[str]


def same_answers(reports: Sequence[Report]) -> list[SameAnswers]:
    """Give each set of students who have an answer in common. Those with the most such answers come first."""
    authors: dict[tuple[str, frozenset[Shape]], list[Student]] = defaultdict(list)
    for report in reports:
        for mark in report.marks:
            if mark.lesson == "project" and mark.answer and mark.verdict.result in ("passed", "failed"):
                shapes = frozenset(_shape(s) for s in _statements_of_stage(mark.answer)) - _course_shapes()
                if sum(map(len, shapes)) >= FEWEST_NODES:
                    authors[mark.exercise, shapes].append(report.student)
    stages: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for (stage, _), students in authors.items():
        if any(_handed_in_apart(*two) for two in combinations(students, 2)):
            stages[tuple(student.name for student in students)].append(stage)
    found = (SameAnswers(students, names) for students, names in stages.items())
    return sorted(found, key=lambda same: -len(same.stages))


def _handed_in_apart(one: Student, other: Student) -> bool:
    """Say whether two students have no notebook in common, as the members of a group do."""
    return {file.path for file in one.notebooks}.isdisjoint(file.path for file in other.notebooks)


def _statements_of_stage(answer: Program) -> list[Statement]:
    """Give the stage's function and its helpers, but not the other stages that it calls."""
    binding = defaultdict(list)
    for statement in answer.statements:
        for name in () if statement.is_import else statement.binds:
            binding[name].append(statement)
    found, seen = list(binding[answer.name]), set(project().exercises)
    for statement in found:  # the list grows as helpers are found
        found += [helper for name in statement.needs - seen for helper in binding[name]]
        seen |= statement.needs
    return found


@cache
def _course_shapes() -> set[Shape]:
    """Give the shapes of all the code that the lessons show, which anyone may have pasted."""
    statements = split(inspect.getsource(plain))[0]
    for lesson in lessons():
        statements += read_notebook(lesson.path.read_bytes()).statements
    for exercise in our_exercises().values():
        if not exercise.secret:
            with suppress(OSError, TypeError):
                statements += split(plain_source(exercise))[0]
    return set(map(_shape, statements))


@lru_cache(1024)
def _shape(statement: Statement) -> Shape:
    """Give a statement's syntax, with a number for each name in the order that the names first appear."""
    nodes = list(_nodes(statement.tree))
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)} | statement.binds
    numbers: dict[str, int] = {}

    def described(field: str, value: object) -> object:
        if isinstance(value, list):
            return tuple(described(field, item) for item in value if not _is_remark(item))
        if isinstance(value, ast.AST):
            return ast.AST  # it has an item of its own
        if field in NAMING and isinstance(value, str) and (value in own or not hasattr(builtins, value)):
            return numbers.setdefault(value, len(numbers))
        return value

    return tuple((type(node), *(described(*field) for field in _fields(node))) for node in nodes)


def _nodes(tree: ast.AST) -> Iterator[ast.AST]:
    """Give the nodes of a tree, without docstrings and type hints."""
    waiting = [tree]
    for node in waiting:
        yield node
        for _, value in _fields(node):
            children = value if isinstance(value, list) else [value]
            waiting += [child for child in children if isinstance(child, ast.AST) and not _is_remark(child)]


def _fields(node: ast.AST) -> list[tuple[str, object]]:
    if isinstance(node, ast.keyword):  # its name changes when a helper's argument is renamed
        return [("value", node.value)]
    return [(field, value) for field, value in ast.iter_fields(node) if field not in IGNORED]


def _is_remark(node: object) -> bool:
    """Say whether a node is a docstring, or another constant that stands alone and does nothing."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
