"""The packages that the browser's Python loads, and the lock file that lists them."""

import json
from collections.abc import Mapping
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ....stand_ins import classes_by_any_name
from ...site_packages import Files, course_files

WIDGETS = ["ipywidgets"]  # with the libraries that these need, which include IPython
COURSE = [*WIDGETS, "anywidget", "mistune", "platformdirs", "webencodings"]
LATER = ["babel", "pathspec", "threadpoolctl"]  # like numpy, these are fetched when they are first imported
# Unless it is told that these are loaded, the kernel sets out to install them.
EXPECTED = ["comm", "ipykernel", "ipython", "jedi", "micropip", "piplite", "pyodide-kernel"]
STARTUP = "bpe_browser/startup.py"
KERNEL = Path(__file__).with_name("kernel")


def kernel_files(kernel_extension: Path) -> Files:
    """Return JupyterLite's kernel, with a stand-in for its installer."""
    files: Files = {}
    for name in "ipykernel", "pyodide_kernel":
        with ZipFile(next(kernel_extension.rglob(f"{name}-*.whl"))) as wheel:
            files |= {path: wheel.read(path) for path in wheel.namelist()}
    installer = (KERNEL / "piplite.py").read_bytes()
    return files | {f"piplite/{name}.py": installer for name in ["__init__", "piplite", "cli"]}


def edition_files() -> Files:
    """Return the course, and the code that makes a kernel a learner's."""
    files = {f"bpe_browser/{file.name}": file.read_bytes() for file in sorted(KERNEL.glob("*.py"))}
    files[STARTUP] = b"__import__('bpe_browser.session').session.start(get_ipython())\n"
    return course_files(classes_by_any_name()) | files


def write_lock(folder: Path, runtime: Mapping[str, str], packages: Mapping[str, Files]) -> str:
    """Write each package as a zip, and the lock file that lists them. Return that file's name."""
    entries = {}
    empty: dict[str, Files] = {name: {} for name in EXPECTED}
    for name, files in (empty | dict(packages)).items():
        data = zipped(files)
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


def zipped(files: Files) -> bytes:
    """Return the files as a zip."""
    with ZipFile(data := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # undated, so the digest is of the content
    return data.getvalue()
