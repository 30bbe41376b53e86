"""Open, extend and ship. transformers is the judge."""

import json

import pytest
import tokenizers
import transformers
from transformers import AutoTokenizer

import bpe_core as bpe
from bpe_core.interop import from_huggingface, save_huggingface, save_transformers
from bpe_core.interop.classes import BY_MODEL_TYPE, CLASSES, FORCED
from bpe_course import encode_chat, everyday, lesson_corpus
from bpe_course.data.hub import hub_folder
from tests.core.interop.test_exports import END, many_scripts
from tests.support.small_files import trained, write_folder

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
LISTED = {str(token.pop("id")): token for token in json.loads(trained("bytes"))["added_tokens"]}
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


AWKWARD = [
    "\n\n1. Boil",
    " leading",
    "a  b 12345 cafe\u0301 It'S",
    "<|end|> a<|end|>b",
    "<pad only in the settings>",
]


def their_chat(theirs, messages, **variables):
    options = {
        "add_generation_prompt": not variables.get("continue_final_message"),
        "sanitize_control_tokens": True,
    }
    return theirs.apply_chat_template(messages, **options | variables)["input_ids"]


def assert_gives_our_ids(tok, folder, texts=()):
    theirs = AutoTokenizer.from_pretrained(folder)
    for text in [*AWKWARD, *texts]:
        assert theirs(text).input_ids == tok.encode(text, True, markers=True), text
    assert len(theirs) == tok.vocab_size
    return theirs


def assert_ships_whole(source, target, merges=40):
    """The shipped folder gives our IDs. English, the chat and the settings are as they were, and new tokens are used."""
    tok, kannada = from_huggingface(source), [*everyday("Kannada")[:30]]
    more = bpe.extend(tok, kannada, merges, special=["[NEW]"])
    save_transformers(more, target)
    before, after = (
        AutoTokenizer.from_pretrained(source),
        assert_gives_our_ids(more, target, [*ENGLISH, "a[NEW]b"]),
    )
    assert after(everyday()[:20]).input_ids == before(everyday()[:20]).input_ids
    assert more.special["[NEW]"] == more.next_id - 1
    for setting in (
        "special_tokens_map",
        "model_max_length",
        "padding_side",
        "chat_template",
    ):
        assert getattr(after, setting) == getattr(before, setting)
    assert set(before.all_special_ids) <= set(after.all_special_ids)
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
        assert encode_chat(more, HELLO) == encode_chat(tok, HELLO)
        for messages in HELLO, CHAT:
            assert encode_chat(more, messages) == their_chat(after, messages)
    return more


