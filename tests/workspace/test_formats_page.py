"""The samples in docs/formats.md are what the course reads."""

import json
import re

from bpe_course.lessons import digest, lessons
from bpe_course.workspace.copies import Copy
from bpe_course.workspace.old_copies import MOVES, Moves
from bpe_course.workspace.record import PLACE, Record

from .earlier import COMMITS, ROOT

PAGE = (ROOT / "docs/formats.md").read_text("utf-8")


def sample(field):
    """Give the one sample that has this field."""
    (found,) = (text for text in re.findall(r"(?s)```json\n(.*?)```", PAGE) if field in json.loads(text))
    return found


def stored(path, text):
    path.parent.mkdir()
    path.write_text(text, "utf-8")


def test_the_tokenizer_of_version_2_is_the_saved_one():
    assert sample("ids") == (ROOT / "tests/saved/v2-bytes.json").read_text("utf-8")


def test_the_progress_record_is_written_back_with_the_same_fields(tmp_path):
    stored(tmp_path / PLACE, sample("passed"))
    record = Record.read(tmp_path)
    assert json.loads(record.as_json()) == json.loads(sample("passed"))
    assert record.written == {"decode": digest(record.answers["decode"][0].text)}


def test_the_metadata_makes_a_copy_of_lesson_2():
    notebook = {"cells": [], "metadata": json.loads(sample("bpe_course_copy"))}
    copy = Copy.parse(json.dumps(notebook).encode(), "renamed.ipynb")
    assert (copy.lesson_id, len(copy.given)) == (lessons()[1].id, 3)


def test_the_note_of_moves_is_read(tmp_path):
    stored(tmp_path / MOVES, sample("waiting"))
    shown = json.loads(sample("waiting"))
    assert Moves.read(tmp_path, shown["course"]).done == shown["done"] != {}


def test_each_commit_is_the_one_that_is_tested():
    listed = re.findall(r"\| ([\d.]+) \| `(\w+)` \|", PAGE)
    assert listed and set(listed) <= COMMITS.items()
