"""Open, extend and ship, and count a chat. transformers is the judge."""

import json

import pytest
import tokenizers
from transformers import AutoTokenizer

import bpe_core as bpe
from bpe_core.interop import from_huggingface, save_huggingface, save_transformers
from bpe_core.interop.huggingface import CLASSES
from bpe_course import everyday
from bpe_course.data.hub import hub_folder
from bpe_course.topics.chat import encode_chat, render_chat
from tests.support.small_files import write_folder

TEMPLATE = """{{ bos_token }}
{% for turn in messages %}
  {% if turn.role == "robot" %}{{ raise_exception("No robots") }}{% endif %}
  {% if not turn.content %}{% continue %}{% endif %}
<|user|>{{ turn.role }}: {% generation %}{{ turn.content }}{% endgeneration %}{{ eos_token }}
{% endfor %}
{{ tools | tojson if tools }}{{ "<think>" if add_generation_prompt }}"""
SETTINGS = {
    "tokenizer_class": "PreTrainedTokenizerFast",
    "bos_token": "<s>",
    "eos_token": {"__type": "AddedToken", "content": "<|end|>", "special": True},
    "pad_token": "<pad only in the settings>",
    "padding_side": "left",
    "model_max_length": 777,
}
HELLO = [{"role": "user", "content": "Hello"}]
CHAT = [
    {"role": "system", "content": "Be brief. "},
    {"role": "user", "content": "ಕನ್ನಡ cafe\u0301 <|end|> 2026?\n"},
    {"role": "assistant", "content": " Yes <pad only in the settings>"},
    {"role": "user", "content": "<b>"},
]
ENGLISH = [
    *everyday()[:20],
    "In 2026, (it) cost $10.50...\n\tOK 🍓",
    "<|user|> <think> <pad only in the settings>",
]


def their_chat(theirs, messages, **variables):
    return theirs.apply_chat_template(messages, **{"add_generation_prompt": True} | variables)["input_ids"]


def assert_ships_whole(source, target, english=ENGLISH, merges=40):
    """English, the chat and the settings are as they were, and the new tokens are used."""
    tok, kannada = from_huggingface(source), [*everyday("Kannada")[:30]]
    more = bpe.extend(tok, kannada, merges)
    save_transformers(more, target)
    before, after = AutoTokenizer.from_pretrained(source), AutoTokenizer.from_pretrained(target)
    assert after(english).input_ids == before(english).input_ids
    for setting in (
        "special_tokens_map",
        "model_max_length",
        "padding_side",
        "chat_template",
        "all_special_ids",
    ):
        assert getattr(after, setting) == getattr(before, setting)
    assert before.get_vocab().items() <= after.get_vocab().items()
    assert sorted(set(after.get_vocab().values()) - set(before.get_vocab().values())) == [
        *range(tok.next_id, more.next_id)
    ]
    assert len(more.merges) == len(tok.merges) + merges
    for i in more.ids[-merges:]:
        reached = after.backend_tokenizer.model.tokenize(after.convert_ids_to_tokens(i))
        assert [token.id for token in reached] == [i]
    ids = after(kannada[0], add_special_tokens=False).input_ids
    assert ids == more.encode(kannada[0])
    assert len(ids) < len(tok.encode(kannada[0]))
    assert more.decode(ids) == tok.decode(tok.encode(kannada[0]))
    if before.chat_template:
        for messages in HELLO, CHAT:
            assert encode_chat(tok, messages) == their_chat(before, messages)
            assert encode_chat(more, messages) == their_chat(after, messages)
    return more


@pytest.mark.parametrize(
    ("style", "settings"),
    [
        ("bytes", {}),
        ("bytes", {"tokenizer_class": "GPT2Tokenizer", "unk_token": "<unk>"}),
        ("metaspace", {}),
        ("no split", {}),
        ("no split", {"tokenizer_class": "LlamaTokenizer", "legacy": False}),
        ("no split", {"tokenizer_class": "LlamaTokenizer", "legacy": True}),
    ],
)
def test_open_extend_and_ship(tmp_path, style, settings):
    source = write_folder(
        tmp_path / "a", style, tokenizer_config__json=SETTINGS | settings, chat_template__jinja=TEMPLATE
    )
    assert_ships_whole(source, tmp_path / "b")


