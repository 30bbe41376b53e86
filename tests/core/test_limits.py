"""A small input that would hang or take gigabytes gets a refusal. Each is tried in a Python with caps on both."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import bpe_core as bpe
from bpe_core.pattern_limits import compiled_within_limits
from tests.support.small_files import trained, write_folder

SAVED = json.loads((Path(__file__).parents[1] / "saved/v1-chars.json").read_bytes())
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
import bpe_core as bpe
from bpe_core.interop import from_huggingface
for line in sys.argv[1:]:
    try:
        exec(line)
        print("accepted")
    except ValueError as error:
        print(repr(str(error)))
"""
capped = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")


def outcomes(lines):
    done = subprocess.run([sys.executable, "-c", CAPPED, *lines], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout.splitlines()


def assert_refused(lines, causes):
    for line, cause, said in zip(lines, causes, outcomes(lines), strict=True):
        assert re.search(cause, said), line


@capped
def test_a_saved_pattern(tmp_path):
    patterns = [
        ("regex", "(?:" * 26 + "a" + ")+" * 26, "repeat counts"),
        ("regex", "(?:" * 26 + "a" + "){2}" * 26, "repeat counts"),
        ("regex", "(?x)((a{9 9}) # )\n{99}) {99}", "repeat counts"),
        ("regex", "((a{99})(?#(){99}){99}", "repeat counts"),
        ("regex", "a{9999}" * 2000, "repeat counts"),
        ("regex", "(a|aa)+$", "backtracks"),
        ("re", "(a+)+b", "backtracks"),
        ("re", r"the(?:\d\s|\d\s)+x", "backtracks"),
    ]
    lines = []
    for n, (engine, pattern, _) in enumerate(patterns):
        (file := tmp_path / f"{n}.json").write_text(
            json.dumps(SAVED | {"split": {"engine": engine, "pattern": pattern, "flags": 0}})
        )
        lines.append(f"bpe.Tokenizer.load({str(file)!r}).encode('a' * 80 + 'c')")
    assert_refused(lines, [cause for *_, cause in patterns])


@pytest.mark.parametrize(
    "pattern",
    [
        r"\p{L}{20}|\p{N}{30}|\s{40}|.",
        "(?:ab){6000}",
        r"[{99}+]{200}\{999\}",
        *(p.pattern for p in bpe.PATTERNS.values()),
    ],
)
def test_a_harmless_pattern_is_saved_and_loaded(tmp_path, pattern):
    tok = bpe.train("abab " * 9, 2, split=compiled_within_limits(pattern))
    tok.save(tmp_path / "t.json")
    assert bpe.Tokenizer.load(tmp_path / "t.json") == tok


@pytest.mark.parametrize("pattern", [r"\w+(?:'\w+)*|\s+|.", r" ?\S+|\s+(?!\S)|\s", r"(?:\w+\s)+|.*x"])
def test_a_harmless_pattern_of_pythons_own_is_run(pattern):
    assert bpe.chunks("it's a x", re.compile(pattern))[0] == re.search(pattern, "it's a x")[0]


@capped
def test_the_stages_of_a_file(tmp_path):
    def split(pattern):
        return {
            "pre_tokenizer": {
                "type": "Split",
                "pattern": {"Regex": pattern},
                "behavior": "Isolated",
                "invert": False,
            }
        }

    doubling = {"type": "Replace", "pattern": {"String": "q"}, "content": "qq"}
    padding = {
        "strategy": "BatchLongest",
        "direction": "Right",
        "pad_id": 0,
        "pad_type_id": 0,
        "pad_token": "<s>",
    }
    stages = [
        ({"padding": padding | {"strategy": {"Fixed": 10**9}}}, "padding"),
        ({"padding": padding | {"pad_to_multiple_of": 10**9}}, "padding"),
        ({"normalizer": {"type": "Sequence", "normalizers": [doubling] * 40}}, "normalizer makes"),
        ({"decoder": {"type": "Sequence", "decoders": [doubling] * 40}}, "decoder makes"),
        (
            {"normalizer": {"type": "Sequence", "normalizers": [{"type": "ByteLevel"}] * 40}},
            "normalizer makes",
        ),
        (split("(a+)+b"), "retry-limit"),
        (
            split("(?:" * 26 + "a" + "){2}" * 26),
            "accepted",
        ),  # Hugging Face's engine does not write repeats out
        (split("(?:" * 26 + "a" + ")+" * 26), "accepted"),
        ({"truncation": {"max_length": 20_000, "stride": 19_998, "strategy": "LongestFirst"}}, "accepted"),
    ]
    lines = []
    for n, (change, _) in enumerate(stages):
        folder = write_folder(tmp_path / str(n), tokenizer__json=json.loads(trained("bytes")) | change)
        lines.append(
            f"tok = from_huggingface({str(folder)!r}); tok.split; tok.encode('a' * 80 + ' q' * 30_000, markers=True)"
        )
    counted = [
        f"from bpe_course.cutters.hub import *; named_tokenizer({str(tmp_path / str(n))!r}).count('a' * 80 + 'q')"
        for n in (2, 5)
    ]
    assert_refused(lines + counted, [*(cause for _, cause in stages), "normalizer makes", "retry-limit"])


@capped
@pytest.mark.sweep
def test_a_chat_template(tmp_path):
    endless = "{% for a in range(99999) %}{% for b in range(99999) %}%s{% endfor %}{% endfor %}"
    templates = {
        endless.replace("%s", ""): "seconds, and was stopped",
        endless.replace("%s", "x" * 999): "was stopped",
        "{{ 'x' * 900000000 }}": "MB, and was stopped",
        "{{ 'x'.ljust(20000000) }}": "wrote more than",
        "{% set n = namespace(s='xx') %}{% for a in range(60) %}{% set n.s = n.s ~ n.s %}{% endfor %}": "was stopped|MemoryError",
        "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}": "RecursionError",
        "{{ messages[0].content }}": "accepted",  # and the next chat is none the worse
    }
    start = f"from bpe_course import encode_chat; tok = from_huggingface({str(write_folder(tmp_path))!r})"
    lines = [
        f"encode_chat(tok, [{{'role': 'user', 'content': 'Hi'}}], chat_template={text!r})"
        for text in templates
    ]
    assert_refused([start, *lines], ["accepted", *templates.values()])


@capped
@pytest.mark.sweep
@pytest.mark.parametrize(("letters", "base"), [("abcdefghijklmnop", "bytes"), ("🍓🍋🍇🍉🍊🍌🍍🍎", "chars")])
def test_a_long_text_without_spaces_given_twice(letters, base):
    line = f"import random; bpe.train([''.join(random.Random(1).choices({letters!r}, k=600_000))] * 2, 64_000, base={base!r}, split='none')"
    assert_refused([line], ["pass the limit"])


@capped
@pytest.mark.sweep
def test_extending_an_opened_file_on_such_a_text(tmp_path):
    text = "''.join(random.Random(1).choices('bcdfgjkmpqvwxyz', k=600_000))"
    line = (
        f"import random; bpe.extend(from_huggingface({str(write_folder(tmp_path))!r}), [{text}] * 2, 64_000)"
    )
    assert_refused([line], ["pass the limit"])
