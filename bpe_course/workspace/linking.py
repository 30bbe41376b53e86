"""Putting answers from many notebooks into the one namespace of my_tokenizer.py.

In that file, an answer that calls `merge` normally gets whichever `merge` the file holds: it is "open".
A "closed" answer carries its own copy of the `merge` that it passed with.
"""

import ast
import builtins
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from ..answers.changes import Changes
from ..answers.program import FROM_THE_COURSE, Program, calls_of_yours
from ..answers.slicing import needed_for
from ..answers.statements import OURS, Statement, bound_in, lacking_in, nodes_in, split, unused
from ..exercises.catalogue import catalogue
from ..exercises.solutions import imports, plain_source

Answer = list[Statement]
Answers = Mapping[str, Answer]  # by exercise
Meanings = dict[str, list[str]]  # for each name, the statements that have a say in its value


def opened(program: Program) -> Answer:
    """Give the program's statements, without those that fetch another exercise's function."""
    known = catalogue().keys() - {program.name}
    answer = [part for statement in program.statements for part in _without_yours(statement)]
    answer = [s for s in answer if not (s.binds & known and _fetches_ours(s))]
    answer = needed_for([program.name], answer, FROM_THE_COURSE)
    if "display" in lacking_in(answer):  # a notebook has it without an import
        answer.insert(0, Statement("display = print\n"))
    return answer


def closed(program: Program) -> Answer:
    """Give the program's statements, after those of the functions that `yours` lent it."""
    answers = {name: closed(lent) for name, lent in program.lent.items()}
    return needed_for([program.name], combined(answers | {program.name: opened(program)}))


def _without_yours(statement: Statement) -> list[Statement]:
    """Replace `yours("merge")` by the plain name `merge`, and drop what then says only `merge = merge`."""
    if not calls_of_yours(statement.tree):
        return [statement]
    tree = statement.tree
    text = ast.unparse(tree)
    for call in calls_of_yours(tree):
        names = ", ".join(map(ast.literal_eval, call.args))
        text = text.replace(ast.unparse(call), f"({names})")
    match Statement(text).tree:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            pairs = list(zip(targets, values))
        case ast.Assign([target], ast.Name() as value):
            pairs = [(target, value)]
        case _:
            return [Statement(text + "\n")]
    sides = [(ast.unparse(target), ast.unparse(value)) for target, value in pairs]
    return [Statement(f"{left} = {right}\n") for left, right in sides if left != right]


def _fetches_ours(statement: Statement) -> bool:
    is_plain_import = statement.text.startswith("from bpe_core.plain import") and " as " not in statement.text
    return statement.is_ours or is_plain_import


def _our_version(name: str) -> Answer:
    exercise = catalogue()[name]
    return split("\n".join([*imports(exercise), OURS, plain_source(exercise)]))[0]


def _guarded(answer: Answer) -> Answer:
    """Put a `try` around each statement that would fail where only Python itself is installed."""
    at_risk: set[str] = set()
    result = []
    for statement in answer:
        is_at_risk = bool(_packages([statement.tree]) or _needs_but_for_hints(statement) & at_risk)
        result.append(statement.guarded() if is_at_risk else statement)
        if is_at_risk or statement.needs_later & at_risk:
            at_risk |= statement.binds
    return result


def packages_needed(program: Program) -> list[str]:
    """Name the packages, other than Python's own, without which the program's function does not work."""
    used = {name for s in program.statements for name in _needs_but_for_hints(s) | s.needs_later}
    needed = [s for s in program.statements if not s.is_import or s.binds & {*used, program.name}]
    return sorted(_packages(node for statement in needed for node in nodes_in(statement.tree)))


def _packages(nodes: Iterable[ast.AST]) -> set[str]:
    """Name the packages, other than Python's own, that these nodes import."""
    modules = []
    for node in nodes:
        match node:
            case ast.Import(aliases):
                modules += [alias.name for alias in aliases]
            case ast.ImportFrom(str(module)):
                modules.append(module)
    return {module.partition(".")[0] for module in modules} - sys.stdlib_module_names


def _needs_but_for_hints(statement: Statement) -> set[str]:
    """Give the names that must exist for the statement to run. A function's type hints are not evaluated."""
    if not isinstance(tree := statement.tree, ast.FunctionDef):
        return statement.needs
    parts = [*tree.decorator_list, *tree.args.defaults, *filter(None, tree.args.kw_defaults)]
    return {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}


def fitted(name: str, answer: Answer, theirs: Meanings, exercises: Collection[str]) -> Answer:
    """Rename each helper whose name means something else: in `theirs`, in Python itself, or as an exercise."""

    def clashes(helper: str, meaning: list[str]) -> bool:
        if helper in theirs:
            return theirs[helper] != meaning
        return helper in exercises or (helper != "display" and hasattr(builtins, helper))

    while True:
        helpers = meanings_in(*answer)
        if not (old := [helper for helper in helpers if helper != name and clashes(helper, helpers[helper])]):
            break
        new = unused(f"{old[0]}_for_{name}", [*theirs, *helpers])
        answer = _renamed(answer, old[0], new)  # its callers may now differ too
    shared = bound_in(answer) & {*exercises} - {name}
    return needed_for([name], answer, shared) if shared else answer


def _renamed(answer: Answer, old: str, new: str) -> Answer:
    """Rename a helper. If it is called `zip`, say, lines that use Python's own `zip` before it stay as they are."""
    start = next(n for n, statement in enumerate(answer) if old in bound_in([statement]))
    return [s if n < start and old in s.needs_at_once else s.renamed(old, new) for n, s in enumerate(answer)]


@lru_cache(256)
def meanings_in(*statements: Statement) -> Meanings:
    changes = Changes(statements)
    meanings: Meanings = {name: [] for name in sorted(bound_in(statements))}
    for statement, changed in zip(statements, changes.of):
        for name in (statement.binds | changed | changes.by_functions_in(statement)) & meanings.keys():
            if statement.meaning.partition(".")[0] != f"import {name}":  # that is one module, whoever asks
                meanings[name].append(statement.meaning)
    return meanings


def combined(answers: Answers) -> Answer:
    """Give the statements of all the answers, each once and after what it needs. Our versions fill the gaps."""
    known, placed, begun = catalogue(), dict[tuple[str, int], Statement](), set()
    exercises, meanings = known.keys() | answers.keys(), Meanings()

    def place(name: str) -> None:
        if name not in begun and (name in answers or not known[name].secret):
            begun.add(name)
            answer = answers.get(name) or _our_version(name)
            for other in sorted(lacking_in(answer) & exercises | bound_in(answer) & answers.keys()):
                place(other)
            answer = fitted(name, answer, meanings, exercises)
            meanings.update(meanings_in(*answer))
            for key, statement in keyed(answer):
                placed.setdefault(key, statement)

    for name in answers:
        place(name)
    return _guarded(list(placed.values()))


def keyed(statements: Sequence[Statement]) -> Iterator[tuple[tuple[str, int], Statement]]:
    """Give each statement with a key that tells one `rows.append(0)` from the next."""
    seen: Counter[str] = Counter()
    for statement in statements:
        seen[statement.meaning] += 1
        yield (statement.meaning, seen[statement.meaning]), statement
