"""The whole course as one file, which the site offers as a download.

It holds the files that course_files.txt names, and no others. A teacher's folder may also hold marks, rosters and
solutions, and neither a pattern nor the build's own list could tell all of those from the course.
"""

import sys
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo
from zlib import crc32

from ...data import places
from ...data.network import drafts_beside
from ...lessons import notebooks
from ...workspace.inbox import INBOX

COURSE_FOLDER = "bpe-course"
COURSE_ZIP = f"{COURSE_FOLDER}.zip"
FILE_LIST = Path(__file__).with_name("course_files.txt")
SIGNATURE = b"Written by bpe-course export."  # the zip's comment, which is the last thing in the file
PACKAGES = Path(__file__).parents[3]  # the folder that holds bpe_core and bpe_course
DAY = 24 * 60 * 60  # seconds
UNIX, FILE, PROGRAM, FOLDER = 3, 0o100644, 0o100755, 0o040755


def must_be_replaceable(folder: Path) -> None:
    """Raise FileExistsError if `folder` has a file with the zip's name that no export wrote."""
    file = folder / COURSE_ZIP
    if file.exists() and not (file.is_file() and file.read_bytes().endswith(SIGNATURE)):
        raise FileExistsError(f"{file} was not written by this command. Move it, or choose another folder.")


def write_course_zip(folder: Path) -> None:
    """Write the zip into the site's folder. The same course always gives the same bytes."""
    must_be_replaceable(folder)
    files = course_files()
    with drafts_beside(folder / COURSE_ZIP) as drafts:
        with ZipFile(drafts / COURSE_ZIP, "w") as archive:
            archive.comment = SIGNATURE
            archive.writestr(_entry(f"{INBOX}/", b"", FOLDER), b"")
            for name, data in files.items():
                mode = PROGRAM if data.startswith(b"#!") else FILE
                archive.writestr(_entry(name, data, mode), data, ZIP_DEFLATED)
        (drafts / COURSE_ZIP).replace(folder / COURSE_ZIP)
    for lesson in notebooks():
        if (name := f"notebooks/{lesson.path.name}") not in files:
            print(f"{COURSE_ZIP} lacks {name}. If it is a lesson, add it to {FILE_LIST}.", file=sys.stderr)


def course_files() -> dict[str, bytes]:
    """Read the listed files, by their paths in a clone. A file that the teacher has removed is left out."""
    files = {}
    for name in FILE_LIST.read_text(encoding="utf-8").splitlines():
        path = (PACKAGES if name.startswith(("bpe_core/", "bpe_course/")) else places.ROOT) / name
        if path.is_file():
            files[name] = path.read_bytes()
    return files


def _entry(name: str, data: bytes, mode: int) -> ZipInfo:
    # Python knows a changed module by its time and size. A release may be unzipped over another, so the time of
    # day comes from the contents.
    entry = ZipInfo(f"{COURSE_FOLDER}/{name}", (2000, 1, 1, *time.gmtime(crc32(data) % DAY)[3:6]))
    entry.create_system, entry.external_attr = UNIX, mode << 16
    return entry
