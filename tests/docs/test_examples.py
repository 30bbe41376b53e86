"""Every Python example in the README and the manual prints what its page shows."""

import pytest

from authoring.examples import ROOT, examples_in, pages, run_examples, write_outputs

# The examples on this page need no download, and take no time.
QUICK = ROOT / "docs/reference.md"
WITH_EXAMPLES = [page for page in pages() if examples_in(page.read_text(encoding="utf-8"))]


def untrue(page):
    """Say what each example printed, if the page shows something else."""
    return [f"{each.heading}: {each.printed}" for each in run_examples(page) if not each.is_true]


def test_the_examples_of_bpe_core_print_what_is_shown():
    assert untrue(QUICK.read_text(encoding="utf-8")) == []


@pytest.mark.sweep
@pytest.mark.usefixtures("lesson_text", "gpt_vocabularies", "hub_tokenizers", "model_weights")
@pytest.mark.parametrize(
    "page", [page for page in WITH_EXAMPLES if page != QUICK], ids=lambda page: page.name
)
def test_the_examples_print_what_is_shown(page):
    assert untrue(page.read_text(encoding="utf-8")) == []
