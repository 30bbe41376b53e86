"""Makes the browser's kernel a learner's: in a course folder that outlives it, and with the site's data."""

import json
import os
import re
from base64 import b64decode
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from IPython.display import display

from bpe_course import workspace
from bpe_course.data import site
from bpe_course.data.places import NOTEBOOKS
from bpe_course.lessons import Lesson, notebooks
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
                # The page is calling `update` or `put_back`, which write whole lessons, and not only their words.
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
    _send_none_to_widgets()
    limit_printing(shell)
    shell.Completer.use_jedi = False  # it would add a third to the download
    provide_libraries(shell, root)


def _send_none_to_widgets() -> None:
    """Send None to the page as null. The kernel would send it as undefined, which a widget takes for no change."""
    from pyodide.ffi import jsnull
    from pyodide_kernel.comm import Comm  # type: ignore[import-not-found]

    def with_nulls(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: with_nulls(part) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return list(map(with_nulls, value))
        return jsnull if value is None else value

    send = Comm.publish_msg
    Comm.publish_msg = lambda comm, kind, data=None, **more: send(
        comm, kind, data and with_nulls(data), **more
    )


def update() -> None:
    """Update the learner's copies. The page calls this when the site has corrected a lesson."""
    running = _running()
    report = workspace.update(FOLDER, running)
    names = {lesson.path.name for lesson in running}
    waiting = sorted({lesson for _, lesson in report.waiting if lesson not in names})
    print(json.dumps({"updated": report.updated, "left": report.left, "waiting": waiting}))


def put_back(encoded: str) -> None:
    """Add the work in a zip, given in base 64, to the learner's folder. The page shows what this prints."""
    from bpe_course.workspace.combining import add_download

    with TemporaryDirectory() as scratch:
        (download := Path(scratch, "download.zip")).write_bytes(b64decode(encoded))
        try:
            print(json.dumps(list(add_download(download, FOLDER, _running()))))
        except ValueError as error:
            raise ValueError(
                f"That file cannot be used, because {error}. Choose your my-course.zip."
            ) from None


def _running() -> list[Lesson]:
    """Return the lessons that run here. The browser would not store a change to any other lesson."""
    later = json.loads(os.environ["BPE_COURSE_EDITION"])["later"]
    return [lesson for lesson in notebooks() if lesson.path.name not in later]
