"""Set up and open the course. Needs only Python 3.11 or later.

python3 start.py [ARGUMENTS]               run `bpe-course ARGUMENTS`
python3 start.py test [--all] [ARGUMENTS]  run the tests; with --all, also the sweeps and other platforms

An older Python must get as far as the message in `main`, so this file keeps to old syntax.
"""

import hashlib
import json
import math
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
PIP_SETTINGS = str(ROOT / "bpe_course" / "data" / "pip_settings.py")  # a script that prints them
LOG = VENV / "install.log"
IN_PARALLEL = ["-n", "2", "--dist", "loadscope", "--no-loadscope-reorder"]  # the long files go first

# uv installs many times faster than pip, but reads none of its settings. These are passed on to it,
FOR_UV = {
    "index_url": "UV_INDEX_URL",
    "extra_index_urls": "UV_EXTRA_INDEX_URL",
    "find_links": "UV_FIND_LINKS",
    "trusted_hosts": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client_cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
    "timeout": "UV_HTTP_TIMEOUT",
}
# and these do not change what is installed. With any other setting but `constraints`, pip does the work.
HARMLESS = {"cache_dir", "disable_pip_version_check", "no_color", "no_input", "progress_bar", "quiet"}
HARMLESS |= {"require_venv", "retries", "root_user_action", "verbose"}
PLAIN = {"NO_COLOR": "1", "PIP_NO_COLOR": "1", "PIP_NO_INPUT": "1", "PYTHONIOENCODING": "utf-8"}
PLAIN["PIP_DISABLE_PIP_VERSION_CHECK"] = (
    "1"  # its notice would push the cause out of the last lines of the log
)
LIKE_PIP = {"UV_INDEX_STRATEGY": "unsafe-best-match", "UV_SYSTEM_CERTS": "1", "UV_NO_CONFIG": "1"}
UNWRITABLE = "This folder cannot be written to. Copy it to one of your own."
NO_VENV = "Could not make .venv. On Debian and Ubuntu, install the package python3-venv first."
CAUSES = {  # by what the log says; the first that fits
    "Configuration file (could not|contains)": "pip cannot read its settings. Mend the file named below.",
    "No space left": "The disk is full.",
    "Long Path|WinError 206|name too long": "A path is too long. Move this folder nearer to the top of the drive.",
    "Permission denied|Access is denied": UNWRITABLE,
    "Visual C|[Cc]ompiler|gcc|Failed building wheel": (
        "A package has no ready-made build for this system, and there is no compiler. Try conda: see the README."
    ),
    "CERTIFICATE_VERIFY": "The network's certificate is not trusted. Upgrade pip, or set pip's `cert` to it.",
    "onnection|timed out|Proxy|from versions: none": "The package index cannot be reached. Check the network.",
    "conflict|ResolutionImpossible": "The course's versions conflict with a constraint in your pip settings.",
}


def logged(*command: str, **environment: str) -> bool:
    """Run a command with its output in the log, and say whether it succeeded."""
    plain = {**os.environ, **PLAIN, **environment}
    with LOG.open("wb") as log:
        return not subprocess.call(command, stdout=log, stderr=log, cwd=str(ROOT), env=plain)


def last_log() -> str:
    return LOG.read_text("utf-8", errors="replace")


def printed_by(*command: str) -> "str | None":
    """Return what a command prints, or None if it fails."""
    try:
        ran = subprocess.run(command, capture_output=True, env={**os.environ, **PLAIN}, check=False)
    except OSError:
        return None
    return None if ran.returncode else ran.stdout.decode(errors="replace")


def settings_for_uv(settings: "dict[str, Any]") -> "dict[str, str] | None":
    """Return uv's environment for pip's settings, or None if uv cannot honour them all."""
    if not settings or set(settings) - set(FOR_UV) - HARMLESS - {"constraints"}:
        return None
    environment = dict(LIKE_PIP)
    for name in set(settings) & set(FOR_UV):
        value = settings[name]
        if isinstance(value, list):
            value = ("," if name == "find_links" else " ").join(value)
        environment[FOR_UV[name]] = str(math.ceil(value) if name == "timeout" else value)
    return environment


def find_pip() -> "tuple[list[str], dict[str, Any]]":
    """Return a pip that installs into .venv, and its settings. Borrowing this Python's pip saves seconds."""
    pip = [sys.executable, "-m", "pip", "--python", PYTHON]
    settings = printed_by(PYTHON, "-P", PIP_SETTINGS, *sys.path)
    if settings is None:
        if not logged(PYTHON, "-m", "ensurepip") and "No module named" in last_log():
            sys.exit(NO_VENV)
        settings = printed_by(PYTHON, "-P", PIP_SETTINGS)
    if printed_by(PYTHON, "-c", "import pip") is not None:
        pip = [PYTHON, "-m", "pip"]
    return pip, json.loads(settings or "{}")


def run_pip(*command: str) -> bool:
    """Run pip, and say whether it succeeded. If a certificate fails, run it again with the system's store.

    Before 24.2, pip ignores that store, which holds the certificate of a network that inspects TLS.
    """
    if logged(*command):
        return True
    if "CERTIFICATE_VERIFY" not in last_log():
        return False
    import ssl

    roots = ssl.create_default_context().get_ca_certs(binary_form=True)
    file = VENV / "system-roots.pem"
    file.write_text("".join(map(ssl.DER_cert_to_PEM_cert, roots)))
    return bool(roots) and logged(*command, PIP_CERT=str(file), REQUESTS_CA_BUNDLE=str(file))


