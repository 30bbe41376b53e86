"""The page of the browser edition: stored outputs, phones, endless loops, nginx, and work that a browser may erase."""
# ruff: noqa: F811  (imported fixtures)

import base64
import getpass
import json
import os
import re
import shutil
import socket
import subprocess
import time
import zipfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from playwright.sync_api import TimeoutError as TimedOut
from playwright.sync_api import expect

from authoring.edition import NOTEBOOK, Tab
from authoring.lab import free_port
from bpe_course.classroom.export import live
from bpe_course.classroom.export.live.kernel import printing
from bpe_course.classroom.export.live.kernel.printing import CUT, LIMITS, Limiter
from bpe_course.classroom.export.live.signpost import signpost
from bpe_course.data import places
from bpe_course.lessons import notebooks, source
from bpe_course.workspace.copies import KEY, fresh_copy
from tests.support.edition import SUB_PATH, edition, edition_url  # noqa: F401  (fixtures)

MERGE = """def merge(tokens, pair):
    result = []
    for token in tokens:
        if result and (result[-1], token) == pair:
            result[-1] += token
        else:
            result.append(token)
    return result


check(merge)"""
COUNT_PAIRS = """def count_pairs(tokens):
    pairs = list(zip(tokens, tokens[1:]))
    return {pair: pairs.count(pair) for pair in pairs}


check(count_pairs)"""
LESSON_2 = notebooks()[2].path.name
PATIENTLY = {"timeout": 150_000}


# What Python lets through to the page


class Page:
    """Notes what a Limiter sends, and for how long it sleeps."""

    def __init__(self, monkeypatch):
        self.got, self.request, self.clock = [], object(), 100.0
        self.limiter = Limiter(lambda data, **_: self.got.append(data["text/plain"]), lambda: self.request)
        self.stdout = self.got.append
        monkeypatch.setattr(printing, "monotonic", lambda: self.clock)
        monkeypatch.setattr(printing, "sleep", lambda seconds: setattr(self, "clock", self.clock + seconds))
        for what, most in {"lines": 5, "characters": 40, "writes": 20, "outputs": 4, "markup": 500}.items():
            monkeypatch.setitem(LIMITS, what, most)


@pytest.mark.parametrize("text", ["a\n", "a", "", "a" * 10_000, "a\n" * 10_000], ids=len)
def test_printing_is_cut_once_and_its_end_is_shown_when_the_cell_ends(monkeypatch, text):
    page = Page(monkeypatch)
    for _ in range(100):
        page.limiter.write(page.stdout, text)
    page.limiter.write(page.stdout, "the answer")
    *shown, last = page.got
    assert last == CUT and (text * 100).startswith("".join(shown))
    assert len("".join(shown)) <= 40 and "".join(shown).count("\n") <= 5 and len(shown) <= 20
    page.limiter.finish()
    assert page.got[-1] == "the answer" and page.got.count(CUT) == 1
    assert max(map(len, page.got)) <= printing.LAST_CHARACTERS


def test_each_cell_and_each_cleared_frame_has_the_whole_allowance(monkeypatch):
    page = Page(monkeypatch)
    for _ in range(3):
        page.limiter.write(page.stdout, "a\n" * 5)
        page.request = object()
        page.limiter.write(page.stdout, "a\n" * 5)
        page.limiter.clear(lambda wait: None)
    assert page.got == ["a\n" * 5] * 6


def test_what_replaces_itself_is_slowed_down_and_never_dropped(monkeypatch):
    page = Page(monkeypatch)
    for n in range(1000):
        page.limiter.display({"text/plain": n}, update=True)
        assert n > 100 or page.clock == 100
    assert page.got == list(range(1000))
    assert page.clock - 100 == pytest.approx(1000 * printing.FRAME - printing.HEAD_START, abs=0.1)


# In Chromium

# JupyterLite raises the first when a kernel is closed as it starts, and its widgets the second when there is no kernel.
HARMLESS = re.compile(r"was disposed$|null \(reading 'kernel'\)")


