"""How a tokenizer.json writes its tokens, and how we read them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..terms import BYTES, Token

# GPT-2's files write each byte as one visible character: itself if it can be, or else one from U+0100 on.
_INVISIBLE = [*range(33), *range(127, 161), 173]
_STAND_INS = {value: 256 + n for n, value in enumerate(_INVISIBLE)}
_STOOD_FOR = {code: value for value, code in _STAND_INS.items()}

FALLBACK = [f"<0x{value:02X}>" for value in range(256)]  # the names of the bytes in SentencePiece's files
_FALLBACK_BYTE = dict(zip(FALLBACK, BYTES))


def visible_spelling(token: Token) -> str:
    """Spell a token as GPT-2's and Hugging Face's files do.

    >>> visible_spelling(b" the")
    'Ġthe'
    """
    return token if isinstance(token, str) else token.decode("latin-1").translate(_STAND_INS)


VISIBLE_BYTES = visible_spelling(bytes(range(256)))
_ALL_VISIBLE = re.compile(f"[{re.escape(VISIBLE_BYTES)}]*")


def spelled_bytes(spelling: str) -> bytes:
    """Undo `visible_spelling`. A spelling that it could not have written is read as ordinary text."""
    if _ALL_VISIBLE.fullmatch(spelling):
        return spelling.translate(_STOOD_FOR).encode("latin-1")
    return spelling.encode()


@dataclass(frozen=True)
class Spelling:
    """One file's way of writing tokens. What the file writes is here called a token's name.

    >>> llama = Spelling(space="▁", fallback=True)
    >>> llama.read("▁the"), llama.read("<0xE0>"), Spelling(in_bytes=True).read("Ġthe")
    (' the', b'\\xe0', b' the')
    """

    in_bytes: bool = False
    space: str = ""  # the sign that stands for a space, such as ▁
    fallback: bool = False  # whether a character with no token is spelled by its bytes
    prefix: str = ""  # written before each piece of a chunk but the first, such as ##
    suffix: str = ""  # written after the last piece, such as </w>

    def read(self, name: str) -> Token:
        """Return the token that has a name. The suffix stays, as it is all that shows where a word ends."""
        if self.fallback and name in _FALLBACK_BYTE:
            return _FALLBACK_BYTE[name]
        name = name.removeprefix(self.prefix) or name
        return spelled_bytes(name) if self.in_bytes else name.replace(self.space or " ", " ")

    def names(self, token: Token) -> Iterator[str]:
        """Yield the names that a token may have in the file, the likeliest first."""
        if isinstance(token, bytes) == self.in_bytes:
            name = visible_spelling(token)
            spaced = name.replace(" ", self.space or " ")
            yield from [spaced, name, self.prefix + spaced]
        if self.fallback and isinstance(token, bytes) and len(token) == 1:
            yield FALLBACK[token[0]]

    def letters(self, chunk: str) -> list[str]:
        """Return the names of a chunk's letters, before any merge."""
        letters = [chunk[0], *(self.prefix + letter for letter in chunk[1:])]
        letters[-1] += self.suffix
        return letters

    def is_letter(self, name: str) -> bool:
        """Say whether a name stands for one character or one byte, once any prefix and suffix are taken off."""
        bare = name.removesuffix(self.suffix) or name
        bare = bare.removeprefix(self.prefix) or bare
        return len(bare) == 1 and (not self.in_bytes or bare in VISIBLE_BYTES)

    def glue(self, left: str, right: str) -> str:
        """Return the name of the token that two others make: "un" and "##tie" make "untie"."""
        return left + right[len(self.prefix) :]
