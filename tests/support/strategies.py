"""Random inputs for the property tests."""

import re

import regex
from hypothesis import strategies as st

NAMED_SPLITS = ["none", "words", "gpt2", "cl100k", "o200k"]
splits = st.sampled_from([*NAMED_SPLITS, re.compile("a+"), regex.compile(r"\p{L}*"), re.compile("(a)(b)")])
bases = st.sampled_from(["chars", "bytes"])

AWKWARD = [*"aab  \n\r\t\0\x1c\x85\xa0%\"\\'sAZ19./∑ಕಿ🍓\u200d\ufeff", "'ll", "<|endoftext|>", "1234"]
tied = st.text("ab ", max_size=120)  # few letters, so ties and overlaps everywhere
awkward = st.lists(st.sampled_from(AWKWARD), max_size=60).map("".join)
texts = tied | awkward | st.text(max_size=40)
