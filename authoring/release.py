"""Record the lessons of a release: `python -m authoring.release VERSION COMMIT`.

`update` needs the record to tell a learner's edits from the course's, in a lesson that was copied by hand.
"""

import argparse
import json
import subprocess
from pathlib import PurePosixPath

from bpe_core.storage import write_whole
from bpe_course.lessons import first_id
from bpe_course.workspace.copies import Copy
from bpe_course.workspace.releases import FILE, Edition


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=FILE.parents[2], capture_output=True, check=True).stdout


def lessons_at(commit: str) -> dict[str, dict[str, str]]:
    """Return the record of each lesson in a commit, by the lesson's ID."""
    lessons = {}
    for name in git("ls-tree", "--name-only", commit, "notebooks/").decode().splitlines():
        if (path := PurePosixPath(name)).suffix == ".ipynb":
            copy = Copy.parse(git("show", f"{commit}:{path}"), path.name)
            edition = Edition.of(copy.cells)
            cells = [f"{cell}:{text}:{edition.slide_types[cell]}" for cell, text in edition.digests.items()]
            record = {"cells": " ".join(cells), "exercises": " ".join(edition.exercises)}
            lessons[copy.lesson_id or first_id(path.name)] = record
    return lessons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    parser.add_argument("commit")
    chosen = parser.parse_args()
    releases = json.loads(FILE.read_bytes()) | {chosen.version: lessons_at(chosen.commit)}
    write_whole(FILE, json.dumps(releases, indent=1) + "\n")


if __name__ == "__main__":
    main()
