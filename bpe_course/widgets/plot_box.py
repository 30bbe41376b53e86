"""Where a widget shows a plot."""

import ipywidgets as ipw

from ..views.markup import Html, tag
from ..views.plots import Plot


class PlotBox(ipw.Box):  # type: ignore[misc]
    """A plot, with any see-through `layers` over it. It takes no room until there is a plot."""

    def __init__(self, *layers: ipw.Widget) -> None:
        self.plot: Plot | None = None
        self._image = ipw.HTML(layout={"display": "none"})
        super().__init__([self._image, *layers])
        self.add_class("bpe-stack")

    def snapshot(self) -> Html:
        layers = (tag("div", Html(layer.value)) for layer in self.children[1:])
        return tag("div", Html(self._image.value), *layers, **{"class": "bpe-stack"})

    def show(self, plot: Plot | None) -> None:
        if plot is not self.plot:
            self.plot, self._image.value = plot, plot.as_html() if plot else ""
            # None, for the default display, does not reach the page from a kernel in the browser.
            self._image.layout.display = "flex" if plot else "none"
