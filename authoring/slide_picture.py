"""Take the picture of a slide that docs/presenting.md shows."""

from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from .lab import Lesson, course_server


def photograph_slide(browser: Browser, picture: Path) -> None:
    """Present lesson 2's playground, with the clicker on its slider after two merges."""
    with TemporaryDirectory() as folder, course_server(Path(folder)) as server:
        lesson = Lesson(browser, server, "02_the_cat_sat_on_the_mat.ipynb", size=(1120, 630))
        lesson.run_all()
        lesson.select("widgets.Playground")
        lesson.command("bpe-course:slides")
        panel = lesson.page.locator("[data-slide=shown] .bpe-panel")
        panel.get_by_role("slider").wait_for()
        for key in "b", "PageDown", "PageDown":
            lesson.page.keyboard.press(key)
        panel.get_by_text("2 merges").wait_for()
        lesson.page.screenshot(path=picture, animations="disabled")
        lesson.close()
