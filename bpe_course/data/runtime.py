"""The downloads that run Python as WebAssembly: Deno, Pyodide, and numpy for Pyodide.

Marking's sandbox uses all three. The browser edition holds Pyodide and numpy, and so needs some licence texts too.
"""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from .network import DAMAGED, copy_whole, drafts_beside, has_digest
from .places import PREPARE, TEXTS, DataUnavailable, data_folder

PYODIDE, PYTHON = "314.0.8", "3.14"
PYODIDE_FILES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
NPM_LICENCES = {  # the hash of the file LICENSE in each package
    "cldr-core@48.2.0": "b49d0e9f8ead51ca8b7df6fec89cc3ae6809198b4b9d43c74216da0118f23f5b",
    "stackframe@1.3.4": "899da9d991cb211a3642b84e82a9ae0b4b4e44546fd207e34d7d4ec2eb40f420",
}
DENO_WHEELS = {  # by the system and its processor
    ("linux", "x86_64"): "manylinux_2_27_x86_64",
    ("linux", "aarch64"): "manylinux_2_27_aarch64",
    ("darwin", "x86_64"): "macosx_10_12_x86_64",
    ("darwin", "arm64"): "macosx_11_0_arm64",
    ("win32", "AMD64"): "win_amd64",
    ("win32", "ARM64"): "win_amd64",
}
LONGEST_DOWNLOAD = 900  # seconds


def runtime_folder() -> Path:
    """Give the part of the data folder that holds these downloads."""
    return data_folder() / "sandbox"


def fetch_runtime(show_progress: bool = True) -> None:
    """Download whichever of the three is missing."""
    deno(show_progress)
    pyodide(show_progress)
    numpy_wheel(show_progress)


def deno(show_progress: bool = True) -> Path:
    """Give Deno's program. On first use, it is taken from the wheel that its makers publish."""
    from .pinned import pinned_archive, version_in

    if not (wheel := DENO_WHEELS.get((sys.platform, platform.machine()))):
        raise DataUnavailable(
            f"Deno is not made for {sys.platform} on {platform.machine()}. Use another computer."
        )
    pin, name = TEXTS / "deno.txt", "deno.exe" if sys.platform == "win32" else "deno"
    program = runtime_folder() / f"deno-{version_in(pin)}-{wheel}" / name
    if not program.is_file():
        with (
            _downloading("Deno"),
            drafts_beside(program) as drafts,
            pinned_archive(pin, f"{wheel}.whl", "Deno" * show_progress) as archive,
            ZipFile(archive) as files,
        ):
            member = f"deno-{version_in(pin)}.data/scripts/{name}"
            Path(files.extract(member, drafts)).replace(program)
    if not os.access(program, os.X_OK):  # unzipping loses that right, and so does a copy on a memory stick
        program.chmod(0o755)
    return program


def pyodide(show_progress: bool = True) -> Path:
    """Give the folder with Pyodide's files. On first use, Deno fetches them from wherever npm would."""
    return _npm_files("Pyodide", f"pyodide@{PYODIDE}", PYODIDE_FILES, show_progress)


def numpy_wheel(show_progress: bool = True) -> Path:
    """Give numpy's wheel for Pyodide, which is downloaded on first use."""
    from .pinned import pinned_archive, version_in

    pin = TEXTS / "numpy.txt"
    wheel = runtime_folder() / f"numpy-{version_in(pin)}.whl"
    if not wheel.is_file():
        ending = f"cp{PYTHON.replace('.', '')}-pyemscripten_2026_0_wasm32.whl"
        with _downloading("numpy"), pinned_archive(pin, ending, "numpy" * show_progress) as archive:
            copy_whole(archive, wheel)
    return wheel


def licence_texts(show_progress: bool = True) -> dict[str, str]:
    """Give the licence texts that Pyodide's package lacks, each by the name of the package that it is taken from."""
    from .pinned import pinned_archive, version_in

    pin = TEXTS / "micropip.txt"
    release = f"micropip-{version_in(pin)}"
    files = {"micropip": runtime_folder() / release / "LICENSE"}
    if not files["micropip"].is_file():
        with (
            _downloading("Pyodide's licence"),
            drafts_beside(files["micropip"]) as drafts,
            pinned_archive(pin, ".whl") as archive,
            ZipFile(archive) as wheel,
        ):
            Path(wheel.extract(f"{release}.dist-info/licenses/LICENSE", drafts)).replace(files["micropip"])
    for package, digest in NPM_LICENCES.items():
        folder = _npm_files(f"The licence in {package}", package, {"LICENSE": digest}, show_progress)
        files[package.partition("@")[0]] = folder / "LICENSE"
    return {name: file.read_text(encoding="utf-8") for name, file in files.items()}


def _npm_files(title: str, package: str, digests: Mapping[str, str], show_progress: bool) -> Path:
    """Give a folder with those files of `package`, such as "name@1.0", whose hashes are in `digests`."""

    def is_whole(place: Path) -> bool:
        return all(has_digest(place / name, digest) for name, digest in digests.items())

    folder = runtime_folder() / package.replace("@", "-")
    if not is_whole(folder):
        program = deno(show_progress)
        with _downloading(title), drafts_beside(folder) as drafts:
            _fetch_from_npm(program, package, drafts)
            if not (fetched := next(filter(is_whole, drafts.rglob(package.partition("@")[2])), None)):
                raise ConnectionError(f"{DAMAGED}: its SHA-256 hash is wrong")
            folder.mkdir(exist_ok=True)
            for name in digests:
                shutil.move(fetched / name, folder / name)
    return folder


def _fetch_from_npm(program: Path, package: str, cache: Path) -> None:
    """Have Deno download a package into `cache`. It follows npm's settings, and runs nothing of the package."""
    settings = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ}
    settings |= {"DENO_DIR": str(cache), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    command = [str(program), "cache", "--quiet", "--no-config", "--no-lock", f"npm:{package}"]
    try:
        subprocess.run(
            command, env=settings, cwd=cache, capture_output=True, check=True, timeout=LONGEST_DOWNLOAD
        )
    except subprocess.SubprocessError:  # Deno's own message quotes the address, which may hold a password
        raise ConnectionError(
            "npm's registry did not give it: check the network, and any registry in .npmrc or NPM_CONFIG_REGISTRY"
        ) from None


@contextmanager
def _downloading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise DataUnavailable(
            f"{name} could not be downloaded ({cause}). To try again, run {PREPARE}."
        ) from None
