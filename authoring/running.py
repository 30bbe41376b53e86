"""Running a lesson in a fresh kernel."""

import os
from copy import deepcopy
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbformat import NotebookNode, v4


def run(lesson: NotebookNode, then: str = "", **environment: str) -> tuple[NotebookNode, str]:
    """Run a copy of `lesson` in an empty folder. Return it, and what the code `then` prints after its last cell."""
    lesson = deepcopy(lesson)
    lesson.cells.append(v4.new_code_cell(then))
    client = NotebookClient(
        lesson, timeout=300, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    with TemporaryDirectory() as folder:
        client.execute(cwd=folder, env=os.environ | environment)
    return lesson, "".join(output.get("text", "") for output in lesson.cells.pop().outputs)