@pytest.mark.parametrize(
    ("style", "settings"),
    [
        ("bytes", {}),
        ("bytes", {"tokenizer_class": "GPT2Tokenizer", "unk_token": "<unk>"}),
        ("bytes", {"tokenizer_class": "Qwen2Tokenizer", "unk_token": None}),
        (
            "bytes",
            {"tokenizer_class": "CohereTokenizer"}
            | dict.fromkeys(["unk_token", "cls_token", "sep_token", "mask_token"]),
        ),
        ("bytes", {"tokenizer_class": "GPT2Tokenizer", "unk_token": "<unk>", "added_tokens_decoder": LISTED}),
        ("bytes", {"tokenizer_class": "LlamaTokenizerFast"}),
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
def test_roberta_keeps_its_markers(tmp_path, whole_folder, hub_tokenizers):
    folder = hub_folder("FacebookAI/roberta-base")
    save_transformers(from_huggingface(folder if whole_folder else folder / "tokenizer.json"), tmp_path)
    assert AutoTokenizer.from_pretrained(tmp_path)("the cat sat").input_ids == [0, 627, 4758, 4005, 2]


def test_smollm2_keeps_its_settings(tmp_path, hub_tokenizers):
    folder = hub_folder("HuggingFaceTB/SmolLM2-135M-Instruct")
    assert len(encode_chat(assert_ships_whole(folder, tmp_path), HELLO)) == 31


def test_what_we_say_of_each_class_is_so():
    from transformers.models.auto.tokenization_auto import TOKENIZER_MAPPING_NAMES, tokenizer_class_from_name

    assert {kind: TOKENIZER_MAPPING_NAMES[kind] for kind in BY_MODEL_TYPE} == BY_MODEL_TYPE
    for name, known in CLASSES.items():
        theirs = (tokenizer_class_from_name(name) or getattr(transformers, name))()
        assert (theirs.special_tokens_map, theirs.padding_side == "left") == (known.roles, known.pads_left), (
            name
        )


def test_roberta_has_the_special_tokens_that_only_its_class_names(tmp_path, hub_tokenizers):
    text = (hub_folder("FacebookAI/roberta-base") / "tokenizer.json").read_text("utf-8")
    source = write_folder(tmp_path / "a", tokenizer__json=text, config__json={"model_type": "roberta"})
    save_transformers(tok := from_huggingface(source), tmp_path / "b")
    theirs = assert_gives_our_ids(tok, tmp_path / "b", ["a <mask>"])
    assert theirs.special_tokens_map == AutoTokenizer.from_pretrained(source).special_tokens_map == tok.roles
    assert type(theirs).__name__ == "RobertaTokenizer" and not (tmp_path / "b" / "config.json").exists()
    assert encode_chat(tok, HELLO, chat_template="{{ bos_token }}") == [0]


def test_a_class_that_is_dropped_leaves_its_defaults(tmp_path):
    source = write_folder(
        tmp_path / "a", "no split", tokenizer_config__json={"tokenizer_class": "LlamaTokenizer"}
    )
    save_transformers(tok := from_huggingface(source), tmp_path / "b")
    theirs = assert_gives_our_ids(tok, tmp_path / "b")
    assert (theirs.bos_token, theirs.eos_token, theirs.unk_token, theirs.padding_side) == (
        "<s>",
        "</s>",
        "<unk>",
        "left",
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"auto_map": {"AutoTokenizer": ["own.OwnTokenizer", None]}, "tokenizer_class": "OwnTokenizer"},
        {"tokenizer_class": "GPT2TokenizerFast", "add_prefix_space": True}
        | dict.fromkeys(["bos_token", "eos_token", "unk_token"]),
        {"fast_tokenizer_files": ["tokenizer.4.0.0.json"]},
        {"pad_token": "<p>", "mask_token": "<m>", "bos_token": "<b>", "image_token": "<i>"},
    ],
)
def test_odd_settings_ship_a_folder_that_gives_our_ids(tmp_path, settings):
    tok = from_huggingface(write_folder(tmp_path / "a", tokenizer_config__json=settings))
    save_transformers(tok, tmp_path / "b")
    assert_gives_our_ids(tok, tmp_path / "b", ["<p><m><b><i>"])
    assert AutoTokenizer.from_pretrained(tmp_path / "b", trust_remote_code=True)("a").input_ids == tok.encode(
        "a", markers=True
    )


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*.*")}


@pytest.mark.parametrize(
    "files",
    [
        {"tokenizer__json": trained("metaspace")},
        {"tokenizer__json": "{"},
        {"chat_template__jinja": "the same vocabulary, and another model's template"},
        {"additional_chat_templates/tool_use__jinja": "tools"},
        {"tokenizer_config__json": {"chat_template": "theirs"}},
        {"added_tokens__json": {"<theirs>": 9000}},
        {"tokenizer__json": None, "vocab__json": {"a": 0}, "merges__txt": ""},
        {"tokenizer__json": None, "tokenizer__model": "x"},
    ],
)
def test_another_tokenizer_is_replaced_only_with_overwrite(tmp_path, files):
    tok, target = (
        from_huggingface(write_folder(tmp_path / "a")),
        write_folder(tmp_path / "b", **files, notes__txt="mine"),
    )
    if files.get("tokenizer__json", "") is None:
        (target / "tokenizer.json").unlink()
    before = contents(target)
    cause = (
        "lose its setting of chat_template" if "tokenizer_config__json" in files else "another tokenizer's"
    )
    with pytest.raises(ValueError, match=f"{cause}.*overwrite=True"):
        save_transformers(tok, target)
    assert contents(target) == before
    save_transformers(tok, target, overwrite=True)
    assert (
        assert_gives_our_ids(tok, target).chat_template is None
        and (target / "notes.txt").read_text() == "mine"
    )


