"""Finding a tokenizer.json, and saying what to do with a tokenizer that is kept in another format."""

import re
from pathlib import Path

from ..storage import FilePath, user_path
from .folder import COMPANIONS, TOKENIZER

_CONVERT = (
    "To get a tokenizer.json, open its folder with transformers' "
    '`AutoTokenizer.from_pretrained(folder{})`, and call `.save_pretrained("new_folder")` on the result'
)
_PLAINLY = _CONVERT.format("") + (
    ". If the folder has no tokenizer_config.json, write the model's class, such as GPT2Tokenizer, "
    "in place of AutoTokenizer"
)
_TEKKEN = f"in Mistral's tekken format. {_PLAINLY}"
_BY_CONTENT = {  # how a file begins, and what it then is
    rb"version https://git-lfs": "only Git LFS's note of where the file is: run `git lfs pull`",
    rb"GGUF": "a GGUF file. " + _CONVERT.format(", gguf_file=name"),
    rb"[A-Za-z0-9+/]+=* \d+\r?\n": (
        "a tiktoken file, which holds no split pattern. Give its ranks and its pattern to "
        "`tiktoken.Encoding`, and give the result to `from_tiktoken`"
    ),
    rb"\n.\n.[^\x15]*\x15": f"a SentencePiece model. {_PLAINLY}",
    rb'\s*\{\s*"config"\s*:\s*\{\s*"pattern"': _TEKKEN,
}
_BY_NAME = {
    "*tekken*.json": _TEKKEN,
    **dict.fromkeys(
        ["vocab.json", "merges.txt", "encoder.json", "vocab.bpe"],
        f"half of the older format of vocab.json and merges.txt, which does not say how to split. {_PLAINLY}",
    ),
    "vocab.txt": "a WordPiece vocabulary, which has no merges",
}
# A file that begins with one of these fields is a tokenizer, whatever its name.
_A_TOKENIZER = re.compile(rb'"(truncation|added_tokens|format|model)"\s*:\s*[n"\[{]')
_VOCABULARIES = [TOKENIZER, *_BY_NAME, "*.model", "*.model.v*", "*.tiktoken", "*.gguf"]


def vocabulary_files(folder: Path) -> list[Path]:
    """Return the files in `folder` that may hold a vocabulary, with any tokenizer.json first."""
    return [file for name in _VOCABULARIES for file in sorted(folder.glob(name)) if file.is_file()]


def tokenizer_file(path: FilePath) -> Path:
    """Return the file that `path` names, or the tokenizer.json inside it. Another format is a ValueError."""
    file = user_path(path)
    if file.is_dir():
        file = next(iter(vocabulary_files(file)), file / TOKENIZER)
    if not file.exists():
        raise FileNotFoundError(f"there is no file {file}")
    if what := other_format(file):
        raise ValueError(f"{file} is {what}.")
    return file


def other_format(file: Path) -> str:
    """Say what `file` is, if it is known not to be a tokenizer. Only its beginning is read."""
    with file.open("rb") as opened:
        start = opened.read(200)
    found = [what for sign, what in _BY_CONTENT.items() if re.match(sign, start, re.DOTALL)]
    if not _A_TOKENIZER.search(start.replace(b"\0", b"")):  # UTF-16 puts a zero beside each letter
        found += [what for name, what in _BY_NAME.items() if file.match(name)]
        if file.name in COMPANIONS or file.suffix in (".safetensors", ".bin"):
            found.append("not the tokenizer itself: give the folder that it is in")
    return found[0] if found else ""
