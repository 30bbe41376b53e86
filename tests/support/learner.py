"""A learner's kernel and folder, for the tests of their work."""

import csv
import io
import json
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path
from zipfile import ZipFile

import pytest
from IPython import InteractiveShell
from nbformat import v4, write
from traitlets.config import Config

from bpe_course.answers.history import follow
from bpe_course.classroom.grading import grade
from bpe_course.tutor import checking, lending
from bpe_course.workspace import keeping, states

RELEASED = json.loads((Path(__file__).parents[1] / "saved/lessons-1.0.json").read_bytes())
SET_UP = "from bpe_course import check, show, yours"

if os.name == "posix":  # a fork spares each kernel a second of imports
    PROCESSES = multiprocessing.get_context("forkserver")
    PROCESSES.set_forkserver_preload([__name__, "bpe_course.tutor"])
else:
    PROCESSES = multiprocessing.get_context("spawn")


@pytest.fixture(autouse=True)
def no_earlier_checks():
    """Let a test that calls `check` in this process begin as a new kernel does."""
    memories = [keeping.passed_here, states.unrecorded.passed, states.unrecorded.checks, lending.loans]
    for memory in [*memories, checking.solved, checking.listeners]:
        memory.clear()


def in_kernel(folder, *cells):
    """Give what the cells show, in a fresh IPython that works in `folder`.

    A cell may be given as (its ID, its source).
    """
    with ProcessPoolExecutor(1, PROCESSES) as pool:
        return pool.submit(_run, folder, cells, dict(os.environ)).result()


def _run(folder, cells, environment):
    os.environ.clear()  # a fork has the environment of the first test that started one
    os.environ.update(environment)
    os.chdir(folder)
    sys.path.insert(0, "")
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    follow()  # the course was imported before there was a shell
    with redirect_stdout(io.StringIO()) as printed:
        for cell in [SET_UP, *cells]:
            cell_id, cell = cell if isinstance(cell, tuple) else (None, cell)
            assert shell.run_cell(cell, store_history=True, cell_id=cell_id).success, (
                f"{cell}\n{printed.getvalue()}"
            )
    return printed.getvalue()


def in_bare_python(folder, expression):
    """The value of `expression` among my_tokenizer.py's names, where only the standard library is installed."""
    code = f"import sys; sys.path.append('.'); from my_tokenizer import *; print(ascii({expression}))"
    done = subprocess.run([sys.executable, "-ISB", "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return eval(done.stdout)


def marks(folder, *with_files):
    """Grade the folder `class` beside `folder`, with these files of `folder` added, and give each result."""
    for name in with_files:
        (folder.parent / "class/ann" / name).write_bytes((folder / name).read_bytes())
    grade(folder.parent / "class", folder.parent / "marks.csv")
    with (folder.parent / "marks.csv").open(encoding="utf-8-sig") as file:
        return {row["exercise"]: row["result"] for row in csv.DictReader(file)}


def released_folder(folder, edits=None):
    """A folder as the first release made it. `edits` maps a text to the source that replaces its code cell."""
    folder.mkdir(exist_ok=True)
    edits = dict(edits or {})
    for name, rows in RELEASED.items():
        notebook = v4.new_notebook(metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}})
        for cell_id, kind, source in rows:
            if kind == "code" and (found := next((text for text in edits if text in source), None)):
                source = edits.pop(found)
            make = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
            notebook.cells.append(make(source, id=cell_id))
        write(notebook, folder / name)
    assert not edits
    return folder


def zipped(files):
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder
