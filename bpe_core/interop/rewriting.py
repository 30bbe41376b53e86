"""Writing a new tokenizer.json for an opened file, with fewer tokens or more, and with no ID moved."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..terms import Merge
from .folder import AS_TYPED, TOKENIZER
from .library import Part

if TYPE_CHECKING:
    from .opened import Opened


def current_layout(tok: "Opened") -> Part:
    """Return a tokenizer.json for `tok` as it now stands.

    The library numbers added tokens from the size of the vocabulary, unless it finds them in it. So each
    goes into the vocabulary here, where no later change can move its ID.
    """
    layout: Part = json.loads(tok.given_files[TOKENIZER])
    model, names = layout["model"], tok.model.names
    if tok.limit < len(tok.model.made):
        model["vocab"] = {name: i for name, i in model["vocab"].items() if tok.model.holds(i, tok.limit)}
        model["merges"] = [[names[left], names[right]] for left, right in tok.model.pairs[: tok.limit]]
    model["vocab"] |= tok.stages.ids
    return layout | {"added_tokens": list(tok.stages.added)}


def refuse_ordinary_names(tok: "Opened", added: Iterable[str]) -> None:
    """Raise if plain text would give one of these added tokens, once it is in the vocabulary."""
    for name in added:
        if tok.model.spelling.is_letter(name) or (tok.model.whole_first and tok.stages.is_one_chunk(name)):
            raise ValueError(f"the file would take the added token {name!r} for an ordinary one")


def grown(
    tok: "Opened", letters: Sequence[str] = (), merges: Sequence[Merge] = (), special: Sequence[str] = ()
) -> "Opened":
    """Return `tok` with these added, in the file's spelling. They take the next free IDs, in this order."""
    if not (letters or merges or special):
        return tok
    layout = current_layout(tok)
    model = layout["model"]
    names = [*letters, *(tok.model.spelling.glue(left, right) for left, right, _ in merges), *special]
    model["vocab"] |= {name: i for i, name in enumerate(names, tok.next_id)}
    model["merges"] = _merges_with(model["merges"], [[left, right] for left, right, _ in merges])
    layout["added_tokens"] += [{"id": model["vocab"][name], "content": name, **AS_TYPED} for name in special]
    files = tok.given_files | {TOKENIZER: json.dumps(layout, ensure_ascii=False)}
    return type(tok)(files, [*tok.counts, *(merge.count for merge in merges)], layout)


def _merges_with(old: list[str] | list[list[str]], new: list[list[str]]) -> list[object]:
    """Append merges in the file's own style. The older style, "left right", cannot hold a token with a space."""
    lines = [line for line in old if isinstance(line, str)]
    if not lines:
        return [*old, *new]
    if any(" " in left + right for left, right in new):
        return [*(line.split(" ") for line in lines if not line.startswith("#version")), *new]
    return [*lines, *map(" ".join, new)]