def install(target: str) -> bool:
    (pip, settings), wanted = find_pip(), ["install", "-c", "constraints.txt", "-e", target]
    for_uv = settings_for_uv(settings)
    if for_uv and run_pip(*pip, "install", "-c", "constraints.txt", "--only-binary=uv", "uv"):
        theirs = [word for file in settings.get("constraints", []) for word in ("-c", file)]
        uv = [
            PYTHON,
            "-m",
            "uv",
            "pip",
            *wanted,
            *theirs,
            "--python",
            PYTHON,
            "--reinstall-package=bpe-course",
        ]
        if logged(*uv, **for_uv):
            return True
    print("Installing with pip, which takes a few minutes.", flush=True)
    return run_pip(*pip, *wanted, "--no-compile")


def make_the_path_relative() -> None:
    """Lead .venv to this folder by a relative path, which has only ASCII letters.

    The install writes the whole path in UTF-8, and Python before 3.13 reads it in the local code page.
    """
    for packages in "Lib/site-packages", "lib/*/site-packages":
        for file in VENV.glob(packages + "/*bpe_course.pth"):
            file.write_text(os.path.relpath(ROOT, file.parent) + "\n")


def venv_works() -> bool:
    """Say whether .venv's Python runs, and is the version that its packages were installed for."""
    version = printed_by(PYTHON, "-c", "import sys; print(*sys.version_info[:2], sep='.', end='.')")
    settings = VENV / "pyvenv.cfg"
    made_by = settings.read_text("utf-8", errors="replace") if settings.exists() else ""
    return bool(version) and f" = {version}" in made_by


def explain(log: str, moved: bool) -> str:
    """Say why the install failed, in a few lines."""
    log = re.sub(r"\x1b\[[\d;]*m", "", log)
    cause = next(
        (cause for sign, cause in CAUSES.items() if re.search(sign, log)), "The log gives the cause."
    )
    again = "This folder has moved, so the course has to be installed again. " if moved else ""
    last = "\n".join("  " + line[:150] for line in log.strip().splitlines()[-3:])
    return f"{again}The install failed. {cause} Then run this again.\n{last}\nThe whole log is in {LOG}"


def set_up(*extras: str) -> None:
    """Install the course and these extras into .venv, unless they are there and their recipe is unchanged."""
    copied = sorted(path for path in (ROOT / "jupyterlab").rglob("*") if path.is_file())
    recipe = b"".join(
        path.read_bytes() for path in [ROOT / "pyproject.toml", ROOT / "constraints.txt", *copied]
    )
    stamp = VENV / ("installed-" + hashlib.sha256(recipe + bytes(ROOT)).hexdigest()[:16])
    place = VENV / "place"
    moved = place.exists() and place.read_bytes() != bytes(ROOT)
    is_usable = not moved and venv_works()
    is_installed = is_usable and stamp.exists()
    had = set(stamp.read_text().split()) if is_installed else set()
    lacking = sorted(set(extras) - had)
    if is_installed and not lacking:
        return
    if not os.access(VENV if VENV.exists() else ROOT, os.W_OK):
        sys.exit(UNWRITABLE)
    print("Installing into .venv, once.", flush=True)
    if not is_usable and subprocess.call(
        [sys.executable, "-m", "venv", "--clear", "--without-pip", str(VENV)]
    ):
        sys.exit(NO_VENV)
    for old in set(VENV.glob("installed-*")) - {stamp}:
        old.unlink()
    if not install(".[" + ",".join(lacking) + "]" if lacking else "."):
        sys.exit(explain(last_log(), moved))
    make_the_path_relative()
    place.write_bytes(bytes(ROOT))
    stamp.write_text(" ".join(sorted(had.union(extras))))


def extras_for(arguments: "list[str]") -> "list[str]":
    """Return the optional dependencies that a command needs."""
    if arguments[:1] == ["test"]:
        return ["test", "live", "platforms"] if "--all" in arguments else ["test"]
    return ["live"] if arguments[:1] == ["export"] and "--live" in arguments else []


def pytest_arguments(given: "list[str]") -> "list[str]":
    """Return the arguments for pytest. A whole run takes two cores, but a few tests are quicker on one."""
    return IN_PARALLEL + given if not given or "--all" in given else given


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this file is where an older Python arrives)
        sys.exit("The course needs Python 3.11 or later. This is " + sys.version.split()[0] + ".")
    set_up(*extras_for(arguments))
    testing = arguments[:1] == ["test"]
    command = ["pytest", *pytest_arguments(arguments[1:])] if testing else ["bpe_course", *arguments]
    if testing:  # the tests start hundreds of Pythons, and each would compile every module again
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # On macOS, iCloud hides the file that leads .venv to this folder, and Python then skips it.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    # With -P, Python imports nothing from the working folder, which may hold students' files.
    child = subprocess.Popen([PYTHON, "-P", "-m", *command], cwd=ROOT if testing else None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the child too, and is for it to answer
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
