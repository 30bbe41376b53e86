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


SAMPLE = """
# Right
<!-- given: open("mine.py", "w").write("n = 2") -->
```python
from mine import n
print(n)
```

```text
2
```
```pycon
>>> n + 1
3
```
<!-- not run: it never ends -->
```python
while True: pass
```
# Wrong output
```python
print(2)
```
```text
3
```
# Output that is not shown
```python
2 + 2
```
# A name from another heading
```python
n
```
# A file from another heading
```python
import mine
```
# An error inside a widget
```python
from bpe_course import widgets
widgets.ViterbiTable("cat", {})
```
"""


@pytest.mark.sweep
def test_each_kind_of_untrue_example_is_found():
    found = [each.heading for each in run_examples(SAMPLE) if not each.is_true]
    assert found == [line[2:] for line in SAMPLE.splitlines() if line.startswith("# ")][1:]


@pytest.mark.sweep
def test_only_the_untrue_outputs_are_written_again(tmp_path):
    page = "```python\nprint(1, 2)\n```\n```text\n1 ...\n```\n```python\nprint(3)\n```\n```text\n{}```\n"
    (tmp_path / "page.md").write_text(page.format("4\n"), encoding="utf-8")
    write_outputs(tmp_path / "page.md")
    assert (tmp_path / "page.md").read_text(encoding="utf-8") == page.format("3\n")
