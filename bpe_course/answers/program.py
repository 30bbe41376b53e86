"""An answer as source: the statements that its name needs, in their order."""

import __future__

import ast
import linecache
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..exercises.catalogue import find
from ..exercises.exercise import Function
from ..lessons import digest
from .slicing import Slicer
from .statements import Statement, compiled, nodes_in

FROM_THE_COURSE = ("yours", "check")  # a Program is lent what it asks `yours` for, and checks nothing


@dataclass(frozen=True)
class Program:
    name: str
    statements: tuple[Statement, ...]
    lent: Mapping[str, "Program"] = field(default_factory=dict)  # what `yours` gives it, where not ours

    @classmethod
    def of(cls, name: str, among: Sequence[Statement] | Slicer, end: int | None = None) -> "Program":
        slicer = among if isinstance(among, Slicer) else Slicer(among)
        return cls(name, tuple(slicer.needed_for([name], FROM_THE_COURSE, end)))

    @property
    def definitions(self) -> list[Statement]:
        """Give the statements that bind the exercise's name."""
        return [statement for statement in self.statements if self.name in statement.binds]

    @property
    def is_only_lent(self) -> bool:
        """Say whether it takes its function from `yours`, and does not define it itself."""
        return any(map(_is_loan, self.definitions[-1:]))

    @property
    def asks_for(self) -> set[str]:
        """Name the exercises whose functions it asks `yours` for."""
        calls = (call for statement in self.statements for call in calls_of_yours(statement.tree))
        return {ast.literal_eval(name) for call in calls for name in call.args}

    @property
    def digest(self) -> str:
        """Give a fingerprint that ignores comments, layout, and the order of plain functions and imports."""
        anywhere = {s for s in self.statements if s.is_import or (s.body and not s.needs_at_once)}
        in_order = [statement.meaning for statement in self.statements if statement not in anywhere]
        lent = sorted(program.digest for program in self.lent.values())
        return digest("\n".join([*sorted(statement.meaning for statement in anywhere), *in_order, *lent]))

    def namespace(self) -> dict[str, Any]:
        """Give the variables that exist before its first statement runs."""

        def yours(*names: str) -> Any:
            found = [
                self.lent[name].function() if name in self.lent else find(name).solution for name in names
            ]
            return found[0] if len(found) == 1 else tuple(found)

        return {"__name__": "__main__", "yours": yours, "display": print}

    def function(self) -> Function:
        """Run the statements here, apart from any notebook's variables, and give the function."""
        names = self.namespace()
        for statement in self.statements:
            run(statement, names)
        function: Function = names[self.name]
        return function


def calls_of_yours(tree: ast.AST) -> list[ast.Call]:
    """Find the calls of `yours` whose arguments are written out, as in `yours("merge")`."""
    calls = (node for node in nodes_in(tree) if isinstance(node, ast.Call))
    named = (call for call in calls if getattr(call.func, "id", "") == "yours")
    return [call for call in named if all(isinstance(name, ast.Constant) for name in call.args)]


def _is_loan(statement: Statement) -> bool:
    """Say whether the statement is a line such as `merge = yours("merge")`."""
    return isinstance(tree := statement.tree, ast.Assign) and tree.value in calls_of_yours(tree)


def without_loans(name: str, statements: Sequence[Statement]) -> list[Statement]:
    """Let `name` mean the learner's own answer, even if a later line such as `merge = yours("merge")` took it."""
    result = list(statements)
    for place in reversed([n for n, statement in enumerate(statements) if name in statement.binds]):
        if not _is_loan(statements[place]):
            return result
        result[place] = statements[place].renamed(name, f"lent_{name}")
    return list(statements)  # there is no answer but the loan


def file_of(statement: Statement) -> str:
    """Give a file name under which tracebacks and `inspect` find the statement, numbered as in its cell."""
    source = "\n" * (statement.line - 1) + statement.text
    file = f"<answer {digest(source)}-{statement.line}>"
    linecache.cache[file] = len(source), None, [line + "\n" for line in source.split("\n")], file
    return file


def run(statement: Statement, names: dict[str, Any]) -> None:
    """Run a statement without evaluating its type hints, so that it means the same in every Python."""
    file = file_of(statement)
    exec(compiled("".join(linecache.getlines(file)), file, __future__.annotations.compiler_flag), names)
