"""Which variables a statement may change in place, itself or through the functions that it calls."""

import ast
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from types import MappingProxyType

from .statements import REMEMBERED, Statement, declared_global, nodes_in


def _methods(*kinds: type) -> set[str]:
    return {name for kind in kinds for name in dir(kind) if not name.startswith("_")}


CHANGING_METHODS = (
    _methods(list, set, deque, OrderedDict, Counter)
    - _methods(tuple, frozenset, MappingProxyType)
    - {"elements", "fromkeys", "most_common", "total"}
) | {"register", "seed", "write", "__setitem__"}
CHANGING_VERBS = ("add_", "load_", "read_", "set_")  # as in a library's `parser.add_argument`
CHANGING_FUNCTIONS = {"setattr", "heapify", "heappush", "heappop", "insort", "shuffle", "next"}  # their first
ACTING = (ast.stmt, ast.Call, ast.Subscript, ast.Attribute)
VIEWS = {"get", "items", "setdefault", "values"}  # methods that give a part of their object, and no copy


class Changes:
    """`of[n]` holds the variables that statement `n` may change. A function is known by its name alone."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self._functions: dict[str, list[ast.FunctionDef]] = defaultdict(list)
        self._effects: dict[ast.FunctionDef, tuple[set[str], bool]] = {}
        for node in (node for statement in statements for node in nodes_in(statement.tree)):
            if isinstance(node, ast.FunctionDef):
                self._functions[node.name].append(node)
            elif isinstance(node, ast.ClassDef):
                starts = [part for part in node.body if getattr(part, "name", "") == "__init__"]
                self._functions[node.name] += [part for part in starts if isinstance(part, ast.FunctionDef)]
        aliases: dict[str, set[str]] = {}
        self.of = [self._in([statement.tree], aliases) for statement in statements]

    def by_functions_in(self, statement: Statement) -> set[str]:
        """Give the variables that the statement's functions may change when they are called."""
        functions = (node for node in nodes_in(statement.tree) if isinstance(node, ast.FunctionDef))
        return {name for function in functions for name in self._effect(function)[0]}

    def _in(self, block: Sequence[ast.stmt], aliases: dict[str, set[str]]) -> set[str]:
        """Give the variables that a block may change, and note in `aliases` which variables share a value."""
        changed = set()
        for node in chain.from_iterable(map(_acting_at_once, block)):
            for name in filter(None, map(_variable, self._touched_by(node))):
                changed |= {name, *aliases.get(name, ())}
            match node:
                case ast.Assign(targets, value):
                    _note_aliases(targets, value, aliases)
                case ast.For(target, value):
                    _note_aliases([target], value, aliases)
        return changed

    def _touched_by(self, node: ast.AST) -> Iterator[ast.expr]:
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                yield node
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method.startswith(CHANGING_VERBS):
                yield owner
            case ast.Call(called, arguments, keywords):
                yield from self._touched_by_call(called, [*arguments, *(each.value for each in keywords)])
            case ast.FunctionDef(decorator_list=decorators) | ast.ClassDef(decorator_list=decorators):
                for decorator in decorators:
                    is_call = isinstance(decorator, ast.Call)
                    yield from self._touched_by(decorator if is_call else ast.Call(decorator, [], []))
                if bases := getattr(node, "bases", []):
                    yield from self._touched_by_call(ast.Name("__init_subclass__"), bases)

    def _touched_by_call(self, called: ast.expr, arguments: list[ast.expr]) -> Iterator[ast.expr]:
        name = getattr(called, "attr", "") or getattr(called, "id", "")
        owner = [called.value] if isinstance(called, ast.Attribute) else []
        if name in CHANGING_METHODS:
            yield from owner
        if name in CHANGING_FUNCTIONS:
            yield from arguments[:1]
        for function in self._functions.get(name, ()):
            outside, changes_arguments = self._effect(function)
            yield from map(ast.Name, outside)
            if changes_arguments and function.name != "__init__":
                yield from owner or arguments

    def _effect(self, function: ast.FunctionDef) -> tuple[set[str], bool]:
        """Give the global variables that a function may change, and whether it may change an argument."""
        if function not in self._effects:
            self._effects[function] = set(), False  # while this is worked out, in case it calls itself
            nodes = nodes_in(function)
            parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
            local = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
            inner = [node for node in nodes if isinstance(node, ast.FunctionDef)]  # it may return one
            changed = self._in([line for each in inner for line in each.body], {})
            outside = (changed - parameters - local) | declared_global(function)
            self._effects[function] = outside, bool(changed & parameters)
        return self._effects[function]


def _note_aliases(targets: list[ast.expr], value: ast.expr, aliases: dict[str, set[str]]) -> None:
    """Note shared values: after `a = b = table[0]`, a change to `a` also changes `b` and `table`."""
    sources = {_variable(part) for part in getattr(value, "elts", [value])} - {""}
    wholes = sources.union(*(aliases.get(source, ()) for source in sources))
    twins = {target.id for target in targets if isinstance(target, ast.Name)}
    for part in (part for target in targets for part in ast.walk(target)):
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            aliases[part.id] = wholes | twins


@lru_cache(REMEMBERED)
def _acting_at_once(statement: ast.stmt) -> list[ast.AST]:
    return [node for node in _run_at_once(statement) if isinstance(node, ACTING)]


def _run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _run_at_once(child)


def _variable(node: ast.expr) -> str:
    """Name the variable that an expression reaches into, such as `table` for `table[0].rows`, or give ""."""
    match node:
        case ast.Name(name):
            return name
        case ast.Subscript(whole) | ast.Attribute(whole):
            return _variable(whole)
        case ast.Call(ast.Attribute(whole, method)) if method in VIEWS:
            return _variable(whole)
    return ""
