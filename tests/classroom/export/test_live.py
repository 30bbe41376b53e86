"""`export --live`: the lessons, run in Chromium from plain files."""
# ruff: noqa: F811  (imported fixtures)

import csv
import json
import os
import re
import shutil
import zipfile
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest
from playwright.sync_api import expect

from authoring.edition import NOTEBOOK, Tab, said
from authoring.lab import CHROMIUM, QUIET
from bpe_course.classroom.export import live
from bpe_course.classroom.export.live import on_demand
from bpe_course.classroom.export.reading import page_name
from bpe_course.classroom.export.wording import STILL, for_readers
from bpe_course.cli import main
from bpe_course.data import places
from bpe_course.data.corpus import PREPARED
from bpe_course.data.vocabularies import MODELS, vocabulary_file
from bpe_course.exercises.catalogue import catalogue
from bpe_course.exercises.solutions import solution_code
from bpe_course.lessons import SAMPLE, exercise_set_by, notebooks, source
from bpe_course.workspace import copy_lessons, update, where_to_open
from tests.support.downloads import data_folder_with
from tests.support.edition import SUB_PATH, edition, edition_url, export_live, served_from_sub_path  # noqa: F401  (fixtures)
from tests.workspace.earlier import answering, made_by, rewrite
from tests.workspace.test_earlier_folders import BUILD_PROMPT, sources

pytestmark = pytest.mark.sweep
CANNOT_RUN = "cannot run in this browser edition"
ENDLESS = "def merge(tokens, pair):\n    while True:\n        pass\n\n\ncheck(merge)"
WITH_A_SLIP = """
def merge(tokens, pair):
    result, i = [], 0
    while i < len(tokens):
        if tokens[i : i + 2] == pair:
            result.append(pair[0] + pair[1])
            i += 2
        else:
            result.append(tokens[i])
            i += 1
    return result


check(merge)"""


def solved(name):
    """`merge` is the learner's own. The rest are pasted, which passes a check and may be marked as borrowed."""
    if name == "merge":
        return WITH_A_SLIP.replace("tokens[i : i + 2]", "tuple(tokens[i : i + 2])").strip()
    return f"{solution_code(catalogue()[name])}\n\n\ncheck({name})"


def opened(context, url, number):
    return Tab(context, url + live.address(notebooks()[number]))


def shown(cell):
    """A cell's outputs, without the notice of whose code ran. A curve's PNG is the same drawing as its SVG."""

    def form(output):
        data = output.get("data", {})
        return "".join(data.get("image/svg+xml") or data.get("text/html") or said(output))

    return re.sub(r'<div[^>]*></div>\s*| tabindex="0"', "", for_readers("".join(map(form, cell["outputs"]))))


def downloaded(tab, file):
    with tab.page.expect_download() as arriving:
        tab.page.get_by_role("button", name="Download my work").click()
    arriving.value.save_as(file)
    return file


@pytest.fixture
def learner(browser):
    """One learner's browser. It may ask no other host for anything, and no script may fail."""
    with closing(browser.new_context()) as context:
        faults = []
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on(
            "request",
            lambda sent: re.match("blob:|data:|http://127.0.0.1:", sent.url) or faults.append(sent.url),
        )
        yield context
        assert not faults


def run_solved(tab, lesson):
    """Solve the lesson and run it. Each cell must show what is stored. Give those that did so by showing their stored result."""
    for name in lesson.exercises:
        tab.write(f"check({name})", solved(name))
    tab.command("notebook:run-all-cells")
    not_live = []
    for stored, cell in zip(lesson.cells(), tab.cells(), strict=True):
        if cell["cell_type"] != "code":
            continue
        outputs = cell["outputs"]
        assert cell["execution_count"] and "error" not in [each["output_type"] for each in outputs], source(
            cell
        )
        if outputs and CANNOT_RUN in said(outputs[0]):
            not_live.append(source(cell))
            if not stored["outputs"] or SAMPLE in stored["metadata"].get("tags", ()):
                assert "You can go on" in "".join(map(said, outputs[-1:]))
            else:
                given = shown({"outputs": outputs[1:]}).replace(on_demand.STILL, STILL)
                assert given == shown(stored), source(cell)
        elif exercise_set_by(cell):
            assert "✓" in shown(cell), source(cell)
        elif "nbval-ignore-output" in stored["metadata"].get("tags", ()):
            assert bool(shown(cell)) == bool(shown(stored)) and CANNOT_RUN not in shown(cell), source(cell)
        else:
            assert shown(cell) == shown(stored), source(cell)
    assert not [code for code in not_live if re.search(r"(?m)^check\(", code)]
    return not_live


