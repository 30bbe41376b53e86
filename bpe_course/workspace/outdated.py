"""Mending a learner's cells where they use a module or an exercise that the course no longer has.

A module that has moved gets its new name. A statement that can no longer run becomes a comment, which says why, and
so does each statement that needs it. Nothing that the learner wrote is deleted.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from textwrap import indent

from ..answers.statements import DEFINITIONS, Statement, bound_in, split
from ..exercises.catalogue import TEACHERS_FILE
from ..lessons import Cell, source
from .releases import exercises_gone
from .tokenizer_file import TokenizerFile

MOVED = {
    "bpe_course.beyond": "bpe_course.topics.beyond",
    "bpe_course.costs": "bpe_course.topics.bill",
    "bpe_course.cutting": "bpe_course.cutters",
    "bpe_course.exercises.tutor": "bpe_course.tutor",
    "bpe_course.experiment": "bpe_course.topics.premium",
    "bpe_course.export": "bpe_course.classroom.export",
    "bpe_course.stages": "bpe_course.topics.speed",
}
TURNED_OFF = "# The course does not have {} now, so an update turned this off:\n"
FALSE_NOTE = re.compile(
    r"\*This lesson no longer sets `\w+`\. Your answer is kept, and `check` still knows it\.\*"
)
YOURS = re.compile(r"(?:\w+\.)?\byours\(([\w\s\"',]+)\)")
MAGIC = re.compile(r"(?m)^([ \t]*(?:\w+ *= *)?)(?:%time +|([%!].*))")
PACKAGES = Path(__file__).parents[2]  # the folder that holds bpe_core and bpe_course


def mended(cells: list[Cell], lesson: list[Cell], folder: Path) -> list[Cell]:
    """Return the cells, with the learner's own code mended. `folder` is their course folder."""
    cells = [cell for cell in cells if not FALSE_NOTE.fullmatch(source(cell))]  # release 1.2 wrote such notes
    ours, mender = set(map(source, lesson)), _Mender(folder)
    if all(source(cell) in ours for cell in cells):
        return cells
    result = []
    for cell in cells:
        code = source(cell)
        new = mender.mend_cell(code) if cell["cell_type"] == "code" else code
        is_same = new == code or code in ours
        result.append(cell if is_same else cell | {"source": new, "outputs": [], "execution_count": None})
    return result


class _Mender:
    """Goes through a notebook's code from the top, and remembers which names have a value that works."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.gone = exercises_gone()
        with suppress(OSError):  # a teacher may have given one of those names to an exercise of their own
            self.gone = self.gone - set(
                re.findall(r"def (\w+)", (folder / TEACHERS_FILE).read_text("latin-1"))
            )
        self.defined: set[str] = set()
        self.lost: dict[str, str] = {}  # for each name that no longer works, the thing that has gone

    def mend_cell(self, code: str) -> str:
        """Return the code, mended. Code that Python cannot read is returned as it is."""
        lines, done, pieces = [line + "\n" for line in code.split("\n")], 0, []
        try:
            for statement in _statements(code):
                start = statement.line - 1
                end = start + statement.text.count("\n")
                parts = _one_name_each(statement)
                new = [self._mend(Statement(part)) for part in parts]
                if new != parts and (typed := "".join(lines[start:end])) != statement.text:  # it has a magic
                    new = [_turned_off(typed, "something that this uses")]
                pieces += lines[done:end] if new == parts else lines[done:start] + new
                done = end
        except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last two: code nested too deeply
            return code
        return "".join(pieces + lines[done:]).removesuffix("\n")

    def _mend(self, old: Statement) -> str:
        text, imports = self._without_lending(_with_new_paths(old.text))
        new = Statement(text)
        if gone := next(self._things_gone(new), ""):
            self.lost |= dict.fromkeys(new.binds, gone)
            if not isinstance(new.tree, DEFINITIONS) or new.needs_at_once & self.lost.keys():
                self.defined -= new.binds
                return _turned_off(old.text, gone)
        else:
            self.lost = {name: gone for name, gone in self.lost.items() if name not in new.binds}
        self.defined = self.defined - new.binds if new.is_stub else self.defined | new.binds
        if text != old.text and (lent := re.fullmatch(r"(\w+) = \1\s*", text)):  # it was `f = yours("f")`
            return imports or _turned_off(old.text, f"the exercise {lent[1]}")
        return imports + text

    def _without_lending(self, text: str) -> tuple[str, str]:
        """Put the learner's function in place of `yours` for an exercise that has gone. Also give its import."""
        imports = ""
        for call in YOURS.finditer(text):
            names = re.findall(r"\w+", call[1])
            gone = self.gone.intersection(names)
            if gone and gone <= self.defined | bound_in(TokenizerFile.read(self.folder).statements):
                imports += "".join(
                    f"from my_tokenizer import {name}\n" for name in sorted(gone - self.defined)
                )
                functions = ", ".join(name if name in gone else f'yours("{name}")' for name in names)
                text = text.replace(call[0], f"({functions})" if names[1:] else functions)
        return text, imports

    def _things_gone(self, statement: Statement) -> Iterator[str]:
        """Describe each thing that the statement needs, and that the course no longer has."""
        for node in ast.walk(statement.tree):
            yield from (f"the exercise {name}" for name in _exercises_named(node) if name in self.gone)
            if not isinstance(statement.tree, ast.Try):  # there the learner has allowed for a failure
                yield from (path for path in _paths_imported(node) if not _course_has(path))
        checked = re.match(r"check\((\w+)\)", statement.text)
        if not (checked and checked[1] in self.defined):  # `check` itself explains why an answer fails
            yield from (self.lost[name] for name in sorted(statement.needs & self.lost.keys()))


