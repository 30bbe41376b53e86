"""Any tokenizer, behind one protocol. A new kind takes an adapter, and a case in `as_cutter`."""

from typing import Any

from tiktoken import Encoding

from bpe_core import Tokenizer
from bpe_core.interop import Opened

from ..data.vocabularies import gpt_for_lesson
from .adapters import Function, OpenedFile, Ours, Tiktokens, WithVocab
from .protocol import Count, Cut, Cutter

__all__ = ["AnyTokenizer", "Count", "Cut", "Cutter", "as_cutter", "cut"]

AnyTokenizer = Any  # whatever `as_cutter` takes


def as_cutter(thing: AnyTokenizer) -> Cutter:
    """Return the adapter for `thing`. A GPT vocabulary's name raises `DataUnavailable` if that is missing."""
    match thing:
        case str():
            return Tiktokens(gpt_for_lesson(thing))
        case Encoding():
            return Tiktokens(thing)
        case Opened():
            return OpenedFile(thing)
        case Tokenizer():
            return Ours(thing)
        case object(cut=_, count=_, stretches=_, rows=_, given_back=_):
            return thing
        case object(tokens=_, vocab=_):
            return WithVocab(thing)
        case object(__name__="tokens", __self__=object(vocab=_) as owner):
            return as_cutter(owner)
    if not callable(thing):
        raise TypeError(
            f"Give a tokenizer, a GPT vocabulary's name or a function, not {type(thing).__name__}."
        )
    return Function(thing)


def cut(tokenizer: AnyTokenizer, text: str) -> Cut:
    return as_cutter(tokenizer).cut(text)
