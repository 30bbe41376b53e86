"""The course's zip, the steps to install it, and the credits of the browser edition."""
# ruff: noqa: F811  (imported fixtures)

import html
import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from authoring.edition import Tab
from authoring.file_list import tracked
from bpe_course import show
from bpe_course.classroom.export import course_zip, export, live
from bpe_course.classroom.export.course_zip import COURSE_FOLDER, COURSE_ZIP, FILE_LIST, write_course_zip
from bpe_course.classroom.export.installing import install_steps
from bpe_course.classroom.export.live.credits import NOTICES, credits_page
from bpe_course.data import places
from bpe_course.exercises.catalogue import find
from bpe_course.exercises.solutions import solution_code
from bpe_course.lessons import lessons, notebooks
from bpe_course.workspace.inbox import INBOX
from tests.support.edition import edition, edition_url  # noqa: F401  (fixtures)
from tests.support.learner import write_files, zipped

STRAYS = [
    "my-course/my_tokenizer.py",
    ".venv/pyvenv.cfg",
    "marks.csv",
    "course_exercises.py",
    "site/index.html",
    "docs/my-notes.md",
    "data/roster.txt",
    "notebooks/solutions.py",
    "tests/test_week3.py",
    "bpe_course/exercises/by_lesson/week3.py",
]
TERMINAL = re.compile(r"terminal|start\.py|bpe-course \w|BPE_COURSE")


@pytest.fixture(scope="module")
def offered(tmp_path_factory):
    write_course_zip(folder := tmp_path_factory.mktemp("site"))
    return folder / COURSE_ZIP


def unzipped(file, folder):
    shutil.unpack_archive(file, folder)
    return folder / COURSE_FOLDER


@pytest.mark.skipif(not (places.ROOT / ".git").exists(), reason="needs a clone")
def test_the_list_names_every_file_of_the_course():
    assert FILE_LIST.read_text("utf-8").splitlines() == tracked(), "Run: python -m authoring.file_list"


def test_the_unzipped_course_gives_the_same_zip_whatever_a_teacher_adds(offered, tmp_path, monkeypatch):
    course = write_files(unzipped(offered, tmp_path), dict.fromkeys(STRAYS, "private"))
    assert (course / INBOX).is_dir()
    for name in "start.py", "LICENSE", "docs/setup.md", f"notebooks/{lessons()[-1].path.name}":
        assert (course / name).read_bytes() == (places.ROOT / name).read_bytes()
    monkeypatch.setattr(places, "ROOT", course)
    monkeypatch.setattr(course_zip, "PACKAGES", course)
    write_files(
        course, {"site/" + COURSE_ZIP: zipped({}) + course_zip.SIGNATURE, "notebooks/Untitled.ipynb": "{}"}
    )
    write_course_zip(course / "site")
    assert (course / "site" / COURSE_ZIP).read_bytes() == offered.read_bytes()


