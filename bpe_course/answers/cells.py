"""The statements of an IPython cell, and of the learner's own files that it imports from."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import decode_source

from .slicing import needed_for
from .statements import Statement, bound_in, parse, split, unused

Modules = Mapping[str, bytes]  # the Python files beside a notebook, by name

AROUND_A_CELL = re.compile(r"\A(\s*)%%(time|capture|prun)\b.*")  # the rest runs as it would without them
AROUND_A_LINE = re.compile(r"(?m)^([ \t]*(?:\w[\w, ]*= *)?)%time +")


def statements_in(cell: str) -> list[Statement]:
    """Give a cell's statements, splitting at semicolons and between imported names. Raises SyntaxError."""
    code = AROUND_A_CELL.sub(r"\1", cell).lstrip("\n")
    try:
        whole = split(code)[0]
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        whole = split(TransformerManager().transform_cell(AROUND_A_LINE.sub(r"\1", code)))[0]
    return [part for statement in whole for part in _taken_apart(statement)]


def _taken_apart(statement: Statement) -> Iterator[Statement]:
    nodes = parse(statement.text).body if ";" in statement.text or statement.is_import else [statement.tree]
    for node in nodes:
        match node:
            case ast.ImportFrom("__future__"):  # hints are never evaluated in a Program
                parts: list[ast.stmt] = []
            case ast.ImportFrom(module, names, level):
                parts = [ast.ImportFrom(module, [alias], level) for alias in names]
            case ast.Import(names):
                parts = [ast.Import([alias]) for alias in names]
            case ast.If(test, body) if ast.unparse(test) == "__name__ == '__main__'":  # true in a notebook
                parts = body
            case _ if len(nodes) > 1:
                parts = [node]
            case _:
                yield replace(statement, text=re.sub(r"\b\w+\.yours\(", "yours(", statement.text))
                return
        yield from (replace(statement, text=ast.unparse(part) + "\n") for part in parts)


def as_imported(statements: Sequence[Statement]) -> list[Statement]:
    """Give a file's statements, without the part that runs only when the file is run as a script."""
    return [
        part
        for statement in statements
        if not (isinstance(statement.tree, ast.If) and "__name__" in ast.unparse(statement.tree.test))
        for part in _taken_apart(statement)
    ]


def imported_by(code: str, modules: Modules) -> list[str]:
    """Name the learner's files that this code may import, and those that they import in turn."""
    found, texts = list[str](), [code]
    for text in texts:  # the list grows as files are found
        lines = " ".join(line.partition("#")[0] for line in text.splitlines() if "import" in line)
        new = sorted({f"{word}.py" for word in re.findall(r"\w+", lines)} & modules.keys() - {*found})
        found += new
        texts += [modules[name].decode(errors="replace") for name in new]
    return found


def with_own_files(statements: Sequence[Statement], modules: Modules) -> list[Statement]:
    """Replace each `from mine import name` by the code that it imports, so that an answer stands alone."""
    taken = bound_in(statements)
    return [part for statement in statements for part in _copied_in(statement, modules, taken) or [statement]]


def _copied_in(statement: Statement, modules: Modules, taken: set[str]) -> list[Statement]:
    if not isinstance(tree := statement.tree, ast.ImportFrom) or statement.is_star:
        return []
    alias, copied = tree.names[0], []
    with suppress(KeyError, SyntaxError, ValueError):
        source = decode_source(modules[f"{tree.module}.py"])
        copied = needed_for([alias.name], as_imported(split(source)[0]))
    new_names = {name: unused(name, taken) for name in bound_in(s for s in copied if not s.is_import)}
    for old, new in (new_names | {alias.name: alias.asname or alias.name}).items():
        copied = [part.renamed(old, new) for part in copied]
        taken.add(new)
    return copied
