"""Take the picture of the letter tiles in docs/teaching.md: `python -m authoring.letter_tiles`."""

from pathlib import Path

from playwright.sync_api import Browser

from bpe_course.classroom.export.activity import worksheet
from bpe_course.classroom.export.page import page
from bpe_course.data.texts import CAT

PICTURE = Path(__file__).parents[1] / "docs" / "pictures" / "letter-tiles.png"


def letter_tiles(browser: Browser) -> None:
    """Take the sheet of letter tiles, as it is printed."""
    sheet = browser.new_page(viewport={"width": 780, "height": 400})
    sheet.emulate_media(media="print")
    sheet.set_content(page("activity.html", {"activity.html": "Letter tiles"}, worksheet(CAT)))
    # A screenshot lacks the margin that a printer adds.
    sheet.add_style_tag(content="html { padding: 24px }")
    sheet.screenshot(path=PICTURE, full_page=True)
