"""Keeps a cell that prints without end from swamping the page.

Python cannot set a timer while a cell runs, so nothing here waits to be sent later: extension/running.js gathers the
small pieces. Output that piles up is cut at a limit. Output that replaces itself, as an animation does, is slowed down.
"""

from collections import Counter, deque
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from time import monotonic, sleep
from typing import Any

from bpe_course.views.markup import notice

# What one cell may show. "markup" counts the characters of its pictures and tables.
LIMITS = {"lines": 10_000, "characters": 500_000, "writes": 200_000, "outputs": 300, "markup": 3_000_000}
# What is kept of the end of an output that was cut: how many pieces, and how many characters of each piece of text.
LAST_PIECES, LAST_CHARACTERS = 20, 2_000
# The seconds that the page is given to draw a frame, to change a widget, and to take in one character of either.
FRAME, CHANGE, CHARACTER = 0.02, 0.005, 1e-6
# The seconds of such work by which Python may run ahead of the page.
HEAD_START = 3.0
CUT = (
    "This cell has shown too much for a browser, so its output is cut here. When the cell ends, you will see the "
    "end of its output. If the cell never ends, press Stop at the top of the page."
)

Send = Callable[..., Any]


class Limiter:
    """Stands between Python and the page. `publish` shows an output, and `request` gives the message being answered."""

    def __init__(self, publish: Send, request: Callable[[], object]) -> None:
        self.publish, self.request = publish, request
        self._answering: object = None
        self._used: Counter[str] = Counter()
        self._stream: Send | None = None
        self._end: deque[Send] = deque(maxlen=LAST_PIECES)
        self._page_is_free = 0.0

    def write(self, send: Send, text: str) -> None:
        """Print as much of `text` as the limits allow."""
        self._follow_request()
        if not self._end:
            room = LIMITS["characters"] - self._used["characters"]
            lines = text[:room].split("\n")
            shown = "\n".join(lines[: LIMITS["lines"] - self._used["lines"] + 1])
            # The page begins a new output each time that a cell changes between stdout and stderr.
            is_new, self._stream = send is not self._stream, send
            if self._fits(writes=1, outputs=is_new, characters=len(shown), lines=shown.count("\n")):
                send(shown)
                if not (text := text[len(shown) :]):
                    return
        self._hold(partial(send, text[-LAST_CHARACTERS:]))

    def display(self, data: dict[str, Any], *more: Any, **options: Any) -> None:
        """Show a picture or any other rich output, if the limits allow it."""
        self._follow_request()
        send = partial(self.publish, data, *more, **options)
        if options.get("update"):
            self._pace(FRAME + CHARACTER * len(str(data)))
        elif self._end or not self._fits(outputs=1, markup=len(str(data))):
            return self._hold(send)
        self._stream = None
        send()

    def clear(self, send: Send, wait: bool = False) -> None:
        """Clear the cell's output, which makes room for more."""
        self._follow_request()
        self._pace(FRAME + HEAD_START * max(self._used[what] / most for what, most in LIMITS.items()))
        self._begin()
        send(wait)

    def change_widget(self, send: Send, comm: object, kind: str, data: object = None, **options: Any) -> None:
        """Pass on a widget's message. Each one must arrive, or the page and Python would disagree."""
        self._pace(CHANGE + CHARACTER * len(str(data)))
        send(comm, kind, data, **options)

    def finish(self) -> None:
        """Show the end of an output that was cut."""
        self._follow_request()
        while self._end:
            self._end.popleft()()

    def _follow_request(self) -> None:
        if (request := self.request()) is not self._answering:
            self._answering = request
            self._begin()

    def _begin(self) -> None:
        self._used.clear()
        self._end.clear()
        self._stream = None

    def _fits(self, **amounts: int) -> bool:
        self._used.update(amounts)
        return all(self._used[what] <= LIMITS[what] for what in amounts)

    def _hold(self, send: Send) -> None:
        if not self._end:
            self.publish({"text/html": notice(CUT)._repr_html_(), "text/plain": CUT})
        self._end.append(send)

    def _pace(self, seconds: float) -> None:
        self._page_is_free = max(self._page_is_free, monotonic()) + seconds
        if (too_early := self._page_is_free - HEAD_START - monotonic()) > 0:
            sleep(too_early)


def limit_printing(shell: Any) -> None:
    """Set this up in a kernel that is starting."""
    from pyodide_kernel import comm, stderr_stream, stdout_stream  # type: ignore[import-not-found]

    publisher, run = shell.display_pub, shell.kernel.run
    # The kernel's `get_parent` fails until the first message has come.
    limiter = Limiter(publisher.publish, lambda: getattr(shell.kernel, "_parent_header", None))
    for stream in stdout_stream, stderr_stream:
        stream.write = partial(limiter.write, stream.write)
    # IPython would keep all that a cell prints, for its history, until the browser ran out of memory.
    shell._tee = lambda channel: nullcontext()
    publisher.publish = limiter.display
    publisher.clear_output = partial(limiter.clear, publisher.clear_output)
    change_widget = partial(limiter.change_widget, comm.Comm.publish_msg)
    comm.Comm.publish_msg = lambda *given, **options: change_widget(*given, **options)
    start_result = shell.displayhook.start_displayhook

    def finish_before_result() -> None:
        limiter.finish()
        start_result()

    async def run_and_finish(code: str) -> Any:
        try:
            return await run(code)
        finally:
            limiter.finish()

    shell.displayhook.start_displayhook = finish_before_result
    shell.kernel.run = run_and_finish