def fetched_on_demand(context):
    """A list that grows by the name of each parcel that a kernel asks the site for."""
    names = []
    context.on("request", lambda sent: names.extend(re.findall(r"/live/data/(.*)-\w{12}\.zip", sent.url)))
    return names


def test_part_one_gives_the_installed_figures_and_a_zip_to_carry_on_with(learner, edition_url, tmp_path):
    part_one = notebooks()[1:7]
    for lesson in part_one:
        tab = opened(learner, edition_url, lesson.number)
        assert all("import matplotlib" in code for code in run_solved(tab, lesson))
        if lesson.number == 6:
            tab.select("widgets.CurveExplorer")
            explorer = tab.panels.filter(has_text="Measured on")
            explorer.get_by_role("slider").press("End")
            expect(explorer).to_contain_text("4,000 merges")
            expect(explorer.get_by_alt_text("GPT-4o")).to_be_visible()
        assert tab.page.evaluate("[...jupyterapp.serviceManager.kernels.running()].length") == 1
        tab.close()

    tab = opened(learner, edition_url, 0)
    tab.command("notebook:run-all-cells")
    outputs = [output for cell in tab.cells() for output in cell.get("outputs", ())]
    assert not [said(output) for output in outputs if output["output_type"] == "error"]
    shown_there = "".join(map(said, outputs))
    assert "the lesson text ✓ ready" in shown_there and "✗ missing" not in shown_there
    tab.wait_until_saved()
    (tmp_path / "class").mkdir()
    work = downloaded(tab, tmp_path / "class/ada.zip")

    assert main(["grade", str(work.parent), "--csv", str(tmp_path / "marks.csv")]) == 0
    marks = list(csv.DictReader((tmp_path / "marks.csv").read_text(encoding="utf-8-sig").splitlines()))
    results = {row["exercise"]: row["result"] for row in marks if row["student"] == "ada"}
    assert list(results) == [name for lesson in part_one for name in lesson.exercises]
    assert results["merge"] == "passed" and set(results.values()) <= {"passed", "borrowed"}
    with zipfile.ZipFile(work) as archive:
        archive.extractall(tmp_path)
    folder = tmp_path / "my-course"
    assert copy_lessons(folder) == [
        lesson.path.name for lesson in notebooks() if lesson not in live.running()
    ]
    assert where_to_open(folder) == notebooks()[7].path.name and not update(folder).updated
    assert "def learn_in_chunks(" in (folder / "my_tokenizer.py").read_text(encoding="utf-8")


# For each later lesson: what it fetches besides its own stored results, and how many of its cells cannot run.
TEXT, GPT2, GPT4, GPT4O = Path(PREPARED).stem, *(vocabulary_file(name).name for name in MODELS)
LATER = {
    7: ({TEXT, GPT4}, 0),
    8: ({TEXT}, 0),
    9: ({TEXT, GPT2, GPT4, GPT4O, "babel"}, 0),
    10: ({TEXT, GPT4O}, 7),
    11: (set(), 7),
    12: ({GPT2, GPT4O}, 11),
    13: ({TEXT, "numpy"}, 0),
    14: ({TEXT, "numpy", "threadpoolctl"}, 0),
    17: ({TEXT}, 0),
    18: ({TEXT, "numpy"}, 1),
}


@pytest.mark.parametrize("number", LATER)
def test_a_later_lesson_gives_the_installed_figures_and_fetches_only_what_it_uses(
    learner, edition_url, number
):
    lesson, fetched = notebooks()[number], fetched_on_demand(learner)
    tab = opened(learner, edition_url, number)
    not_live = run_solved(tab, lesson)
    assert (set(fetched) - {lesson.id}, len(not_live)) == LATER[number]
    assert not tab.page.get_by_text("has a fault").count()
    if number == 8:
        tab.select("widgets.PatternLab")
        tab.panels.get_by_label("Your text").fill("ab ಕಿಟಕಿ")
        tab.panels.get_by_label("Your pattern").fill(r"\p{Kannada}+")
        expect(tab.panels).to_contain_text("1 chunk")
    if number == 9:
        tab.select("widgets.LanguageMix")
        tab.panels.get_by_role("combobox").first.select_option(label="your own")
        expect(tab.panels.get_by_role("textbox").first).to_be_visible(timeout=60_000)
        tab.page.set_viewport_size({"width": 390, "height": 700})
        tab.select("show.bars(on_message")
        chart = tab.page.locator(".jp-mod-active .jp-RenderedSVG img")
        tab.page.wait_for_function(
            "chart => chart.width > 300 && chart.width < 390", arg=chart.element_handle()
        )
        assert "Swahili" not in tab.run(
            'language = "Swahili"', 'trial("Portuguese (Brazil)", merges=50).premium > 1'
        )
        assert said(tab.cells()[tab.select("Brazil")]["outputs"][0]) == "True"
    if number == 11:
        changed = tab.run("widgets.ChatLayout(tok)", "tok.encode('mine')")
        assert CANNOT_RUN in changed and "Below is the result" not in changed
        trying = solved("chat_ids").replace("check(", "print(chat_ids(tok, []))\ncheck(")
        assert "The exercise does not need it" in tab.run("check(chat_ids)", trying)
        assert "NameError" in tab.run("tok.encode('mine')", "tokk.encode('mine')")
        assert "No module named 'pandas'" in tab.run("tokk", "import pandas")
    if number == 12:
        tab.select("widgets.Costs")
        expect(tab.panels.get_by_role("row").filter(has_text="GPT-4o").first).to_be_visible()


