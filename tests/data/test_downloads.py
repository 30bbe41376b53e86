"""GPT vocabularies, files from the hub and the model, each against a server on loopback."""

import os
import subprocess
import sys
from hashlib import sha1, sha256

import pytest
from huggingface_hub import constants
from tokenizers import Tokenizer, models

from bpe_course import gpt, small_model
from bpe_course.cutters.hub import named_tokenizer
from bpe_course.data import model, vocabularies
from bpe_course.data import network as our_network
from bpe_course.data.hub import hub_path
from bpe_course.data.pinned import download_pinned
from bpe_course.data.places import DataUnavailable
from bpe_course.data.prepare import MODEL, downloads, fetch, is_ready, prepare
from bpe_course.lessons import needing, numbers
from tests.support.loopback import Answer, files_in, on_the_hub

CL100K, GPT2_ON_THE_HUB = "/encodings/cl100k_base.tiktoken", on_the_hub("openai-community/gpt2", "vocab.json")
ON_THE_HUB = "/some/model/resolve/main/tokenizer.json"
TOKENIZER = Tokenizer(models.BPE({"a": 0, "b": 1, "ab": 2}, [("a", "b")])).to_str().encode()
WEIGHTS, WEIGHTS_PATH = b"weights" * 30_000, on_the_hub(model.REPOSITORY, model.WEIGHTS)
FAULTS = {
    "status 403": Answer(status=403),
    "cut short": Answer(WEIGHTS, fault="cut"),
    "damaged, or is a login page": Answer(b"<html>Please log in</html>"),
    "damaged": Answer(TOKENIZER, fault="cut unannounced"),
    "no answer": Answer(fault="silent"),
    "no answer, so": Answer(WEIGHTS, fault="stalls"),
}


@pytest.fixture(scope="module")
def real(gpt_vocabularies):
    """The real vocabularies. Its scope has it read them before `empty` moves the data folder."""
    return {name: vocabularies.vocabulary_file(name).read_bytes() for name in vocabularies.MODELS}


@pytest.fixture(params=FAULTS)
def fault(request, monkeypatch, network, waits):
    """The words that a message must hold, and the answer that calls for them."""
    assert our_network.SILENCE <= 20
    if request.param == "no answer":
        monkeypatch.setattr(our_network, "SILENCE", 0.3)
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.3)
    if request.param == "no answer, so":
        monkeypatch.setattr(our_network, "SILENCE", 0.3)
        monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.05)
    return request.param, FAULTS[request.param]


def test_a_vocabulary_is_downloaded_once_to_where_tiktoken_keeps_it(real, empty, network, capsys):
    network.answers[CL100K] = Answer(real["cl100k_base"])
    assert gpt("cl100k_base", show_progress=True).encode(" the") == gpt("cl100k_base").encode(" the") == [279]
    assert network.asked == [CL100K] and "Downloading cl100k_base" in capsys.readouterr().err
    key = sha1(f"https://openaipublic.blob.core.windows.net{CL100K}".encode()).hexdigest()
    assert files_in(empty) == [empty / "tiktoken" / key]


def test_a_failed_vocabulary_gives_cause_and_remedy(empty, network, fault):
    cause, network.answers[CL100K] = fault
    with pytest.raises(DataUnavailable, match=f"cl100k_base.*{cause}.*prepare.*TIKTOKEN_CACHE_DIR") as raised:
        gpt("cl100k_base")
    assert (files_in(empty), raised.value.needs) == ([], "GPT-4's vocabulary")


def test_gpt2_comes_from_the_hub_where_openai_is_blocked(real, empty, network):
    network.answers[GPT2_ON_THE_HUB] = Answer(real["gpt2"])
    assert gpt("gpt2").encode(" the") == [262]
    assert network.downloaded == ["/gpt-2/encodings/main/encoder.json", GPT2_ON_THE_HUB]


def test_tiktokens_own_folder_serves_and_the_environment_is_left_alone(real, empty, network, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(empty.parent))
    (empty.parent / vocabularies.vocabulary_file("gpt2").name).write_bytes(real["gpt2"])
    changes = []
    with monkeypatch.context() as watch:
        watch.setattr(os, "putenv", lambda *change: changes.append(change))
        watch.setattr(os, "unsetenv", changes.append)
        assert gpt("gpt2").encode(" the") == [262]
    assert network.asked == changes == []


