"""The cells that this kernel has run, as far as each got, and which of them the notebook still has."""

import inspect
import linecache
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from types import FrameType
from typing import Any

from ..exercises.exercise import Function
from .borrowing import COURSE
from .cells import as_imported, statements_in
from .statements import Statement


@dataclass
class _Cell:
    text: str
    id: str | None = None  # a front end may give none
    reached: int = sys.maxsize  # the line at which it stopped, or stands now
    is_gone: bool = False  # it was deleted, or has been run again

    @cached_property
    def statements(self) -> list[Statement]:
        try:
            return statements_in(self.text)
        except (SyntaxError, ValueError):
            return []

    def note_line(self, outermost_first: Iterable[tuple[FrameType, int]]) -> None:
        if not self.text.lstrip().startswith("%%"):  # to IPython, a cell under a magic is one line
            own = (line for frame, line in outermost_first if frame.f_globals is shell().user_global_ns)
            self.reached = next(own, sys.maxsize)


_cells: list[_Cell] = []
_running: list[_Cell] = []  # more than one where a magic runs a cell inside a cell


def shell() -> Any:
    """Give IPython's shell, or None in a plain Python."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def statements_run(even_if_gone: bool = False) -> list[Statement]:
    """Give the statements that this kernel has run, in the order that they ran."""
    follow()
    if _running:
        _running[0].note_line(reversed(list(traceback.walk_stack(sys._getframe()))))
    cells = [cell for cell in _cells if even_if_gone or not cell.is_gone]
    return [statement for cell in cells for statement in cell.statements if statement.line <= cell.reached]


def statements_behind(function: Function) -> list[Statement]:
    """Give the kernel's statements or, in a plain Python, those of the file that defines `function`."""
    if shell():
        return statements_run()
    code = getattr(inspect.unwrap(function), "__code__", None)
    if not code or str(function.__module__).startswith(COURSE):
        return []
    return as_imported(_Cell("".join(linecache.getlines(code.co_filename))).statements)


def follow() -> None:
    """Begin to follow the kernel. What it ran before now is in IPython's own history."""
    if shell() and _before_cell not in shell().events.callbacks["pre_run_cell"]:
        _cells[:] = map(_Cell, shell().history_manager.input_hist_raw)
        _cells[-1].id = _request().get("cellId")
        _running[:] = [cell for cell in _cells[-1:] if cell.text]
        shell().events.register("pre_run_cell", _before_cell)
        shell().events.register("post_run_cell", _after_cell)


def _request() -> dict[str, Any]:
    """Give the metadata that the front end sent with the cell that is running."""
    message = getattr(shell(), "parent_header", None) or {}
    return dict(message.get("metadata") or {})


def _before_cell(info: Any) -> None:
    cell = _Cell(info.raw_cell, getattr(info, "cell_id", None) or _request().get("cellId"))
    if not _running:
        gone = {cell.id, *_request().get("deletedCells", ())} - {None}
        for earlier in _cells:
            earlier.is_gone |= earlier.id in gone
        _cells.append(cell)
    _running.append(cell)


def _after_cell(result: Any) -> None:
    if _running:
        cell = _running.pop()
        cell.reached = sys.maxsize
        if error := getattr(result, "error_in_exec", None):
            cell.note_line(traceback.walk_tb(error.__traceback__))


follow()
