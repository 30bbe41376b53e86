"""start.py: when it installs, with what, and what it says when that fails. Nothing is installed here."""

import ast
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest

import start
from bpe_course.data.pip_settings import pip_settings
from tests.support.loopback import Answer

SCRIPT = Path(start.__file__)


def stand_in(folder, monkeypatch):
    for name in "VENV", "LOG", "PYTHON":
        now = getattr(start, name)
        monkeypatch.setattr(start, name, type(now)(folder / Path(now).relative_to(start.ROOT)))
    monkeypatch.setattr(start, "ROOT", folder)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """A mock of the install, for a checkout in `tmp_path` whose .venv is made already."""
    stand_in(tmp_path / "checkout", monkeypatch)
    Path(start.PYTHON).parent.mkdir(parents=True)
    for file in Path(start.PYTHON), start.ROOT / "pyproject.toml", start.ROOT / "constraints.txt":
        file.touch()
    monkeypatch.setattr(start, "subprocess", MagicMock(**{"call.return_value": 0}))
    monkeypatch.setattr(start, "venv_works", lambda: True)
    monkeypatch.setattr(start, "install", MagicMock(return_value=True))
    return start.install


def targets(install):
    return [call.args[0] for call in install.call_args_list]


def test_it_installs_again_only_when_something_has_changed(install):
    for extras in [], [], ["test"], []:
        start.set_up(*extras)
    (start.ROOT / "constraints.txt").write_text("regex==1")
    start.set_up()
    assert targets(install) == [".", ".[test]", "."]


def test_one_extra_neither_undoes_nor_repeats_another(install):
    for command in [
        "test",
        "export site --live",
        "test",
        "test --all",
        "export --live site",
        "test",
        "status",
    ]:
        start.set_up(*start.extras_for(command.split()))
    assert targets(install) == [".[test]", ".[live]", ".[platforms]"]


def test_an_extra_that_cannot_be_had_leaves_the_course_installed(install):
    start.set_up()
    install.return_value = False
    start.LOG.write_text("NewConnectionError")
    with pytest.raises(SystemExit, match="Check the network"):
        start.set_up("live")
    start.set_up()
    assert targets(install) == [".", ".[live]"]


@pytest.mark.parametrize(
    ("given", "parallel"), [([], True), (["--all"], True), (["-q", "--all"], True), (["tests/core"], False)]
)
def test_a_whole_run_of_the_tests_takes_two_cores(given, parallel):
    assert start.pytest_arguments(given) == start.IN_PARALLEL * parallel + given


def test_a_moved_checkout_is_told_so_and_a_failure_is_tried_again(install, tmp_path, monkeypatch):
    start.set_up()
    stand_in(start.ROOT.rename(tmp_path / "moved"), monkeypatch)
    install.return_value = False
    start.LOG.write_text("ERROR: something else")
    for _ in range(2):
        with pytest.raises(SystemExit, match="has moved") as raised:
            start.set_up()
        assert "network" not in str(raised.value).splitlines()[0]


def test_a_folder_that_cannot_be_written_to_is_not_blamed_on_venv(install, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(SystemExit, match="cannot be written to"):
        start.set_up()


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("error: Microsoft Visual C++ 14.0 or greater is required.", "no compiler"),
        ("error: command 'gcc' failed: No such file or directory", "no compiler"),
        ("error: can't find Rust compiler", "no compiler"),
        ("HINT: this system does not have Windows Long Path support enabled.", "path is too long"),
        ("OSError: [WinError 206] The filename or extension is too long", "path is too long"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("connection broken by 'SSLError([SSL: CERTIFICATE_VERIFY_FAILED])'", "certificate"),
        ("ERROR: ResolutionImpossible", "constraint"),
        ("Configuration file could not be loaded.", "cannot read its settings"),
        ("WARNING: Retrying after connection broken by 'NewConnectionError'", "Check the network"),
        ("something new", "log gives the cause"),
    ],
)
def test_each_failure_has_its_own_cause_and_no_colour_codes(log, cause):
    said = start.explain("Collecting a\n" * 99 + f"\x1b[31m{log}\x1b[0m\n", moved=False)
    assert cause in said and log in said and "\x1b" not in said and len(said.splitlines()) <= 5
    assert ("Check the network" in said) == (cause == "Check the network")


def test_pips_settings_reach_uv_or_else_pip_installs(network, monkeypatch):
    def for_uv():
        return start.settings_for_uv(pip_settings())

    monkeypatch.setenv("PIP_FIND_LINKS", "one two")
    monkeypatch.setenv("PIP_CONSTRAINT", "pins.txt")
    monkeypatch.setenv("PIP_REQUIRE_VIRTUALENV", "1")
    monkeypatch.setenv("PIP_QUIET", "1")
    monkeypatch.setenv("PIP_DEFAULT_TIMEOUT", "30")
    wanted = {
        "UV_INDEX_URL": f"{network.url}/simple",
        "UV_FIND_LINKS": "one,two",
        "UV_HTTP_TIMEOUT": "30",
    }
    assert for_uv().items() >= wanted.items()
    monkeypatch.setenv("PIP_NO_BINARY", "regex")
    assert for_uv() is None


