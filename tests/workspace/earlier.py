"""Real course folders of the earlier releases, from the repository's history."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat import v4

from bpe_course.lessons import exercise_set_by

ROOT = Path(__file__).parents[2]
COMMITS = {
    "1.0.0": "ed4aa29",
    "1.1.0": "af2c195",
    "1.2.0": "3a1a037",
    "1.3.0": "cb80d4e",
    "1.4.0": "93c28bb",
    "1.5.0": "db4f58a",
}


def unpacked(release, folder, *paths):
    """The files of a release."""
    command = ["git", "archive", "--format=zip", "-o", folder.with_suffix(".zip"), COMMITS[release], *paths]
    if not shutil.which("git") or subprocess.run(command, cwd=ROOT, capture_output=True).returncode:
        pytest.skip("needs git, and the repository's history")
    shutil.unpack_archive(folder.with_suffix(".zip"), folder)
    return folder


def copied_by_hand(release, place):
    """A folder in `place` with a release's own notebooks."""
    return (unpacked(release, place / "release", "notebooks") / "notebooks").rename(place / "course")


def made_by(release, place):
    """A course folder in `place`, as that release's own code makes it. The code is in `place / "release"`."""
    make = "import sys, pathlib, bpe_course.cli as cli; cli.copy_lessons(pathlib.Path(sys.argv[1]))"
    make = make if release < "1.2" else make.replace("bpe_course.cli", "bpe_course.workspace")
    subprocess.run(
        [sys.executable, "-c", make, place / "course"], cwd=unpacked(release, place / "release"), check=True
    )
    return place / "course"


def rewrite(path, change):
    """Put the cells that `change(cell)` gives in place of each cell of a notebook."""
    notebook = nbformat.read(path, 4)
    notebook.cells = [new for cell in notebook.cells for new in change(cell)]
    nbformat.write(notebook, path)


def answering(answers):
    """A change for `rewrite`, which puts this code, by the exercise's name, in place of each stub."""

    def change(cell):
        if (name := exercise_set_by(cell)) in answers:
            cell.source = f"{answers[name]}\n\ncheck({name})"
        return [cell]

    return change


def with_work(cell):
    """A change for `rewrite`. It marks each answer and import, and adds a helper, a note and a hint to each answer."""
    name = exercise_set_by(cell)
    if name:
        cell.source = f"# work: answer {name}\nhelper_of_{name}()\n{cell.source}"
        yield v4.new_code_cell(f"def helper_of_{name}():  # work: helper {name}\n    pass")
    elif cell.cell_type == "code" and re.search(r"import|yours", cell.source):
        cell.source = f"# work: edit {cell.id.replace('-', '')}\n{cell.source}"
    yield cell
    if name:
        yield v4.new_markdown_cell(f"work: note {name}")
        yield v4.new_code_cell(f"from bpe_course import hint  # work: hint {name}\nhint({name})")
