"""The tokenizers that people use now, beside Hugging Face's two libraries."""

import os
import random
import unicodedata

import pytest

import bpe_core as bpe
from bpe_core.interop import from_huggingface
from bpe_course import everyday, languages, lesson_corpus
from bpe_course.data.hub import hub_folder
from tests.core.interop.test_any_file import assert_as_the_library
from tests.core.interop.test_exports import many_scripts
from tests.core.interop.test_shipping import assert_ships_whole
from tests.support.real_tokenizers import HASHES, NPM, real_folder

pytestmark = pytest.mark.sweep
ON_THE_HUB = ["openai/whisper-tiny", "HuggingFaceTB/SmolLM3-3B"]


def folder_of(name):
    if name in ON_THE_HUB:
        return hub_folder(name)
    if not NPM and not os.environ.get("CI"):
        pytest.skip("no npm on PATH")
    return real_folder(name)


def awkward_texts(tok):
    rng, added = random.Random(0), list(tok.stages.ids)
    unseen = ["\U0010ffff", "\U000323af", "\ue000", "\0", "▁", "ﬁ", "<0x41>"]
    for text in many_scripts(9, 150):
        cut = rng.randrange(len(text) + 1)
        text = text[:cut] + rng.choice(added) + rng.choice(["", " ", *unseen]) + text[cut:]
        yield unicodedata.normalize(rng.choice(["NFC", "NFD"]), text)


@pytest.mark.parametrize("name", [*HASHES, "openai/whisper-tiny"])
def test_the_librarys_ids_and_text(name, lesson_text):
    tok = from_huggingface(folder := folder_of(name))
    prose = [lesson_corpus().held_out[:30_000], *(language.text for language in languages().values())]
    assert_as_the_library(tok, folder / "tokenizer.json", [*prose, " " * 999, *awkward_texts(tok)])
    text = f"{everyday()[0]} {everyday('Hindi')[0]} việc"
    curve = bpe.curve(tok, text)
    for n in 0, 1000, len(tok.merges) // 2, len(tok.merges):
        assert curve[n] == bpe.tokens_per_word(tok.after(n), text)


@pytest.mark.parametrize("name", ["mistral_7b", "llama3_1", "qwen3", "deepseek_v3", "gemma3", *ON_THE_HUB])
def test_extended_shipped_and_given_a_chat(name, tmp_path):
    assert_ships_whole(folder_of(name), tmp_path)
