"""From a link to lesson 2's playground moving, against a bare JupyterLite slider: `python -m benchmarks.link`.

Each visit is a first one, with an empty cache. The bare site has the same runtime, and only ipywidgets.
"""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from nbformat import v4

from authoring.edition import Tab, served
from authoring.lab import chromium
from bpe_course.classroom.export import live
from bpe_course.classroom.export.live import lite
from bpe_course.classroom.export.live.packages import WIDGETS, kernel_files
from bpe_course.classroom.site_packages import library_files
from bpe_course.lessons import notebooks

VISITS = 5
BARE = """
import ipywidgets as ipw
slider, label = ipw.IntSlider(), ipw.Label()
slider.observe(lambda change: setattr(label, "value", f"now at {change['new']}"), "value")
ipw.VBox([slider, label])
"""


def move_playground(tab: Tab) -> None:
    """Run every cell down to the playground, its unsolved check included, and take one step."""
    tab.select("widgets.Playground")
    tab.command("notebook:run-all-above")
    tab.run("widgets.Playground")
    tab.panels.get_by_role("slider").press("ArrowRight")
    tab.panels.get_by_text("19 tokens").first.wait_for()


def move_bare_slider(tab: Tab) -> None:
    tab.run("IntSlider")
    tab.page.get_by_role("slider").press("ArrowRight")
    tab.page.get_by_text("now at 1").wait_for()


def build_both(folder: Path) -> None:
    live.write_edition(folder)
    notebook = v4.new_notebook(cells=[v4.new_code_cell(BARE)], metadata={"language_info": {"name": "python"}})
    libraries = library_files(WIDGETS) | kernel_files(lite.extension(lite.KERNEL))
    lite.build(folder / "bare", {"slider.ipynb": notebook}, {"libraries": libraries})


def main() -> None:
    links: dict[str, tuple[str, Callable[[Tab], None]]] = {
        "lesson 2": (live.address(notebooks()[2]), move_playground),
        "bare": ("bare/lab/index.html?path=slider.ipynb", move_bare_slider),
    }
    seconds: dict[str, list[float]] = {name: [] for name in links}
    sizes = {}
    with TemporaryDirectory() as folder, chromium() as browser:
        build_both(Path(folder))
        for _ in range(VISITS):
            for name, (link, move) in links.items():
                with served(Path(folder)) as server, closing(browser.new_context()) as context:
                    start = perf_counter()
                    move(Tab(context, server.url + link))
                    seconds[name].append(perf_counter() - start)
                    sizes[name] = sum(size for _, _, size in server.sent)
    for name, taken in seconds.items():
        spread = f"{min(taken):.1f} to {max(taken):.1f}"
        print(f"{name:9} {sizes[name] / 1e6:.1f} MB, median {median(taken):.1f} s ({spread})")
    print(f"lesson 2 / bare: {median(seconds['lesson 2']) / median(seconds['bare']):.2f}x")


if __name__ == "__main__":
    main()
