"""Slips in Python that can be seen in the code. One is named when undoing it makes every case pass."""

import ast
from collections.abc import Iterator

from .edits import Edit, rewritten, variables, without

RETURN_IN_LOOP = "This `return` is inside the loop, so it leaves before the later rounds have run."
SET_IN_LOOP = "`{}` starts afresh in every round. Set it once, before the loop."
THROWN_AWAY = "The result of this call is thrown away. Keep it: `{} = ...`."
ZERO = "`{A}` counts as false when it is 0 or empty, and here that is a real value."
IDENTITY = "`is` asks whether two things are the very same object. To compare values, use `==` or `!=`."
IN_PLACE = "This method changes `{A}` in place, and gives back `None`. Call it on a line of its own."
TAKEN_APART = "This takes `{B}` apart and adds its parts. `append` adds it whole."
REPLACED = "This replaces what was there, where it should add to it."
ONLY_KEYS = "A dictionary gives only its keys here. `.values()` gives the values, and `.items()` both."
NO_KEY = "With no `key=`, `{old}` compares the items themselves. What should it compare?"

SLIPS = [  # what was written, what was meant, and the difference
    ("A // B", "A / B", "`//` rounds down. Use `/`."),
    ("A.split(' ')", "A.split()", '`split(" ")` cuts at each single space, and nowhere else. Use `split()`.'),
    ("bytes(A)", "bytes([A])", "`{old}` makes that many zero bytes. For one byte, write `bytes([{A}])`."),
    ("A is B", "A == B", IDENTITY),
    ("A is not B", "A != B", IDENTITY),
    ("A == B", "tuple(A) == tuple(B)", "A list never equals a tuple, even with the same items."),
    ("not A", "A is None or A is False", ZERO),
    ("A or B", "B if A is None or A is False else A", ZERO),
    ("return A.sort()", "return sorted(A)", IN_PLACE),
    ("return A.reverse()", "return A[::-1]", IN_PLACE),
    ("C = A.append(B)", "C = A + [B]", IN_PLACE),
    ("A.append(B)", "A.extend([] + B)", "`append` adds a whole list as one item. `+=` adds its items."),
    ("A.extend(B)", "A.append(B)", TAKEN_APART),
    ("A += B", "A.append(B)", TAKEN_APART),
    ("A = B", "A = B.copy()", "`=` makes no copy: `{A}` and `{B}` are one thing under two names."),
    ("A = B", "A = B if B == [] else [B]", "A list is wanted here, with `{B}` as its one item."),
    ("A = B", "A += B", REPLACED),
    ("A[B] = C", "A[B] = A.get(B, 0) + C", REPLACED),
    ("A.update(B)", "A.update((key, A.get(key, 0) + n) for key, n in B.items())", REPLACED),
    ("max(A)", "A.index(max(A))", "`max` gives the largest value itself, and its position is wanted."),
]


def slips(tree: ast.Module) -> Iterator[Edit]:
    """Yield an edit for each place in the code where a known slip may have been made."""
    nodes, names = [node for node in ast.walk(tree) if isinstance(node, ast.expr | ast.stmt)], variables(tree)
    for node in nodes:
        match node:
            case ast.For() | ast.While():
                yield from _misplaced(node)
            case ast.If(test) | ast.IfExp(test) if isinstance(test, ast.Name | ast.Call | ast.Subscript):
                yield from rewritten([test], "A", "A is not None and A is not False", ZERO)
            case ast.Expr(ast.Call(ast.Name("print"), [value])):
                yield Edit(node, f"return {ast.unparse(value)}", "Printing is not returning.", node.lineno)
            case ast.Expr(ast.Call() as call):
                for name in [
                    each.id for each in ast.walk(call) if isinstance(each, ast.Name) and each.id in names
                ]:
                    yield Edit(node, f"{name} = {ast.unparse(call)}", THROWN_AWAY.format(name), node.lineno)
            case ast.Call(ast.Name("max" | "min")):
                for key in ["len", *(f"{name}.{method}" for name in names for method in ("get", "index"))]:
                    yield from rewritten([node], "C(A)", f"C(A, key={key})", NO_KEY)
    for view in "A.values()", "A.items()":
        yield from rewritten(list(_gone_through(tree)), "A", view, ONLY_KEYS)
    for written, meant, difference in SLIPS:
        yield from rewritten(nodes, written, meant, difference)


def _gone_through(tree: ast.Module) -> Iterator[ast.expr]:
    """Yield each expression that is looped over or passed to a call.

    What `in` searches is left out, because `x in d.values()` can pass merely by never being true.
    """
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.comprehension):
            yield node.iter
        elif isinstance(node, ast.Call):
            yield from node.args


def _misplaced(loop: ast.For | ast.While) -> Iterator[Edit]:
    """Yield edits that move the loop's last `return`, or its first assignment, out of the loop."""
    first, last = loop.body[0], loop.body[-1]
    if isinstance(last, ast.If) and last.orelse:
        last = last.orelse[-1]
    if isinstance(last, ast.Return):
        yield Edit(loop, f"{without(loop, last)}\n{ast.unparse(last)}", RETURN_IN_LOOP, last.lineno)
    if isinstance(first, ast.Assign):
        advice = SET_IN_LOOP.format(ast.unparse(first.targets[0]))
        yield Edit(loop, f"{ast.unparse(first)}\n{without(loop, first)}", advice, first.lineno)