def _statements(code: str) -> list[Statement]:
    """Split a cell into statements. Each magic, such as `%time` or `!ls`, becomes Python on the same line."""
    with suppress(SyntaxError):
        return split(code)[0]
    return split(MAGIC.sub(lambda line: line[1] + ("None" if line[2] else ""), code))[0]


def _one_name_each(statement: Statement) -> list[str]:
    """Take apart an import, or a call of `yours`, so that one name that has gone does not take the others with it."""
    match statement.tree:
        case _ if ";" in statement.text:
            parts = []
        case ast.Import(names):
            parts = [ast.unparse(ast.Import([name])) for name in names]
        case ast.ImportFrom(module, names, level):
            parts = [ast.unparse(ast.ImportFrom(module, [name], level)) for name in names]
        case ast.Assign([ast.Tuple(targets)], ast.Call(ast.Name("yours"), names)) if len(targets) == len(
            names
        ):
            parts = [f"{ast.unparse(to)} = yours({ast.unparse(name)})" for to, name in zip(targets, names)]
        case _:
            parts = []
    if len(parts) < 2:
        return [statement.text]
    comments = re.findall(r"#.*", statement.text)
    return [f"{line}\n" for line in ["\n".join([*comments, parts[0]]), *parts[1:]]]


def _with_new_paths(text: str) -> str:
    for old, new in MOVED.items():
        package, _, name = old.rpartition(".")
        whole_module = rf"from {package} import {name}(?: as (\w+))?(?![\w,])"
        if found := re.search(whole_module, text):
            text = text.replace(found[0], f"import {new} as {found[1] or name}")
        text = re.sub(rf"\b{re.escape(old)}\b", new, text)
    return text


def _exercises_named(node: ast.AST) -> list[str]:
    """Return the names that a call of `check`, `hint`, `solution` or `yours` is given."""
    match node:
        case ast.Call(ast.Name(function) | ast.Attribute(ast.Name(), function), arguments):
            if function in ("check", "hint", "solution", "yours"):
                return [ast.unparse(argument).strip("'") for argument in arguments]
    return []


def _paths_imported(node: ast.AST) -> list[str]:
    """Return what an import takes from the course, as dotted paths."""
    paths = []
    if isinstance(node, ast.Import):
        paths = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        paths = [f"{node.module}.{alias.name}".removesuffix(".*") for alias in node.names]
    return [path for path in paths if path.partition(".")[0] in ("bpe_core", "bpe_course")]


def _course_has(path: str) -> bool:
    """Say whether this is a module, or a name that its module mentions. To import it would slow the start."""
    module, _, name = path.rpartition(".")
    mentions = (re.search(rf"\b{name}\b", file.read_text("utf-8")) for file in _files_of(module))
    return bool(_files_of(path)) or any(mentions)


def _files_of(module: str) -> list[Path]:
    place = PACKAGES.joinpath(*module.split("."))
    return [file for file in (place.with_suffix(".py"), place / "__init__.py") if file.is_file()]


def _turned_off(code: str, gone: str) -> str:
    return TURNED_OFF.format(gone) + indent(code, "# ")