def test_a_tokenizer_may_replace_what_it_extends_but_not_the_reverse(tmp_path):
    tok = from_huggingface(
        write_folder(tmp_path, tokenizer_config__json=SETTINGS, chat_template__jinja=TEMPLATE)
    )
    more = bpe.extend(tok, "ಕಕಕ", 1, special=["[PAD]"])
    for _ in range(2):
        save_transformers(more, tmp_path, pad="[PAD]")
    assert assert_gives_our_ids(more, tmp_path).pad_token_id == more.special["[PAD]"]
    with pytest.raises(ValueError, match="overwrite=True"):
        save_transformers(tok, tmp_path)


def test_shipping_again_changes_what_is_chosen_and_names_what_would_be_lost(tmp_path):
    tok = bpe.train("abab", 1, special=["<e>", "<p>"])
    save_transformers(tok, tmp_path, eos="<e>", chat_template="old")
    save_transformers(tok, tmp_path, eos="<e>", pad="<p>", chat_template="new")
    theirs = AutoTokenizer.from_pretrained(tmp_path)
    assert (theirs.pad_token, theirs.chat_template) == ("<p>", "new")
    with pytest.raises(ValueError, match=r"lose its setting of chat_template.*overwrite=True"):
        save_transformers(tok, tmp_path, eos="<e>")


def test_a_shipped_folder_takes_an_extension_with_one_more_special_token(tmp_path, hub_tokenizers):
    tok = from_huggingface(hub_folder("HuggingFaceTB/SmolLM2-135M-Instruct"))
    save_transformers(tok, tmp_path)
    save_transformers(more := bpe.extend(tok, [], 0, special=["[PAD]"]), tmp_path, pad="[PAD]")
    assert AutoTokenizer.from_pretrained(tmp_path).pad_token_id == more.special["[PAD]"]


def test_a_special_token_that_the_decoder_would_garble_is_refused(tmp_path):
    tok = from_huggingface(write_folder(tmp_path))
    with pytest.raises(ValueError, match="would garble '<é>'"):
        bpe.extend(tok, [], 0, special=["<é>"])
    assert bpe.extend(tok, [], 0, special=["<ಕ>"]).decode([tok.next_id]) == "<ಕ>"


def test_a_tekken_file_is_refused_even_with_overwrite(tmp_path):
    (tmp_path / "tekken.json").write_text("{}")
    with pytest.raises(ValueError, match=r"tekken\.json in place of ours"):
        save_transformers(bpe.train("abab", 1), tmp_path, overwrite=True)


@pytest.mark.parametrize(
    ("name", "cause"), [("he", "ordinary token"), ("<think>", "ordinary token"), ("Ā", "ordinary")]
)
def test_an_ordinary_token_cannot_become_special(tmp_path, name, cause):
    with pytest.raises(ValueError, match=cause):
        bpe.extend(from_huggingface(write_folder(tmp_path)), [], 0, special=[name])


@pytest.mark.parametrize("template", [{"chat_template__jinja": TEMPLATE}, {}])
def test_what_is_given_replaces_what_came(tmp_path, template):
    roles = {"eos_token": "<|end|>", "pad_token": "<unk>"}
    source = write_folder(
        tmp_path / "a", tokenizer_config__json=SETTINGS, special_tokens_map__json=roles, **template
    )
    save_transformers(from_huggingface(source), tmp_path / "b", eos="</s>", chat_template="new")
    theirs = AutoTokenizer.from_pretrained(tmp_path / "b")
    assert (theirs.eos_token, theirs.pad_token, theirs.chat_template) == ("</s>", "<unk>", "new")


@pytest.mark.parametrize("model_type", ["qwen2", "qwen3_5"])
def test_only_a_file_with_qwens_stages_may_go_back_beside_its_model(tmp_path, model_type):
    config = {"model_type": model_type}
    with pytest.raises(ValueError, match=f"beside a {model_type} model"):
        save_transformers(from_huggingface(write_folder(tmp_path / "a", config__json=config)), tmp_path / "a")
    AutoTokenizer.from_pretrained(tmp_path / "a").save_pretrained(source := tmp_path / "b")
    (source / "config.json").write_text(json.dumps(config))
    more = bpe.extend(from_huggingface(source), "ಕಕಕ", 1, special=["[NEW]"])
    save_transformers(more, source)
    assert type(assert_gives_our_ids(more, source, ["ಕಕಕ[NEW]"])).__name__ == FORCED[model_type]