def test_lesson_two_and_the_start_page_fetch_nothing_on_demand_until_a_cell_wants_it(learner, edition_url):
    fetched = fetched_on_demand(learner)
    for number in 0, 2:
        tab = opened(learner, edition_url, number)
        tab.command("notebook:run-all-cells")
    assert not fetched
    learner.set_offline(True)
    assert "Reconnect" in tab.run("import bpe_core", "import numpy; print(numpy.arange(4).sum())")
    learner.set_offline(False)
    assert tab.run("import numpy") == "6\n" and fetched[-1] == "numpy"


def test_on_a_classrooms_plain_server_work_outlives_a_loop_a_second_tab_and_a_reload(browser, edition_url):
    url = edition_url.replace("127.0.0.1", "classroom.test")
    flags = [*QUIET, "--no-proxy-server", "--host-resolver-rules=MAP classroom.test 127.0.0.1"]
    with closing(browser.browser_type.launch(executable_path=CHROMIUM, args=flags)) as school:
        context = school.new_context()
        first = opened(context, url, 2)
        assert not first.page.evaluate("isSecureContext")
        expect(first.page.get_by_text("Your work lives in this browser")).to_be_visible()
        first.run("import bpe_core")
        first.run('text = "the cat')
        assert "did not finish" in first.run("check(merge)", ENDLESS)
        assert "list never equals a tuple" in first.run("check(merge)", WITH_A_SLIP)
        assert "Hint 1" in first.run("check(merge)", "hint(merge)  # check(merge)")
        first.run("widgets.Playground")
        first.panels.get_by_role("button", name="Step").click()
        expect(first.panels).to_contain_text("19 tokens")
        first.wait_until_saved()

        second = opened(context, url, 2)
        second.run("import bpe_core")
        assert "✓" in second.run("check(merge)", solved("merge"))
        second.wait_until_saved()
        first.page.evaluate("dispatchEvent(new Event('focus'))")
        first.page.wait_for_function(
            f"code => {NOTEBOOK}.model.toJSON().cells.some(c => c.source == code)", arg=solved("merge")
        )
        assert "✓" in first.run("check(count_pairs)", solved("count_pairs"))
        second.close()
        first.wait_until_saved()

        first.reload()
        assert {solved("merge"), solved("count_pairs")} <= set(map(source, first.cells()))
        assert "widget-view" not in json.dumps(first.cells())
        assert "(2, 2)" in first.run(
            "import bpe_core",
            "import json, my_tokenizer as mine\n"
            "len(json.load(open('.bpe-course/progress.json'))['passed']), mine.count_pairs(mine.merge(list('aaaaaa'), ('a', 'a')))['aa', 'aa']",
        )


def test_a_corrected_site_reaches_a_returning_learner(
    learner, edition, tmp_path, monkeypatch, capsys, request
):
    folder = shutil.copytree(edition, tmp_path / "served" / SUB_PATH)
    for file in folder.rglob("*"):
        os.utime(file, (10**9, 10**9))  # so old that a browser takes its cached copy for fresh
    with served_from_sub_path(folder) as url:
        opened(learner, url, 4).page.close()
        tab = opened(learner, url, 2)
        tab.run("import bpe_core")
        assert "✓" in tab.run("check(merge)", solved("merge"))
        tab.close()

        corrected = shutil.copytree(places.NOTEBOOKS, tmp_path / "notebooks")
        for file in corrected.glob("0[234]_*"):
            file.write_bytes(file.read_bytes().replace(b"## What to remember", b"## What to keep"))
        with monkeypatch.context() as changed:
            changed.setattr(places, "NOTEBOOKS", corrected)
            changed.setenv("BPE_COURSE_DATA", str(data_folder_with(["lesson text"], tmp_path / "data")))
            changed.delenv("TIKTOKEN_CACHE_DIR", raising=False)
            notebooks.cache_clear()
            request.addfinalizer(notebooks.cache_clear)
            assert export_live(folder) == 0
        assert "GPT-4's vocabulary and GPT-4o's" in capsys.readouterr().err

        tab = opened(learner, url, 2)
        sources = list(map(source, tab.cells()))
        assert solved("merge") in sources and "## What to keep" in "".join(sources)
        expect(tab.page.get_by_text("Lessons corrected")).to_be_visible()
        asked = "from bpe_course import show, yours\nyours('merge'), show.gpt_level('o200k_base', 'a cat')"
        answer = tab.run("import bpe_core", asked)
        assert "Running on your merge" in answer and "GPT-4o's vocabulary, which is missing" in answer
        with zipfile.ZipFile(downloaded(tab, tmp_path / "work.zip")) as archive:
            assert all(
                b"What to keep" in archive.read(f"my-course/{file.name}")
                for file in corrected.glob("0[234]_*")
            )
            assert any("old_lessons/02_" in name for name in archive.namelist())


