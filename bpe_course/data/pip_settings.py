"""pip's settings, as pip itself works them out from its configuration files and PIP_ variables.

Run as a script, this prints them as JSON. start.py does that before anything is installed, so this file imports
only Python's own library and pip. The script's arguments are more folders in which to look for pip.
"""

import json
import os
import subprocess
import sys
from typing import Any


def pip_settings() -> dict[str, Any]:
    """Return the options of `pip install` that the user has set, by pip's names for them, and `index_url`."""
    done = subprocess.run([sys.executable, "-P", __file__], capture_output=True, check=False)
    if done.returncode:
        last_line = (done.stdout + done.stderr).decode(errors="replace").strip().rpartition("\n")[2]
        raise ValueError(f"pip cannot read its settings: {last_line}")
    return dict(json.loads(done.stdout))


def _options() -> dict[str, Any]:
    """Ask pip's own parser. `pip config list` will not do: it hides which of two files overrides the other."""
    from pip._internal.commands import create_command

    return vars(create_command("install").parse_args([])[0])


def _print_settings() -> None:
    chosen = _options()
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        del os.environ[name]
    os.environ["PIP_CONFIG_FILE"] = os.devnull
    defaults = _options()
    settings = {name: value for name, value in chosen.items() if repr(value) != repr(defaults[name])}
    if "find_links" in settings:
        settings["find_links"] = [os.path.expanduser(link) for link in settings["find_links"]]  # noqa: PTH111
    print(json.dumps(settings | {"index_url": chosen["index_url"]}, default=repr))


if __name__ == "__main__":
    sys.path += sys.argv[1:]
    _print_settings()
