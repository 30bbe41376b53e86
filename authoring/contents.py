"""Write the table of lessons into the start page and the README: `python -m authoring.contents`."""

import re
from itertools import groupby
from pathlib import Path

import nbformat

from bpe_core.storage import write_whole
from bpe_course.lessons import notebooks

README = Path(__file__).parents[1] / "README.md"
TABLE = re.compile(r"(?m)^\| Lesson \| You will \|.*(?:\n\|.*)*")


def with_table(text: str, folder: str = "") -> str:
    """Return `text` with its table of lessons up to date. `folder` leads from that text to the notebooks."""
    rows = ["| Lesson | You will | Minutes |", "|---|---|---|"]
    for part, lessons in groupby(notebooks()[1:], key=lambda lesson: lesson.part):
        rows.append(f"| **{part}** | | |")
        for lesson in lessons:
            link = f"[{lesson.title}]({folder}{lesson.path.name})"
            rows.append(f"| {link} | {lesson.summary} | {lesson.minutes or ''} |")
    return TABLE.sub(lambda _: "\n".join(rows), text)


def main() -> None:
    start_page = nbformat.read(notebooks()[0].path, as_version=4)
    for cell in start_page.cells:
        cell.source = with_table(cell.source)
    write_whole(notebooks()[0].path, nbformat.writes(start_page) + "\n")
    write_whole(README, with_table(README.read_text(encoding="utf-8"), "notebooks/"))


if __name__ == "__main__":
    main()
