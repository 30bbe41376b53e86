"""Take the pictures in the README and the manual: `python -m authoring.screenshot [NAME ...]`.

Each NAME is one of the functions in `TAKERS`. With no name, all the pictures are taken.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from bpe_course.classroom.export import live
from bpe_course.classroom.export.front import front_page
from bpe_course.classroom.grading import grade
from bpe_course.classroom.quiz import write_quiz
from bpe_course.lessons import notebooks

from .animation import film_merges
from .edition import Tab, served
from .lab import Lesson, chromium, course_server
from .letter_tiles import letter_tiles
from .sample_class import write_class
from .slide_picture import photograph_slide

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
WIDTH = 940
OUTPUT = ".jp-OutputArea-output"
MARGIN = OUTPUT + " { padding: 8px 12px !important }"
FIRST_ROWS_ONLY = "table => table.querySelectorAll('tbody tr:nth-child(n+4)').forEach(row => row.remove())"
# For each picture, this gives the page, and how many pixels of its top to show.
PAGES = {
    "class.png": ("marks-feedback/index.html", 735),
    "student.png": ("marks-feedback/students/ann-lee.html", 720),
    "studies.png": ("project-feedback/studies.html", 1275),
    "quiz.png": ("quiz/papers.html", 785),
    "quiz-key.png": ("quiz/answers.html", 888),
}


def merges(browser: Browser) -> None:
    """Film the merges at the top of the README."""
    film_merges(browser, PICTURES / "merges.gif")


def _answers() -> list[str]:
    """Return the wrong and the right answer to `count_pairs` that your-work.md shows."""
    text = (PICTURES.parent / "your-work.md").read_text(encoding="utf-8")
    return re.findall(r"```python\n(def count_pairs[^`]*)\n```", text)[:2]


def your_work(browser: Browser) -> None:
    """Check the wrong and the right answer in your-work.md, and take the verdicts and the start page's table."""
    wrong, right = _answers()
    with TemporaryDirectory() as folder, course_server(Path(folder)) as server:
        lesson = Lesson(browser, server, "02_the_cat_sat_on_the_mat.ipynb", size=(WIDTH, 1000))
        lesson.run_all()
        lesson.rewrite("check(count_pairs)", wrong)
        verdict = lesson.page.locator(OUTPUT, has_text="is not right yet")
        verdict.screenshot(path=PICTURES / "check.png", style=MARGIN)
        lesson.rewrite("check(count_pairs)", right)
        lesson.rewrite("check(merge)", "def merge(tokens, pair):\n    return tokens\n\ncheck(merge)")
        lesson.close()

        start_page = Lesson(browser, server, "00_start_here.ipynb", size=(WIDTH, 1600))
        start_page.run_all()
        start_page.select("show.progress()")
        table = start_page.page.locator(OUTPUT, has_text="exercises passed")
        table.evaluate(FIRST_ROWS_ONLY)
        table.screenshot(path=PICTURES / "progress.png", style=MARGIN)
        start_page.close()


def playground(browser: Browser) -> None:
    """Take the playground on the site's front page."""
    page = browser.new_page(viewport={"width": WIDTH, "height": 1000}, reduced_motion="reduce")
    page.set_content(front_page(live=True))
    page.locator("#merges").fill("500")
    page.locator("#playground").screenshot(path=PICTURES / "playground.png")


def marking(browser: Browser) -> None:
    """Mark the sample class, write a quiz, and take the top of each page in `PAGES`."""
    with TemporaryDirectory() as name:
        write_class(folder := Path(name))
        grade(folder / "download.zip", folder / "marks.csv", roster=folder / "worksheet.csv", lessons="2")
        grade(folder / "projects", folder / "project.csv", lessons="project", study=folder / "study.csv")
        write_quiz(folder / "quiz", seed=1)
        for picture, (file, height) in PAGES.items():
            page = browser.new_page(viewport={"width": WIDTH, "height": height})
            page.goto((folder / file).as_uri())
            page.screenshot(path=PICTURES / picture)


def slide(browser: Browser) -> None:
    photograph_slide(browser, PICTURES / "slide.png")


def edition(browser: Browser) -> None:
    """Take a stored result in the browser edition, and a lesson on a phone."""
    with TemporaryDirectory() as folder, served(Path(folder)) as server:
        live.write_edition(Path(folder))
        wide = browser.new_context(viewport={"width": 1200, "height": 900})
        tab = Tab(wide, server.url + live.address(notebooks()[11]))
        tab.select("show.turns(tok, hello)")
        tab.command("notebook:run-all-above")
        tab.run("show.turns(tok, hello)")
        tab.page.locator(".jp-Cell.jp-mod-active").screenshot(path=PICTURES / "stored-result.png")

        phone = browser.new_context(viewport={"width": 390, "height": 560}, is_mobile=True, has_touch=True)
        tab = Tab(phone, server.url + live.address(notebooks()[2]))
        tab.run("import bpe_core")
        tab.run("check(count_pairs)", _answers()[1])
        tab.page.get_by_text("Download your new work").wait_for()
        tab.page.locator(".jp-Cell.jp-mod-active").evaluate("cell => cell.scrollIntoView()")
        tab.page.screenshot(path=PICTURES / "phone.png")


TAKERS = {
    taker.__name__: taker for taker in [merges, your_work, playground, marking, letter_tiles, slide, edition]
}


def main(names: list[str]) -> None:
    with chromium() as browser:
        for name in names or TAKERS:
            TAKERS[name](browser)


if __name__ == "__main__":
    main(sys.argv[1:])
