"""What the browser's Python fetches only when a lesson wants it: data, large libraries and stored results."""

import json
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZipFile

from ....data import corpus, runtime
from ....data.places import data_folder
from ....data.vocabularies import gpt_if_available, vocabulary_file
from ....lessons import SAMPLE, Cell, Lesson
from ....widgets.panel import SNAPSHOT
from ...site_packages import SITE_PACKAGES, Files, library_files
from ..wording import for_readers
from .packages import LATER, named_by_digest, zipped

STILL = "This is a still picture. To use its controls, you need the installed course."
DATA = "/course-data"  # the kernel's data folder
# Each parcel goes by the path at which the kernel looks for it. Its files are named from that path's folder.
Parcels = dict[str, Files]


def write_parcels(site: Path, running: Sequence[Lesson], vocabularies: Sequence[str]) -> dict[str, str]:
    """Write each parcel into the site as a zip. Return the zips' addresses, by the paths that they provide."""
    addresses = {}
    (site / "data").mkdir(parents=True)
    for path, files in (_data(vocabularies) | _libraries() | _lessons(running)).items():
        data = zipped(files)
        addresses[path] = named_by_digest(f"data/{PurePosixPath(path).stem}", data, ".zip")
        (site / addresses[path]).write_bytes(data)
    return addresses


def _data(vocabularies: Sequence[str]) -> Parcels:
    """Return the lesson text, and each of the vocabularies that this computer has."""
    files = [corpus.prepare_corpus(show_progress=True)]
    files += map(vocabulary_file, filter(gpt_if_available, vocabularies))
    return {
        f"{DATA}/{file.relative_to(data_folder()).as_posix()}": {file.name: file.read_bytes()}
        for file in files
    }


def _libraries() -> Parcels:
    """Return each library under the path of its package."""
    libraries = {name: library_files([name]) for name in LATER}
    libraries["babel"] |= _names_of_languages()
    with ZipFile(runtime.numpy_wheel()) as wheel:
        libraries["numpy"] = {name: wheel.read(name) for name in wheel.namelist() if "/tests/" not in name}
    return {f"{SITE_PACKAGES}/{name}": files for name, files in libraries.items()}


def _names_of_languages() -> Files:
    """Return as much of babel's 30 MB of data as it needs to name Django's languages in English."""
    import babel

    folder = Path(babel.__file__).parent
    variants = [babel.Locale.parse(locale) for locale in corpus.locales() if "_" in locale]
    names = ["global.dat", *(f"locale-data/{locale}.dat" for locale in ["root", "en", *variants])]
    return {f"babel/{name}": (folder / name).read_bytes() for name in names}


def _lessons(running: Sequence[Lesson]) -> Parcels:
    """Return the lessons with their outputs, which an update needs, and each lesson's stored results."""
    whole = {f"notebooks/{lesson.path.name}": lesson.path.read_bytes() for lesson in running}
    parcels = {f"{SITE_PACKAGES}/bpe_course/bundled/notebooks": whole}
    for lesson in running:
        results = {cell["id"]: _results_of(cell) for cell in lesson.cells()}
        parcels[f"{DATA}/results/{lesson.id}.json"] = {f"{lesson.id}.json": json.dumps(results).encode()}
    return parcels


def _results_of(cell: Cell) -> list[dict[str, Any]]:
    """Return a cell's outputs as `display` takes them, without any words about controls or whose code ran.

    An output that describes the author's computer is left out.
    """
    results = []
    for output in () if SAMPLE in cell["metadata"].get("tags", ()) else cell.get("outputs", ()):
        stored = output.get("data") or {"text/plain": output["text"]}
        data = {kind: "".join(lines) for kind, lines in stored.items()}
        if "text/html" in data:
            data["text/html"] = for_readers(data["text/html"].replace(SNAPSHOT, STILL))
        results.append({"data": data, "metadata": output.get("metadata", {})})
    return results
