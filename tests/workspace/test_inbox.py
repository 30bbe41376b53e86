"""Bringing work from the browser into the installed course."""

import os
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from nbformat import v4

from bpe_course.exercises.catalogue import find
from bpe_course.exercises.solutions import solution_code
from bpe_course.lessons import notebooks
from bpe_course.workspace import combining, copy_lessons, progress_in, updating, where_to_open
from bpe_course.workspace.inbox import INBOX, take_in_downloads
from bpe_course.workspace.merging import OTHER_VERSION
from tests.support.learner import in_bare_python, in_kernel, write_files
from tests.workspace.earlier import answering, made_by, rewrite
from tests.workspace.test_earlier_folders import sources

FIRST, SECOND = (lesson.path.name for lesson in notebooks()[1:3])
MINE = "def merge(): 'in the browser'"


@pytest.fixture
def short_course():
    """Only the start page and two lessons, which are much quicker to copy."""
    with (
        patch.object(combining, "notebooks", lambda: notebooks()[:3]),
        patch.object(updating, "notebooks", lambda: notebooks()[:3]),
        patch("bpe_course.workspace.folder.notebooks", lambda: notebooks()[:3]),
    ):
        yield


def folders(tmp_path):
    """The installed course's folder, and the browser's."""
    (tmp_path / INBOX).mkdir()
    for folder in (both := [tmp_path / "my-course", tmp_path / "browser" / "my-course"]):
        copy_lessons(folder)
    return both


def download(browser, name="my-course"):
    return Path(shutil.make_archive(browser.parents[1] / INBOX / name, "zip", browser.parent))


def brought(folder):
    return "\n".join(take_in_downloads(folder))


def answers_to_merge(folder):
    return [text.partition("\n")[0] for text in sources(folder / SECOND) if "def merge(" in text]


@pytest.mark.parametrize("place", ["my-course (1).zip", "my-course 2", "my-course/my-course"])
def test_a_download_arrives_in_any_form_and_is_kept_whole(short_course, tmp_path, place):
    folder, browser = folders(tmp_path)
    rewrite(browser / SECOND, answering({"merge": MINE}))
    write_files(browser, {"texts/poem.txt": "mine"})
    if place.endswith(".zip"):
        download(browser, place.removesuffix(".zip"))
    else:
        shutil.copytree(browser, tmp_path / INBOX / place)
    write_files(tmp_path / INBOX, {".DS_Store": ""})

    assert brought(folder).startswith("Brought in your work")
    assert answers_to_merge(folder) == [MINE] and (folder / "texts/poem.txt").read_text() == "mine"
    assert len(list(folder.glob(f"old_lessons/from_browser_*/{place}"))) == 1
    assert brought(folder) == ""


def test_work_in_both_places_stays_and_nothing_comes_twice(short_course, tmp_path):
    folder, browser = folders(tmp_path)
    here = "def merge(): 'installed'"
    for place, answer in (folder, here), (browser, MINE):
        rewrite(place / SECOND, answering({"merge": answer}))
        write_files(place, {"notes.txt": answer})
    download(browser)
    assert "notes_from_download.txt" in brought(folder)
    assert answers_to_merge(folder) == [MINE, here] and OTHER_VERSION in sources(folder / SECOND)

    rewrite(folder / SECOND, lambda cell: [] if MINE in cell.source else [cell])
    rewrite(browser / SECOND, lambda cell: [cell, v4.new_markdown_cell("Later")][: 1 + (MINE in cell.source)])
    download(browser)
    brought(folder)
    assert answers_to_merge(folder) == [here] and "Later" in sources(folder / SECOND)
    notes = {path.name: path.read_text() for path in folder.glob("notes*")}
    assert notes == {"notes.txt": here, "notes_from_download.txt": MINE}


def test_of_two_downloads_the_newer_answer_comes_last(short_course, tmp_path):
    folder, browser = folders(tmp_path)
    for time, name in enumerate(["my-course", "my-course (1)"]):
        rewrite(browser / SECOND, answering({"merge": f"def merge(): {time}"}))
        os.utime(download(browser, name), (time, time))
    brought(folder)
    assert answers_to_merge(folder) == ["def merge(): 0", "def merge(): 1"]


