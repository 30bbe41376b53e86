"""A JupyterLite site whose kernel asks no other host for anything."""

import json
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_core.paths import jupyter_path

from ....data.runtime import PYODIDE, pyodide
from ...site_packages import Files
from .packages import EXPECTED, named_by_digest, write_lock

KERNEL = "@jupyterlite/pyodide-kernel-extension"
WIDGETS = "@jupyter-widgets/jupyterlab-manager"
RUNTIME = f"pyodide-{PYODIDE}"


def must_be_installed() -> None:
    if not (find_spec("jupyterlite_core") and find_spec("jupyterlite_pyodide_kernel")):
        raise FileNotFoundError(
            "--live needs JupyterLite. Run `python3 start.py export FOLDER --live`, which installs it, "
            'or in the course\'s own folder, `pip install -c constraints.txt ".[live]"`.'
        )


def extension(name: str) -> Path:
    """Return the folder of a JupyterLab extension that is installed here."""
    for folder in map(Path, jupyter_path("labextensions", name)):
        if folder.is_dir():
            return folder
    raise FileNotFoundError(f"JupyterLab's extension {name} is missing. Install the course again.")


def build(
    site: Path,
    notebooks: Mapping[str, object],
    packages: Mapping[str, Files],
    extensions: Sequence[Path] = (),
    settings: Mapping[str, object] | None = None,
    environment: Mapping[str, str] | None = None,
) -> None:
    """Make the folder `site`. The page gets `settings`, and the kernel the variables in `environment`."""
    with TemporaryDirectory() as scratch:
        source = Path(scratch)
        described = _place_pyodide(source / RUNTIME)
        lock = write_lock(source / RUNTIME, described, packages)
        loading = {
            "lockFileURL": f"./{RUNTIME}/{lock}",
            "packages": [*EXPECTED, *packages],
            "env": environment or {},
        }
        loader = _place_loader(source / RUNTIME)
        kernel = {"pyodideUrl": f"./{RUNTIME}/{loader}", "disablePyPIFallback": True}
        page = {
            "exposeAppInBrowser": True,  # as window.jupyterapp, by which the tests drive it
            "litePluginSettings": {f"{KERNEL}:kernel": kernel | {"loadPyodideOptions": loading}},
            **(settings or {}),
        }
        _write(source / "jupyter-lite.json", {"jupyter-lite-schema-version": 0, "jupyter-config-data": page})
        for name, notebook in notebooks.items():
            _write(source / "files" / name, notebook)
        _run_builder(source, site, [extension(KERNEL), extension(WIDGETS), *extensions])
        shutil.move(source / RUNTIME, site)


def _place_pyodide(folder: Path) -> dict[str, str]:
    """Copy Pyodide to `folder`, without its lock file. Return what that file says about the runtime."""
    lock = shutil.copytree(pyodide(), folder, copy_function=shutil.copyfile) / "pyodide-lock.json"
    described = dict(json.loads(lock.read_bytes())["info"])
    lock.unlink()
    return described


def _place_loader(folder: Path) -> str:
    """Make the Pyodide in `folder` start behind any web server. Return the name of the script that starts it."""
    for module in list(folder.glob("*.mjs")):
        module.rename(module.with_suffix(".js"))
    script = Path(__file__).with_name("loader.js").read_bytes()
    (folder / (name := named_by_digest("loader", script, ".js"))).write_bytes(script)
    return name


def _run_builder(source: Path, site: Path, extensions: Sequence[Path]) -> None:
    choices = {
        "output_dir": str(site.resolve()),
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,  # or it would take every extension that the teacher has
        "federated_extensions": list(map(str, extensions)),
        "disable_addons": [f"jupyterlite-pyodide-kernel-{part}" for part in ("piplite", "pyodide", "lock")],
    }
    _write(source / "jupyter_lite_config.json", {"LiteBuildConfig": choices})
    command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"]
    done = subprocess.run(command, cwd=source, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise ChildProcessError(f"JupyterLite's build failed, so nothing was changed.\n{done.stderr[-2000:]}")


def _write(file: Path, value: Any) -> None:
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(value, indent=1), encoding="utf-8")
