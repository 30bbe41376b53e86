"""Makes the browser's kernel a learner's: in a course folder that outlives it, and with the site's data."""

import json
import os
import re
from pathlib import Path
from typing import Any

from IPython.display import display

from bpe_course import workspace
from bpe_course.data import site
from bpe_course.data.places import NOTEBOOKS
from bpe_course.lessons import notebooks
from bpe_course.views.markup import notice

from .libraries import provide_libraries
from .mirror import Mirror
from .printing import limit_printing

FOLDER = Path.home() / "my-course"
_CHANGES_RECORD = re.compile(r"\b(check|progress|yours)\(")


def start(shell: Any) -> None:
    """Set up a kernel that is starting. BPE_COURSE_EDITION says what the site holds."""
    from js import location  # type: ignore[import-not-found]
    from pyodide.code import run_js  # type: ignore[import-not-found]
    from pyodide.ffi import JsException  # type: ignore[import-not-found]

    edition = json.loads(os.environ["BPE_COURSE_EDITION"])
    root = location.href.rpartition("extensions/")[0]  # the kernel's script lies in that folder of the site
    site.ADDRESSES.update({Path(path): root + address for path, address in edition["parcels"].items()})
    FOLDER.mkdir()
    os.chdir(FOLDER)
    shell.starting_dir = str(FOLDER)
    mirror, run = Mirror(FOLDER, None, edition["later"]), shell.kernel.run
    opening = run_js("(script, root) => import(script).then(({ Storage }) => new Storage(root))")

    async def run_in_step(code: str) -> Any:
        shell.parent_header = shell.kernel.get_parent()  # as in ipykernel: it says which cell this is
        if not mirror.store:
            mirror.store = await opening(root + edition["storage"], root)
            await mirror.pull()
            if __name__ in code:
                # The page is calling `update`, which writes whole lessons. Any other kernel has only their words.
                site.fetched(NOTEBOOKS)
            mirror.overlook(workspace.copy_lessons(FOLDER))  # the site serves these until they are saved
        end_turn = await mirror.store.takeTurn() if _CHANGES_RECORD.search(code) else lambda: None
        try:
            await mirror.pull()
            reply = await run(code)
            try:
                await mirror.push()
            except JsException as error:
                display(notice(f"This browser did not store what the cell saved ({error}).", tone="bad"))
            return reply
        finally:
            end_turn()

    shell.kernel.run = run_in_step
    limit_printing(shell)
    shell.Completer.use_jedi = False  # it would add a third to the download
    provide_libraries(shell, root)


def update() -> None:
    """Update the learner's copies. The page calls this when the site has corrected a lesson."""
    later = json.loads(os.environ["BPE_COURSE_EDITION"])["later"]  # the browser would not store these
    report = workspace.update(FOLDER, [lesson for lesson in notebooks() if lesson.path.name not in later])
    waiting = sorted({lesson for _, lesson in report.waiting if lesson in later})
    print(json.dumps({"updated": report.updated, "left": report.left, "waiting": waiting}))
