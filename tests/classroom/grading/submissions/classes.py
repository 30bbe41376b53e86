"""Made-up submissions, and short ways to see who was found to have handed them in."""

import json
import re
from types import SimpleNamespace

from bpe_course.classroom.grading import submissions
from bpe_course.classroom.grading.entries import Entry
from bpe_course.lessons import notebooks
from tests.support.learner import write_files, zipped

TWO, THREE = (lesson.path.name for lesson in notebooks()[2:4])
AT = "attempt_2026-01-02-10-00-00"
MOODLE = "assignsubmission_file"


def notebook(source):
    return json.dumps({"cells": [{"cell_type": "code", "source": source, "metadata": {}}], "nbformat": 4})


LESSON_2, LESSON_3 = notebook("def count_pairs(tokens): ..."), notebook("def replay(text, merges): ...")
SCRATCH = notebook("print(1)")


def two(*names):
    return dict.fromkeys(names, LESSON_2)


def three(*names):
    return dict.fromkeys(names, LESSON_3)


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def listed(*lines):
    """A roster of one column."""
    return [Entry(line, **{"logins" if re.search(r"[\d@]", line) else "names": (line,)}) for line in lines]


def find_students(*arguments, **options):
    students, unclaimed = submissions.find_students(*arguments, **options)
    return SimpleNamespace(students=students, unclaimed=unclaimed)


def found(folder, files, roster=(), **more):
    """By way of a zip, as some file systems hold no two names that differ only in case or composition."""
    return find_students(
        write_files(folder, {"class.zip": zipped(files)}) / "class.zip", roster=roster, **more
    )


def counts(result):
    """How many notebooks each student has. Under "?" is the number of unclaimed paths, if there are any."""
    students = {student.name: len(student.notebooks) for student in result.students}
    assert len(students) == len(result.students)
    return students | ({"?": len(result.unclaimed)} if result.unclaimed else {})


def notes(result):
    return " ".join(note for student in result.students for note in student.notes)


GRADESCOPE = two(*(f"export/submission_{n}/{TWO}" for n in (1, 2, 3, 4))) | {
    "export/submission_metadata.yml": """---
submission_1:
  :submitters:
  - {":name": Ann Lee, ":sid": '007', ":email": ann@example.org}
  :created_at: 2026-02-03 09:15:00.000000000 Z
  :results: !ruby/hash:Results {score: 1.0}
  :history:
  - :submitters: []
...
submission_2:
  :submitters:
  - :name: Ann Lee
    :sid:
    :email: lee@example.org
submission_3:
  :submitters:
  - :name: Bo Ng
    :sid: 12
    :email: bo@example.org
  - :name: No
    :sid: 13
    :email: no@example.org
"""
}
BRIGHTSPACE = two(
    "1234-567 - Ann Lee - Feb 3, 2026 915 AM/a.ipynb",
    "1234-567 - Ann Lee - Feb 4, 2026 1002 PM/a.ipynb",
    "915-567 - Bo Ng-Li - 3 February 2026 0915 - a - b.ipynb",
) | {"index.html": ""}