@contextmanager
def visitor(browser, **device):
    """One learner's browser, in which no script may fail. They leave a page even if it asks them to stay."""
    with closing(browser.new_context(**device)) as context:
        faults = []
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("dialog", lambda dialog: dialog.accept())
        yield context
        assert not [fault for fault in faults if not HARMLESS.search(fault.message)]


def opened(context, url, number=2):
    tab = Tab(context, url + live.address(notebooks()[number]))
    tab.page.set_default_timeout(PATIENTLY["timeout"])
    return tab


def button(tab, name):
    return tab.page.get_by_role("button", name=name, exact=True)


def download(tab, file):
    with tab.page.expect_download() as arriving:
        button(tab, "Download my work").click()
    arriving.value.save_as(file)
    return file


SAVE = "([path, model]) => jupyterapp.serviceManager.contents.save(path, model).then(() => {})"
STORED = "path => jupyterapp.serviceManager.contents.get(path, { content: true, format: 'json' }).then(m => m.content)"
# Opens a notebook with no kernel, and gives each output that is not drawn as `expected` has it.
MISDRAWN = """async ([path, expected]) => {
    const kernelPreference = { shouldStart: false, canStart: false };
    const panel = await jupyterapp.commands.execute("docmanager:open", { path, kernelPreference });
    await panel.context.ready;
    const whole = (lines) => [lines].flat().join("");
    const words = (text) => text.replace(/\\s/g, "");
    async function isRight(node, { text, data }) {
        const type = node?.dataset.mimeType;
        if (type?.startsWith("image/")) return node.querySelector("img")?.decode().then(() => true, () => false);
        if (!type || (type === "text/plain" && Object.keys(data).length > 1)) return false;
        const given = whole(text ?? data[type]);
        const wanted = type === "text/html" ? new DOMParser().parseFromString(given, type).body.textContent : given;
        return words(node.textContent) === words(wanted);
    }
    const wrong = [];
    for (const { id, outputs = [] } of expected.cells) {
        const cell = panel.content.widgets.find(({ model }) => model.id === id);
        if (outputs.length) await panel.content.scrollToCell(cell).then(() => cell.ready);
        for (const [n, output] of outputs.entries()) {
            const node = () => cell.node.querySelectorAll(".jp-OutputArea-output")[n];
            let tries = 100;
            while (!(await isRight(node(), output)) && --tries) await new Promise(requestAnimationFrame);
            if (!tries) wrong.push([id, node()?.textContent.slice(0, 200)]);
        }
    }
    return wrong;
}"""


def streams_in(notebook):
    return [output for cell in notebook["cells"] for output in cell.get("outputs", ()) if "text" in output]