@pytest.mark.parametrize("theirs", ["empty", "whole", "damaged"])
def test_after_prepare_the_data_folder_has_the_vocabulary_whatever_tiktokens_has(
    real, empty, network, monkeypatch, theirs
):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(empty.parent))
    ours, whole = vocabularies.vocabulary_file("cl100k_base"), real["cl100k_base"]
    if theirs != "empty":
        (empty.parent / ours.name).write_bytes(whole if theirs == "whole" else whole[:-1])
    network.answers[CL100K] = Answer(whole)
    fetch("cl100k_base")
    assert files_in(empty) == [ours] and ours.read_bytes() == whole
    assert network.asked == [CL100K] * (theirs != "whole")


def test_tiktokens_own_folder_serves_beside_a_data_folder_that_cannot_be_written_to(real, empty, monkeypatch):
    empty.write_text("a file, so that nothing can be made under it")
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(empty.parent))
    (empty.parent / vocabularies.vocabulary_file("gpt2").name).write_bytes(real["gpt2"])
    assert gpt("gpt2").encode(" the") == [262]
    assert "gpt2" in prepare(quiet=True)  # as a copy of the data folder would lack it


def test_lessons_wait_for_one_failure_and_prepare_tries_again(real, empty, network, settings_of_pip):
    assert [vocabularies.gpt_if_available(name) for name in [*vocabularies.MODELS] * 2] == [None] * 6
    asked = list(network.asked)
    assert sum("/encodings/" in path for path in asked) == 1 and GPT2_ON_THE_HUB in asked
    assert vocabularies.gpt_if_available("gpt2") is None and network.asked == asked
    network.answers[CL100K] = Answer(real["cl100k_base"])
    network.answers["/gpt-2/encodings/main/encoder.json"] = Answer(real["gpt2"])
    assert not {"gpt2", "cl100k_base"} & set(prepare())
    assert vocabularies.gpt_if_available("cl100k_base").encode(" the") == [279]


def test_prepare_says_what_is_missing_and_for_which_lessons(empty, network, settings_of_pip, capsys):
    assert set(prepare()) == set(downloads()) - {MODEL}
    out, err = capsys.readouterr()
    assert f"GPT-4o's vocabulary, used in lessons {numbers(needing('o200k_base'))}." in out
    assert err.count("TIKTOKEN_CACHE_DIR") == sum("/encodings/" in path for path in network.asked) == 1
    assert err.count("could not be loaded") == 1
    assert "--model" in out and WEIGHTS_PATH not in network.asked


def test_an_unknown_vocabulary_is_named():
    with pytest.raises(ValueError, match="'gpt5'"):
        gpt("gpt5")


def test_a_hub_tokenizer_is_fetched_with_the_login_and_again_only_if_damaged(empty, network):
    network.answers[ON_THE_HUB] = Answer(status=302, headers={"Location": "/stored"})
    network.answers["/stored"] = Answer(TOKENIZER)
    assert named_tokenizer("some/model").cut("aba").ids == [2, 0]
    assert network.logins[-1] == "Bearer hf_test" and is_ready("some/model")
    hub_path("some/model").write_bytes(TOKENIZER[:-9])
    assert not is_ready("some/model")
    assert named_tokenizer("some/model").rows == 3 and network.downloaded == ["/stored"] * 2


def test_a_failed_hub_download_gives_its_cause(empty, network, fault):
    cause, network.answers[ON_THE_HUB] = fault
    with pytest.raises(DataUnavailable, match=f"some/model.*{cause}.*Try again"):
        named_tokenizer("some/model")
    assert files_in(empty) == []


@pytest.mark.parametrize(
    ("status", "code", "said"),
    [
        (401, "GatedRepo", "gated.*accept some terms.*hf auth login"),
        (403, "GatedRepo", "gated.*accept some terms"),
        (401, "", "no public model.*spelling"),
        (404, "RepoNotFound", "no public model.*spelling"),
        (404, "EntryNotFound", "exists, but has no tokenizer.json.*Choose"),
        (429, "", "status 429.*later"),
        (503, "", "status 503.*later"),
    ],
)
@pytest.mark.usefixtures("waits")
def test_each_refusal_of_the_hub_has_its_own_remedy(empty, network, status, code, said):
    network.answers[ON_THE_HUB] = Answer(status=status, headers={"X-Error-Code": code})
    with pytest.raises(DataUnavailable, match=said):
        named_tokenizer("some/model")


