"""The browser edition, served on loopback and open in Chromium: for its tests and its benchmark."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from playwright.sync_api import BrowserContext, Locator

NOTEBOOK = "jupyterapp.shell.currentWidget"


@dataclass
class Server:
    """Where a folder is served, and each path that was asked for, with its status and the size of its body."""

    url: str = ""
    sent: list[tuple[str, int, int]] = field(default_factory=list)


@contextmanager
def served(folder: Path) -> Iterator[Server]:
    """Serve `folder` as `python -m http.server` does: with no compression, and no word on caching."""
    server = Server()

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments, directory=folder)

        def log_request(self, code: Any = 0, size: Any = 0) -> None:
            file = Path(self.translate_path(self.path))
            server.sent.append((self.path, int(code), file.stat().st_size if code == 200 else 0))

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listening:
        server.url = f"http://127.0.0.1:{listening.server_port}/"
        Thread(target=listening.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            listening.shutdown()


class Tab:
    """One notebook of a JupyterLite site. Tabs of one `context` share what the browser stores."""

    def __init__(self, context: BrowserContext, address: str) -> None:
        self.page = context.new_page()
        self.page.set_default_timeout(600_000)
        self.page.goto(address)
        self._wait_for(address.partition("?path=")[2])

    def reload(self) -> None:
        name = self.page.evaluate(f"{NOTEBOOK}.context.path")
        self.page.reload()
        self._wait_for(name)

    def _wait_for(self, name: str) -> None:
        is_open = f"window.jupyterapp && {NOTEBOOK}?.context?.path.endsWith(name)"
        self.page.wait_for_function(
            f"name => {is_open} && {NOTEBOOK}.sessionContext.session?.kernel", arg=name
        )

    def command(self, name: str) -> None:
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def cells(self) -> list[dict[str, Any]]:
        return list(self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells"))

    def select(self, text: str) -> int:
        """Make the first code cell that holds `text` the active one, and give its position."""
        found = (n for n, c in enumerate(self.cells()) if c["cell_type"] == "code" and text in c["source"])
        self.page.evaluate(f"n => {{ {NOTEBOOK}.content.activeCellIndex = n }}", position := next(found))
        return position

    def write(self, text: str, source: str) -> int:
        """Select the cell that holds `text`, and replace its source."""
        position = self.select(text)
        self.page.evaluate(f"s => {NOTEBOOK}.content.activeCell.model.sharedModel.setSource(s)", source)
        return position

    def run(self, text: str, source: str | None = None) -> str:
        """Run the cell that holds `text`, after replacing its source if one is given. Give what it says."""
        position = self.select(text) if source is None else self.write(text, source)
        self.command("notebook:run-cell")
        return "".join(map(said, self.cells()[position]["outputs"]))

    def wait_until_saved(self) -> None:
        self.page.wait_for_function(f"!{NOTEBOOK}.context.model.dirty")

    def close(self) -> None:
        self.wait_until_saved()
        self.page.close()

    @property
    def panels(self) -> Locator:
        return self.page.locator(".bpe-panel")


def said(output: dict[str, Any]) -> str:
    """Return the text of one output, which may be an error."""
    error = f"{output['ename']}: {output['evalue']}" if "ename" in output else ""
    return "".join(output.get("text") or output.get("data", {}).get("text/plain") or error)
