"""The `bpe-course` command."""

import io
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path
from unittest.mock import MagicMock

import pytest
import requests
from jupyter_client import BlockingKernelClient

from bpe_course import cli
from bpe_course.cli import launching
from bpe_course.data.prepare import MODEL, SANDBOX, downloads
from bpe_course.lessons import lessons, notebooks
from bpe_course.workspace import copy_lessons
from tests.support.downloads import data_folder_with
from tests.support.learner import released_folder


@pytest.fixture
def lab(monkeypatch, tmp_path):
    """What starts JupyterLab, as a mock, for an installed course that is run in an empty folder."""
    for name in "subprocess", "signal", "Timer":
        monkeypatch.setattr(launching, name, MagicMock())
    monkeypatch.setattr(launching, "CHECKOUT", None)
    monkeypatch.setattr(launching, "user_state_path", lambda *_, **__: tmp_path / "state")
    go_to(tmp_path / "here", monkeypatch)
    launching.subprocess.Popen.return_value.wait.return_value = 0
    return launching.subprocess.Popen


def go_to(folder, monkeypatch):
    folder.mkdir(exist_ok=True)
    monkeypatch.chdir(folder)


def opened(lab, *argv):
    assert cli.main(list(argv)) == 0
    return next(Path(word.partition("=")[2]) for word in lab.call_args.args[0] if "root_dir" in word)


def test_starting_again_never_overwrites_work(tmp_path, lab):
    assert cli.main([str(tmp_path)]) == 0
    worked_on, emptied, deleted = (tmp_path / lesson.path.name for lesson in lessons()[:3])
    as_given = deleted.read_bytes()
    worked_on.write_text("my work")
    emptied.write_text("")
    deleted.unlink()
    assert cli.main([str(tmp_path)]) == 0
    assert (worked_on.read_text(), emptied.read_text(), deleted.read_bytes()) == ("my work", "", as_given)
    assert len(list(tmp_path.glob("*.ipynb"))) == len(notebooks())


def test_starting_updates_the_lessons_once_whatever_state_some_are_in(tmp_path, lab, capsys):
    folder = released_folder(tmp_path / "course", {"check(merge)": "def merge(): 'mine'\ncheck(merge)"})
    damaged, answered, read_only = (folder / lesson.path.name for lesson in lessons()[:3])
    damaged.write_text("{")
    read_only.chmod(0o444)
    before = {path: path.read_bytes() for path in folder.iterdir()}

    assert opened(lab, str(folder)) == folder
    said = capsys.readouterr().out
    assert "Updated 11 lessons." in said and "old_lessons" in said
    assert f"{damaged.name}: it is cut short" in said and f"{read_only.name}: it is read-only" in said
    assert all(path.read_bytes() == before[path] for path in [damaged, read_only])
    assert "'mine'" in answered.read_text("utf-8") and "## Check yourself" in answered.read_text("utf-8")
    assert next(folder.glob("old_lessons/02*")).read_bytes() == before[answered]

    after = {path: path.read_bytes() for path in folder.rglob("*.ipynb")}
    assert opened(lab, str(folder)) == folder and "Updated" not in capsys.readouterr().out
    assert {path: path.read_bytes() for path in folder.rglob("*.ipynb")} == after


@pytest.mark.parametrize(
    ("argv", "folder", "flags"),
    [
        ([], "my-course", []),
        (["--port", "8890"], "my-course", ["--port", "8890"]),
        (["--no-browser", "class"], "class", ["--no-browser"]),
        (["class", "--port=1", "--no-browser"], "class", ["--port=1", "--no-browser"]),
    ],
)
def test_flags_pass_through(argv, folder, flags, lab):
    assert opened(lab, *argv) == Path(folder).resolve()
    assert lab.call_args.args[0][3:] == launching.lab_arguments(Path(folder), flags)