STORE = """async files => {
    for (const [path, content] of Object.entries(files))
        await jupyterapp.serviceManager.contents.save(path, { type: "notebook", format: "json", content });
}"""


def test_what_an_earlier_site_stored_opens_whole_and_goes_on_in_the_installed_course(
    learner, edition_url, tmp_path
):
    """The learner has done part of lesson 2, opened two signposts, written in one, and uploaded two later lessons."""
    course = made_by("1.2.0", tmp_path)
    answers = {
        "merge": "def merge(): 'mine'",
        "byte_tokens": "def byte_tokens(): 'mine'",
        "build_prompt": BUILD_PROMPT,
    }
    stored = {}
    for path in (path for number in ("02", "07", "11") for path in course.glob(f"{number}_*")):
        rewrite(path, answering(answers))
        stored[path.name] = json.loads(path.read_bytes())
    signpost = live.signpost(notebooks()[9])
    note = {"cell_type": "markdown", "id": "note", "metadata": {}, "source": "My note"}
    stored["08_why_kannada_costs_more.ipynb"] = signpost
    stored["15_inside_a_real_model.ipynb"] = signpost | {"cells": [*signpost["cells"], note]}
    tab = opened(learner, edition_url, 0)
    tab.page.evaluate(STORE, stored)
    tab.close()

    tab = opened(learner, edition_url, 2)
    expect(tab.page.get_by_text("Lessons corrected")).to_be_visible()
    differing = set(map(source, tab.cells())) - set(sources(notebooks()[2].path))
    assert differing == {f"{answers['merge']}\n\ncheck(merge)"}
    tab.reload()
    assert not tab.page.get_by_text("Lessons corrected").count()
    shutil.unpack_archive(downloaded(tab, tmp_path / "work.zip"), tmp_path)

    report = update(folder := tmp_path / "my-course")
    notes = folder / "notes_on_15_inside_a_real_model.ipynb"
    assert not report.left and "My note" in sources(notes)
    assert set(folder.glob("*.ipynb")) == {notes, *(folder / lesson.path.name for lesson in notebooks())}
    for name, number in zip(answers, [2, 7, 11]):
        assert f"{answers[name]}\n\ncheck({name})" in sources(folder / notebooks()[number].path.name)


def test_each_page_says_where_it_runs_and_the_site_credits_what_it_holds(edition):
    for lesson in notebooks():
        page = (edition / page_name(lesson.path.name)).read_text(encoding="utf-8")
        runs = lesson.number in {*range(15), 17, 18}
        assert (f'href="live/lab/index.html?path={lesson.path.name}"' in page) == runs
        assert ("To run the code yourself, you need" in page) != runs
    credits = (edition / "live/credits.html").read_text(encoding="utf-8")
    assert "<pre></pre>" not in credits
    for name in (
        "Django Software Foundation",
        "OpenAI",
        "MPL-2.0",
        "jupyterlite-core",
        "ipywidgets",
        "Pygments",
    ):
        assert name in credits
    assert all(
        (edition / "live" / link).is_file() for link in re.findall(r'href="(?!https:|data:|#)(.*?)"', credits)
    )


def test_a_failed_download_leaves_the_earlier_site_whole(edition, tmp_path, monkeypatch, capsys, network):
    folder = shutil.copytree(edition, tmp_path / "site")

    def state():
        return {path: path.is_file() and sha256(path.read_bytes()).digest() for path in folder.rglob("*")}

    before = state()
    monkeypatch.setattr("bpe_course.data.runtime.runtime_folder", lambda: tmp_path / "empty")
    assert export_live(folder) == 1 and "could not be downloaded" in capsys.readouterr().err
    assert state() == before
