"""Put every widget back as its cell made it, so that a class does not begin where its rehearsal ended.

A widget needs no code of its own for this. It remembers its arguments, and its `__init__` is run again with them.
"""

from functools import partial
from inspect import Signature, signature
from typing import Any

import ipywidgets as ipw
from comm import get_comm_manager

from ..views.markup import notice
from .controls import widgets_in

# jupyterlab/slides/show.js opens a channel of this name to the kernel whenever a show starts.
CHANNEL = "bpe_course.reset"
# These are in the order in which they were made, so a widget comes after any that it was given.
_made: list["Resettable"] = []


class _RemembersArguments(type(ipw.VBox)):  # type: ignore[misc]
    """This metaclass lets us act after the whole `__init__` of any subclass has run."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        widget: Any = cls.__new__(cls)
        widget._recipe = args, kwargs, {*vars(widget), "_recipe"}
        widget._make()
        _made.append(widget)
        return widget

    @property
    def __signature__(cls) -> Signature:
        """Let `help` and Shift+Tab show the widget's own parameters, and not those of `__call__`."""
        return signature(partial(cls.__init__, None))  # type: ignore[misc]


class Resettable(ipw.VBox, metaclass=_RemembersArguments):  # type: ignore[misc]
    """A box of widgets that can be made again in its place on the page."""

    # This holds the arguments, and the names of the attributes that the box had before its `__init__` ran.
    _recipe: tuple[tuple[Any, ...], dict[str, Any], set[str]]
    _used = True

    def _make(self) -> None:
        args, kwargs, bare = self._recipe
        for name in vars(self).keys() - bare:
            delattr(self, name)
        type(self).__init__(self, *args, **kwargs)
        self._used = False
        for part in widgets_in(self):
            part.observe(self._note_use)
            part.on_msg(self._note_use)

    def _note_use(self, *_: object) -> None:
        self._used = True

    def _reset(self) -> None:
        old, attributes = set(widgets_in(self)), dict(vars(self))
        try:
            self._make()
        except Exception as error:
            self.__dict__ |= attributes
            self.children = [
                ipw.HTML(notice(f"This widget could not be reset ({error}). Run its cell again."))
            ]
        for part in old - set(widgets_in(self)):
            part.close()


def reset_all(*_: object) -> None:
    """Reset each widget that has changed since it was made. The rest are left, because making one can be slow."""
    used = [widget for widget in _made if widget._used and widget.comm]
    # All work ends first, because a job that was still running would write into its new widget.
    for widget in used:
        for part in widgets_in(widget):
            if retire := getattr(part, "retire", None):
                retire()
    for widget in used:
        widget._reset()
    _made[:] = [widget for widget in _made if widget.comm]


get_comm_manager().register_target(CHANNEL, reset_all)