@pytest.mark.parametrize(("user", "allowed"), [(0, True), (1000, False)])
def test_lab_opens_lesson_one_with_its_safe_defaults(user, allowed, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    copy_lessons(tmp_path)
    folder, page, *rest = launching.lab_arguments(tmp_path, [])
    assert folder.endswith(tmp_path.name) and page.endswith("/01_why_tokens.ipynb")
    assert (
        rest
        == [
            "--log-level=ERROR",
            "--LabApp.log_level=ERROR",
            "--MappingKernelManager.transport_encryption=auto",
        ]
        + ["--allow-root"] * allowed
    )


@pytest.mark.parametrize(
    ("flag", "quiet"), [("--debug", False), ("--log-level=10", False), ("--browser=analog", True)]
)
def test_the_log_is_quiet_unless_it_is_asked_for(tmp_path, flag, quiet):
    assert ("--log-level=ERROR" in launching.lab_arguments(tmp_path, [flag])) == quiet


def test_the_course_opens_before_its_downloads(lab, empty, network):
    assert (cli.main([]), lab.call_count, network.asked) == (0, 1, [])
    launching.Timer.return_value.start.assert_called_once()
    assert cli.main(["prepare"]) == 1


@pytest.mark.parametrize("checkout", [True, False])
def test_starting_from_another_folder_opens_the_same_work(lab, tmp_path, monkeypatch, checkout):
    monkeypatch.setattr(launching, "CHECKOUT", Path.cwd() if checkout else None)
    first = opened(lab)
    for place in tmp_path / "elsewhere", first:
        go_to(place, monkeypatch)
        assert opened(lab) == first and not (place / "my-course").exists()
    go_to(tmp_path / "older", monkeypatch)
    copy_lessons(Path("my-course"))
    assert opened(lab) == tmp_path / "older" / "my-course"


@pytest.mark.parametrize(
    ("argv", "meant"),
    [
        (["prepar"], "prepare"),
        (["Prepare"], "prepare"),
        (["exprot", "site"], "export"),
        (["--no-browser", "prepare"], "prepare"),
    ],
)
def test_a_mistyped_command_makes_no_folder(lab, capsys, argv, meant):
    assert (cli.main(argv), lab.call_count, list(Path().iterdir())) == (1, 0, [])
    assert f"`{meant}`" in capsys.readouterr().err


def test_a_folder_may_have_a_name_like_a_command(lab):
    assert opened(lab, "./prepar") == opened(lab, "prepar") == Path("prepar").resolve()
    assert opened(lab, "./status") == Path("status").resolve()
    lab.reset_mock()
    assert cli.main(["status"]) == 0 and not lab.called


def test_help_names_every_command(lab, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(["my-course", "--help"])
    assert set(cli.COMMANDS) <= set(capsys.readouterr().out.split()) and not lab.called


def test_the_version_is_the_courses_own(lab, capsys):
    assert (cli.main(["--version"]), lab.call_count, list(Path().iterdir())) == (0, 0, [])
    assert capsys.readouterr().out == f"bpe-course {version('bpe-course')}\n"


def test_output_in_a_code_page_that_lacks_a_letter(tmp_path, monkeypatch):
    copy_lessons(folder := tmp_path / "Zoë 李")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    marks = ["--csv", str(folder / "marks.csv")]
    (handed_in := tmp_path / "class").mkdir()
    shutil.copy(folder / lessons()[0].path.name, handed_in / "ann.ipynb")
    assert [cli.main(["grade", str(handed_in), *marks]), cli.main(["status", str(folder)])] == [0, 0]
    assert "Zoë \\u674e" in sys.stdout.buffer.getvalue().decode("cp1252")


@pytest.mark.parametrize("state", ["carries on", "frozen", "port closed", "half ended"])
def test_after_ctrl_c_a_jupyterlab_that_hangs_is_killed(lab, network, monkeypatch, state):
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        port = network.server_port if state == "carries on" else deaf.getsockname()[1]
        server = {"pid": lab.return_value.pid, "sock": "", "hostname": "127.0.0.1", "port": port}
        running = [] if state == "half ended" else [server]
        monkeypatch.setattr("jupyter_server.serverapp.list_running_servers", lambda: running)
        if state == "frozen":
            monkeypatch.setattr(launching, "SECONDS_TO_END", 0.1)
        if state == "port closed":
            deaf.close()
        cli.main([])
        handlers = dict(call.args for call in launching.signal.signal.call_args_list)
        handlers[launching.signal.SIGINT]()
        wait, job = launching.Timer.call_args.args
        assert wait == launching.SECONDS_TO_END and not lab.return_value.kill.called
        job()
    assert lab.return_value.kill.called == (state != "carries on")


def test_a_file_in_place_of_the_folder_is_an_error_and_is_kept(tmp_path, lab, capsys):
    (tmp_path / "notes").write_text("mine")
    assert cli.main([str(tmp_path / "notes")]) == 1
    assert "notes" in capsys.readouterr().err
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.sweep
@pytest.mark.usefixtures("lesson_text", "gpt_vocabularies", "hub_tokenizers", "sandbox_runtime")
def test_a_room_with_no_network(tmp_path, request, monkeypatch, capsys):
    """A copied data folder with a relative path serves `prepare`, and then a kernel of the real JupyterLab."""
    kit = data_folder_with(
        [SANDBOX, *(name for name in downloads() if name != MODEL)], tmp_path / "kit" / "data"
    )
    network = request.getfixturevalue("network")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BPE_COURSE_DATA", "kit/data")
    for name in "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "XDG_STATE_HOME":
        monkeypatch.setenv(name, str(tmp_path / "jupyter"))
    assert cli.main(["prepare"]) == 0
    assert f"All data is ready in {kit}" in capsys.readouterr().out

    flags = ["--no-browser", "--ip=127.0.0.1", "--LabApp.extension_manager=readonly"]
    with (terminal := tmp_path / "terminal").open("w") as log:
        course = subprocess.Popen(
            [sys.executable, "-m", "bpe_course", "class", *flags], stdout=log, stderr=log
        )
    try:
        while "?token=" not in terminal.read_text():
            assert course.poll() is None, terminal.read_text()
            time.sleep(0.2)
        code = "import os, bpe_course as c; print(os.getcwd(), len(c.lesson_corpus().documents), c.gpt().encode(' the'))"
        assert printed_by_a_kernel(tmp_path / "jupyter", code) == f"{tmp_path / 'class'} 237 [290]\n"
        lines = terminal.read_text().strip().splitlines()
        assert len(lines) <= 24 and "?token=" in lines[-1]
    finally:
        course.terminate()
        course.wait(60)
    assert network.asked == []


def printed_by_a_kernel(runtime, code):
    server = json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())
    token = {"Authorization": f"token {server['token']}"}
    started = requests.post(
        f"{server['url']}api/kernels", json={"path": ""}, headers=token, timeout=120
    ).json()
    kernel, said = BlockingKernelClient(), []
    kernel.load_connection_file(str(runtime / f"kernel-{started['id']}.json"))
    kernel.start_channels(hb=False)
    try:
        kernel.wait_for_ready(120)
        kernel.execute_interactive(
            code, timeout=120, output_hook=lambda message: said.append(message["content"])
        )
    finally:
        kernel.stop_channels()
    return "".join(part.get("text", part.get("evalue", "")) for part in said)
