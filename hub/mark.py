"""`bpe-hub mark`: running `bpe-course grade` as the account bpe-marker, on behalf of a teacher who used sudo.

That account can read the learners' folders, but not the teacher's. So it gets private copies of the teacher's
files, and it owns the folder of marks only while it is marking.
"""

import argparse
import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bpe_course.data.places import typed_path

COURSE, HOMES, MARKS = Path("/opt/bpe-course"), Path("/home/class"), Path("/var/lib/bpe-marker")
MARKER = "bpe-marker"
TEACHER = f"{os.environ.get('SUDO_UID', 0)}:{os.environ.get('SUDO_GID', 0)}"
INPUT_FLAGS = ["--roster", "--exercises", "--study"]


def read_flags() -> tuple[dict[str, Path], list[str]]:
    """Return the teacher's files by their flags, and the other flags for `grade`."""
    parser = argparse.ArgumentParser(prog="bpe-hub mark", add_help=False, allow_abbrev=False)
    for flag in INPUT_FLAGS:
        parser.add_argument(flag, dest=flag, metavar="FILE", type=typed_path)
    parser.add_argument("--csv", type=MARKS.joinpath, default="marks.csv")
    parser.add_argument("--pages", type=MARKS.joinpath)
    known, others = parser.parse_known_args()
    files = {flag: file for flag in INPUT_FLAGS if (file := getattr(known, flag))}
    return files, [f"--csv={known.csv}", *([f"--pages={known.pages}"] if known.pages else []), *others]


def give(owner: str, path: Path) -> None:
    """Make `owner` the owner of a file, or of a folder and all that it holds. No link is followed."""
    subprocess.run(["chown", "--recursive", "--no-dereference", "--", owner, path], check=True)


@contextmanager
def marks_lent_to_the_marker() -> Iterator[None]:
    try:
        fcntl.flock(
            os.open(MARKS, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB
        )  # held until this program ends
    except BlockingIOError:
        raise ValueError("Another `bpe-hub mark` is running. Wait until it has finished.") from None
    give(f"{MARKER}:", MARKS)
    try:
        yield
    finally:
        give(TEACHER, MARKS)


def grade_as_the_marker(flags: list[str], folder: Path) -> int:
    """Run `grade` in `folder`, and return its exit status."""
    environment = [f"HOME={folder}", "LANG=C.UTF-8", f"BPE_COURSE_DATA={COURSE}/data"]
    grade = [f"{COURSE}/bin/bpe-course", "grade", str(HOMES), "--folders", *flags]
    # With a terminal of its own, the marker cannot type commands into the teacher's.
    command = ["runuser", "--pty", "-u", MARKER, "--", "env", "-i", *environment, *grade]
    return subprocess.run(command, cwd=folder, check=False).returncode


def hand_back(made: Path, wanted: Path) -> None:
    """Copy a file that the marker made to the new file `wanted`, which only the teacher can read."""
    with os.fdopen(os.open(made, os.O_RDONLY | os.O_NOFOLLOW), "rb") as source, wanted.open("xb") as copy:
        shutil.copyfileobj(source, copy)
    give(TEACHER, wanted)


def mark(files: dict[str, Path], other_flags: list[str]) -> int:
    """Mark the class, and return `grade`'s exit status."""
    if len({file.name for file in files.values()}) < len(files):
        raise ValueError(f"Give the files of {' and '.join(files)} different names.")
    study = files.get("--study")
    new_study = study if study and study.parent.is_dir() and not study.exists() else None
    with TemporaryDirectory() as name:
        folder = Path(name)
        for flag, file in files.items():
            if file.is_file():
                shutil.copyfile(file, folder / file.name)
            elif file != new_study:
                raise ValueError(f"There is no file {file.absolute()}, which {flag} names.")
        give(f"{MARKER}:", folder)
        with marks_lent_to_the_marker():
            file_flags = [f"{flag}={file.name}" for flag, file in files.items()]
            status = grade_as_the_marker([*file_flags, *other_flags], folder)
        if new_study and (folder / new_study.name).is_file():
            hand_back(folder / new_study.name, new_study)
    return status


if __name__ == "__main__":
    os.umask(0o077)  # wherever a file of marks is written, no learner can read it
    try:
        sys.exit(mark(*read_flags()))
    except (OSError, ValueError) as error:
        sys.exit(f"bpe-hub: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