def test_a_zip_that_no_export_wrote_stops_the_export_before_it_writes(offered, tmp_path):
    theirs = zipped({"backup.zip": offered.read_bytes()})
    with pytest.raises(FileExistsError, match=COURSE_ZIP):
        export(write_files(tmp_path, {COURSE_ZIP: theirs}), live=True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {COURSE_ZIP: theirs}


@pytest.mark.parametrize(("is_live", "steps"), [(True, "12345"), (False, "1234")])
def test_the_steps_speak_of_the_browser_edition_only_where_the_site_has_it(is_live, steps):
    page = install_steps(is_live)
    assert "".join(re.findall(r"<h2>Step (\d)", page)) == steps and f'href="{COURSE_ZIP}"' in page
    assert {word in page for word in ["Download my work", "Brought in", INBOX, "live/"]} == {is_live}


def test_only_the_installed_course_sends_a_learner_to_a_terminal(monkeypatch):
    assert not TERMINAL.search(notebooks()[0].path.read_text("utf-8"))
    assert all(
        words in show.set_up() for words in ["start.py prepare<", "prepare --model", "BPE_COURSE_DATA"]
    )
    monkeypatch.setattr(sys, "platform", "emscripten")
    assert "published without" in show.set_up() and not TERMINAL.search(show.set_up())
    assert re.search(r"SmolLM2 \(269 MB\)\s*for the installed course", repr(show.set_up()))


@pytest.mark.sweep
def test_the_credits_hold_the_texts_and_need_no_network_after_prepare(
    lesson_text, sandbox_runtime, tmp_path, network
):
    pytest.importorskip("jupyterlite_core")
    texts = dict(
        re.findall(r"(?s)<summary.*?>(.*?)</summary><pre>(.*?)</pre>", credits_page(tmp_path, ["gpt2"]))
    )
    assert network.asked == []
    for work, words in {
        "Pyodide": "Mozilla Public License Version 2.0",
        "Python 3": "PYTHON SOFTWARE FOUNDATION LICENSE",
        "Emscripten": "Emscripten authors",
        "Unicode": "UNICODE LICENSE V3",
        "stackframe": "Eric Wendelin",
        "numpy": "NumPy Developers",
        "babel": "Babel Team",
    }.items():
        assert words in next(text for name, text in texts.items() if name.startswith(work))
    assert {file.read_text("utf-8") for file in NOTICES.iterdir()} <= set(map(html.unescape, texts.values()))
    assert [name for name, text in texts.items() if len(text) < 300] == []


@pytest.mark.sweep
def test_a_course_that_was_installed_from_a_wheel_gives_the_same_zip(offered, tmp_path):
    course = write_files(unzipped(offered, tmp_path), dict.fromkeys(STRAYS, "private"))
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", tmp_path, course]
    subprocess.run(build, check=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed := tmp_path / "installed")
    shutil.rmtree(course)
    code = (
        "from bpe_course.classroom.export.course_zip import *\n"
        "assert places.CHECKOUT is None\n"
        "write_course_zip(Path())"
    )
    subprocess.run([sys.executable, "-c", code], cwd=installed, check=True)
    assert (installed / COURSE_ZIP).read_bytes() == offered.read_bytes()


def saved(page, control, folder):
    with page.expect_download() as arriving:
        control.click()
    arriving.value.save_as(file := folder / arriving.value.suggested_filename)
    return file


def opened_by(link):
    with link.page.context.expect_page() as opening:
        link.click()
    return opening.value


@pytest.mark.sweep
def test_the_steps_lead_from_the_browser_to_the_next_lesson_installed(browser, edition_url, tmp_path):
    """The learner has only the site. The install is a real one."""
    following = next(lesson for lesson in lessons() if lesson not in live.running())
    last = lessons()[lessons().index(following) - 1]
    with closing(browser.new_context()) as context:
        tab = Tab(context, edition_url + live.address(last))
        tab.run("from bpe_course import")
        for name in last.exercises:
            assert "Kept in" in tab.run(
                f"check({name})", f"{solution_code(find(name))}  # mine\ncheck({name})"
            )
        tab.wait_until_saved()

        tab.page.goto(edition_url + live.address(following))
        reading = opened_by(tab.page.get_by_role("link", name="read this lesson"))
        expect(reading.locator("h1")).to_contain_text(following.title)
        from_signpost = saved(
            tab.page, tab.page.get_by_role("link", name="Download the course"), tmp_path / "a"
        )
        steps = opened_by(tab.page.get_by_role("link", name="Follow the steps"))
        file = saved(steps, steps.get_by_role("link", name=f"Download {COURSE_ZIP}"), tmp_path)
        assert file.read_bytes() == from_signpost.read_bytes()
        course = unzipped(file, tmp_path / "my documents")
        command = steps.locator("pre", has_text="python3").inner_text().split()
        work = opened_by(steps.get_by_role("link", name="the lessons in your browser"))
        saved(work, work.get_by_role("button", name="Download my work"), course / INBOX)

        with subprocess.Popen(
            [sys.executable, *command[1:], "--no-browser", "--ip=127.0.0.1"],
            cwd=course,
            env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as started:
            try:
                said = ""
                while not (link := re.search(r"http://\S+\?token=\w+", said)):
                    said += (line := started.stdout.readline())
                    assert line, said
                steps.goto(link[0])
                expect(steps.locator(".jp-RenderedMarkdown h1")).to_contain_text(following.title)
            finally:
                started.terminate()
    assert "Brought in your work" in said and "Starting JupyterLab" in said
    assert (course / "my-course" / last.path.name).read_text("utf-8").count("# mine") == len(last.exercises)
    status = subprocess.check_output([sys.executable, "start.py", "status"], cwd=course, text=True)
    assert f"kept: {', '.join(last.exercises)}" in status
