"""A quick test has the downloads that it asks for, and no others, whatever is on this computer."""

import pytest
from playwright.sync_api import BrowserType

from bpe_course.data.prepare import TEXT, downloads, is_ready


def test_without_a_fixture_there_is_no_download():
    assert list(filter(is_ready, downloads())) == []


def test_a_fixture_brings_only_its_own_download(lesson_text):
    assert list(filter(is_ready, downloads())) == [TEXT]


def test_the_models_tokenizer_comes_without_the_model(hub_tokenizers):
    assert is_ready("HuggingFaceTB/SmolLM2-135M-Instruct") and not is_ready("model")


def test_no_browser_can_be_started():
    with pytest.raises(pytest.fail.Exception, match="sweep"):
        BrowserType.launch(None)
