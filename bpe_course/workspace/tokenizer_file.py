"""my_tokenizer.py: reading it, and writing answers into it around the learner's own edits."""

import ast
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import webencodings

from bpe_core.storage import write_whole

from ..answers.cells import as_imported
from ..answers.slicing import Slicer
from ..answers.statements import DEFINITIONS, Statement, bound_in, nodes_in, split, unused
from ..lessons import digest
from .linking import Answer, keyed

NAME = "my_tokenizer.py"
OPENING = '''"""My tokenizer: the functions that I wrote in the byte pair encoding course.

`check` keeps each one here when it passes, with whatever it needs. Edits made here are kept too.
"""
'''
HINTS_AS_TEXT = Statement("from __future__ import annotations\n", above="\n")


@dataclass
class TokenizerFile:
    """The statements of the file. If it cannot be read, `fault` says why, and it must not be written."""

    path: Path
    statements: list[Statement] = field(default_factory=list)
    tail: str = ""
    fault: str = ""
    as_read: bytes = b""

    @classmethod
    def read(cls, folder: Path) -> "TokenizerFile":
        path = folder / NAME
        try:
            data = _bytes_of(path)
            text = webencodings.decode(data, "utf-8", errors="strict")[0]
            statements, tail = split(text.replace("\r\n", "\n").replace("\r", "\n").rstrip() or OPENING)
            return cls(path, statements, tail, as_read=data)
        except SyntaxError as error:
            return cls(path, fault=f"has a mistake on line {error.lineno or 1} ({error.msg})")
        except ValueError:
            return cls(path, fault="is not saved as UTF-8")
        except OSError as error:
            return cls(path, fault=f"cannot be read ({error.strerror})")

    @property
    def text(self) -> str:
        return "".join(statement.above + statement.text for statement in self.statements) + self.tail

    def write_unless_edited(self) -> bool:
        """Write the file, and say so, unless somebody has saved it since it was read."""
        text = self.text
        if _bytes_of(self.path) != self.as_read:
            return False
        write_whole(self.path, text)
        return True

    def learners_own(self, written: Mapping[str, str]) -> Answer:
        """Give the statements that the learner added by hand. An edit of one that `check` wrote does not count."""
        given = set(written.values())
        return [
            s
            for s in as_imported(self.statements)
            if digest(s.text) not in given and s.binds - written.keys()
        ]

    def take(self, wanted: Answer, written: Mapping[str, str], restore: Collection[Statement]) -> list[str]:
        """Change what differs between `wanted` and the digests of what was `written` last time.

        What the learner deleted comes back only if it is in `restore`. What they edited is replaced only if
        the answer has changed too, and then stays under another name. Those names are returned.
        """
        given, copies, set_aside = set(written.values()), Counter(s.text for s in self.statements), []
        stale = [s for s in self.statements if digest(s.text) in given and s not in wanted]
        for n, new in enumerate(wanted):
            copies[new.text] -= 1
            edits = [s for s in self.statements if _defines(s) & new.binds and digest(s.text) not in given]
            edits = [
                s for s in edits if s not in wanted and not (s.is_import and new.meaning.startswith("import"))
            ]
            is_new = digest(new.text) not in given
            if copies[new.text] >= 0 or not (is_new or new in restore):
                continue
            if edits and (
                not is_new or new.is_ours or new.meaning in (s.meaning for s in as_imported(edits))
            ):
                continue
            place = self._place_for(new, [s for s in [*edits, *stale] if s.binds & new.binds], wanted[:n])
            for name in sorted(bound_in(edits) & new.binds):
                set_aside.append(unused(f"{name}_edited", bound_in(self.statements)))
                self.statements = [
                    s.renamed(name, set_aside[-1]) if s in edits else s for s in self.statements
                ]
            self.statements.insert(place, replace(new, above="\n" if new.is_import else "\n\n"))
        self._drop(stale, bound_in(wanted))
        self._drop_repeats(wanted, written)
        self._put_in_order(wanted)
        return set_aside

    def _place_for(self, new: Statement, replaced: Answer, before: Answer) -> int:
        """Choose a new statement's place: that of the one it replaces, if there is one.

        Otherwise an import goes to the top, and anything else goes before the learner's own script.
        """
        if replaced:
            return self.statements.index(replaced[0])
        start = self._after_docstring()
        for place, statement in list(enumerate(self.statements))[start:]:
            is_script = isinstance(statement.tree, ast.If | ast.For | ast.Expr) and statement not in before
            if not statement.is_import if new.is_import else is_script:
                return place
        return len(self.statements)

    def _after_docstring(self) -> int:
        first = self.statements[0].tree if self.statements else None
        return int(isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant))

    def _drop(self, stale: Answer, replaced: set[str]) -> None:
        """Remove the parts of earlier answers, unless the learner's code still uses them. Their comments stay."""
        rest = [statement for statement in self.statements if statement not in stale]
        needs = {name for statement in rest for name in statement.needs} - replaced
        used = Slicer(self.statements).needed_for(needs, given=replaced)
        kept, comments = [], ""
        for statement in self.statements:
            if statement not in stale or statement in used:
                kept.append(replace(statement, above=comments + statement.above))
                comments = ""
            elif statement.above.strip() and kept and kept[-1].binds & statement.binds:
                kept[-1] = replace(kept[-1], above=statement.above)
            elif statement.above.strip():
                comments += statement.above
        self.statements, self.tail = kept, comments + self.tail

    def _drop_repeats(self, wanted: Answer, written: Mapping[str, str]) -> None:
        """Remove the spare copy of a line that was written twice and is now wanted once."""
        times_written, times_held = Counter(written.values()), Counter(self.statements)
        for statement, times in Counter(wanted).items():
            for _ in range(min(times_written[digest(statement.text)], times_held[statement]) - times):
                self.statements.remove(statement)

    def _put_in_order(self, wanted: Answer) -> None:
        """Put statements that use the same variable into the order that they have in `wanted`."""
        held, keys, reached = dict(keyed(self.statements)), list(dict(keyed(wanted))), _reached_by(wanted)
        order = list(held)
        for n in reversed(range(len(wanted))):
            if keys[n] in held:
                earlier = {key for key, names in zip(keys[:n], reached) if names & reached[n]}
                place = order.index(keys[n])
                order[place:] = sorted(order[place:], key=lambda key: key not in earlier)
        self.statements = [held[key] for key in order]
        has_hints = any(_has_hints(statement) for statement in wanted)
        if has_hints and HINTS_AS_TEXT not in self.statements:
            self.statements.insert(self._after_docstring(), HINTS_AS_TEXT)


def _bytes_of(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _reached_by(statements: Answer) -> list[set[str]]:
    """Give, for each statement, the variables that it may bind, read or change, directly or through others."""
    behind = {name: set[str]() for name in bound_in(statements)}
    for statement in statements:
        for name in statement.binds:
            behind[name] |= statement.needs
    reached = []
    for statement in statements:
        names, more = set[str](), statement.needs_at_once if statement.body else statement.needs
        while more := more & behind.keys() - names:
            names |= more
            more = {further for name in more for further in behind[name]}
        reached.append(names | statement.binds)
    return reached


def _defines(statement: Statement) -> set[str]:
    """Give the names that a statement defines. Loops and `if` blocks are the learner's script, and define none."""
    is_definition = (
        isinstance(statement.tree, (*DEFINITIONS, ast.Assign, ast.AnnAssign)) or statement.is_import
    )
    return statement.binds if is_definition else set()


def _has_hints(statement: Statement) -> bool:
    return any(
        getattr(node, "annotation", getattr(node, "returns", None)) for node in nodes_in(statement.tree)
    )
