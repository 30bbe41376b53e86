"""Small changes that show where a fault is. They do not show why, so the learner is told only where."""

import ast
import builtins
from collections.abc import Iterator
from itertools import permutations, product

from .edits import Edit, rewritten, variables, without

LOOK = "Look at `{old}` in this line: one small change there makes every case pass."
NEEDLESS = "It passes without `{}`."
INDENTED = "It passes with this line indented less, so that it comes after its block."

ALIKE = [  # any of a row may have been written for another
    ["A == B", "A != B", "A < B", "A <= B", "A > B", "A >= B"],
    ["A in B", "A not in B", "B in A"],
    ["A and B", "A or B", "B and A"],
    ["A + B", "A - B", "A * B", "A / B", "A // B", "B + A", "B - A", "B / A"],
    ["A += B", "A -= B", "A *= B", "A = B"],
    ["A, B", "B, A"],
    ["C(A, B)", "C(B, A)"],
    ["max", "min"],
    ["break", "continue"],
    ["-1", "0", "1", "2", "3"],
    ["len(A)", "len(A) - 1", "len(A) + 1"],
    ["range(A)", "range(A - 1)", "range(A + 1)"],
    ["A", "-A"],
]


def changes(tree: ast.Module) -> Iterator[Edit]:
    """Yield many small edits of the code, such as another operator, another variable or a part left out."""
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.expr | ast.stmt)]
    for node in nodes:
        for code, part in _shortened(node):
            yield Edit(node, code, NEEDLESS.format(part), node.lineno)
        if isinstance(node, ast.For | ast.While | ast.If):
            last = (node.orelse or node.body)[-1]
            yield Edit(node, f"{without(node, last)}\n{ast.unparse(last)}", INDENTED, last.lineno)
    names = sorted(
        {node.id for node in nodes if isinstance(node, ast.Name)} - {"A", "B", "C", *dir(builtins)}
    )
    swaps = [swap for row in ALIKE for swap in permutations(row, 2)]
    for old, new in [*swaps, *product(names, variables(tree))]:
        yield from rewritten(nodes, old, new, LOOK)


def _shortened(node: ast.expr | ast.stmt) -> Iterator[tuple[str, str]]:
    """Yield the node's code with one part left out, together with that part."""
    match node:
        case ast.Call(ast.Attribute(thing, method), []):
            yield ast.unparse(thing), f".{method}()"
        case ast.Call(ast.Name(function), [thing, *_]):
            yield ast.unparse(thing), function
        case ast.Compare():
            yield from ((always, ast.unparse(node)) for always in ("True", "False"))
        case ast.Assign() | ast.AugAssign() | ast.Expr() | ast.Break() | ast.Continue():
            yield "pass", ast.unparse(node)
