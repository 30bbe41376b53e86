"""From opening the front page to its first move, against a bare HTML slider: `python -m benchmarks.front`.

Each visit is a first one, with an empty cache. The page's own clock is read, so Playwright's delays do not count.
"""

from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from authoring.edition import served
from authoring.lab import chromium
from bpe_course.classroom.export.front import front_page

VISITS = 21
BARE = """<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><title>Slider</title>
<input type="range" min="0" max="4000" value="100" oninput="count.textContent = this.value"><b id="count">100</b>
"""
# This waits until the page is drawn, moves the slider, and notes the time when the new count has been drawn.
FIRST_MOVE = """window.firstMove = (async () => {
    const drawn = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    await new Promise(done => addEventListener("DOMContentLoaded", done));
    await drawn();
    const slider = document.querySelector("[type=range]"), count = document.getElementById("count");
    const before = count.textContent;
    slider.value = 300;
    slider.dispatchEvent(new Event("input"));
    await drawn();
    if (count.textContent === before) throw new Error("The count did not change.");
    return performance.now();
})()"""


def main() -> None:
    pages = {"front": front_page(live=True), "bare": BARE}
    times: dict[str, list[float]] = {name: [] for name in pages}
    with TemporaryDirectory() as folder, served(Path(folder)) as server, chromium() as browser:
        for name, html in pages.items():
            Path(folder, f"{name}.html").write_text(html, encoding="utf-8")
        for _ in range(VISITS):
            for name in pages:
                with closing(browser.new_page()) as page:
                    page.add_init_script(FIRST_MOVE)
                    # A new tab is busy starting for a moment, which is no part of either page's time.
                    page.wait_for_timeout(500)
                    page.goto(f"{server.url}{name}.html")
                    times[name].append(page.evaluate("firstMove"))
    for name, taken in times.items():
        size, spread = len(pages[name].encode()) / 1000, f"{min(taken):.0f} to {max(taken):.0f}"
        print(f"{name:5} {size:.1f} KB, median {median(taken):.0f} ms ({spread})")
    print(f"front / bare: {median(times['front']) / median(times['bare']):.2f}x")


if __name__ == "__main__":
    main()
