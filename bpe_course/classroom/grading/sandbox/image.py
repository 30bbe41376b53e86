"""Starting Deno without permissions, and making the image from which every sandboxed Python starts."""

import atexit
import json
import os
import shutil
import subprocess
from pathlib import Path
from subprocess import PIPE
from tempfile import mkdtemp
from zipfile import ZipFile

from ....answers.marking_limits import LIBRARIES
from ....data import runtime
from ...site_packages import SITE_PACKAGES, Files, course_files, library_files

HERE = Path(__file__).parent
LONGEST_START = 600  # seconds
WALLS = [
    *(f"--no-{feature}" for feature in ["prompt", "config", "lock", "remote", "npm", "code-cache"]),
    *(f"--deny-{right}" for right in ["write", "net", "env", "sys", "run", "ffi", "import"]),
    "--allow-read=.",
]
# Python cannot have JavaScript compiled, and has room to recurse as deeply as it does outside.
ENGINE = "--disallow-code-generation-from-strings,--stack-size=3800"
# V8 has two compilers. It usually moves from one to the other as it runs, which would upset a timed exercise.
QUICK_TO_START, QUICK_TO_RUN = "--liftoff-only", "--no-liftoff"
CANNOT_START = (
    "The sandbox could not start, so nothing was marked. Students' code is never run outside it. {cause}\n"
    "If its files may be damaged, delete the folder {folder} and run the command again."
)
NO_ROOM = "The sandbox could not start, so nothing was marked. It needs 100 MB in the temporary folder ({})."


class SandboxFailure(OSError):
    """The sandbox or the computer failed, which must cost no student a mark."""


def cannot_start(cause: object) -> SandboxFailure:
    """Make the error for a sandbox that does not start."""
    return SandboxFailure(CANNOT_START.format(cause=cause, folder=runtime.runtime_folder()))


class Image:
    """A temporary folder with Pyodide, and the course loaded into it. No student's code has touched it."""

    def __init__(self) -> None:
        self._deno, pyodide, numpy = runtime.deno(), runtime.pyodide(), runtime.numpy_wheel()
        try:
            self.folder = Path(mkdtemp(prefix="bpe-course-"))
            atexit.register(shutil.rmtree, self.folder, ignore_errors=True)
            for file in [*HERE.glob("*.js"), *(pyodide / name for name in runtime.PYODIDE_FILES)]:
                shutil.copyfile(file, self.folder / file.name)
            (self.folder / "image").write_bytes(_packed(_site_packages(numpy)))
            (self.folder / "image").write_bytes(self._snapshot())
        except SandboxFailure:
            raise
        except OSError as error:
            raise SandboxFailure(NO_ROOM.format(error.strerror)) from None

    def _snapshot(self) -> bytes:
        with self.start(QUICK_TO_START) as deno:
            try:
                image, complaint = deno.communicate(timeout=LONGEST_START)
            except subprocess.TimeoutExpired:
                raise cannot_start(f"Deno gave no answer in {LONGEST_START} seconds.") from None
            finally:
                deno.kill()
        if deno.returncode:
            raise cannot_start(last_words(complaint, deno.returncode))
        return image

    def start(self, compiler: str) -> "subprocess.Popen[bytes]":
        """Start a Deno that may read this folder, and nothing else. It waits for jobs on stdin."""
        command = [str(self._deno), "run", *WALLS, f"--v8-flags={ENGINE},{compiler}", "instance.js"]
        # Deno lets any code store data in its own folders. These lie inside a file, so they cannot be made.
        settings = dict.fromkeys(
            ["DENO_DIR", "TMPDIR", "TMP", "TEMP"], str(self.folder / "image" / "nowhere")
        )
        settings |= dict.fromkeys(["HOME", "USERPROFILE"], str(self.folder))  # it reads .npmrc from there
        settings |= {"DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PACKAGE_JSON": "1", "NO_COLOR": "1"}
        # Windows cannot start a program without this.
        settings["SYSTEMROOT"] = os.environ.get("SYSTEMROOT", "")
        try:
            return subprocess.Popen(
                command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=settings, cwd=self.folder
            )
        except OSError as error:
            raise cannot_start(f"{self._deno} does not run ({error.strerror}).") from None


def last_words(complaint: bytes, status: int) -> str:
    """Say how Deno ended, with the end of what it printed, apart from JavaScript's stack."""
    lines = map(str.strip, complaint.decode(errors="replace").splitlines())
    telling = [line[:200] for line in lines if line and not line.startswith("at ")]
    return "\n  ".join([f"Deno ended with status {status}.", *telling[-3:]])


def _site_packages(numpy: Path) -> Files:
    files = course_files() | library_files(LIBRARIES) | {"bpe_guest.py": (HERE / "guest.py").read_bytes()}
    with ZipFile(numpy) as wheel:
        wanted = (
            name for name in wheel.namelist() if name.endswith((".py", ".so")) and "/tests/" not in name
        )
        return files | {name: wheel.read(name) for name in wanted}


def _packed(files: Files) -> bytes:
    """Put the files into one, in the form that instance.js unpacks."""
    index = json.dumps([[f"{SITE_PACKAGES}/{name}", len(data)] for name, data in files.items()]).encode()
    return b"".join([len(index).to_bytes(4, "little"), index, *files.values()])
