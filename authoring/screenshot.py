"""Take the pictures in the README and the manual: `python -m authoring.screenshot`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from bpe_course.classroom.grading import grade
from bpe_course.classroom.quiz import write_quiz

from .lab import Lesson, chromium, course_server
from .sample_class import write_class

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
WIDTH = 940
PAGES = {  # for each picture: the page, and how many pixels of its top to show
    "class.png": ("marks-feedback/index.html", 735),
    "student.png": ("marks-feedback/students/ann-lee.html", 720),
    "studies.png": ("project-feedback/studies.html", 1275),
    "quiz.png": ("quiz/papers.html", 785),
    "quiz-key.png": ("quiz/answers.html", 888),
}


def curve(browser: Browser) -> None:
    with TemporaryDirectory() as folder, course_server(Path(folder)) as server:
        lesson = Lesson(browser, server, "06_tokens_per_word.ipynb", size=(WIDTH, 1000))
        lesson.run_all()
        panel = lesson.panels.filter(has_text="Measured on")
        panel.get_by_role("img", name="Marker").scroll_into_view_if_needed()
        lesson.page.wait_for_timeout(1000)
        panel.screenshot(path=PICTURES / "curve.png")
        lesson.close()


def marking(browser: Browser) -> None:
    with TemporaryDirectory() as name:
        write_class(folder := Path(name))
        grade(folder / "download.zip", folder / "marks.csv", roster=folder / "worksheet.csv", lessons="2")
        grade(folder / "projects", folder / "project.csv", lessons="project", study=folder / "study.csv")
        write_quiz(folder / "quiz", seed=1)
        for picture, (file, height) in PAGES.items():
            page = browser.new_page(viewport={"width": WIDTH, "height": height})
            page.goto((folder / file).as_uri())
            page.screenshot(path=PICTURES / picture)


def main() -> None:
    with chromium() as browser:
        curve(browser)
        marking(browser)


if __name__ == "__main__":
    main()
