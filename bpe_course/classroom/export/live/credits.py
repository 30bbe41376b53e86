"""The page that says whose work the browser edition holds, with their licences."""

import json
import re
from collections.abc import Sequence
from importlib.metadata import Distribution, distribution
from pathlib import Path

from ....data.corpus import prepare_corpus
from ....data.runtime import PYODIDE
from ....data.vocabularies import MODELS
from ....views.markup import Html, folded, join, tag
from ...site_packages import libraries
from ..page import page
from .packages import COURSE

_IN_THE_RUNTIME = [  # Pyodide's package holds no licence texts
    (f"Pyodide {PYODIDE}, unchanged", "MPL-2.0", f"https://github.com/pyodide/pyodide/tree/{PYODIDE}"),
    ("Python, © Python Software Foundation", "PSF-2.0", "https://docs.python.org/3/license.html"),
    ("Emscripten", "MIT", "https://github.com/emscripten-core/emscripten/blob/main/LICENSE"),
    ("Unicode's character classes, © Unicode, Inc.", "Unicode-3.0", "https://www.unicode.org/license.txt"),
]
_SERVED = ["jupyterlite-core", "jupyterlite-pyodide-kernel", "jupyterlab", "jupyterlab_widgets"]


def credits_page(site: Path, vocabularies: Sequence[str]) -> str:
    django = json.loads(prepare_corpus().read_bytes())["licence"]
    models = " and ".join(MODELS[name] for name in vocabularies)
    lists = [file.relative_to(site).as_posix() for file in sorted(site.rglob("third-party-licenses.json"))]
    software = [*map(distribution, _SERVED), *libraries(COURSE).values()]
    body = join(
        tag("h1", "Credits"),
        _credit("The course", _licence(distribution("bpe-course"))),
        tag("h2", "Data"),
        _credit("The lesson text: Django's documentation", django),
        _credit(f"OpenAI's vocabularies for {models}, from tiktoken", _licence(distribution("tiktoken")))
        if vocabularies
        else "",
        tag("h2", "The Python that runs in the browser"),
        tag("ul", *(tag("li", f"{name}: ", tag("a", terms, href=at)) for name, terms, at in _IN_THE_RUNTIME)),
        tag("h2", "Jupyter, and the libraries"),
        *(_credit(f"{library.name} {library.version}", _licence(library)) for library in software),
        tag("p", "These list the JavaScript libraries and fonts within them, each with its licence:"),
        tag("ul", *(tag("li", tag("a", file, href=file)) for file in lists)),
    )
    return page("credits.html", {"../index.html": "The course", "credits.html": "Credits"}, body)


def _credit(work: str, licence: str) -> Html:
    return folded(work, tag("pre", licence))


def _licence(library: Distribution) -> str:
    """Return the text of a library's licence, or else the licence's name."""
    records = (file for file in library.files or () if file.parts[0].endswith(".dist-info"))
    texts = [file.read_text() for file in records if re.match("(?i)licen[cs]e|copying", file.name)]
    stated = library.metadata.get_all("License-Expression") or library.metadata.get_all("License") or []
    return "\n\n".join(texts or stated)
