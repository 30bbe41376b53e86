"""Run the Python examples of the manual. `python -m authoring.examples PAGE...` writes in what they print.

An example is a `python` block, and what it prints is the `text` block straight after it. An example with no
`text` block may draw a picture, but must print nothing. A block of `>>>` lines is read as doctest reads it.

The examples under one heading run as the cells of one notebook do. Each heading starts with no names, in an
empty folder. Two comments may stand before a block, where a reader does not see them:

    <!-- not run: the reason -->
    <!-- given: Python that runs first, such as code that writes the reader's file -->
"""

import doctest
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode, v4

from bpe_course.views.markup import as_text, notice
from bpe_course.workspace.snapshots import LIVE_VIEW

from .running import run

ROOT = Path(__file__).parents[1]
_FAULT = notice(tone="bad").partition("</div>")[0]
_PART = re.compile(
    r"^#+ (?P<heading>[^\n]*)"
    r"|^<!-- (?P<comment>not run|given):(?P<note>.*?)-->"
    r"|^ *```(?:python|pycon|py)\n(?P<code>.*?)^ *```\n(?:\n* *```text\n(?P<shown>.*?)^ *```\n)?"
    r"|^ *```.*?^ *```\n",
    re.DOTALL | re.MULTILINE,
)
# This is quicker than a new kernel for each heading. It also forgets a module that an example wrote.
_START_AFRESH = """
import os, sys, tempfile
for name, module in list(sys.modules.items()):
    if str(vars(module).get("__file__")).startswith(os.getcwd()):
        del sys.modules[name]
sys.path_importer_cache.clear()
os.chdir(tempfile.mkdtemp(dir=get_ipython().starting_dir))
get_ipython().reset(new_session=False)
"""


@dataclass
class Example:
    """One cell of a page. Its `outputs` are there once `run_examples` has run it."""

    heading: str
    code: str
    shown: str | None
    given: str = ""
    shown_at: tuple[int, int] | None = None
    outputs: list[NotebookNode] = field(default_factory=list)

    @property
    def printed(self) -> str:
        """The text that the cell gave. A picture's words count only if the page shows some text.

        A widget shows an error inside itself, in place of raising it, so that counts too.
        """
        parts = []
        for output in self.outputs:
            data = output.get("data", {})
            if output.output_type == "error":
                parts.append(f"{output.ename}: {output.evalue}\n")
            elif output.get("name") == "stdout":
                parts.append(output.text)
            elif LIVE_VIEW in data and _FAULT in data.get("text/html", ""):
                parts.append(as_text(data["text/html"]) + "\n")
            elif "text/plain" in data and (self.shown is not None or len(data) == 1):
                parts.append(data["text/plain"] + "\n")
        return "".join(parts)

    @property
    def is_true(self) -> bool:
        """Whether the page shows what was printed. The page may wrap a line, and write ... for any text."""
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        return doctest.OutputChecker().check_output(self.shown or "", self.printed, flags)


def pages() -> list[Path]:
    """Return the README and every page of the manual."""
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples_in(page: str) -> list[Example]:
    """Return the examples in the text of a page, without those that are marked as not run."""
    examples: list[Example] = []
    heading, comments = "", dict[str, str]()
    for part in _PART.finditer(page):
        if part["heading"]:
            heading = part["heading"]
        elif part["comment"]:
            comments[part["comment"]] = part["note"].strip()
        else:
            if part["code"] and "not run" not in comments:
                found = _cells(heading, part)
                found[0].given = comments.get("given", "")
                examples += found
            comments = {}
    return examples


def _cells(heading: str, block: re.Match[str]) -> list[Example]:
    if block["code"].lstrip().startswith(">>>"):
        typed = doctest.DocTestParser().get_examples(block["code"])
        return [Example(heading, each.source, each.exc_msg or each.want or None) for each in typed]
    shown_at = None if block["shown"] is None else block.span("shown")
    return [Example(heading, block["code"], block["shown"], shown_at=shown_at)]


def run_examples(page: str) -> list[Example]:
    """Run the examples in the text of a page, in a real kernel, and return them with their outputs."""
    examples = examples_in(page)
    cells, heading = [], None
    for example in examples:
        cells.append(v4.new_code_cell(_START_AFRESH if example.heading != heading else ""))
        cells.append(v4.new_code_cell(example.given))
        cells.append(v4.new_code_cell(example.code, metadata={"tags": ["raises-exception"]}))
        heading = example.heading
    notebook, _ = run(v4.new_notebook(cells=cells))
    for example, cell in zip(examples, notebook.cells[2::3]):
        example.outputs = cell.outputs
    return examples


def write_outputs(path: Path) -> None:
    """Correct each `text` block that differs from what its example prints, and name every example that differs."""
    page = path.read_text(encoding="utf-8")
    for example in reversed(run_examples(page)):
        if not example.is_true:
            print(f"{path.name}, {example.heading}:\n{example.printed}")
            if example.shown_at:
                start, end = example.shown_at
                page = page[:start] + re.sub(r"(?m) +$", "", example.printed) + page[end:]
    path.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        write_outputs(Path(name))