@pytest.mark.sweep
def test_stored_outputs_are_drawn_as_they_were_stored_wherever_the_notebook_came_from(browser, edition_url):
    given = {lesson.path.name: fresh_copy(lesson) for lesson in live.running()}
    printing_lines = [name for name in given if any(len(s["text"]) > 1 for s in streams_in(given[name]))]
    with_commas, outdated, uploaded = [name for name in printing_lines if name != LESSON_2][:3]
    copies = json.loads(json.dumps(given))
    for stream in streams_in(copies[with_commas]):
        stream["text"] = ",".join(stream["text"])
    # The learner really did print these commas.
    output = {"output_type": "stream", "name": "stdout", "text": "cat\n,\n,\n"}
    own = {
        "cell_type": "code",
        "id": "own",
        "metadata": {},
        "source": "",
        "execution_count": 1,
        "outputs": [output],
    }
    copies[with_commas]["cells"].append(own)
    given[with_commas]["cells"].append(own)
    copies[outdated]["metadata"][KEY]["given"] += " dropped:00000000"
    given["uploaded.ipynb"] = given[uploaded]
    upload = base64.b64encode(json.dumps(given[uploaded]).encode()).decode()

    with visitor(browser) as context:
        tab = opened(context, edition_url, 0)
        for name in with_commas, outdated:
            tab.page.evaluate(SAVE, [name, {"type": "notebook", "format": "json", "content": copies[name]}])
        tab.page.evaluate(SAVE, ["uploaded.ipynb", {"type": "file", "format": "base64", "content": upload}])
        # An earlier site had a signpost in place of its last lesson, and the learner wrote in it.
        last = live.running()[-1]
        noted = signpost(last) | {"cells": [*signpost(last)["cells"], own | {"source": "My note"}]}
        tab.page.evaluate(SAVE, [last.path.name, {"type": "notebook", "format": "json", "content": noted}])
        tab.reload()
        expect(tab.page.get_by_text("Lessons corrected")).to_be_visible(**PATIENTLY)
        assert "My note" in json.dumps(tab.page.evaluate(STORED, f"notes_on_{last.path.name}"))
        assert KEY in tab.page.evaluate(STORED, last.path.name)["metadata"]
        for name in given:
            cells = tab.page.evaluate(STORED, name)["cells"]
            outputs = [output for cell in cells for output in cell.get("outputs", ())]
            texts = [text for each in outputs for text in each.get("data", {"": each.get("text")}).values()]
            assert not any(isinstance(text, list) for text in texts), name
        # Lesson 6 has charts.
        for name in with_commas, outdated, "uploaded.ipynb", notebooks()[6].path.name:
            assert tab.page.evaluate(MISDRAWN, [name, given[name]]) == [], name