@pytest.mark.parametrize("uv_works", [True, False])
def test_pip_takes_over_when_uv_fails(monkeypatch, uv_works):
    tools = []

    def logged(python, flag, tool, *arguments, **environment):
        tools.append(tool)
        assert "constraints.txt" in arguments and ("theirs.txt" in arguments) == (tool == "uv")
        return uv_works or tool == "pip"

    monkeypatch.setattr(
        start, "find_pip", lambda: ([start.PYTHON, "-m", "pip"], {"constraints": ["theirs.txt"]})
    )
    monkeypatch.setattr(start, "logged", logged)
    assert start.install(".") and tools == ["pip", "uv"] + ["pip"] * (not uv_works)


@pytest.mark.parametrize("has_pip", [True, False])
@pytest.mark.sweep
def test_pip_is_borrowed_or_else_made(tmp_path, monkeypatch, has_pip):
    stand_in(tmp_path, monkeypatch)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", start.VENV], check=True)
    if not has_pip:
        monkeypatch.setattr(start, "sys", MagicMock(executable=start.PYTHON, path=[]))
    monkeypatch.setenv("PIP_RETRIES", "7")
    pip, settings = start.find_pip()
    assert settings["retries"] == 7 and ("--python" in pip) == has_pip
    assert any(start.VENV.rglob("pip-*.dist-info")) != has_pip


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A checkout with a real .venv. Its install writes what the real one does to lead Python to the course."""
    stand_in(tmp_path / "Zoë 李", monkeypatch)
    (start.ROOT / "bpe_course").mkdir(parents=True)
    for name in "pyproject.toml", "constraints.txt", "bpe_course/__init__.py", "bpe_course/__main__.py":
        (start.ROOT / name).touch()

    def install(target):
        packages = next(start.VENV.glob("[Ll]ib/**/site-packages"))
        return (packages / "_bpe_course.pth").write_text(str(start.ROOT), encoding="utf-8")

    monkeypatch.setattr(start, "install", MagicMock(side_effect=install))
    monkeypatch.setattr(start, "signal", MagicMock())
    monkeypatch.setenv("PYTHONPATH", "")
    monkeypatch.chdir(tmp_path)
    start.set_up("test")
    return next(start.VENV.rglob("*.pth"))


def test_a_path_in_any_alphabet_reads_the_same_in_every_code_page(checkout):
    assert checkout.read_bytes().isascii()
    assert start.printed_by(start.PYTHON, "-c", "import bpe_course as c; print(c.__file__)").startswith(
        str(start.ROOT)
    )


def test_nothing_is_imported_from_the_working_folder(checkout, tmp_path):
    (start.ROOT / "bpe_course/__main__.py").write_text("import csv")
    (tmp_path / "csv.py").write_text("open('ran', 'w').close()")
    assert start.main([]) == 0 and not (tmp_path / "ran").exists()


def test_it_starts_where_python_skips_the_path_file(checkout):
    checkout.unlink()
    assert start.main([]) == 0 and targets(start.install) == [".[test]"]


@pytest.mark.skipif(os.name == "nt", reason="Windows' .venv holds no links")
@pytest.mark.parametrize("change", ["removed", "upgraded", "cannot start", "no settings"])
def test_a_venv_whose_python_has_changed_is_made_again(checkout, change):
    settings = start.VENV / "pyvenv.cfg"
    if change == "removed":
        for link in Path(start.PYTHON).parent.glob("python*"):
            link.unlink()
            link.symlink_to(start.ROOT / "gone")
    elif change == "upgraded":
        settings.write_text(settings.read_text().replace(f"= 3.{sys.version_info[1]}.", "= 3.10."))
    elif change == "cannot start":
        checkout.write_text("import sys; sys.exit(1)")
    else:
        settings.unlink()
    (old := checkout.with_name("built_for_the_old_python.py")).touch()
    assert start.main([]) == 0 and not old.exists()
    start.set_up("test")
    assert targets(start.install) == [".[test]", ".", ".[test]"]


@pytest.mark.parametrize("trusted", [True, False])
@pytest.mark.sweep
def test_a_pip_that_ignores_the_systems_store_is_given_it(school, tmp_path, monkeypatch, trusted):
    stand_in(tmp_path, monkeypatch)
    start.VENV.mkdir()
    monkeypatch.setenv("PIP_RETRIES", "0")
    school.answers["/simple/a/"] = Answer(
        b'<a href="/a-1.tar.gz">a</a>', headers={"Content-Type": "text/html"}
    )
    if trusted:
        school.trust()
    old_pip = [sys.executable, "-m", "pip", "--use-deprecated=legacy-certs"]
    assert start.run_pip(*old_pip, "index", "versions", "a") == trusted
    assert trusted or "certificate is not trusted" in start.explain(start.last_log(), moved=False)


def test_an_old_python_gets_the_version_message(monkeypatch):
    tree = ast.parse(SCRIPT.read_text(), feature_version=(3, 7))
    notes = [getattr(node, kind, None) for node in ast.walk(tree) for kind in ("annotation", "returns")]
    assert all(
        isinstance(note, ast.Name | ast.Constant) for note in notes if note
    )  # list[str] was a TypeError
    monkeypatch.setattr(start, "sys", MagicMock(version_info=(3, 8, 10), version="3.8.10 (x)", exit=sys.exit))
    with pytest.raises(SystemExit, match=r"3\.11 or later\. This is 3\.8\.10"):
        start.main([])
