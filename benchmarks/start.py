"""A first start, against plain pip installing the same pins: `python -m benchmarks.start [--rounds N]`.

Both sides get a fresh clone of the last commit, and empty caches. It needs the network, git and Chromium.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from authoring.lab import chromium
from bpe_course.data.vocabularies import SKIP_DOWNLOAD
from bpe_course.lessons import lessons

ROOT = Path(__file__).parents[1]
MOST_SECONDS = 900  # seconds for one start
EMPTY = ["PIP_CACHE_DIR", "UV_CACHE_DIR", "BPE_COURSE_DATA", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"]


def fresh(folder: Path) -> tuple[Path, dict[str, str]]:
    """Return a clone in `folder`, and an environment in which nothing has been downloaded yet."""
    subprocess.run(["git", "clone", "--quiet", ROOT, clone := folder / "clone"], check=True)
    kept = {
        name: value for name, value in os.environ.items() if name not in ("TIKTOKEN_CACHE_DIR", "PYTHONPATH")
    }
    return clone, kept | {name: str(folder / name.lower()) for name in EMPTY} | {SKIP_DOWNLOAD: "1"}


def plain_pip(folder: Path) -> float:
    """Return the seconds that `pip install` takes. Making its environment is not counted."""
    clone, environment = fresh(folder)
    subprocess.run([sys.executable, "-m", "venv", venv := folder / "venv"], check=True)
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    command = [str(python), "-m", "pip", "install", "-c", "constraints.txt", "."]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=clone, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return time.perf_counter() - start


def first_start(folder: Path, browser: Browser) -> float:
    """Return the seconds from `python start.py` until the browser, given the terminal's link, shows lesson 1."""
    clone, environment = fresh(folder)
    command = [sys.executable, "start.py", "--no-browser", "--ip=127.0.0.1"]
    terminal, page = folder / "terminal", browser.new_page()
    start = time.perf_counter()
    with terminal.open("w") as log:
        course = subprocess.Popen(command, cwd=clone, env=environment, stdout=log, stderr=log)
    try:
        while not (
            link := re.search(r"(http://\S+\?token=\w+)\s", said := terminal.read_text(errors="replace"))
        ):
            if course.poll() is not None or time.perf_counter() - start > MOST_SECONDS:
                raise RuntimeError(f"The course did not start:\n{said}")
            time.sleep(0.05)
        page.goto(link[1])
        page.locator(".jp-RenderedMarkdown h1", has_text=lessons()[0].title).wait_for(
            timeout=MOST_SECONDS * 1000
        )
        return time.perf_counter() - start
    finally:
        page.close()
        course.terminate()
        course.wait(60)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="how often the two take turns (default: 3)")
    rounds, ratios = max(1, parser.parse_args().rounds), []
    with chromium() as browser:
        for _ in range(rounds):
            with TemporaryDirectory() as one, TemporaryDirectory() as other:
                ours, theirs = first_start(Path(one), browser), plain_pip(Path(other))
            ratios.append(ours / theirs)
            print(f"lesson 1 open after {ours:.1f} s, plain pip done after {theirs:.1f} s", flush=True)
    print(f"first start / plain pip: {median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main()