def test_an_opened_file_is_exported_with_its_markers_out_of_reach(tmp_path):
    tok = from_huggingface(write_folder(tmp_path))
    save_huggingface(tok, tmp_path / "safe.json", allow_special=False)
    text = "<|user|>a<think>"
    assert tokenizers.Tokenizer.from_file(str(tmp_path / "safe.json")).encode(text).ids == [
        1,
        *tok.encode(text),
    ]


@pytest.fixture(scope="module")
def shipped(lesson_text):
    return bpe.train(
        [lesson_corpus().train[:50_000], "2026 123456 " * 50], 500, special=[END, "<pad>", "<user>"]
    )


@pytest.mark.parametrize(
    "model_type", [None, "gpt2", "llama", "qwen3", "roberta", "mistral", "gpt_neox", "phi3"]
)
def test_transformers_gives_our_ids_beside_any_config(tmp_path, shipped, model_type):
    if model_type:
        (tmp_path / "config.json").write_text(json.dumps({"model_type": model_type}))
    save_transformers(shipped, tmp_path, eos=END)
    theirs = AutoTokenizer.from_pretrained(tmp_path)
    assert len(theirs) == shipped.vocab_size
    for text in [lesson_corpus().held_out[:5000], "It 's 2026 , 123456 e\u0301", *many_scripts(8, 100)]:
        ids = theirs(text).input_ids
        assert ids == shipped.encode(text, allow_special=True)
        assert theirs.decode(ids) == text


def test_a_model_type_for_which_transformers_overrides_us_is_refused(tmp_path, shipped):
    from transformers.models.auto import tokenization_auto as auto

    classes = {
        kind: auto.TOKENIZER_MAPPING_NAMES[kind] for kind in auto.MODELS_WITH_INCORRECT_HUB_TOKENIZER_CLASS
    }
    assert {kind: name for kind, name in classes.items() if name != "TokenizersBackend"} == FORCED
    (tmp_path / "config.json").write_text('{"model_type": "qwen2"}')
    with pytest.raises(ValueError, match="beside a qwen2 model"):
        save_transformers(shipped, tmp_path)
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("pad", [None, "<pad>"])
def test_transformers_pads(tmp_path, shipped, pad):
    save_transformers(shipped, tmp_path / "new" / "folder", eos=END, pad=pad)
    theirs = AutoTokenizer.from_pretrained(tmp_path / "new" / "folder")
    batch, long = theirs(["a", "a longer text"], padding=True), shipped.encode("a longer text")
    assert batch.input_ids == [[97] + [shipped.special[pad or END]] * (len(long) - 1), long]
    assert batch.attention_mask == [[1] + [0] * (len(long) - 1), [1] * len(long)]
    assert theirs.eos_token_id == shipped.special[END]


def test_transformers_applies_the_chat_template_also_after_saving_again(tmp_path, shipped):
    template = "{% for turn in messages %}<user>{{ turn.content }}{{ eos_token }}{% endfor %}"
    save_transformers(shipped, tmp_path / "ours", eos=END, chat_template=template)
    AutoTokenizer.from_pretrained(tmp_path / "ours").save_pretrained(tmp_path / "again")
    for folder in tmp_path / "ours", tmp_path / "again":
        chat = AutoTokenizer.from_pretrained(folder).apply_chat_template(
            [{"role": "user", "content": "Hi ಕ<user>"}]
        )
        assert chat["input_ids"] == [
            shipped.special["<user>"],
            *shipped.encode("Hi ಕ"),
            *shipped.encode("<user>"),
            shipped.special[END],
        ]


def test_save_transformers_refusals_write_nothing(tmp_path, shipped):
    with pytest.raises(ValueError, match="pad takes one of the special tokens"):
        save_transformers(shipped, tmp_path, pad="[PAD]")
    (tmp_path / "special_tokens_map.json").write_text("{}")
    with pytest.raises(ValueError, match=r"special_tokens_map\.json is another tokenizer's"):
        save_transformers(shipped, tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["special_tokens_map.json"]