def test_a_damaged_file_on_either_side_loses_nothing(short_course, tmp_path):
    folder, browser = folders(tmp_path)
    rewrite(browser / SECOND, answering({"merge": MINE}))
    write_files(folder, {SECOND: "{ half saved"})
    write_files(browser, {FIRST: "{ cut"})
    broken = write_files(tmp_path / INBOX, {"cut.zip": download(browser).read_bytes()[:900]}) / "cut.zip"
    said = brought(folder)
    assert f"Could not bring in {broken}" in said and broken.exists()
    assert f"{FIRST} could not be added to your lesson, because it is cut short" in said
    assert (folder / SECOND).read_text() == "{ half saved"
    first, second = sorted(folder.glob("*_from_download.ipynb"))
    assert first.read_text() == "{ cut" and MINE in second.read_text("utf-8")


def test_a_lesson_that_may_not_take_in_work_arrives_as_a_file_of_its_own(short_course, tmp_path):
    folder, browser = folders(tmp_path)
    rewrite(browser / SECOND, answering({"merge": MINE}))
    zipped, before = download(browser), (folder / SECOND).read_bytes()
    for _ in range(2):
        list(combining.add_download(zipped, folder, notebooks()[:2]))
    (arrived,) = folder.glob("*_from_download*")
    assert MINE in arrived.read_text("utf-8") and (folder / SECOND).read_bytes() == before


@pytest.mark.sweep
def test_a_download_from_an_earlier_release_is_updated_as_it_arrives(tmp_path):
    earlier = made_by("1.2.0", tmp_path)
    rewrite(earlier / SECOND, answering({"merge": MINE}))
    copy_lessons(folder := tmp_path / "here")
    list(combining.add_download(earlier, folder))
    assert set(sources(folder / SECOND)) - set(sources(notebooks()[2].path)) == {f"{MINE}\n\ncheck(merge)"}


def test_a_zip_that_would_fill_the_disk_is_refused(short_course, tmp_path, monkeypatch):
    folder, browser = folders(tmp_path)
    monkeypatch.setattr(combining, "MOST_BYTES", 2_000_000)
    write_files(browser, {"zeros.txt": "0" * 2_000_000})
    zipped = download(browser)
    assert "it holds more than 2 MB" in brought(folder)
    assert zipped.exists() and not (folder / "zeros.txt").exists()


@pytest.mark.parametrize("stray", ["my-course (1).zip", "my-course/my-course", "my-course/my-course.zip"])
def test_work_outside_the_inbox_is_pointed_out_and_not_touched(tmp_path, stray):
    write_files(tmp_path, {stray: "perhaps a student's"})
    assert brought(tmp_path / "my-course").startswith(f"If {tmp_path / stray} is your work")
    assert (tmp_path / stray).exists()


def test_a_course_folder_with_the_name_of_the_inbox_is_not_emptied(short_course, tmp_path):
    copy_lessons(folder := tmp_path / INBOX)
    assert brought(folder) == "" and (folder / SECOND).exists()


@pytest.mark.sweep
@pytest.mark.parametrize("passed_here", [[], ["merge"]])
def test_progress_and_kept_answers_are_added_and_the_next_lesson_opens(tmp_path, passed_here):
    folder, browser = folders(tmp_path)
    passed = notebooks()[2].exercises
    for place, names in (folder, passed_here), (browser, passed):
        in_kernel(place, *(f"{solution_code(find(name))}\ncheck({name})" for name in names))
    download(browser)
    brought(folder)
    assert {name: progress_in(folder).states[name].kind.value for name in passed} == dict.fromkeys(
        passed, "kept"
    )
    assert in_bare_python(folder, "learn_merges('aaa', 1)") == in_bare_python(
        browser, "learn_merges('aaa', 1)"
    )
    assert where_to_open(folder) == notebooks()[3].path.name
