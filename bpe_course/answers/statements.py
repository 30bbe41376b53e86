"""Python source as a list of top-level statements, each of which knows the names that it binds and needs."""

import ast
import dis
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from inspect import CO_NEWLOCALS
from itertools import count
from textwrap import indent
from types import CodeType, FunctionType
from typing import Any, TypeVar

from ..exercises.functions import names_used
from ..exercises.trial import is_stub

OURS = "# The course's version, not yours."
GUARD = "except (ImportError, NameError):\n    pass  # only the functions that use this need it installed\n"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>")
REMEMBERED = 1024
T = TypeVar("T")


def _by_text(method: Callable[["Statement"], T]) -> "cached_property[T]":
    """Make a property that is worked out once for each text, as every check reads the same statements again."""
    return cached_property(lru_cache(REMEMBERED)(method))


@dataclass(frozen=True)
class Statement:
    """One top-level statement, as whole lines of source. The comment OURS is part of the statement under it."""

    text: str
    above: str = field(default="", compare=False)  # the comments and blank lines since the statement before
    line: int = field(default=1, compare=False)  # where it begins in its cell or file

    def __reduce__(self) -> tuple[Any, ...]:
        return Statement, (self.text, self.above, self.line)  # without what is cached

    @_by_text
    def tree(self) -> ast.stmt:
        """Parse the statement. The `try` that `guarded` adds is left out."""
        node = parse(self.text).body[0]
        return node.body[0] if isinstance(node, ast.Try) and self.text.endswith(GUARD) else node

    @_by_text
    def code(self) -> CodeType:
        return compiled(self.text, "<statement>")

    @_by_text
    def meaning(self) -> str:
        """Give the statement's text without its comments or layout."""
        return ast.unparse(self.tree)

    @_by_text
    def binds(self) -> set[str]:
        binding = "STORE_NAME", "STORE_GLOBAL", "DELETE_NAME"
        return {step.argval for step in dis.get_instructions(self.code) if step.opname in binding}

    @_by_text
    def needs_at_once(self) -> set[str]:
        """Give the names that the statement reads as it runs."""
        return set(_read_before_set(self.code)) - {"__name__", "__annotations__"}

    @_by_text
    def needs_later(self) -> set[str]:
        """Give the global names that its functions read when they are called."""
        return {name for code in _functions_in(self.code) for name in names_used(code)}

    @property
    def needs(self) -> set[str]:
        return self.needs_at_once | self.needs_later

    @property
    def is_ours(self) -> bool:
        return self.text.startswith(OURS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.tree, IMPORTS)

    @property
    def is_star(self) -> bool:
        return isinstance(self.tree, ast.ImportFrom) and self.tree.names[0].name == "*"

    @_by_text
    def is_stub(self) -> bool:
        own = (code for code in _functions_in(self.code) if code.co_name in self.binds)
        is_function = isinstance(self.tree, ast.FunctionDef)
        return is_function and any(is_stub(FunctionType(code, {})) for code in own if not code.co_freevars)

    @_by_text
    def body(self) -> list[str]:
        """Give a function's body without its docstring, comments or layout. Other statements have no body."""
        if not isinstance(self.tree, ast.FunctionDef):
            return []
        has_docstring = ast.get_docstring(self.tree) is not None
        return [ast.dump(node) for node in self.tree.body[has_docstring:]]

    def guarded(self) -> "Statement":
        """Put it in a `try`, so that a missing package does not stop the rest of its file."""
        if self.text.endswith(GUARD):
            return self
        mark = f"{OURS}\n" if self.is_ours else ""
        return Statement(f"{mark}try:\n{indent(self.meaning, '    ')}\n{GUARD}")

    def renamed(self, old: str, new: str) -> "Statement":
        """Rename the variable `old` to `new`. Attributes, strings and comments stay as they are."""
        if old == new or old not in self.binds | self.needs | declared_global(self.tree):
            return self
        lines = self.text.encode().split(b"\n")  # the parser counts columns in bytes
        for row, column, pattern, instead in sorted(_mentions(parse(self.text), old, new), reverse=True):
            before, after = lines[row - 1][:column], lines[row - 1][column:]
            lines[row - 1] = before + re.sub(pattern, instead, after.decode(), count=1).encode()
        return replace(self, text=b"\n".join(lines).decode())


def _runs_at_once(code: CodeType) -> bool:
    """Say whether the code runs where it is defined, as a class's body or a comprehension does."""
    return not code.co_flags & CO_NEWLOCALS or code.co_name in COMPREHENSIONS


def _read_before_set(code: CodeType) -> Iterator[str]:
    known = set()
    for step in dis.get_instructions(code):
        if step.opname == "STORE_NAME":
            known.add(step.argval)
        elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in known:
            yield step.argval
        elif isinstance(step.argval, CodeType) and _runs_at_once(step.argval):
            yield from set(_read_before_set(step.argval)) - known


def _functions_in(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _functions_in(inner) if _runs_at_once(inner) else [inner]


@lru_cache(REMEMBERED)
def nodes_in(tree: ast.AST) -> list[ast.AST]:
    return list(ast.walk(tree))


@lru_cache(REMEMBERED)
def declared_global(tree: ast.AST) -> set[str]:
    return {name for node in nodes_in(tree) if isinstance(node, ast.Global) for name in node.names}


def _mentions(tree: ast.AST, old: str, new: str) -> Iterator[tuple[int, int, str, str]]:
    """Give, for each mention of `old`, the row and column to search from, a pattern, and its replacement."""
    for node in ast.walk(tree):
        if isinstance(node, ast.alias) and (node.asname or node.name) == old:
            yield node.lineno, node.col_offset, rf"^[\w.]+(\s+as\s+{old})?", f"{node.name} as {new}"
        elif (
            (isinstance(node, ast.Name) and node.id == old)
            or (isinstance(node, ast.arg) and node.arg == old)
            or (isinstance(node, DEFINITIONS) and node.name == old)
            or (isinstance(node, ast.Global | ast.Nonlocal) and old in node.names)
        ):
            yield node.lineno, node.col_offset, rf"\b{old}\b", new


def parse(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # the learner saw them when the cell ran
        return ast.parse(source)


def compiled(source: str, filename: str, flags: int = 0) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        code: CodeType = compile(source, filename, "exec", flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    return code


def split(source: str) -> tuple[list[Statement], str]:
    """Give the statements of `source`, and the comments after the last one. Raises SyntaxError."""
    compiled(source, "<source>")  # some faults, such as a stray `return`, get past the parser
    lines = [line + "\n" for line in source.removesuffix("\n").split("\n")]
    found: list[Statement] = []
    done = 0
    for node in parse(source).body:
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())]) - 1
        end = node.end_lineno or node.lineno
        if start < done:  # after a semicolon
            found[-1] = replace(found[-1], text=found[-1].text + "".join(lines[done:end]))
        else:
            if start > done and lines[start - 1].startswith(OURS):
                start -= 1
            found.append(Statement("".join(lines[start:end]), "".join(lines[done:start]), start + 1))
        done = end
    return found, "".join(lines[done:])


def bound_in(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.binds | declared_global(statement.tree)}


def lacking_in(statements: Iterable[Statement]) -> set[str]:
    """Give the names that the statements read but do not bind, including Python's own, such as `len`."""
    listed = list(statements)
    return {name for statement in listed for name in statement.needs} - bound_in(listed)


def unused(name: str, taken: Iterable[str]) -> str:
    """Give `name`, or else the first of `name_2`, `name_3`, ... that is not taken."""
    names = set(taken)
    return next(new for n in count(1) if (new := f"{name}_{n}" if n > 1 else name) not in names)
