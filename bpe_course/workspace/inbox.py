"""Taking in the work that a learner downloaded from the browser edition, and put into the inbox.

The inbox is a folder beside the course folder. Nothing is taken from anywhere else, because a zip that merely lies
nearby may be a student's. A download is added to the course folder, and replaces nothing that the learner wrote there.
It then moves whole to the old copies. If that is interrupted, the next start does it again, and nothing comes twice.
"""

import os
import shutil
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from ..answers.statements import unused
from .combining import NOT_WORK, add_download
from .old_copies import OLD

INBOX = "work-from-browser"
DOWNLOAD = "my-course"  # the browser's name for the zip, and for the folder in it


def take_in_downloads(folder: Path) -> Iterator[str]:
    """Add each download in the inbox to the course folder, oldest first. Yield what to tell the learner."""
    folder = folder.resolve()
    if (inbox := folder.parent / INBOX) == folder:
        return
    waiting = [path for path in inbox.glob("[!.]*") if path.name not in NOT_WORK and path.exists()]
    for download in sorted(waiting, key=lambda path: (path.stat().st_mtime, path.name)):
        try:
            yield from _take_in(download, folder)
        except Exception as error:  # whatever a download holds, it must not stop the course from starting
            why = getattr(error, "strerror", None) or error
            yield f"Could not bring in {download} ({why}). Download your work again, and put it in its place."
    for path in sorted([*folder.parent.glob(f"{DOWNLOAD}?*"), *folder.glob(f"{DOWNLOAD}*")]):
        if path != folder:
            yield f"If {path} is your work from the browser, move it into {inbox}, and start the course again."


def _take_in(download: Path, folder: Path) -> Iterator[str]:
    yield from add_download(download, folder)
    (old := folder / OLD).mkdir(exist_ok=True)
    kept = old / unused(f"from_browser_{date.today()}", os.listdir(old))  # noqa: PTH208
    kept.mkdir()
    shutil.move(download, kept)
    yield f"Brought in your work from {download.name}. The download itself is now in {kept.relative_to(folder)}."
