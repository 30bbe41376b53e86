"""A verdict is shown exactly once, wherever `check` is called."""

import os
import subprocess
import sys

import pytest
from nbclient import NotebookClient
from nbformat import v4

WRONG = "from bpe_course import check\ndef merge(tokens, pair):\n    return list(tokens)\n"
VERDICT = "is not right yet"
IN_NOTEBOOKS = {  # each with the number of times that it calls `check`
    "check(merge)": 1,
    "check(merge)\nprint('next')": 1,
    "check(merge);": 1,
    "for _n in 1, 2:\n    check(merge)": 2,
    "for _n in 1, 2:\n    result = check(merge)": 2,
    "result = check(merge)": 1,
    "result = check(merge)\nresult": 1,
    "result = check(merge)\nprint(result)": 1,
    "result = check(merge)\nassert (result.passed, result.result) == (False, 'failed')": 1,
    "print(check(merge))": 1,
    "print(f'It says: {check(merge)}')": 1,
    "if not check(merge):\n    print('no')": 1,
    "results = [check(merge), check(merge)]": 2,
    "def test():\n    check(merge)\ntest()": 1,
    "display(check(merge))": 1,
    "%time check(merge)": 1,
    "[check(merge), check(merge)]": 2,
    "result = check(merge)\n1 / 0": 1,
}


def shown_by(cell):
    """Give what a reader sees of each output: its HTML if it has any, and otherwise its text."""
    data = (output.get("data", {"text/plain": output.get("text", "")}) for output in cell.outputs)
    return [each.get("text/html") or each["text/plain"] for each in data]


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    notebook = v4.new_notebook(cells=[v4.new_code_cell(code) for code in [WRONG, *IN_NOTEBOOKS, "1"]])
    NotebookClient(notebook, allow_errors=True, timeout=300).execute(
        cwd=str(tmp_path_factory.mktemp("alone"))
    )
    return {cell.source: shown_by(cell) for cell in notebook.cells}


@pytest.mark.parametrize("code", IN_NOTEBOOKS)
def test_a_cell_shows_each_verdict_once(shown, code):
    assert "".join(shown[code]).count(VERDICT) == IN_NOTEBOOKS[code]


def test_a_verdict_comes_in_its_place_with_its_hints(shown):
    verdict, printed = shown["check(merge)\nprint('next')"]
    assert [verdict] == shown["check(merge)"] and "Hint 1" in verdict and printed == "next\n"
    assert shown["1"] == ["1"]


def test_a_script_shows_each_verdict_once_even_where_its_output_has_no_tick(tmp_path):
    codes = ["check(merge)", "print(ascii(str(check(merge))))", "result = check(merge)"]
    (tmp_path / "script.py").write_text(WRONG + "\nprint('---')\n".join(codes))
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert [part.count(VERDICT) for part in done.stdout.decode("cp1252").split("---")] == [1, 1, 1]