def drag(tab, handle, across):
    """Drag with a finger."""
    handle.scroll_into_view_if_needed()
    box, touch = handle.bounding_box(), tab.page.context.new_cdp_session(tab.page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, fingers in ("Start", [x]), ("Move", [x + across / 2]), ("Move", [x + across]), ("End", []):
        points = [{"x": place, "y": y} for place in fingers]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def assert_fills_the_screen(tab):
    box = f"{NOTEBOOK}.content.node.getBoundingClientRect()"
    fills = f"{box}.width > 0.98 * innerWidth && {box}.height > innerHeight - 110"
    tab.page.wait_for_function(fills, timeout=60_000)
    for name in "Download my work", "All lessons", "More":
        expect(tab.page.locator("#bpe-browser-bar").get_by_text(name, exact=True)).to_be_in_viewport(ratio=1)


@pytest.mark.sweep
def test_a_lesson_can_be_done_on_a_phone(browser, edition_url):
    with visitor(browser, viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True) as context:
        tab = opened(context, edition_url)
        assert_fills_the_screen(tab)
        button(tab, "More").tap()
        for name, heading in [("Install the course",) * 2, ("Credits",) * 2, ("All lessons", "The lessons")]:
            with context.expect_page() as opening:
                tab.page.get_by_role("link", name=name, exact=True).tap()
            expect(opening.value.get_by_role("heading", name=heading, exact=True)).to_be_in_viewport(
                **PATIENTLY
            )
            opening.value.close()
            if not button(tab, "Show or hide the menus").is_visible():
                button(tab, "More").tap()
        button(tab, "Show or hide the menus").tap()
        expect(tab.page.get_by_role("menuitem", name="Kernel")).to_be_visible()
        button(tab, "More").tap()
        button(tab, "Show or hide the menus").tap()
        assert_fills_the_screen(tab)

        for text in "import bpe_core", 'text = "the cat', "widgets.Playground":
            cell = tab.page.locator(".jp-Cell").nth(tab.select(text))
            tab.select("import bpe_core")
            cell.scroll_into_view_if_needed()
            cell.get_by_role("button", name="Run", exact=True).tap()
        expect(tab.panels).to_contain_text("22 tokens", **PATIENTLY)
        drag(tab, tab.panels.get_by_role("slider"), 60)
        expect(tab.panels).not_to_contain_text("22 tokens", **PATIENTLY)

        tab.reload()
        assert_fills_the_screen(tab)

        following = notebooks()[3].path.name
        tab.page.locator(".jp-Cell").last.scroll_into_view_if_needed()
        # JupyterLab is still drawing the cells above, so the link may move from under a tap.
        for _ in range(10):
            with suppress(TimedOut):
                tab.page.locator(f".jp-Cell a[href*='{following}']").last.tap(timeout=15_000)
                tab.page.wait_for_function(
                    f"name => {NOTEBOOK}.context.path == name", arg=following, timeout=10_000
                )
            if tab.page.evaluate(f"{NOTEBOOK}.context.path") == following:
                break
        assert tab.page.evaluate(f"{NOTEBOOK}.context.path") == following
        for width, height in (390, 700), (844, 390), (390, 700):
            tab.page.set_viewport_size({"width": width, "height": height})
            assert_fills_the_screen(tab)


MINE = "# my cell\n"
FLOODS = [
    "for n in range(30): print('x' * 100_000, flush=True)",
    "for n in range(700): print('many\\n' * 20, end='', file=sys.stderr)",
    "for n in range(400): print(n); logging.warning(n)",
    "for n in range(400): warnings.warn(str(n)); display(n)",
]
IN_A_CALLBACK = """import ipywidgets as ipw
def spin(pressed):
    while True:
        print("again")
        pressed.tooltip = str(time.time())
(spinner := ipw.Button(description="Spin")).on_click(spin)
spinner"""
IMPORTS = "import logging, sys, time, warnings\nfrom IPython.display import clear_output\n"


def start(tab, code):
    """Run code in the learner's own cell, and do not wait for it to end."""
    tab.write(MINE, MINE + IMPORTS + code)
    tab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")


def type_and_see_it_stored(tab, words):
    """Type in another cell, while Python is busy."""
    expect(button(tab, "Stop")).to_be_visible(**PATIENTLY)
    tab.select("check(count_pairs)")
    tab.command("notebook:enter-edit-mode")
    tab.page.keyboard.type(words)
    for _ in range(300):
        if words in (stored := json.dumps(tab.page.evaluate(STORED, LESSON_2))):
            break
        tab.page.wait_for_timeout(200)
    assert words in stored and len(stored) < 1_000_000


def stop(tab):
    button(tab, "Stop").click()
    expect(tab.page.get_by_text("Python had to restart").last).to_be_visible(**PATIENTLY)
    expect(button(tab, "Stop")).to_be_hidden()


@pytest.mark.sweep
def test_much_output_is_whole_or_plainly_cut(browser, edition_url):
    with visitor(browser) as context:
        tab = opened(context, edition_url)
        tab.run("import bpe_core")
        ordinary = (
            "for n in range(4000): print(n)\ndisplay('between')\nprint('warned', file=sys.stderr)\n'result'"
        )
        whole = "".join(f"{n}\n" for n in range(4000)) + "'between'warned\n'result'"
        assert tab.run("show.overview", MINE + IMPORTS + ordinary) == whole
        for flood in FLOODS:
            shown = tab.run(MINE, f"{MINE}{flood}\nprint('the end')\n'result'")
            assert shown.count(CUT) == 1 and shown.endswith("the end\n'result'") and len(shown) < 600_000, (
                flood
            )
            expect(tab.page.get_by_text(CUT)).to_be_visible(**PATIENTLY)
        assert tab.run(MINE, MINE + "len(str(get_ipython().history_manager.outputs)) < 100_000") == "True"
        for noise in "print(tokens)", "print(tokens, file=sys.stderr); display(pair)":
            answer = f"import sys\ndef merge(tokens, pair):\n    while True:\n        {noise}\n\ncheck(merge)"
            assert "did not finish" in tab.run("check(merge)", answer)


@pytest.mark.sweep
def test_an_endless_loop_loses_no_typing_and_can_be_stopped(browser, edition_url):
    with visitor(browser) as context:
        tab = opened(context, edition_url)
        place = tab.write("show.overview", MINE)
        start(tab, "print('many\\n' * 9000)\nwhile True: print('more')")
        type_and_see_it_stored(tab, "#printing")
        expect(tab.page.get_by_text(CUT)).to_be_visible(**PATIENTLY)
        tab.reload()
        assert "#printing" in json.dumps(tab.cells())

        start(tab, "while True: clear_output(wait=True); print(time.time())")
        type_and_see_it_stored(tab, "#clearing")
        stop(tab)
        tab.run(MINE, MINE + IMPORTS + IN_A_CALLBACK)
        button(tab, "Spin").click()
        type_and_see_it_stored(tab, "#spinning")
        stop(tab)

        start(tab, "for n in range(1000): print(n)\nprint('before', 'the wait')\nwhile True: pass")
        expect(tab.page.locator(".jp-Cell").nth(place)).to_contain_text("before the wait", **PATIENTLY)
        # A busy computer leaves pauses in any loop's output. This changes the notebook with none.
        tab.page.evaluate(f"void setInterval(() => {NOTEBOOK}.model.setMetadata('now', Date.now()), 300)")
        type_and_see_it_stored(tab, "#restless")
        # JupyterLab's own square button stops it too.
        tab.command("notebook:interrupt-kernel")
        tab.page.wait_for_function(f"{NOTEBOOK}.sessionContext.session.kernel.status == 'idle'")
        assert tab.run(MINE, MINE + "6 * 7") == "42"


NGINX = shutil.which("nginx", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
# Debian's nginx.conf and default site, but for the user, the port and the places where it writes.
NGINX_CONF = """
daemon off; {user} pid "{home}/pid"; error_log "{home}/errors";
events {{ worker_connections 768; }}
http {{
    sendfile on; tcp_nopush on; types_hash_max_size 2048; gzip on;
    include /etc/nginx/mime.types; default_type application/octet-stream;
    access_log "{home}/asked"; {temporary}
    server {{
        listen 127.0.0.1:{port}; root "{root}"; index index.html;
        location / {{ try_files $uri $uri/ =404; }}
        location /older/ {{ alias "{root}/"; types {{ text/html html; text/css css; application/javascript js; }} }}
    }}
}}"""


@contextmanager
def nginx(root, home):
    """Serve `root`, and give the address. Under "older/", it knows no type but those of HTML, CSS and .js."""
    home.mkdir()
    port, kinds = free_port(), ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    temporary = " ".join(f'{kind}_temp_path "{home}/{kind}";' for kind in kinds)
    # Started by root, its workers would run as a user who cannot enter pytest's folders.
    user = f"user {getpass.getuser()};" if os.getuid() == 0 else ""
    settings = NGINX_CONF.format(user=user, home=home, root=root, port=port, temporary=temporary)
    (home / "nginx.conf").write_text(settings, encoding="utf-8")
    server = subprocess.Popen([NGINX, "-p", home, "-c", home / "nginx.conf", "-e", home / "errors"])
    try:
        while True:
            assert server.poll() is None, (home / "errors").read_text()
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/"
    finally:
        server.terminate()
        server.wait(60)


@pytest.mark.sweep
def test_behind_a_stock_nginx_cells_run_and_a_correction_arrives(
    browser, edition, tmp_path, monkeypatch, request
):
    if not (NGINX and Path("/etc/nginx/mime.types").exists()):
        assert not os.environ.get("CI"), "CI needs nginx"
        pytest.skip("Debian's nginx is not installed")
    folder = shutil.copytree(edition, tmp_path / "www" / SUB_PATH)
    # A real nginx reads as another user. So it may read whatever the umask lets others read.
    (plain := tmp_path / "plain").touch()
    for file in folder.rglob("*"):
        assert file.stat().st_mode & 0o004 >= plain.stat().st_mode & 0o004, file
        # So old that a browser takes its cached copy for fresh.
        os.utime(file, (10**9, 10**9))

    with nginx(tmp_path / "www", tmp_path / "nginx") as url, visitor(browser) as context:
        path = SUB_PATH.replace(" ", "%20") + "/"
        for site in url + "older/" + path, url + path:
            tab = opened(context, site)
            tab.run("import bpe_core")
            assert "✓" in tab.run("check(merge)", MERGE)
            fetching = "import numpy\nfrom bpe_course import lesson_corpus\nnumpy.sign(len(lesson_corpus().train)).item()"
            assert tab.run("show.overview", fetching) == "1"
            tab.close()

        corrected = shutil.copytree(places.NOTEBOOKS, tmp_path / "notebooks")
        lesson = corrected / LESSON_2
        lesson.write_bytes(lesson.read_bytes().replace(b"## What to remember", b"## What to keep"))
        with monkeypatch.context() as changed:
            changed.setattr(places, "NOTEBOOKS", corrected)
            notebooks.cache_clear()
            request.addfinalizer(notebooks.cache_clear)
            live.write_edition(folder)
        sources = list(map(source, opened(context, url + path).cells()))
        assert MERGE in sources and "## What to keep" in "".join(sources)
    refused = re.findall(r'"GET (\S+) HTTP/1.1" [45]', (tmp_path / "nginx/asked").read_text())
    assert set(refused) <= {"/favicon.ico"}


COUNTING_REQUESTS = "window.asked = 0; navigator.storage.persist = async () => ++window.asked"


@pytest.mark.sweep
def test_new_work_is_asked_for_and_a_download_can_be_put_back(browser, edition_url, tmp_path):
    def reminds(tab, expected):
        tab.wait_until_saved()
        status = expect(tab.page.locator("#bpe-browser-bar").get_by_role("status"))
        if not expected:
            # The bar looks a second after a save.
            tab.page.wait_for_timeout(2500)
        status.to_contain_text("Safari" if expected else "lives in this browser", timeout=60_000)

    def choose(tab, file, answer):
        with tab.page.expect_file_chooser() as choosing:
            button(tab, "Put my work back").click()
        choosing.value.set_files(file)
        expect(tab.page.get_by_text(answer)).to_be_visible(**PATIENTLY)
        tab.page.locator(".jp-Dialog .jp-mod-accept").click()
        tab.page.wait_for_function(f"{NOTEBOOK}?.sessionContext?.session?.kernel")

    with visitor(browser) as context:
        context.add_init_script(f"if (navigator.storage) {{ {COUNTING_REQUESTS} }}")
        tab = opened(context, edition_url)
        tab.run("import bpe_core")
        tab.run("check(merge)")
        reminds(tab, False)
        assert tab.page.evaluate("asked") == 0
        assert "✓" in tab.run("check(merge)", MERGE)
        reminds(tab, True)
        assert tab.page.evaluate("asked") == 1
        tab.reload()
        reminds(tab, True)
        work = download(tab, tmp_path / "my-course.zip")
        tab.reload()
        reminds(tab, False)
        tab.write("check(count_pairs)", COUNT_PAIRS)
        reminds(tab, True)

    with visitor(browser) as context:
        tab = opened(context, edition_url)
        tab.write("check(count_pairs)", COUNT_PAIRS)
        (other := tmp_path / "other.zip").write_text("words")
        choose(tab, other, "it is not a zip")
        choose(tab, work, "Your work is back")
        assert {MERGE, COUNT_PAIRS} <= set(map(source, tab.cells()))
        choose(tab, work, "Your work is back")
        assert list(map(source, tab.cells())).count(MERGE) == 1
        with zipfile.ZipFile(download(tab, tmp_path / "again.zip")) as archive:
            assert not [name for name in archive.namelist() if "from_download" in name]
        tab.write("check(learn_merges)", "# A new draft")
        reminds(tab, True)
        asked = "from bpe_course import yours\nimport my_tokenizer\nyours('merge'), my_tokenizer.merge(['a', 'b'], ('a', 'b'))"
        shown = tab.run("import bpe_core", asked)
        assert "Running on your merge" in shown and "['ab']" in shown
