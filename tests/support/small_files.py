"""Small tokenizer.json files: some trained by Hugging Face's library, and some with every setting drawn at random."""

import json
import random
from functools import cache

import tokenizers
from tokenizers import Regex, decoders, normalizers, processors
from tokenizers import pre_tokenizers as pre

from bpe_course import everyday

FALLBACK = [f"<0x{value:02X}>" for value in range(256)]
BYTE_LEVEL = pre.ByteLevel(add_prefix_space=False)
AS_LLAMA_2 = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
UNSPACE = decoders.Sequence(
    [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1)]
)
START = processors.TemplateProcessing(single="<s> $A", pair="<s> $A <s> $B", special_tokens=[("<s>", 1)])


@cache
def trained(style):
    """The text of a file in one of three styles: "bytes", "no split" (as Llama 2's) or "metaspace"."""
    in_bytes = style == "bytes"
    options = {} if in_bytes else {"unk_token": "<unk>", "fuse_unk": True, "byte_fallback": True}
    theirs = tokenizers.Tokenizer(tokenizers.models.BPE(**options))
    theirs.pre_tokenizer = BYTE_LEVEL if in_bytes else pre.Metaspace(prepend_scheme="first")
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=700,
        special_tokens=["<unk>", "<s>", "</s>", *([] if in_bytes else FALLBACK)],
        initial_alphabet=BYTE_LEVEL.alphabet() if in_bytes else list("0123456789"),
        show_progress=False,
    )
    theirs.train_from_iterator([line for text in everyday() for line in text.split("\n")], trainer)
    theirs.decoder, theirs.post_processor = decoders.ByteLevel() if in_bytes else UNSPACE, START
    if style == "no split":
        theirs.normalizer, theirs.pre_tokenizer = AS_LLAMA_2, None
    theirs.add_special_tokens(["<|user|>", "<|end|>"])
    theirs.add_tokens([tokenizers.AddedToken("<think>", normalized=False)])
    layout = json.loads(theirs.to_str())
    layout["added_tokens"] = [token for token in layout["added_tokens"] if token["content"] not in FALLBACK]
    return json.dumps(layout)


def write_folder(folder, style="bytes", **files):
    """A trained file, with others beside it. In their names, __ stands for a full stop."""
    for name, content in {"tokenizer__json": trained(style), **files}.items():
        file = folder / name.replace("__", ".")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return folder


NORMALIZERS = [
    None,
    None,
    AS_LLAMA_2,
    normalizers.Replace(" ", "▁"),
    normalizers.NFC(),
    normalizers.Sequence([normalizers.NFKD(), normalizers.Lowercase()]),
    normalizers.Strip(),
    normalizers.BertNormalizer(),
    normalizers.ByteLevel(),
]
SPLITS = [
    None,
    None,
    BYTE_LEVEL,
    pre.ByteLevel(add_prefix_space=True),
    pre.Whitespace(),
    pre.Sequence([pre.Split(Regex("c+"), "merged_with_next"), pre.Sequence([pre.Digits(), BYTE_LEVEL])]),
    *(
        pre.Metaspace("▁", scheme, split)
        for scheme in ["first", "always", "never"]
        for split in [True, False]
    ),
]
DECODERS = [
    None,
    UNSPACE,
    decoders.ByteLevel(),
    decoders.Metaspace(),
    decoders.BPEDecoder(),
    decoders.WordPiece(),
]
PROCESSORS = [None, START, processors.RobertaProcessing(("</s>", 2), ("<s>", 1)), processors.ByteLevel()]
ADDED = ["<s>", "</s>", "<S>x", "ab", "c c", " a", "É", "\n"]
TYPED = [*"aaaabbbccc    \n\t▁1Aéಕ🍓\0", "e\u0301", "ab", "abc", "<unk>", "<0x61>", *ADDED]


def random_layout(seed):
    """A tiny file. Its merges may be out of order, listed twice, or make one token in several ways."""
    rng = random.Random(seed)
    prefix, suffix = rng.choice(["", "", "", "##"]), rng.choice(["", "", "", "</w>"])
    letters = [*"aabbc", *rng.sample(["▁", "▁", "Ġ", " ", "1", "Ã", "©", "\n"], 6)]
    lefts = [start + letter for start in ["", prefix] for letter in letters]
    rights = [prefix + letter + end for letter in letters for end in ["", suffix]]
    names = ["<unk>", "<s>", "</s>", "cab", *lefts, *rights, *(letter + suffix for letter in letters)]
    names += rng.choice([[], FALLBACK, FALLBACK[:200]])
    merges = []
    for _ in range(rng.randrange(50)):
        left = rng.choice(lefts if rng.random() < 0.98 else names)
        right = rng.choice(rights)
        merges.append([left, right])
        names.append(token := left + right[len(prefix) :])
        lefts += [token] * (len(token) < 8)
        rights += [token] * (len(token) < 8 and token.startswith(prefix))
    if rng.random() < 0.5:
        rng.shuffle(merges)
    if rng.random() < 0.5 and not any(" " in left + right for left, right in merges):
        merges = list(map(" ".join, merges))

    stages = tokenizers.Tokenizer(tokenizers.models.BPE())
    stages.normalizer, stages.pre_tokenizer = rng.choice(NORMALIZERS), rng.choice(SPLITS)
    stages.decoder, stages.post_processor = rng.choice(DECODERS), rng.choice(PROCESSORS)
    if rng.random() < 0.2:
        stages.enable_truncation(6, direction=rng.choice(["left", "right"]))
    if rng.random() < 0.2:
        stages.enable_padding(
            direction=rng.choice(["left", "right"]), length=rng.choice([None, 9]), pad_to_multiple_of=4
        )
    flags = ["lstrip", "rstrip", "single_word", "normalized", "special"]
    added = [
        {"id": 9999, "content": name, **{flag: rng.random() < 0.4 for flag in flags}}
        for name in rng.sample(ADDED, rng.randrange(5))
    ]
    for token in added:
        if token["content"][0].isspace():  # the library panics where such a token is stripped
            token.update(lstrip=False, normalized=False)
    model = {
        "type": "BPE",
        "unk_token": rng.choice([None, "<unk>", "<unk>"]),
        "continuing_subword_prefix": prefix,
        "end_of_word_suffix": suffix or None,
        **{flag: rng.random() < 0.4 for flag in ["fuse_unk", "byte_fallback", "ignore_merges"]},
        "vocab": {name: i for i, name in enumerate(dict.fromkeys(names))},
        "merges": merges,
    }
    return json.loads(stages.to_str()) | {"added_tokens": added, "model": model}


def random_texts(seed, count):
    rng = random.Random(seed)
    long = "".join(rng.choices("aabc", k=120))
    return ["", "cab", long, *("".join(rng.choices(TYPED, k=rng.randrange(1, 25))) for _ in range(count))]
