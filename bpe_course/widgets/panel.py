"""What every widget is: controls above a picture that is drawn again whenever one of them changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

import ipywidgets as ipw
from anywidget import AnyWidget
from traitlets import Int

from ..data.files import MOST_TYPED
from ..data.places import DataUnavailable
from ..views.gluing import MOTION
from ..views.markup import RULE, Html, aside, explained, join, notice, tag
from ..views.plots import Plot
from .controls import controls_in
from .plot_box import PlotBox
from .resetting import Resettable

HERE = Path(__file__).parent
SNAPSHOT = "This is a snapshot: run the lesson to get the controls."
EXPECTED = (ValueError, OSError, DataUnavailable)  # their messages are written for the learner


class _PanelAssets(AnyWidget):
    """An invisible widget that brings the panel's style and its help for keyboards and screen readers."""

    _esm = (HERE / "panel.js").read_text(encoding="utf-8")
    _css = (HERE / "panel.css").read_text(encoding="utf-8") + MOTION
    most_typed = Int(MOST_TYPED).tag(sync=True)


class Panel(Resettable):
    """The base of every widget. A subclass passes its rows of controls, and writes `draw`.

    The first line of a subclass's docstring is its caption.
    """

    moving: tuple[ipw.Widget, ...] = ()  # the sliders and menus that still move in an exported page

    def __init__(self, *rows: ipw.Widget, below: tuple[ipw.Widget, ...] = ()) -> None:
        self.view = ipw.HTML()
        self._drawing, self._lock = False, RLock()
        super().__init__([_PanelAssets(), *rows, self.view, *below])
        self.add_class("bpe-panel")
        self._plot_boxes = [child for child in self.children if isinstance(child, PlotBox)]
        for control in controls_in(self):
            if isinstance(control, ipw.ValueWidget):
                control.observe(self.refresh, "value")
        self.refresh()

    def draw(self) -> Html:
        raise NotImplementedError

    def refresh(self, _change: object = None) -> None:
        """Draw again. Changes that `draw` itself makes to the controls do not start another round."""
        with self.without_drawing() as was_drawing, errors_shown_in(self.view):
            if not was_drawing:
                self.view.value = self.draw()

    @contextmanager
    def without_drawing(self) -> Iterator[bool]:
        """Let several things change with no drawing in between. Gives True if drawing was already held back."""
        with self._lock:  # background work draws too
            before, self._drawing = self._drawing, True
            try:
                yield before
            finally:
                self._drawing = before

    def _reset(self) -> None:
        # A slow drawing may still be under way on another thread.
        with self._lock:
            super()._reset()

    @property
    def caption(self) -> str:
        return (type(self).__doc__ or "").partition("\n")[0]

    def snapshot(self) -> Html:
        """Return everything that the controls change, as HTML."""
        return join(*(box.snapshot() for box in self._plot_boxes if box.plot), Html(self.view.value))

    def still(self) -> Plot | None:
        """Return the plot to store in a notebook, if the widget is mainly a plot."""
        return self._plot_boxes[0].plot if self._plot_boxes else None

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the live view, and also a snapshot and a line of text for a page that has no kernel."""
        if plot := self.still():
            bundle, metadata = plot._repr_mimebundle_()
        else:
            note = aside(f"{self.caption} {SNAPSHOT}")
            frame = tag("div", note, self.snapshot(), style=f"border:{RULE};padding:0.3em 0.8em")
            bundle, metadata = {"text/html": frame._repr_html_()}, {}
        return super()._repr_mimebundle_(**options) | bundle | {"text/plain": self.caption}, metadata


@contextmanager
def errors_shown_in(view: ipw.HTML) -> Iterator[None]:
    """Show any error in `view`, because JupyterLab shows nothing when a control's callback fails."""
    try:
        yield
    except EXPECTED as error:
        view.value = notice(explained(error), tone="info" if isinstance(error, DataUnavailable) else "bad")
    except ModuleNotFoundError as error:
        view.value = notice(f"This needs the library {error.name}, which comes with the installed course.")
    except Exception as error:
        view.value = notice(f"This widget has a fault: {error!r}", tone="bad")
        raise
