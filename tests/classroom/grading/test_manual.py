"""The commands in the manual print what it says that they print."""

import re
import shlex
from pathlib import Path

import pytest

from authoring.sample_class import write_class
from bpe_course.cli import main

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.sweep
@pytest.mark.parametrize(("page", "statuses"), [("marking.md", [0, 3, 0]), ("quiz.md", [0])])
def test_each_command_prints_what_is_shown(page, statuses, sandbox_runtime, tmp_path, monkeypatch, capsys):
    write_class(tmp_path)
    monkeypatch.chdir(tmp_path)
    ended = []
    for command, shown in re.findall(r"```console\n\$ (.*)\n([^`]*)```", (DOCS / page).read_text("utf-8")):
        match shlex.split(command):
            case ["head", lines, file]:
                printed = Path(file).read_text("utf-8-sig").splitlines()[: -int(lines)]
            case ["bpe-course", *arguments]:
                ended.append(main(arguments))
                printed = capsys.readouterr().out.splitlines()
        assert printed == shown.splitlines()
    assert ended == statuses
