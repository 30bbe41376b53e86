"""Windows' own Python under Wine, for a user whose name has a space and letters beyond ASCII."""

import os
import platform
import shutil
import ssl
import subprocess
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from inspect import getsource
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from bpe_course.data.pip_settings import pip_settings
from bpe_course.data.places import CHECKOUT, data_folder

COMPILER = "x86_64-w64-mingw32-gcc"
PROGRAMS = ["wine", "wineserver", "micromamba", COMPILER]
CACHE = user_cache_path("bpe-course", appauthor=False) / "wine"
PREFIX = CACHE / "prefix"
USER = "Zoë 李"
HOME = PREFIX / "drive_c" / "users" / USER
CLONE = HOME / "the course"
PYTHON = PREFIX / "drive_c" / "Python"
# Programs written in Rust take their random numbers from this library, which Wine 8 lacks.
RANDOM_NUMBERS = """
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
"""


def why_not():
    """The reason that Windows' Python cannot run here, if there is one."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        return "Wine is used on x86-64 Linux"
    return ", ".join(f"no {program} on PATH" for program in PROGRAMS if not shutil.which(program))


def as_windows_sees(path):
    drive = PREFIX / "drive_c"
    whole = f"C:/{path.relative_to(drive)}" if path.is_relative_to(drive) else f"Z:{path}"
    return whole.replace("/", "\\")


@cache
def environment():
    """What a Windows user has, with this machine's way to its package index. The code page is 1252."""
    passed_on = ("PATH", "HOME", "BPE_COURSE_SKIP_GPT_DOWNLOAD", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
    settings = pip_settings()
    return {
        **{name: value for name, value in os.environ.items() if name.upper() in passed_on},
        **{f"PIP_{key.upper()}": settings[key] for key in {"index_url", "proxy"} & {*settings}},
        # Wine's own check of a certificate fails on its revocation list.
        "PIP_CERT": as_windows_sees(Path(settings.get("cert") or ssl.get_default_verify_paths().cafile)),
        "USER": USER,
        "LC_ALL": "C.UTF-8",
        "OPENBLAS_NUM_THREADS": "1",
        "WINEPREFIX": str(PREFIX),
        "WINEPATH": rf"{as_windows_sees(PYTHON)};{as_windows_sees(PYTHON)}\Library\bin",
        "WINEDEBUG": "-all",
        # Microsoft's C library, and no desktop, which would hold open the pipes of whoever started it.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,explorer.exe,winemenubuilder.exe=",
    }


def start(*command, folder=HOME, **options):
    """Start a Windows program. All three of its streams are pipes, as Wine gives it no valid handle for a file."""
    words = [as_windows_sees(word) if isinstance(word, Path) else word for word in command]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | options
    text = {"encoding": "cp1252", "errors": "replace"}
    return subprocess.Popen(["wine", *words], cwd=folder, env=environment(), **pipes, **text)


def run(*command, folder=HOME, minutes=10):
    program = start(*command, folder=folder)
    printed = program.communicate(timeout=60 * minutes)
    return subprocess.CompletedProcess(program.args, program.returncode, *printed)


@contextmanager
def windows():
    """Hold the one prefix, with a copy of this checkout in it, and end its processes afterwards."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        try:
            _make_prefix()
            _copy_checkout()
            _start_server()
            yield
        finally:
            subprocess.run(["wineserver", "-k"], env=environment())


def make_deno_run():
    """Wine 8 has only half of VirtualAlloc2. With that name spoiled, Deno does without it, as on an early Windows 10."""
    (deno,) = HOME.glob("AppData/Local/bpe-course/sandbox/*/deno.exe")
    deno.write_bytes(deno.read_bytes().replace(b"VirtualAlloc2\0", b"VirtualAlloc_\0"))


def _start_server():
    """Wine's services outlive the program that starts them, so they must not start with its pipes."""
    quietly = {"env": environment(), "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent"], **quietly)
    subprocess.run(["wine", "wineboot"], check=True, **quietly)


def _make_prefix():
    recipe = getsource(_make_prefix) + RANDOM_NUMBERS
    stamp = PREFIX / f"made-{sha256(recipe.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    shutil.rmtree(PREFIX, ignore_errors=True)
    PREFIX.mkdir()
    _start_server()
    run("winecfg", "-v", "win10", folder=PREFIX).check_returncode()
    library = PREFIX / "drive_c/windows/system32/bcryptprimitives.dll"
    subprocess.run(
        [COMPILER, "-shared", "-xc", "-", "-o", library], input=RANDOM_NUMBERS.encode(), check=True
    )
    create = (
        "micromamba create --yes --quiet --platform win-64 --channel conda-forge python=3.12 pip --prefix"
    )
    subprocess.run([*create.split(), PYTHON], check=True)
    for package in PYTHON.glob("lib/*/site-packages/pip*"):  # micromamba put it where Linux would look
        package.rename(PYTHON / "Lib/site-packages" / package.name)
    shutil.rmtree(PYTHON / "lib")
    (PYTHON / "DLLs/_wmi.pyd").unlink()  # Wine aborts in it, and Python can do without
    stamp.touch()


def _copy_checkout():
    """Everything but the clone's .venv is new each time. The data is in the user's default place."""
    for old in {*CLONE.glob("*"), *HOME.glob("work*")} - {CLONE / ".venv"}:
        shutil.rmtree(old) if old.is_dir() else old.unlink()
    leave_out = shutil.ignore_patterns(".*", "__pycache__", "my-course")
    shutil.copytree(CHECKOUT, CLONE, ignore=leave_out, dirs_exist_ok=True)
    shutil.rmtree(data := HOME / "AppData/Local/bpe-course", ignore_errors=True)
    shutil.copytree(data_folder(), data)
