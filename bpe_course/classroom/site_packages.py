"""The files that let Pyodide import the course, in a browser or in marking's sandbox.

The libraries are copied from this environment, and so have its versions.
"""

import json
from collections.abc import Iterable, Mapping
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

import bpe_core

from .. import stand_ins
from ..data.places import TEXTS
from ..data.runtime import PYTHON
from ..lessons import notebooks

Files = dict[str, bytes]  # by their paths in site-packages

SITE_PACKAGES = f"/lib/python{PYTHON}/site-packages"
NEEDLESS = {"jedi", "jupyterlab_widgets", "widgetsnbextension"}  # completion by inference, and JavaScript
_PYODIDE = {"sys_platform": "emscripten", "os_name": "posix", "python_version": PYTHON, "extra": ""}


def libraries(names: Iterable[str]) -> dict[str, Distribution]:
    """Return the named distributions, and all that they need in Pyodide."""
    found: dict[str, Distribution] = {}
    waiting = list(names)
    while waiting:
        library = distribution(waiting.pop())
        found[library.name] = library
        for needed in map(Requirement, library.requires or ()):
            if needed.name not in NEEDLESS and (not needed.marker or needed.marker.evaluate(_PYODIDE)):
                waiting.append(needed.name)
    return dict(sorted(found.items()))


def library_files(names: Iterable[str]) -> Files:
    """Return the libraries without their compiled parts and tests."""
    files = {}
    for library in libraries(names).values():
        for path in library.files or ():
            wanted = path.suffix in (".py", ".json") or path.name == "METADATA"
            if wanted and not {"..", "tests"} & set(path.parts):
                files[path.as_posix()] = Path(str(path.locate())).read_bytes()
    return files


def course_files(more_classes: Mapping[str, str] | None = None) -> Files:
    """Return the course as a wheel lays it out, and the stand-ins for the libraries that Pyodide lacks.

    The stand-in for `regex` knows the classes of characters that the course uses, and `more_classes`.
    """
    files = _folder(Path(bpe_core.__file__).parent, "bpe_core")
    files |= _folder(Path(__file__).parents[1], "bpe_course", but={"bundled", "classroom", "cli"})
    files |= _folder(TEXTS, "bpe_course/bundled/data")
    for lesson in notebooks():
        notebook = json.loads(lesson.path.read_bytes())
        for cell in notebook["cells"]:
            cell.get("outputs", []).clear()  # they are most of its size, and only its words are used
        files[f"bpe_course/bundled/notebooks/{lesson.path.name}"] = json.dumps(notebook).encode()
    files |= {name: files[f"bpe_course/stand_ins/{name}"] for name in ["regex.py", "tiktoken.py"]}
    code = b"".join(data for name, data in files.items() if name.endswith(".py")).decode()
    classes = {**(more_classes or {}), **stand_ins.regex_classes(code)}
    return files | {"regex_classes.json": json.dumps(classes).encode()}


def _folder(folder: Path, name: str, but: Iterable[str] = ()) -> Files:
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    kept = (path for path in paths if not {"__pycache__", *but} & set(path.parts))
    return {f"{name}/{path.as_posix()}": (folder / path).read_bytes() for path in kept}
