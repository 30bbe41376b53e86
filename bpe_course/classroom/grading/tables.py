"""Reading and writing tables, as spreadsheets save them."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...data.files import decoded


def read_table(path: Path) -> list[list[str]]:
    """Give the rows of a table. Raises ValueError with the cause, if the file holds none."""
    return list(csv.reader(io.StringIO(decoded(str(path), path.read_bytes()))))


def for_spreadsheet(rows: Iterable[Sequence[object]]) -> bytes:
    """Give a CSV file that Excel opens rightly on a double click."""
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")
