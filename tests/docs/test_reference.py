"""Every public name has one entry in the reference, with its real parameters and an example that uses it."""

import ast
import inspect
import re
from functools import cache, reduce
from pkgutil import resolve_name

import pytest

import bpe_core as bpe
import bpe_course
from authoring.examples import ROOT, examples_in
from bpe_core import fast, interop, plain
from bpe_course import cutters, show, widgets
from bpe_course.cutters import hub
from bpe_course.data.hub import tokenizer_folder
from bpe_course.lessons import notebooks
from bpe_course.topics import premium, speed, teaching
from bpe_course.topics.beyond import superbpe, unigram, wordpiece
from bpe_course.topics.chat.replying import reply_to
from bpe_course.topics.models import (
    CountingModel,
    SmallModel,
    network,
    probe,
    scoring,
    similarity,
    sums,
    text_training,
)

PAGES = [ROOT / "docs/reference.md", *sorted(ROOT.glob("docs/reference/*.md"))]
MODULES = [plain, fast, show, widgets, cutters, premium, speed, teaching, superbpe, unigram, wordpiece]
MODULES += [network, probe, scoring, similarity, sums, text_training]
OTHERS = [CountingModel, SmallModel, hub.HubTokenizer, hub.named_tokenizer, reply_to, tokenizer_folder]
EXPORTED = {name: getattr(home, name) for home in [bpe, interop, bpe_course] for name in home.__all__}
# These are the names with which a heading can begin.
KNOWN = EXPORTED | {thing.__name__.split(".")[-1]: thing for thing in [*MODULES, *OTHERS]}
LONGEST_DEFAULT = 40


@cache
def entries():
    """List each entry's name and text. An entry's heading is one name in backticks."""
    pages = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    return re.findall(r"(?ms)^### `([\w.]+)`\n\n(.*?)(?=^##|^# [^\n]*\n\n|\Z)", pages)


def named(name):
    """Find what a heading names. A tokenizer's fields exist only on a tokenizer, and not on its class."""
    first, *rest = name.split(".")
    if first == "Tokenizer" and rest and not hasattr(bpe.Tokenizer, rest[0]):
        return getattr(bpe.train("", 0), rest[0])
    return reduce(getattr, rest, KNOWN[first])


def parameters(function):
    """Write the parameters without their types. A long default, or a function, is written as `...`."""
    written = []
    for each in inspect.signature(function).parameters.values():
        is_hard_to_read = repr(each.default).startswith("<") or len(repr(each.default)) > LONGEST_DEFAULT
        if each.default is not each.empty and is_hard_to_read:
            each = each.replace(default=...)
        if each.name != "self":
            written.append(each.replace(annotation=each.empty))
    return str(inspect.Signature(written)).replace("=Ellipsis", "=...")


def imported_by(lesson):
    """Yield each function or class of ours that a lesson imports, or takes from one of our modules."""
    code = "\n".join("".join(c["source"]) for c in lesson.for_learner()["cells"] if c["cell_type"] == "code")
    for module, names in re.findall(r"(?m)^from (bpe_co\S+) import (\([^)]*|[\w, ]+)", code):
        for name in re.findall(r"\w+", names):
            thing = resolve_name(f"{module}.{name}")
            used = re.findall(rf"\b{name}\.(\w+)\(", code) if inspect.ismodule(thing) else []
            yield from filter(callable, [thing, *(getattr(thing, each) for each in used)])


def test_every_public_name_has_one_entry():
    public = [*EXPORTED, *(f"show.{n}" for n in show.__all__), *(f"widgets.{n}" for n in widgets.__all__)]
    for thing in bpe.train("", 0), SmallModel():
        public += [f"{type(thing).__name__}.{name}" for name in dir(thing) if not name.startswith("_")]
    headings = [name for name, _ in entries()]
    assert [name for name in {*public, *headings} if headings.count(name) != 1] == []


def test_whatever_a_lesson_imports_has_an_entry():
    described = [named(name) for name, _ in entries()]
    used = {thing for lesson in notebooks() for thing in imported_by(lesson)}
    assert premium.trial in used and unigram.best_cut in used
    assert [thing for thing in used if thing not in described] == []


def test_every_entry_has_an_example_that_uses_its_name():
    def is_used(name, text):
        return any(re.search(rf"\b{name.split('.')[-1]}\b", each.code) for each in examples_in(text))

    assert [name for name, text in entries() if not is_used(name, text)] == []


def test_every_entry_begins_with_the_real_parameters():
    def tidied(listed):
        return ast.unparse(ast.parse(f"def f{listed}: pass"))

    written, real = {}, {}
    for name, text in entries():
        if callable(thing := named(name)):
            call = re.match(r"`[\w.]+(\([^`]*\))`\n", text)
            written[name], real[name] = call and tidied(call[1]), tidied(parameters(thing))
    assert written == real


@pytest.mark.parametrize("page", PAGES[1:], ids=lambda page: page.name)
def test_the_index_leads_to_every_entry(page):
    index = PAGES[0].read_text(encoding="utf-8")
    names = re.findall(r"(?m)^### `([\w.]+)`$", page.read_text(encoding="utf-8"))
    links = [f"(reference/{page.name}#{name.replace('.', '').lower()})" for name in names]
    assert links and [link for link in links if link not in index] == []
