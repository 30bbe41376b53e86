"""Byte pair encoding, small enough to read.

>>> tok = train("the cat sat on the mat", merges=50, base="chars", split="none")
>>> tok.merges[0]
Merge(left='a', right='t', count=3)
>>> tok.tokens("the hat")
['the ', 'h', 'at']

Begin with `plain.py`, which holds the whole idea. Then follow `train` from `training.py` into `fast.py`,
and `Tokenizer.encode` from `tokenizer.py` into `encoding.py`. Other people's files are the business of
`interop`, which you can leave unread.
"""

from .measure import curve, tokens_per_word
from .patterns import PATTERNS
from .splitting import chunks
from .terms import Merge
from .tokenizer import Tokenizer
from .training import extend, train

__all__ = ["PATTERNS", "Merge", "Tokenizer", "chunks", "curve", "extend", "tokens_per_word", "train"]
