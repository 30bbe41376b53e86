"""What the course adds to JupyterLite's page: an extension, some settings, and a script that runs first."""

import json
import shutil
from pathlib import Path

from .packages import named_by_digest

OURS, SLIDES = "bpe-course-browser", "bpe-course-slides"  # each extension's name, as its entry.js gives it
EXTENSION = Path(__file__).with_name("extension")
SETTINGS = {
    # kernel/mirror.py does the work of JupyterLite's drive, so its warning of unsaved files would be untrue.
    "disabledExtensions": ["@jupyterlite/application-extension:service-worker-manager"],
    "settingsOverrides": {
        "@jupyterlab/logconsole-extension:plugin": {"defaultLogLevel": "error"},
        # kernel/printing.py limits a cell's outputs. JupyterLab's own limit would hide the notice that says so.
        "@jupyterlab/notebook-extension:tracker": {"kernelShutdown": True, "maxNumberOutputs": 1000},
        # Be light or dark as the learner's system is, like the rest of the site.
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    },
    # Forget which lessons were open: each would start a Python of its own at the next visit.
    "enableMemoryStorage": True,
    "workspacesStorageDrivers": ["memoryStorageDriver"],
}


def place_extension(source: Path, folder: Path) -> str:
    """Copy one of our extensions to `folder`, as JupyterLab expects one. Return the name of its folder of scripts.

    That name changes whenever a script does, so a returning browser cannot use one that it has cached.
    """
    scripts = named_by_digest("scripts", b"".join(file.read_bytes() for file in sorted(source.iterdir())))
    others = shutil.ignore_patterns("package.json")
    shutil.copytree(source, folder / scripts, copy_function=shutil.copyfile, ignore=others)
    loading = {"extension": True, "_build": {"load": f"{scripts}/entry.js", "extension": "./extension"}}
    package = {"name": folder.name, "jupyterlab": loading}
    (folder / "package.json").write_text(json.dumps(package), encoding="utf-8")
    return scripts


def add_early_script(site: Path) -> None:
    """Put early.js at the top of the page."""
    page = site / "lab" / "index.html"
    early = b"<script>" + (EXTENSION / "early.js").read_bytes() + b"</script>"
    page.write_bytes(page.read_bytes().replace(b"</title>", b"</title>" + early, 1))
