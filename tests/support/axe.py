"""axe-core, which finds faults of accessibility in a page. It comes from npm, pinned by hash, for tests alone."""

import os
import subprocess
import tarfile
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from platformdirs import user_cache_path

from bpe_core.storage import write_whole
from tests.support.real_tokenizers import NPM

VERSION = "4.14.1"
HASH = "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745"
SCRIPT = user_cache_path("bpe-course-tests") / f"axe-{VERSION}.js"


def violations(page):
    """Check Playwright's page as it stands, with all of axe's default rules. Return a line for each fault."""
    if not SCRIPT.exists():
        _fetch()
    if not page.evaluate("'axe' in window"):
        page.evaluate(SCRIPT.read_text(encoding="utf-8"))
    found = page.evaluate("async () => (await axe.run({resultTypes: ['violations']})).violations")
    return [
        f"{rule['id']}: {node['html'][:200]} {' '.join(node['failureSummary'].split())}"
        for rule in found
        for node in rule["nodes"]
    ]


def _fetch():
    if not NPM and not os.environ.get("CI"):
        pytest.skip("no npm on PATH")
    with TemporaryDirectory() as scratch:
        command = [NPM, "pack", "--silent", "--ignore-scripts", f"axe-core@{VERSION}"]
        subprocess.run(command, cwd=scratch, check=True, capture_output=True)
        (archive,) = Path(scratch).glob("*.tgz")
        assert sha256(archive.read_bytes()).hexdigest() == HASH, "axe-core has changed"
        SCRIPT.parent.mkdir(parents=True, exist_ok=True)
        with tarfile.open(archive) as files:
            write_whole(SCRIPT, files.extractfile("package/axe.min.js").read().decode())
