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
from tests.support.loopback import Answer, on_the_hub, put_on_the_hub

WEIGHTS = b"a few weights"


@pytest.fixture
def shown(empty, monkeypatch):
    """The text of each notice, in order."""
    notices = []
    monkeypatch.setattr(downloads, "display", lambda markup: notices.append(as_text(markup)))
    return notices


@pytest.fixture
def offer(network, tmp_path):
    def offer(repository):
        save_huggingface(bpe.train("abab", 1), tmp_path / "t.json")
        put_on_the_hub(network, repository, {"tokenizer.json": (tmp_path / "t.json").read_bytes()})

    return offer


def test_a_failed_download_of_the_model_is_a_notice_and_the_lesson_goes_on(shown):
    got = show.model_or_notice(download=True)
    assert "could not be had" in shown[0] and not show.needs(got)


def test_a_folder_without_the_model_is_a_notice_too(shown, tmp_path):
    got = show.model_or_notice(str(tmp_path))
    assert f"{tmp_path} has no config.json" in shown[0] and not show.needs(got)


def test_a_download_that_is_cut_short_advises_the_command_that_fetches_the_model(empty, network, waits):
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
    assert len(shown) == 1 and shown[0].startswith("Left out: Gone, SmolLM2. ") and "403" in shown[0]


def test_a_folder_or_a_file_on_this_computer_opens(shown, network, tmp_path, monkeypatch):
    (folder := tmp_path / "my models/mine").mkdir(parents=True)
    save_huggingface(bpe.train("abab", 1), file := folder / "tokenizer.json")
    for home in "HOME", "USERPROFILE":
        monkeypatch.setenv(home, str(tmp_path))
    monkeypatch.chdir(folder.parent)
    for place in folder, file, str(folder), "~/my models/mine/", f'"{file}"', "mine", "mine/tokenizer.json":
        name, tok = show.open_or_stand_in("Mine", place)
        assert (name, tok.encode("ab")) == ("Mine", [256]) and show.file_or_stand_in(place).samefile(file)
    assert shown == network.asked == []


def test_each_tokenizer_that_is_left_out_is_given_its_true_reason(shown, network, tmp_path):
    for name, status, code in (
        ("gated", 401, "GatedRepo"),
        ("misspelt", 401, ""),
        ("old", 404, "EntryNotFound"),
    ):
        network.answers[on_the_hub(f"some/{name}")] = Answer(status=status, headers={"X-Error-Code": code})
    reasons = {
        "some/gated": "accept some terms",
        "some/misspelt": "Check the spelling",
        "some/old": "exists, but has no tokenizer.json",
        str(tmp_path): f"The folder {tmp_path} has no tokenizer.json",
        "~/not/there": "no file or folder",
        "gone.json": "no file or folder",
        "https://huggingface.co/some/<b>": "looks like openai-community/gpt2",
    }
    assert show.hub_folders({place: place for place in reasons}) == {}
    for said, (label, reason) in zip(shown, reasons.items(), strict=True):
        assert said.startswith(f"Left out: {label}. ") and reason in said
    assert not show.needs("some/gated") and "accept some terms" in shown[-1]
    assert show.file_or_stand_in("some/gated").is_file() and "accept some terms" in shown[-1]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("vocab.json", b"{}", "vocab.json and merges.txt"),
        ("tokenizer.model", b"\n\x0e\n\x05<unk>\x15", "SentencePiece"),
        ("small.gguf", b"GGUF", "GGUF file"),
    ],
)
def test_another_format_on_this_computer_is_named_with_the_way_on(shown, tmp_path, name, content, said):
    (tmp_path / name).write_bytes(content)
    assert show.hub_folders({"Folder": tmp_path, "File": tmp_path / name}) == {}
    assert (
        shown[0].startswith("Left out: Folder, File. ") and said in shown[0] and "save_pretrained" in shown[0]
    )


def test_with_no_connection_the_reason_is_the_connection(shown, network, waits):
    network.shutdown()
    network.server_close()
    assert show.hub_folders({"A": "some/a", "B": "some/b"}) == {} and waits == []
    assert len(shown) == 1 and "Left out: A, B. The download failed (there is no connection" in shown[0]


def test_a_stand_in_has_its_own_name(shown, offer):
    offer("some/here")
    name, tok = show.open_or_stand_in("Here", "some/here")
    assert (name, tok.encode("ab"), shown) == ("Here", [256], [])
    name, tok = show.open_or_stand_in("Gone", "some/gone")
    assert name == "our stand-in" and tok.decode(tok.encode("ಕ a")) == "ಕ a" and "Gone" in shown[0]


def test_an_older_lesson_that_labels_a_stand_in_itself_is_given_a_warning(shown):
    assert show.file_or_stand_in("some/gone").is_file()
    assert "name some/gone, they show a small tokenizer of ours" in shown[-1]