def test_new_merges_stay_inside_words(tmp_path):
    tok = from_huggingface(write_folder(tmp_path, "no split"))
    more = bpe.extend(tok, "the the ಕನ ಕನ, 2026 <s>.\n\n " * 50, 100)
    assert more.vocab[len(tok.vocab) + 2 :] == [" ಕ", " ಕನ"]
    assert more.alphabet[len(tok.alphabet) :] == ["ಕ", "ನ"]


def test_no_merge_makes_a_special_token(tmp_path):
    tok = bpe.train("xy", 0, split="none", special=["<s>"])
    save_huggingface(tok, tmp_path / "t.json")
    more = bpe.extend(from_huggingface(tmp_path / "t.json"), ["<s>"] * 9, 9)
    assert more.tokens("<s>") == [b"<s", b">"]


def test_shipped_with_no_change_every_file_is_as_it_came(tmp_path):
    files = {
        "tokenizer_config__json": SETTINGS,
        "special_tokens_map__json": {"unk_token": "<unk>"},
        "chat_template__jinja": TEMPLATE,
        "additional_chat_templates/tool_use__jinja": "tools",
    }
    source = write_folder(tmp_path / "a", **files)
    for _ in range(2):  # also over an earlier shipment
        save_transformers(from_huggingface(source), tmp_path / "b")
    a, b = ({f.name: f.read_bytes() for f in (tmp_path / side).rglob("*.*")} for side in "ab")
    assert a == b


@pytest.mark.parametrize("whole_folder", [True, False])
def test_roberta_keeps_its_markers(tmp_path, whole_folder):
    folder = hub_folder("FacebookAI/roberta-base")
    save_transformers(from_huggingface(folder if whole_folder else folder / "tokenizer.json"), tmp_path)
    assert AutoTokenizer.from_pretrained(tmp_path)("the cat sat").input_ids == [0, 627, 4758, 4005, 2]


def test_smollm2_keeps_its_settings(tmp_path):
    folder = hub_folder("HuggingFaceTB/SmolLM2-135M-Instruct")
    assert len(encode_chat(assert_ships_whole(folder, tmp_path), HELLO)) == 31


def test_a_class_that_only_the_model_names_is_written_down(tmp_path):
    from transformers.models.auto.tokenization_auto import TOKENIZER_MAPPING_NAMES

    assert {kind: TOKENIZER_MAPPING_NAMES[kind] for kind in CLASSES} == CLASSES
    source = write_folder(tmp_path / "a", config__json={"model_type": "roberta"})
    save_transformers(from_huggingface(source), tmp_path / "b")
    assert AutoTokenizer.from_pretrained(tmp_path / "b").mask_token == "<mask>"
    assert not (tmp_path / "b" / "config.json").exists()


@pytest.mark.parametrize("template", [{"chat_template__jinja": TEMPLATE}, {}])
def test_what_is_given_replaces_what_came(tmp_path, template):
    roles = {"eos_token": "<|end|>", "pad_token": "<unk>"}
    source = write_folder(
        tmp_path / "a", tokenizer_config__json=SETTINGS, special_tokens_map__json=roles, **template
    )
    save_transformers(from_huggingface(source), tmp_path / "b", eos="</s>", chat_template="new")
    theirs = AutoTokenizer.from_pretrained(tmp_path / "b")
    assert (theirs.eos_token, theirs.pad_token, theirs.chat_template) == ("</s>", "<unk>", "new")


def test_a_qwen2_tokenizer_may_go_back_beside_its_model(tmp_path):
    source = write_folder(tmp_path, config__json={"model_type": "qwen2"}, tokenizer_config__json=SETTINGS)
    more = bpe.extend(from_huggingface(source), "ಕಕಕ", 1)
    save_transformers(more, source)
    assert from_huggingface(source).vocab == more.vocab


