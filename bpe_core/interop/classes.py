"""What transformers does when a folder's settings name a class, such as GPT2Tokenizer.

The class takes only the vocabulary and the merges from tokenizer.json, and builds the other stages in its own
way, whatever the file says. It also supplies the special tokens that the settings leave out.
"""

from typing import NamedTuple

AS_IN_THE_FILE = "PreTrainedTokenizerFast"  # the one class that builds nothing of its own


class TokenizerClass(NamedTuple):
    """What a class supplies, and what it builds. Without a `split`, we do not know what it builds."""

    roles: dict[str, str]
    split: str = ""  # the name or the text of its pattern. These classes all work on bytes.
    normalizer: tuple[str, ...] = ()
    post_processor: str = ""  # if it replaces the file's
    pads_left: bool = False


def _roles(**names: str) -> dict[str, str]:
    return {f"{role}_token": name for role, name in names.items()}


_END = "<|endoftext|>"
_GPT2, _QWEN = _roles(bos=_END, eos=_END, unk=_END), _roles(eos=_END, unk=_END, pad=_END)
_LLAMA = _roles(bos="<s>", eos="</s>", unk="<unk>")
_ROBERTA = _LLAMA | _roles(sep="</s>", pad="<pad>", cls="<s>", mask="<mask>")
_QWEN_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?%s+|\p{N}"
    r"| ?[^\s%s\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

CLASSES = {
    "CLIPTokenizer": TokenizerClass(_QWEN | _roles(bos="<|startoftext|>")),
    "GemmaTokenizer": TokenizerClass(
        _roles(bos="<bos>", eos="<eos>", unk="<unk>", pad="<pad>", mask="<mask>"), pads_left=True
    ),
    "GPT2Tokenizer": TokenizerClass(_GPT2, "gpt2"),
    "GPTNeoXTokenizer": TokenizerClass(_GPT2 | _roles(pad="<|padding|>"), "gpt2", ("NFC",)),
    "LlamaTokenizer": TokenizerClass(_LLAMA, pads_left=True),
    "OpenAIGPTTokenizer": TokenizerClass(_roles(unk="<unk>")),
    "Qwen2Tokenizer": TokenizerClass(_QWEN, _QWEN_SPLIT % (r"\p{L}", r"\p{L}"), ("NFC",)),
    "Qwen3_5Tokenizer": TokenizerClass(_QWEN, _QWEN_SPLIT % (r"[\p{L}\p{M}]", r"\p{L}\p{M}"), ("NFC",)),
    "RobertaTokenizer": TokenizerClass(_ROBERTA, "gpt2", post_processor="RobertaProcessing"),
    "WhisperTokenizer": TokenizerClass(_GPT2, "gpt2", post_processor="TemplateProcessing"),
}
CLASSES |= dict.fromkeys(
    ["BartTokenizer", "LEDTokenizer", "LongformerTokenizer"], CLASSES["RobertaTokenizer"]
)
UNKNOWN_CLASS = TokenizerClass({})

# Beside a config.json of one of these model types, transformers uses this class, whatever the settings name.
FORCED = {
    "hyperclovax_vision_v2": "GPT2Tokenizer",
    "qwen2": "Qwen2Tokenizer",
    **dict.fromkeys(["qwen3_5", "qwen3_5_moe", "qwen3_5_moe_text", "qwen4_exp"], "Qwen3_5Tokenizer"),
    "siglip2": "Siglip2Tokenizer",
}
# Older repositories name no class, and leave transformers to find it by the model type.
BY_MODEL_TYPE = FORCED | {
    **dict.fromkeys(["bart", "longformer", "roberta"], "RobertaTokenizer"),
    **dict.fromkeys(["gpt2", "gpt_neo", "gptj", "opt"], "GPT2Tokenizer"),
    "clip": "CLIPTokenizer",
    "gpt_neox": "GPTNeoXTokenizer",
    "led": "LEDTokenizer",
    "openai-gpt": "OpenAIGPTTokenizer",
}


def class_called(name: str) -> TokenizerClass:
    """Return what is known of a class. GPT2TokenizerFast is another name for GPT2Tokenizer, and so on."""
    return CLASSES.get(name.removesuffix("Fast"), UNKNOWN_CLASS)
