"""Reading prose and translations out of Django's source archive, without unpacking it."""

import re
import tarfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import polib
from docutils import nodes
from docutils.core import publish_doctree

SECTIONS = ["intro", "topics", "howto", "faq", "ref"]
_DOCUMENT = re.compile(rf"docs/({'|'.join(SECTIONS)})/.*\.txt")
_CATALOGUE = re.compile(r"django/.*/locale/(\w+)/LC_MESSAGES/\w+\.po")
_ROLE = re.compile(r":[\w:-]+:`([^`]+)`")  # a Sphinx cross-reference, such as :class:`~django.db.Model`
# Sphinx directives whose indented body is ordinary prose. docutils alone would discard it.
_WRAPPER = re.compile(
    r"(?m)^( *)\.\. (?:class|(?:class)?method|attribute|function|data|exception|django-admin(?:-option)?"
    r"|envvar|seealso|version(?:added|changed)|deprecated)::.*(?:\n +:noindex:)?"
)
_PLACEHOLDER = re.compile(r"[%{<]")
_QUIET = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False, "_disable_config": True}


def extract(archive: Path, report: Callable[[float], None] = lambda share: None) -> dict[str, Any]:
    """Return the archive's documents in reading order, its translations by locale, and its licence."""
    files = dict(_members(archive))
    names = [name for section in SECTIONS for name in sorted(files) if name.startswith(f"docs/{section}/")]
    documents = []
    for done, name in enumerate(names):
        report(0.8 * done / len(names))  # the translations take the rest of the time
        if text := prose(files[name]):
            documents.append(text)
    translations: dict[str, dict[str, str]] = defaultdict(dict)
    for name in sorted(files):
        if match := _CATALOGUE.fullmatch(name):
            translations[match[1]].update(_translated(files[name]))
    return {"licence": files["LICENSE"], "documents": documents, "translations": translations}


def prose(source: str) -> str:
    """Return the paragraphs of a reStructuredText document, as words joined by single spaces."""
    source = _WRAPPER.sub(r"\1..\n", _ROLE.sub(_as_displayed, source))
    tree = publish_doctree(source, settings_overrides=_QUIET | {"syntax_highlight": "none"})
    for message in list(tree.findall(nodes.system_message)):  # these quote what docutils cannot parse
        message.parent.remove(message)
    return " ".join(
        word for paragraph in tree.findall(nodes.paragraph) for word in paragraph.astext().split()
    )


def _as_displayed(role: re.Match[str]) -> str:
    label = re.sub(r"(?s)\s*<.*>$", "", role[1]) or role[1]
    return f"``{label.rpartition('.')[2] if label.startswith('~') else label.lstrip('.!')}``"


def _translated(catalogue: str) -> Iterator[tuple[str, str]]:
    """Return English strings with their translations: those that are plain text and really were translated."""
    for entry in polib.pofile(catalogue).translated_entries():
        if entry.msgstr not in ("", entry.msgid) and not _PLACEHOLDER.search(entry.msgid):
            yield entry.msgid, entry.msgstr


def _members(archive: Path) -> Iterator[tuple[str, str]]:
    with tarfile.open(archive) as tar:
        for member in tar:
            name = member.name.partition("/")[2]
            wanted = name == "LICENSE" or _DOCUMENT.fullmatch(name) or _CATALOGUE.fullmatch(name)
            if wanted and (file := tar.extractfile(member)):
                yield name, file.read().decode()
