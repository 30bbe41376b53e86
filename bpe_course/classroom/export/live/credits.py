"""The page that says whose work the browser edition holds, with the text of each licence."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import Distribution, distribution
from pathlib import Path

from ....data.corpus import prepare_corpus
from ....data.runtime import PYODIDE, PYTHON, licence_texts, numpy_wheel
from ....data.vocabularies import MODELS
from ....views.markup import Html, folded, join, tag
from ...site_packages import libraries
from ..page import page
from .packages import COURSE, LATER

# The makers of these works publish no package on PyPI or npm, so their notices are kept here.
NOTICES = Path(__file__).with_name("notices")
_IN_PYODIDE = {
    "python.txt": f"Python {PYTHON} (PSF-2.0), with expat, libffi, mimalloc, mpdecimal, zlib and more",
    "hacl.txt": "HACL*, which is Python's hashing code (MIT)",
    "emscripten.txt": "Emscripten (MIT or NCSA)",
    "musl.txt": "musl (MIT)",
    "compiler-rt.txt": "LLVM's compiler-rt (Apache-2.0 with LLVM's exceptions)",
    "libcxx.txt": "LLVM's libc++ (Apache-2.0 with LLVM's exceptions)",
    "libcxxabi.txt": "LLVM's libc++abi (Apache-2.0 with LLVM's exceptions)",
    "libunwind.txt": "LLVM's libunwind (Apache-2.0 with LLVM's exceptions)",
    "mini-lz4.txt": "MiniLZ4 (MIT)",
    "bzip2.txt": "bzip2 (bzip2-1.0.6)",
    "sqlite.txt": "SQLite (public domain)",
    "xz.txt": "liblzma, from XZ Utils (public domain)",
    "zstd.txt": "Zstandard (BSD-3-Clause)",
}
_SERVED = ["jupyterlite-core", "jupyterlite-pyodide-kernel", "jupyterlab", "jupyterlab_widgets"]


def credits_page(site: Path, held: Sequence[str]) -> str:
    """Return the whole page. `held` names the GPT vocabularies that the site holds."""
    software = [*map(distribution, _SERVED), *libraries([*COURSE, *LATER]).values()]
    software.append(_in_wheel(numpy_wheel()))
    downloaded = licence_texts()
    lists = [file.relative_to(site).as_posix() for file in sorted(site.rglob("third-party-licenses.json"))]
    body = join(
        tag("h1", "Credits"),
        tag("p", "The lessons run in your browser thanks to the works below. Open one to read its licence."),
        _credit("The course", _licence(distribution("bpe-course"))),
        tag("h2", "Data"),
        *_data(held, downloaded),
        tag("h2", "The Python that runs in the browser"),
        *_runtime(downloaded),
        tag("h2", "Jupyter, and the libraries"),
        *(_credit(f"{library.name} {library.version}", _licence(library)) for library in software),
        tag(
            "p",
            "Jupyter also holds JavaScript libraries and fonts. These files list them, with their licences:",
        ),
        tag("ul", *(tag("li", tag("a", file, href=file)) for file in lists)),
    )
    return page("credits.html", {"../index.html": "The course", "credits.html": "Credits"}, body)


def _data(held: Sequence[str], downloaded: Mapping[str, str]) -> Iterator[Html]:
    django = json.loads(prepare_corpus().read_bytes())["licence"]
    yield _credit("The lesson text and the human translations, from Django (BSD-3-Clause)", django)
    if held:
        models = ", ".join(MODELS[name] for name in held)
        work = f"OpenAI's vocabularies for {models}, from tiktoken (MIT)"
        yield _credit(work, _licence(distribution("tiktoken")))
    unicode = "Unicode's data on characters, and its names of languages (Unicode-3.0)"
    yield _credit(unicode, downloaded["cldr-core"])


def _runtime(downloaded: Mapping[str, str]) -> Iterator[Html]:
    source = tag("a", "Pyodide", href=f"https://github.com/pyodide/pyodide/tree/{PYODIDE}")
    hiwire = tag("a", "hiwire", href="https://github.com/pyodide/hiwire")
    yield tag(
        "p",
        f"This site holds Pyodide {PYODIDE}, unchanged, and the other works in this list are compiled into Pyodide. ",
        join("You can get the source code of ", source, " and of ", hiwire, " from their makers."),
    )
    yield _credit("Pyodide and hiwire (MPL-2.0)", downloaded["micropip"])
    for file, work in _IN_PYODIDE.items():
        yield _credit(work, (NOTICES / file).read_text(encoding="utf-8"))
    yield _credit("stackframe and error-stack-parser (MIT)", downloaded["stackframe"])


def _credit(work: str, licence: str) -> Html:
    return folded(work, tag("pre", licence))


def _in_wheel(wheel: Path) -> Distribution:
    """Return the library that a wheel holds, without installing it."""
    return next(iter(Distribution.discover(path=[str(wheel)])))


def _licence(library: Distribution) -> str:
    """Return the text of a library's licences, or else the licence's name."""
    records = (file for file in library.files or () if file.parts[0].endswith(".dist-info"))
    texts = [file.read_text() for file in records if re.search("(?i)licen[cs]e|copying", str(file))]
    stated = library.metadata.get_all("License-Expression") or library.metadata.get_all("License") or []
    return "\n\n".join(texts or stated)
