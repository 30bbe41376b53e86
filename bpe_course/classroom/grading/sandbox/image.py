"""Starting Deno without permissions, and making the image from which every sandboxed Python starts."""

import atexit
import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote
from zipfile import ZipFile

from ....answers.marking_limits import LIBRARIES
from ....data import runtime
from ...site_packages import SITE_PACKAGES, Files, course_files, library_files

HERE = Path(__file__).parent
PYODIDE_DATA = [
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
]  # in the order that walls.js reads
LONGEST_START = 600  # seconds
WALLS = [
    *("--no-prompt", "--no-config", "--no-lock", "--no-remote", "--no-npm", "--no-code-cache"),
    *(f"--deny-{right}" for right in ["write", "net", "env", "sys", "run", "ffi", "import"]),
]
# Python cannot have JavaScript compiled, and has room to recurse as deeply as it does outside.
ENGINE = "--disallow-code-generation-from-strings,--stack-size=3800"
# V8 has two compilers. It usually moves from one to the other as it runs, which would upset a timed exercise.
QUICK_TO_START, QUICK_TO_RUN = "--liftoff-only", "--no-liftoff"
CANNOT_START = (
    "The sandbox could not start, so nothing was marked. Students' code is never run outside it. {cause}\n"
    "If its files may be damaged, delete the folder {folder} and run the command again."
)


class SandboxFailure(OSError):
    """The sandbox or the computer failed, which must cost no student a mark."""


def cannot_start(cause: object) -> SandboxFailure:
    """Make the error for a sandbox that does not start."""
    return SandboxFailure(CANNOT_START.format(cause=cause, folder=runtime.runtime_folder()))


class Image:
    """The course, loaded into Pyodide and saved to a temporary file. No student's code has touched it."""

    def __init__(self) -> None:
        self._deno, self._pyodide, numpy = runtime.deno(), runtime.pyodide(), runtime.numpy_wheel()
        self._folder = TemporaryDirectory(prefix="bpe-course-", ignore_cleanup_errors=True)
        atexit.register(self._folder.cleanup)
        self._file = Path(self._folder.name) / "image"
        self._file.write_bytes(_packed(_site_packages(numpy)))
        with self.start(QUICK_TO_START) as deno:
            try:
                image, complaint = deno.communicate(timeout=LONGEST_START)
            finally:
                deno.kill()
        if deno.returncode:
            raise cannot_start(last_words(complaint, deno.returncode))
        self._file.write_bytes(image)

    def start(self, compiler: str) -> "subprocess.Popen[bytes]":
        """Start a Deno that may read Pyodide and this image, and nothing else. It waits for its job on stdin."""
        files = [*(self._pyodide / name for name in PYODIDE_DATA), self._file]
        command = [str(self._deno), "run", *WALLS, f"--v8-flags={ENGINE},{compiler}"]
        command += ["--allow-read=" + ",".join(str(file).replace(",", ",,") for file in files)]
        imports = json.dumps({"imports": {"pyodide/": f"{self._pyodide.as_uri()}/"}})
        command += [
            f"--import-map=data:application/json,{quote(imports)}",
            str(HERE / "instance.js"),
            *map(str, files),
        ]
        # Deno lets any code store data in its own folders. These lie inside a file, so they cannot be made.
        settings = dict.fromkeys(["DENO_DIR", "TMPDIR", "TMP", "TEMP"], str(self._file / "nowhere"))
        settings |= dict.fromkeys(["HOME", "USERPROFILE"], self._folder.name)  # it reads .npmrc from there
        settings |= {"DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PACKAGE_JSON": "1", "NO_COLOR": "1"}
        settings |= {
            name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ
        }  # Windows needs it
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, env=settings, cwd=self._file.parent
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
