"""Opening a tokenizer.json. What we would not reproduce is refused by name."""

import json
from typing import cast

from ..storage import FORMAT, FilePath, user_path
from ..terms import whole_number
from ..tokenizer import Tokenizer
from .folder import TOKENIZER, belongs, read_companions, read_text
from .formats import tokenizer_file
from .library import Part
from .opened import Opened


def from_huggingface(path: FilePath) -> Tokenizer:
    """Open the BPE in a tokenizer.json, with the file's own IDs. A folder brings its settings and template."""
    file = tokenizer_file(path)
    try:
        text = read_text(file)
        layout = json.loads(text)
        if layout.get("format") != FORMAT:
            companions = read_companions(file.parent) if user_path(path).is_dir() else {}
            return cast(Tokenizer, Opened({TOKENIZER: text} | companions, layout=layout))
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"{file} is cut short or is not JSON ({error})") from None
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{file} is not laid out as a tokenizer.json ({error!r})") from None
    except ValueError as error:
        raise ValueError(f"{file} cannot be opened: {error}") from None
    return Tokenizer.load(file)


def restore(saved: Part) -> Opened:
    """Return the tokenizer in a file that `Opened.save` wrote."""
    files, counts = saved.get("files"), saved.get("counts")
    if not isinstance(files, dict) or TOKENIZER not in files or not isinstance(counts, list):
        raise ValueError('"files" or "counts" is missing or of the wrong type')
    if odd := [name for name in files if not belongs(name) or not isinstance(files[name], str)]:
        raise ValueError(f"{odd[0]!r} is not one of a tokenizer's files")
    try:
        return Opened(files, [whole_number(count, "a count") for count in counts])
    except (KeyError, AttributeError) as error:
        raise ValueError(f"it does not hold a whole tokenizer.json ({error!r})") from None
