"""What `bpe-hub start` gives to JupyterHub: the teacher's configuration, and this release's own settings.

An update replaces this file, and keeps the teacher's. So a setting that every hub needs belongs here.
"""

import sys
from pathlib import Path

from jupyterhub.spawner import LocalProcessSpawner  # type: ignore[import-untyped, import-not-found, unused-ignore]

TEACHERS_CONFIGURATION = Path("/etc/bpe-course/jupyterhub_config.py")

c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.JupyterHub.upgrade_db = True  # a newer JupyterHub does not start on an older one's database
c.Spawner.mem_limit = "3G"  # room for the largest lesson, and for the 2 GB that checking an answer may take

if not TEACHERS_CONFIGURATION.is_file():  # JupyterHub would go on without it, and listen to the whole network
    sys.exit(f"There is no file {TEACHERS_CONFIGURATION}. To make it again, run: hub/bpe-hub install")
load_subconfig(str(TEACHERS_CONFIGURATION))  # type: ignore[name-defined]  # noqa: F821

# JupyterHub reads `mem_limit`, but does not enforce it on accounts of its own machine.
if limit := LocalProcessSpawner(config=c).mem_limit:
    guard = [sys.executable, "-I", str(Path(__file__).with_name("memory_guard.py")), str(limit)]
    c.JupyterHub.services.append({"name": "memory-guard", "command": guard})
