"""A throwaway machine with the hub installed. `python -m tests.hub.machine memory` measures a learner on it."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from bpe_course.data import prepare
from tests.support.downloads import data_folder_with, fetch

SOURCE = Path(__file__).parents[2]
# If the test is killed, so is all that runs on the machine.
UNSHARE = [
    "setpriv",
    "--pdeathsig=KILL",
    "unshare",
    "--mount",
    "--net",
    "--pid",
    "--kill-child",
    "--mount-proc",
]
TOOLS = ["setpriv", "unshare", "ip", "useradd", "chpasswd", "runuser", "node", "npm"]


def what_is_lacking():
    if sys.platform != "linux" or os.geteuid() != 0:
        return "root on Linux, to make accounts"
    if not find_spec("jupyterhub"):
        return "JupyterHub, from the extra `platforms`"
    if absent := [tool for tool in TOOLS if not shutil.which(tool)]:
        return ", ".join(absent)
    return "the right to make namespaces" if subprocess.run([*UNSHARE, "true"]).returncode else ""


def proxy():
    """The version that `bpe-hub install` names, fetched once."""
    package = re.search(r"(?m)^PROXY=(.+)", (SOURCE / "hub/bpe-hub").read_text())[1]
    folder = user_cache_path("bpe-course") / package
    if not (folder / "package-lock.json").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, package], check=True)
    return folder


def run(scenario, *arguments, downloads, timeout=None):
    """Run a module of this folder on the machine, and give its exit status."""
    compiling = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    imports = "import jupyterhub.app, jupyterhub.singleuser, jupyterlab.labapp, ipykernel.kernelapp"
    subprocess.run(
        [sys.executable, "-c", imports], env=compiling, check=True
    )  # learners cannot keep bytecode
    with TemporaryDirectory() as name:
        (stage := Path(name, "stage")).mkdir()
        build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", name, SOURCE]
        subprocess.run(build, check=True)
        places = {
            "PATH": os.environ["PATH"],
            "STAGE": stage,
            "SOURCE": SOURCE,
            "WHEEL": next(Path(name).glob("*.whl")),
            "DATA": data_folder_with(downloads, Path(name, "data")),
            "PROXY": proxy(),
            "NODE": shutil.which("node"),
            "PYTHON": f"python{sysconfig.get_python_version()}",
            "BASE_PYTHON": sys.base_prefix,
            "PREFIX": sys.prefix,
            "PACKAGES": sysconfig.get_path("purelib"),
        }
        command = [*UNSHARE, "bash", Path(__file__).with_suffix(".sh"), scenario, *map(str, arguments)]
        return subprocess.run(command, env=places, stdin=subprocess.DEVNULL, timeout=timeout).returncode


if __name__ == "__main__":
    if lacking := what_is_lacking():
        sys.exit(f"This needs {lacking}.")
    fetch(*prepare.downloads())
    sys.exit(run(*sys.argv[1:], downloads=prepare.downloads()))
