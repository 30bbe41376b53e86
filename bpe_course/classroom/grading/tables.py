"""Reading and writing tables, as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from ...data.files import decoded

MOST_BYTES = 10 * 2**20
MOST_ROWS = 20_000
MOST_CELLS = 2_000_000
SEPARATORS = "\t;|,"  # if two fit equally well, the first wins, as commas are common inside cells
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"<?xml")
SAVE_AGAIN = 'Open it in your spreadsheet, choose "Save As" or "Export", and pick "CSV UTF-8".'
# What other code pages look like when they are read as the Western one: "Èâàí", "JosŽ", "£ukasz".
MISREAD = re.compile(r"[\0\ufffd]|[^\0-\x7f]{4}|[a-z][À-ÞŠŒŽ‡ˆ‰‹›‘]|[¡-©«-¹¼-¿ƒ‡ˆ‰‹›™][a-z]")

FORMULA_SIGNS = "=+@＝＋－＠-"
# A spreadsheet that expects another separator starts a new cell after each semicolon, tab or line break.
CELL_START = r'((?:\A|[;\t\r\n])[\s"]*+)'
FORMULA = re.compile(rf"{CELL_START}(?:(?!(?<= )[-+]\d+ [a-z]+ )([{FORMULA_SIGNS}]))?")


def read_table(path: Path) -> list[list[str]]:
    """Give the rows of a table, all equally long, without its empty rows and columns.

    Raises ValueError with the cause, if the file holds no table.
    """
    text = _text_of(path)
    if declared := re.match(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda separator: _evenness(text[:200_000], separator))
    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    rows, lines_read = [], 0
    try:
        for row in reader:
            rows += [row] if "".join(row).strip() else []
            lines_read = reader.line_num
            if len(rows) > MOST_ROWS:
                raise ValueError(f"{path} is too large: it has over {MOST_ROWS:,} rows.")
    except csv.Error:
        raise ValueError(
            f'Line {lines_read + 1} of {path} has a quotation mark (") that is out of place or never closed.'
        ) from None
    used = sorted({place for row in rows for place, cell in enumerate(row) if cell.strip()})
    if len(rows) * len(used) > MOST_CELLS:
        raise ValueError(f"{path} is too large: it has over {MOST_CELLS:,} cells.")
    return [[row[place] if place < len(row) else "" for place in used] for row in rows]


def _text_of(path: Path) -> str:
    """Give the text of a file in Unicode, or in the Western code page of Excel's plain "CSV"."""
    if not path.exists():
        raise ValueError(f"There is no file {path}.")
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Give a CSV file.")
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if content.startswith(WORKBOOK_STARTS):
        raise ValueError(f"{path} is a workbook or a zip, and not a CSV file. {SAVE_AGAIN}")
    if len(content) > MOST_BYTES:
        raise ValueError(f"{path} is too large: it is over {MOST_BYTES >> 20} MB.")
    try:
        return decoded(str(path), content).lstrip("\ufeff")
    except ValueError:
        text = content.decode("cp1252", errors="replace")
        if content.isascii() or MISREAD.search(text) or text.startswith("%PDF-"):
            raise ValueError(f"{path} is not UTF-8 text, so its letters are unknown. {SAVE_AGAIN}") from None
        return text


def _evenness(text: str, separator: str) -> float:
    """Give the share of the first rows that this separator cuts into the same number of cells."""
    rows = csv.reader(io.StringIO(text[: csv.field_size_limit()], newline=""), delimiter=separator)
    widths = [len(row) for row in islice(filter(None, rows), 100)]
    return max(Counter(width for width in widths if width > 1).values(), default=0) / max(len(widths), 1)


def for_spreadsheet(rows: Iterable[Sequence[object]]) -> bytes:
    """Give a CSV file that Excel opens rightly on a double click, and in which no text is a formula."""
    csv.writer(text := io.StringIO()).writerows(map(_written, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _written(value: object) -> str:
    """Give the text of a cell, with an apostrophe wherever a formula could begin."""
    if isinstance(value, float):
        return written_number(value)
    text = "" if value is None else str(value).replace("\0", "\ufffd")
    if re.fullmatch(r"-[\d.]*", text):
        return text
    return FORMULA.sub(lambda found: f"{found[1]}'{found[2]}" if found[2] else found[0], text)


def as_typed(cell: str) -> str:
    """Give the text of a cell without the apostrophes that `for_spreadsheet` put before formulas."""
    return re.sub(rf"{CELL_START}(?:'(?=[{FORMULA_SIGNS}]))?", r"\1", cell)


def tidied(cell: str) -> str:
    """Give the text of a cell as it looks: on one line, and with no invisible marks or extra spaces."""
    visible = re.sub("[\ufeff\u200b\u200e\u200f]", "", normalize("NFC", as_typed(cell)))
    return " ".join(visible.split())


def written_number(number: float) -> str:
    """Write a number to at most two decimal places, as in "7" and "66.67"."""
    return f"{number:.2f}".rstrip("0").rstrip(".")


def number_in(cell: str) -> float | None:
    """Give the number in a cell, or None if it holds anything else.

    The last point or comma is the decimal mark, so "3,5" is 3.5, and "1.000,00" is 1000.
    """
    number = r"([-+]?)(\d{0,15}|\d{1,3}(?:[.,' ]\d{3}){1,4}(?=[.,]))(?:[.,٫](\d+))?"
    found = re.fullmatch(number, tidied(cell))
    if not found or not (found[2] or found[3]):
        return None
    return float(f"{found[1]}{''.join(filter(str.isdigit, found[2]))}.{found[3] or 0}")
