"""What a lesson shows while it gets a tokenizer or the model, and when it cannot."""

import json
from hashlib import sha256

import pytest

import bpe_core as bpe
from bpe_core.interop import save_huggingface
from bpe_course import show, small_model
from bpe_course.data import model
from bpe_course.data.places import DataUnavailable
from bpe_course.show import downloads
from bpe_course.topics.models import SmallModel
from bpe_course.views.markup import as_text
from tests.support.loopback import Answer, on_the_hub

WEIGHTS = b"a few weights"


@pytest.fixture
def shown(empty, monkeypatch):
    """The text of each notice, in order."""
    notices = []
    monkeypatch.setattr(downloads, "display", lambda markup: notices.append(as_text(markup)))
    return notices


@pytest.fixture
def offer(network, tmp_path):
    def put_on_the_hub(repository):
        save_huggingface(bpe.train("abab", 1), tmp_path / "t.json")
        network.answers[on_the_hub(repository, "tokenizer.json")] = Answer((tmp_path / "t.json").read_bytes())
        for name in "tokenizer_config.json", "special_tokens_map.json", "chat_template.jinja":
            absent = Answer(status=404, headers={"X-Error-Code": "EntryNotFound"})
            network.answers[on_the_hub(repository, name)] = absent

    return put_on_the_hub


def test_a_failed_download_of_the_model_is_a_notice_and_the_lesson_goes_on(shown):
    got = show.model_or_notice(download=True)
    assert "could not be had" in shown[0] and not show.needs(got)


def test_a_folder_without_the_model_is_a_notice_too(shown, tmp_path):
    got = show.model_or_notice(str(tmp_path))
    assert f"{tmp_path} has no config.json" in shown[0] and not show.needs(got)


def test_a_download_that_is_cut_short_advises_the_command_that_fetches_the_model(empty, network):
    network.answers[on_the_hub(model.REPOSITORY, model.FILES[0])] = Answer(b"{}" * 100, fault="cut")
    with pytest.raises(DataUnavailable) as raised:
        small_model()
    assert str(raised.value).count("prepare --model") == str(raised.value).count("prepare") > 0


def test_every_notice_of_the_missing_model_says_itself_how_to_get_it(shown, network):
    got = show.model_or_notice(download=False)
    for said in [*shown, as_text(show.next_tokens(got, "a")), as_text(show.neighbours(got, "a"))]:
        assert "download=True" in said and "prepare --model" in said and "start page" not in said
    assert len(shown) == 1 and network.asked == []


def test_a_download_that_worked_says_so_last(shown, network, monkeypatch, capsys):
    monkeypatch.setattr(model, "DIGEST", sha256(WEIGHTS).hexdigest())
    monkeypatch.setattr(SmallModel, "tokenizer", None)  # these weights are no model
    for name, content in zip(model.FILES, [b"{}", b"{}", WEIGHTS]):
        network.answers[on_the_hub(model.REPOSITORY, name)] = Answer(content)
    show.model_or_notice(download=True)
    assert capsys.readouterr().out.endswith("ready to use.\n") and shown == ["✓ SmolLM2 is ready."]


def test_the_tokenizers_that_can_be_had_are_given_and_the_rest_are_named(shown, offer):
    offer("some/here")
    folders = show.hub_folders({"Gone": "some/gone", "Here": "some/here", "SmolLM2": model.REPOSITORY})
    assert (
        list(folders) == ["Here"] and json.loads((folders["Here"] / "tokenizer.json").read_bytes())["model"]
    )
    assert model.REPOSITORY in shown[0] and "which is missing" in shown[0]
    assert "Gone" in shown[1] and "Here" not in shown[1]


def test_a_stand_in_has_its_own_name(shown, offer):
    offer("some/here")
    name, tok = show.open_or_stand_in("Here", "some/here")
    assert (name, tok.encode("ab"), shown) == ("Here", [256], [])
    name, tok = show.open_or_stand_in("Gone", "some/gone")
    assert name == "our stand-in" and tok.decode(tok.encode("ಕ a")) == "ಕ a" and "Gone" in shown[0]


def test_an_older_lesson_that_labels_a_stand_in_itself_is_given_a_warning(shown):
    assert show.file_or_stand_in("some/gone").is_file()
    assert "name some/gone, they show a small tokenizer of ours" in shown[-1]
