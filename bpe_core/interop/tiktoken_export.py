"""Writing for tiktoken, which keeps no merges: only each token's rank, which is also its ID."""

from base64 import b64encode
from hashlib import sha256
from itertools import pairwise, permutations
from typing import TYPE_CHECKING

from ..numbering import Numbering
from ..storage import FilePath, write_whole
from ..terms import BYTES
from ..tokenizer import Tokenizer
from .dialects import for_tiktoken
from .opened import Opened

if TYPE_CHECKING:
    import tiktoken


def to_tiktoken(tok: Tokenizer | Opened, name: str = "bpe_course") -> "tiktoken.Encoding":
    """Return a tiktoken encoding that gives the same IDs as `tok`."""
    import tiktoken

    tok = _without_stages(tok)
    ranks, pattern = _ranks(tok), for_tiktoken(tok.split)
    for first, second in permutations(tok.special, 2):
        if second.startswith(first):
            raise ValueError(
                f"tiktoken could match either special token, as {second!r} begins with {first!r}"
            )
    return tiktoken.Encoding(name, pat_str=pattern, mergeable_ranks=ranks, special_tokens=dict(tok.special))


def save_tiktoken(tok: Tokenizer | Opened, path: FilePath) -> str:
    """Write a ranks file, and return its SHA-256. The pattern and the special tokens are not in it."""
    tok = _without_stages(tok)
    for_tiktoken(tok.split)
    lines = "".join(f"{b64encode(token).decode()} {rank}\n" for token, rank in _ranks(tok).items())
    write_whole(path, lines)
    return sha256(lines.encode()).hexdigest()


def _without_stages(tok: Tokenizer | Opened) -> Tokenizer:
    """Return an opened file as no more than a split, merges and special tokens, if that gives the same IDs."""
    if not isinstance(tok, Opened):
        return tok
    if tok.base != "bytes":
        raise ValueError("tiktoken works on bytes, and this file starts from characters")
    if extras := [*tok.stages.beyond_a_split(), *tok.model.beyond_merges()]:
        raise ValueError(f"tiktoken would not reproduce this file's {', '.join(extras)}")
    if len(tok.vocab) < len(tok.alphabet) + len(tok.merges):
        raise ValueError("tiktoken keeps one rank for each token, and here several merges make one token")
    spare = {i: tok.token_of(i) for i in tok.every_id() - {*tok.ids, *tok.special.values()}}
    numbering = Numbering(tok.ids, spare, [token["content"] for token in tok.stages.added if token["lstrip"]])
    return Tokenizer(tok.alphabet, tok.merges, split=tok.split, special=tok.special, numbering=numbering)


def _ranks(tok: Tokenizer) -> dict[bytes, int]:
    """Return each token's rank, if tiktoken gives our IDs with them."""
    if tok.base != "bytes":
        raise ValueError("tiktoken works on bytes: train with base='bytes'")
    if lacking := set(BYTES) - set(tok.alphabet):
        raise ValueError(
            f"tiktoken needs all 256 bytes, and this vocabulary lacks {min(lacking).hex().upper()}"
        )
    if any(a > b for a, b in pairwise(tok.ids[256:])):
        raise ValueError("tiktoken merges in order of ID, and this tokenizer's IDs are in another order")
    if tok.numbering and (tok.numbering.spare or tok.numbering.absorbing):
        raise ValueError("tiktoken has no place for spare tokens, or for special ones that absorb spaces")
    # tiktoken glues any two neighbours that spell a token. That is the same as replaying
    # the merges only if replaying them builds each token from its own bytes.
    for place, token in enumerate(() if tok.builds_every_token else tok.vocab):
        if tok.merge_letters(token) != [place]:
            raise ValueError(f"replaying these merges never builds {token!r}, but tiktoken would use it")
    return dict(zip(tok.vocab, tok.ids))
