"""What the browser's Python can import. The libraries are copied from this environment, and so are its versions."""

import json
import re
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from hashlib import sha256
from importlib.metadata import Distribution, distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import regex
from packaging.requirements import Requirement

import bpe_core

from ....data.places import TEXTS
from ....lessons import Lesson, notebooks
from .runtime import PYTHON

Files = dict[str, bytes]  # by their paths in site-packages

WIDGETS = ["ipywidgets"]  # with the libraries that these need, which include IPython
COURSE = [*WIDGETS, "anywidget", "mistune", "platformdirs", "webencodings"]
NEEDLESS = {"jedi", "jupyterlab_widgets", "widgetsnbextension"}  # completion by inference, and JavaScript
# Unless it is told that these are loaded, the kernel sets out to install them.
EXPECTED = ["comm", "ipykernel", "ipython", "jedi", "micropip", "piplite", "pyodide-kernel"]
STARTUP = "bpe_browser/startup.py"
SITE_PACKAGES = f"/lib/python{PYTHON}/site-packages"
KERNEL = Path(__file__).with_name("kernel")
_BROWSER = {"sys_platform": "emscripten", "os_name": "posix", "python_version": PYTHON, "extra": ""}
_CATEGORIES = "L Lu Ll Lt Lm Lo M Mn Mc Me N Nd Nl No P S Z C"


def libraries(names: Iterable[str]) -> dict[str, Distribution]:
    """Return the named distributions, and all that they need in a browser."""
    found: dict[str, Distribution] = {}
    waiting = list(names)
    while waiting:
        library = distribution(waiting.pop())
        found[library.name] = library
        for needed in map(Requirement, library.requires or ()):
            if needed.name not in NEEDLESS and (not needed.marker or needed.marker.evaluate(_BROWSER)):
                waiting.append(needed.name)
    return dict(sorted(found.items()))


def library_files(names: Iterable[str], kernel_extension: Path) -> Files:
    """Return the libraries without their compiled parts and tests, and the kernel that runs on them."""
    files = {}
    for library in libraries(names).values():
        for path in library.files or ():
            wanted = path.suffix in (".py", ".json") or path.name == "METADATA"
            if wanted and not {"..", "tests"} & set(path.parts):
                files[path.as_posix()] = Path(str(path.locate())).read_bytes()
    for name in "ipykernel", "pyodide_kernel":
        with ZipFile(next(kernel_extension.rglob(f"{name}-*.whl"))) as wheel:
            files |= {path: wheel.read(path) for path in wheel.namelist()}
    installer = (KERNEL / "piplite.py").read_bytes()
    return files | {f"piplite/{name}.py": installer for name in ["__init__", "piplite", "cli"]}


def course_files(running: Iterable[Lesson]) -> Files:
    """Return the course as a wheel lays it out, and what stands in for the libraries that a browser lacks."""
    files = _folder(Path(bpe_core.__file__).parent, "bpe_core")
    files |= _folder(Path(__file__).parents[3], "bpe_course", but={"bundled", "classroom", "cli"})
    files |= _folder(TEXTS, "bpe_course/bundled/data")
    for lesson in notebooks():
        notebook = json.loads(lesson.path.read_bytes())
        if lesson not in running:  # only its words are used
            notebook["cells"] = [cell | {"outputs": []} for cell in notebook["cells"]]
        files[f"bpe_course/bundled/notebooks/{lesson.path.name}"] = json.dumps(notebook).encode()
    files |= {name: (KERNEL / name).read_bytes() for name in ["regex.py", "tiktoken.py"]}
    files |= {f"bpe_browser/{name}": (KERNEL / name).read_bytes() for name in ["mirror.py", "session.py"]}
    files[STARTUP] = b"__import__('bpe_browser.session').session.start(get_ipython())\n"
    code = b"".join(data for name, data in files.items() if name.endswith(".py")).decode()
    used = {*_CATEGORIES.split(), *re.findall(r"\\[pP]\{+([A-Z][\w=]*)\}", code)}
    files["regex_classes.json"] = json.dumps({name: _members(name) for name in sorted(used)}).encode()
    return files


def write_lock(folder: Path, runtime: Mapping[str, str], packages: Mapping[str, Files]) -> str:
    """Write each package as a zip, and the lock file that lists them. Return that file's name."""
    entries = {}
    empty: dict[str, Files] = {name: {} for name in EXPECTED}
    for name, files in (empty | dict(packages)).items():
        data = _zipped(files)
        file = named_by_digest(name if files else "nothing", data, ".zip")
        (folder / file).write_bytes(data)
        entries[name] = {"name": name, "version": "0", "file_name": file, "sha256": sha256(data).hexdigest()}
        entries[name] |= {"install_dir": "site", "package_type": "package"}
    listed = {name: {**entry, "depends": [], "imports": []} for name, entry in entries.items()}
    lock = json.dumps({"info": runtime, "packages": listed}, indent=1).encode()
    (folder / (file := named_by_digest("lock", lock, ".json"))).write_bytes(lock)
    return file


def named_by_digest(stem: str, data: bytes, ending: str = "") -> str:
    """Return a name under which no browser can have cached anything else."""
    return f"{stem}-{sha256(data).hexdigest()[:12]}{ending}"


def _folder(folder: Path, name: str, but: Iterable[str] = ()) -> Files:
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    kept = (path for path in paths if not {"__pycache__", *but} & set(path.parts))
    return {f"{name}/{path.as_posix()}": (folder / path).read_bytes() for path in kept}


def _zipped(files: Files) -> bytes:
    with ZipFile(data := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # undated, so the digest is of the content
    return data.getvalue()


@cache
def _members(name: str) -> str:
    """Return what goes between square brackets to match \\p{name}."""
    runs = regex.finditer(rf"\p{{{name}}}+", _every_character())
    return "".join(f"{re.escape(run[0][0])}-{re.escape(run[0][-1])}" for run in runs)


@cache
def _every_character() -> str:
    return "".join(map(chr, range(sys.maxunicode + 1)))
