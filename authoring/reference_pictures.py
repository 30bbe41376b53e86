"""Take the pictures in the reference, from its own examples: `python -m authoring.reference_pictures`."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import v4, writes

from .examples import ROOT, examples_in
from .lab import Lesson, chromium, course_server

WIDTH = 960


def wanted() -> dict[str, str]:
    """Return the code of each picture, by its file's name. The picture of `show.road` is show-road.png."""
    found = {}
    for path in sorted(ROOT.glob("docs/reference/*.md")):
        page = path.read_text(encoding="utf-8")
        for example in examples_in(page):
            name = re.sub(r"\W", "-", example.heading.strip("`").lower()) + ".png"
            if f"(../pictures/{name})" in page:
                found[name] = example.code
    return found


def main() -> None:
    pictures = wanted()
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = v4.new_notebook(cells=list(map(v4.new_code_cell, pictures.values())), metadata=kernel)
    with chromium() as browser, TemporaryDirectory() as folder, course_server(Path(folder)) as server:
        Path(folder, "examples.ipynb").write_text(writes(notebook), encoding="utf-8")
        lesson = Lesson(browser, server, "examples.ipynb", size=(WIDTH, 3000))
        lesson.run_all()
        for name, cell in zip(pictures, lesson.page.locator(".jp-CodeCell").all(), strict=True):
            cell.locator(".jp-OutputArea-output").last.screenshot(path=ROOT / "docs/pictures" / name)
        lesson.close()


if __name__ == "__main__":
    main()
