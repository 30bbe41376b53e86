"""What `check` returns, and how its verdict comes to be shown exactly once.

A cell's last line and `print` show a Result in the ordinary way. A Result that nothing has shown shows itself:
when Python discards it, or else when its cell or script ends.
"""

import sys
from weakref import finalize

from ..answers.history import shell
from ..views.markup import Html, as_text, join

_unshown: list["finalize[..., Result]"] = []


class Result:
    """The outcome of a check. `str()` gives the feedback as text."""

    def __init__(self, passed: bool, result: str, feedback: Html, hints: str = "") -> None:
        self.passed = passed  # it is right on every case, whoever wrote it
        self.result = result  # as `grade` words it
        self.feedback, self.hints = feedback, hints
        self._show_later = finalize(self, _show, feedback, hints)
        if shell():
            _unshown.append(self._show_later)
            shell().events.register("post_run_cell", _show_the_rest)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        self._show_later.detach()
        return as_text(self.feedback)

    def _repr_html_(self) -> str:
        self._show_later.detach()
        return join(self.feedback, self.hints)._repr_html_()


def _show(feedback: Html, hints: str) -> None:
    if shell():
        from IPython.display import display

        display({"text/plain": as_text(feedback), "text/html": join(feedback, hints)._repr_html_()}, raw=True)
    else:
        encoding = sys.stdout.encoding or "utf-8"  # on Windows, it may have no "✓"
        print(as_text(feedback).encode(encoding, "replace").decode(encoding))


def _show_the_rest(_cell: object) -> None:
    while _unshown:
        _unshown.pop(0)()  # this does nothing for a Result that has been shown