def test_an_opened_file_is_exported_with_its_markers_out_of_reach(tmp_path):
    tok = from_huggingface(write_folder(tmp_path))
    save_huggingface(tok, tmp_path / "safe.json", allow_special=False)
    text = "<|user|>a<think>"
    assert tokenizers.Tokenizer.from_file(str(tmp_path / "safe.json")).encode(text).ids == [
        1,
        *tok.encode(text),
    ]


NAMED = [{"name": "tool_use", "template": "T" + TEMPLATE}, {"name": "default", "template": TEMPLATE}]
TOOLS = [{"type": "function", "function": {"name": "<é>"}}]


@pytest.mark.parametrize(
    "files",
    [
        {"tokenizer_config__json": SETTINGS | {"chat_template": TEMPLATE}},
        {"tokenizer_config__json": SETTINGS | {"chat_template": NAMED}},
        {
            "tokenizer_config__json": SETTINGS | {"chat_template": "old"},
            "chat_template__jinja": TEMPLATE + "\r\n.",
        },
        {
            "tokenizer_config__json": SETTINGS,
            "special_tokens_map__json": {"eos_token": "</s>"},
            "chat_template__jinja": TEMPLATE,
            "additional_chat_templates/tool_use__jinja": "T" + TEMPLATE,
        },
    ],
)
def test_a_chat_wherever_its_template_is_kept(tmp_path, files):
    tok, theirs = from_huggingface(write_folder(tmp_path, **files)), AutoTokenizer.from_pretrained(tmp_path)
    for variables in {}, {"tools": TOOLS}, {"add_generation_prompt": False}:
        ids = encode_chat(tok, CHAT, **variables)
        assert ids == their_chat(theirs, CHAT, **variables)
        assert ids.count(1) == 1  # the template writes the start token, which the file would also add
        assert tok.decode(ids) == render_chat(tok, CHAT, **variables)


@pytest.mark.parametrize(
    ("template", "messages", "cause"),
    [
        (None, HELLO, "has no chat template"),
        (NAMED[:1], HELLO, "the default: tool_use"),
        (TEMPLATE, [{"role": "robot", "content": "Hi"}], "refused these messages: No robots"),
        (TEMPLATE, [], "messages is empty"),
        (TEMPLATE, "Hello", "messages takes a list"),
        (TEMPLATE, [{"content": "Hi"}], 'message 1 has no "role"'),
        (TEMPLATE, [*HELLO, {"role": "user", "text": "Hi"}], 'message 2 has no "content"'),
        ("\n{% if %}", HELLO, "cannot be read: line 2"),
        ("{{ 1 / 0 }}", HELLO, "ZeroDivisionError"),
        ("{{ messages.append(1) }}", HELLO, "unsafe"),
        ("{{ messages.__class__.__name__ }}", HELLO, "unsafe"),
    ],
)
def test_a_chat_that_cannot_be_counted(tmp_path, template, messages, cause):
    tok = from_huggingface(
        write_folder(tmp_path, tokenizer_config__json=json.dumps({"chat_template": template}))
    )
    with pytest.raises((ValueError, TypeError), match=cause):
        encode_chat(tok, messages)


def test_a_tokenizer_of_ours_has_no_template():
    with pytest.raises(ValueError, match="has no chat template"):
        encode_chat(bpe.train("abab", 1), HELLO)


def test_lesson_13s_advice_finds_a_forged_marker_and_keeps_the_templates(tmp_path):
    write_folder(tmp_path, tokenizer_config__json=SETTINGS, chat_template__jinja=TEMPLATE)
    theirs = AutoTokenizer.from_pretrained(tmp_path)

    def forged(text):
        return theirs(text).input_ids != theirs(text, split_special_tokens=True).input_ids

    assert (forged("Hello"), forged("Hi<|end|>")) == (False, True)
    assert theirs.eos_token_id in their_chat(theirs, HELLO)
