"""An edit to a function, and finding the places for one by a pattern."""

import ast
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any, NamedTuple


class Edit(NamedTuple):
    """One change to a function's code, with the advice to give if it makes every case pass."""

    node: ast.expr | ast.stmt
    code: str  # takes the node's place
    advice: str
    line: int


def rewritten(nodes: Sequence[ast.expr | ast.stmt], old: str, new: str, advice: str) -> Iterator[Edit]:
    """Yield an edit to `new` for each node that fits the pattern `old`.

    In the patterns, A, B and C stand for any expression. `advice` can quote them, as in {A}.
    """
    statement = ast.parse(old).body[0]
    pattern = statement.value if isinstance(statement, ast.Expr) else statement
    for node in nodes:
        parts: dict[str, str] = {}
        if _fits(pattern, node, parts):
            code = re.sub(r"\b[ABC]\b", r"({\g<0>})", new).format(**parts)
            yield Edit(node, code, advice.format(old=ast.unparse(node), **parts), node.lineno)


def variables(tree: ast.Module) -> list[str]:
    """The names of the code's own variables and arguments."""
    assigned = [n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    arguments = [n.arg for n in ast.walk(tree) if isinstance(n, ast.arg)]
    return sorted({*assigned, *arguments} - {"A", "B", "C"})


def replaced(tree: ast.AST, old: ast.AST, code: str) -> Any:
    """Change `tree` so that `code` takes the place of the node `old`, which may come from a copy of `tree`."""

    class Editor(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            if type(node) is not type(old) or any(
                getattr(node, at) != getattr(old, at) for at in old._attributes
            ):
                return self.generic_visit(node)
            return ast.parse(code, mode="eval").body if isinstance(node, ast.expr) else ast.parse(code).body

    return Editor().visit(tree)


def without(block: ast.stmt, statement: ast.stmt) -> str:
    """The code of `block`, with `pass` in place of one statement."""
    return ast.unparse(replaced(deepcopy(block), statement, "pass"))


def _fits(pattern: Any, node: Any, parts: dict[str, str]) -> bool:
    """Whether `node` fits `pattern`. `parts` receives the code that A, B and C stand for."""
    if isinstance(pattern, ast.Name) and pattern.id in ("A", "B", "C") and isinstance(node, ast.expr):
        parts[pattern.id] = ast.unparse(node)
        return True
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, ast.AST):
        return all(_fits(value, getattr(node, field), parts) for field, value in ast.iter_fields(pattern))
    if isinstance(pattern, list):
        return len(pattern) == len(node) and all(_fits(a, b, parts) for a, b in zip(pattern, node))
    return bool(pattern == node)
