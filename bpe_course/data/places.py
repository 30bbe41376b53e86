"""Where the course's files are, and what to raise when one cannot be had."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

from bpe_core.storage import user_path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has everything but the Python packages in the folder "bundled". A checkout has it beside the packages.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

NOTEBOOKS = ROOT / "notebooks"
TEXTS = ROOT / "data"
CHECKOUT = ROOT if _PACKAGE.parent == ROOT else None
PREPARE = "`bpe-course prepare` (or `python3 start.py prepare`)"


class DataUnavailable(RuntimeError):
    """The one form of "missing". The message gives the cause and the remedy, and `needs` names the thing."""

    def __init__(self, message: str, needs: str = "") -> None:
        super().__init__(message)
        self.needs = needs


def typed_path(path: str | os.PathLike[str]) -> Path:
    """Return the path that a person typed. Unlike `Path.expanduser`, this lets a file be called "~notes.txt"."""
    if isinstance(path, str) and not os.path.lexists(path):  # a file manager puts quotes round it
        path = re.sub(r"""^(["'])(.*)\1$""", r"\2", path.strip())
    return user_path(path)


def data_folder() -> Path:
    """Return the folder for everything that is downloaded."""
    chosen = os.environ.get("BPE_COURSE_DATA")
    return typed_path(chosen).resolve() if chosen else user_data_path("bpe-course", appauthor=False)


def lessons() -> list[Path]:
    """Return the start page and the lessons, in order."""
    return sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))
