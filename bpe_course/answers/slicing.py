"""The one slicer: of a kernel's cells, a saved notebook or a file, the statements that some names need.

No slicer of Python is complete. What this one misses does no harm, as a slice counts only once it has passed.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from .changes import Changes
from .statements import DEFINITIONS, Statement

ALWAYS_BIND = (*DEFINITIONS, ast.ImportFrom, ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Delete)


def needed_for(
    names: Iterable[str], statements: Sequence[Statement], given: Collection[str] = ()
) -> list[Statement]:
    """Pick, in order, the statements that give `names` their final values. Names in `given` need none."""
    return Slicer(statements).needed_for(names, given)


class Slicer:
    """Statements in the order that they ran, known by their places in that order."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = statements
        self.binding: dict[str, list[int]] = defaultdict(list)
        self.changing: dict[str, list[int]] = defaultdict(list)
        self.stars = [place for place, statement in enumerate(statements) if statement.is_star]
        for place, (statement, changed) in enumerate(zip(statements, Changes(statements).of)):
            for name in statement.binds:
                self.binding[name].append(place)
            for name in changed:
                self.changing[name].append(place)

    def needed_for(
        self, names: Iterable[str], given: Collection[str] = (), end: int | None = None
    ) -> list[Statement]:
        """Pick, in order, the statements that give `names` the values that they have before the place `end`."""
        wanted = set(names)
        end = len(self.statements) if end is None else end
        waiting = {(name, end, end) for name in wanted}  # a name, where it is read, and where it is used
        seen: set[tuple[str, int, int]] = set()
        taken: dict[int, set[int]] = defaultdict(set)  # by where they are used
        while waiting:
            seen.add(need := waiting.pop())
            name, read, used = need
            for place in [] if name in given else {*self._making(name, read, used, wanted)} - taken[used]:
                taken[used].add(place)
                waiting |= self._needs_of(place, used) - seen
        return [self.statements[place] for place in sorted(set().union(*taken.values()))]

    def _needs_of(self, place: int, used: int) -> set[tuple[str, int, int]]:
        """Give the names that a statement reads, and when. A function's body reads them when it is used."""
        statement = self.statements[place]
        now = statement.needs_at_once
        if not isinstance(statement.tree, DEFINITIONS):
            now = now | (statement.needs_later - statement.binds)
        at_once = {(name, place, time) for name in now for time in (place, used)}
        return at_once | {(name, used, used) for name in statement.needs_later}

    def _making(self, name: str, read: int, used: int, wanted: set[str]) -> list[int]:
        """Find the statements that bind `name` before it is read, and those that go on to change its value."""
        binding = [place for place in self.binding[name] if place < read]
        if not binding and not hasattr(builtins, name):  # the cells may have run in another order
            binding = [place for place in self.binding[name] if place > read][:1]
            used = len(self.statements) if binding else used
        sure = [place for place in binding if isinstance(self.statements[place].tree, ALWAYS_BIND)]
        start, last = max(sure, default=-1), max(binding, default=-1)
        stop = min([used, *(place for place in self.binding[name] if place > last)])
        binding = [p for p in binding if p == last or (p >= start and not self.statements[p].is_stub)]
        changes = [place for place in self.changing[name] if start < place < stop]
        if name not in wanted:  # trying the answer out may fill a cache, and is no part of it
            changes = [place for place in changes if not self.statements[place].needs_at_once & wanted]
        return binding + changes + [place for place in self.stars if start < place < read]