@pytest.mark.parametrize("name", ["open ai/gpt2", "a/b/c", "../gpt2", "owner--name", "gpt2.", "gpt2/", ""])
def test_what_cannot_be_a_hub_name_is_not_asked_for(empty, network, name):
    with pytest.raises(DataUnavailable if name else ValueError, match="like openai-community/gpt2"):
        named_tokenizer(name)
    assert network.asked == []


def test_offline_the_cache_of_hugging_faces_libraries_serves(empty, network, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(DataUnavailable, match="HF_HUB_OFFLINE"):
        named_tokenizer("some/model")
    for name, content in {"refs/main": b"abc", "snapshots/abc/tokenizer.json": TOKENIZER}.items():
        (file := tmp_path / "hf/hub/models--some--model" / name).parent.mkdir(parents=True)
        file.write_bytes(content)
    assert (named_tokenizer("some/model").rows, network.asked) == (3, [])


@pytest.fixture
def small(empty, network, monkeypatch):
    """The folder for a model of a few bytes, which the hub offers and whose hash is the pinned one."""
    monkeypatch.setattr(model, "DIGEST", sha256(WEIGHTS).hexdigest())
    for name, content in zip(model.FILES, [b"{}", TOKENIZER, WEIGHTS]):
        network.answers[on_the_hub(model.REPOSITORY, name)] = Answer(content)
    return hub_path(model.REPOSITORY).parent


def test_the_model_comes_only_on_request_with_its_size_and_progress(small, network, capsys, monkeypatch):
    monkeypatch.setattr("bpe_course.data.prepare.downloads", lambda: [model.REPOSITORY, MODEL])
    prepare(quiet=True)
    assert WEIGHTS_PATH not in network.asked and not is_ready(MODEL)
    assert MODEL not in prepare(model=True)
    out, err = capsys.readouterr()
    assert "269 MB" in out.splitlines()[0] and model.WEIGHTS in err
    model.fetch_model()
    assert (model.model_folder(), network.downloaded.count(WEIGHTS_PATH)) == (small, 1)


def test_a_failed_model_download_leaves_no_half_file(small, network, fault):
    for name in model.FILES[:-1]:
        small.mkdir(parents=True, exist_ok=True)
        (small / name).write_text("{}")
    cause, network.answers[WEIGHTS_PATH] = fault
    with pytest.raises(DataUnavailable, match=cause):
        small_model()
    assert sorted(file.name for file in files_in(small)) == ["config.json", "tokenizer.json"]


@pytest.mark.parametrize("name", model.FILES)
def test_a_damaged_file_of_the_model_is_named_and_fetched_again(small, name):
    model.fetch_model()
    (small / name).write_bytes(b"{")
    with pytest.raises(DataUnavailable, match=f"{name} is damaged"):
        small_model(small)
    model.fetch_model()
    assert is_ready(MODEL)


@pytest.mark.sweep
def test_python_ending_during_a_download_leaves_no_half_file(empty, network):
    network.answers["/big"] = Answer(WEIGHTS, fault="stalls")
    code = f"""
import pathlib, sys, threading, time
from bpe_course.data.pinned import download_pinned
folder = pathlib.Path(sys.argv[1])
threading.Thread(target=download_pinned, args=["{network.url}/big", "0", folder / "big"], daemon=True).start()
while not any(file.stat().st_size for file in folder.glob("*/big")):
    time.sleep(0.01)
"""
    subprocess.run([sys.executable, "-c", code, empty], check=True, timeout=120)
    assert files_in(empty) == [] or os.name == "nt"  # Windows keeps an open file until the next download


def test_the_draft_of_a_killed_download_goes_and_a_live_one_stays(network, tmp_path):
    killed, live, own = (
        tmp_path / name / "half" for name in [*map(our_network.DRAFTS.format, "ab"), ".mine.part"]
    )
    for file in killed, live, own:
        file.parent.mkdir()
        file.write_text("half")
    for file in killed, own:
        os.utime(file.parent, (0, 0))
    network.answers["/file"] = Answer(b"whole")
    download_pinned(f"{network.url}/file", sha256(b"whole").hexdigest(), tmp_path / "file")
    assert set(files_in(tmp_path)) == {live, own, tmp_path / "file"}
