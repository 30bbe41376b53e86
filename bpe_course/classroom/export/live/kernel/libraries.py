"""Libraries in the browser. A large one is fetched at its first import, and a few cannot run here at all.

A lesson's cell that needs one of those few shows its stored result. So does any later cell that needs a name
which that cell would have made.
"""

import json
import sys
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import TracebackType
from typing import Any

from IPython.display import clear_output, display

from bpe_course.answers.statements import split
from bpe_course.data import site
from bpe_course.data.places import data_folder
from bpe_course.lessons import exercise_set_by, notebooks, source
from bpe_course.views.markup import Html, notice, prose, tag

SITE_PACKAGES = Path(__file__).parents[1]
NOT_IN_A_BROWSER = {  # what to call each, by its module
    "huggingface_hub": "Hugging Face's library",
    "tokenizers": "Hugging Face's library",
    "safetensors": "a real model",
    "psutil": "a chat template",
    "matplotlib": "matplotlib",
}


class FromTheSite:
    """Python asks this last, when it has not found a module anywhere else."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if not site.offers(package := SITE_PACKAGES / name):
            return None
        site.fetched(package)
        invalidate_caches()
        return PathFinder.find_spec(name)


class StoredResults:
    """Takes over when a cell fails for want of a module or a name."""

    def __init__(self, root: str) -> None:
        self.install = tag("a", "the installed course", href=f"{root}../install.html", target="_blank")
        # This holds each name that a cell could not make, with the library that the cell lacked.
        self.unmade: dict[str, str] = {}

    def explain(self, shell: Any, error: ModuleNotFoundError | NameError, traceback: TracebackType) -> None:
        missing = (error.name or "").partition(".")[0]
        if isinstance(error, NameError) and missing in self.unmade:
            library = self.unmade[missing]
            cause = f"This cell uses `{missing}`, from an earlier cell that needs {library}"
        elif isinstance(error, ModuleNotFoundError) and missing in NOT_IN_A_BROWSER:
            library = NOT_IN_A_BROWSER[missing]
            cause = f"A part of this cell needs {library}"
        else:
            if isinstance(error, ModuleNotFoundError):
                words = prose(f"The browser has no `{missing}`. If that is a library, it needs ")
                display(notice(words, self.install, "."))
            shell.showtraceback((type(error), error, traceback))
            return
        code = shell.history_manager.input_hist_raw[-1]
        made = {name for statement in split(shell.transform_cell(code))[0] for name in statement.binds}
        self.unmade |= dict.fromkeys(made - shell.user_ns.keys(), library)
        self._show(prose(f"{cause}, which cannot run in this browser edition. "), code)

    def _show(self, cause: Html, code: str) -> None:
        if exercise_set_by({"cell_type": "code", "source": code}):
            advice = "The exercise does not need it. Remove that line, and run the cell again to check your answer."
            display(notice(cause, advice))
        elif (outputs := stored_outputs(code)) is None:
            display(notice(cause, "To run code of your own that needs it, use ", self.install, "."))
        elif not outputs:
            display(notice(cause, "You can go on. If a later cell cannot run, it shows its stored result."))
        else:
            clear_output()  # the stored result includes whatever the cell showed before it failed
            origin = [
                "Below is the result that ",
                self.install,
                " gave for the lesson as we wrote it. Your answers and your changes have no effect on it.",
            ]
            display(notice(cause, *origin))
            for output in outputs:
                display(output["data"], metadata=output["metadata"], raw=True)


def stored_outputs(code: str) -> list[dict[str, Any]] | None:
    """Return the outputs of the lesson's cell that holds just this code, or None if no lesson has such a cell."""
    for lesson in notebooks():
        results = data_folder() / "results" / f"{lesson.id}.json"
        for cell in lesson.cells() if site.offers(results) or results.exists() else ():
            if source(cell).strip() == code.strip():
                return list(json.loads(site.fetched(results).read_bytes())[cell["id"]])
    return None


def provide_libraries(shell: Any, root: str) -> None:
    """Set all this up in a kernel that is starting. `root` is the address of the site's live folder."""
    sys.meta_path.append(FromTheSite())
    results = StoredResults(root)

    def on_error(shell: Any, _kind: type, error: Any, traceback: TracebackType, **_: object) -> None:
        results.explain(shell, error, traceback)

    shell.set_custom_exc((ModuleNotFoundError, NameError), on_error)
