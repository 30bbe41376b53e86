"""Downloads on real networks: stale logins, busy servers, inspected TLS, and Hugging Face's own cache."""

import json
import time
from email.utils import formatdate
from hashlib import sha256
from unittest.mock import MagicMock

import pytest

from bpe_course.data import download, index, prepare
from bpe_course.data.hub import REVISIONS, SETTINGS, hub_file, hub_folder, hub_path
from bpe_course.data.places import DataUnavailable
from tests.support.loopback import Answer, files_in, on_the_hub

NAME, PINNED = "some/model", "FacebookAI/roberta-base"
PATH, FILE = on_the_hub(NAME), b'{"model": 1}'
NO_SUCH_FILE = Answer(status=404, headers={"X-Error-Code": "EntryNotFound"})


def in_turn(*answers):
    left = iter(answers)
    return lambda request: next(left)


def offer_folder(network, repository):
    network.answers |= {on_the_hub(repository, name): NO_SUCH_FILE for name in SETTINGS}
    for name in "tokenizer.json", "tokenizer_config.json":
        network.answers[on_the_hub(repository, name)] = Answer(FILE)


def fill_their_cache(tmp_path, repository, files):
    for name, content in ({"refs/main": b"abc"} | files).items():
        file = tmp_path / "hf/hub" / f"models--{repository.replace('/', '--')}" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


@pytest.fixture
def sleep(monkeypatch):
    monkeypatch.setattr(download, "time", MagicMock(time=time.time))
    return download.time.sleep


def test_a_stale_token_does_not_cost_a_public_file(empty, network):
    network.answers[PATH] = lambda asked: (
        Answer(status=401) if asked.headers["Authorization"] else Answer(FILE)
    )
    assert (hub_file(NAME).read_bytes(), network.logins) == (FILE, ["Bearer hf_test", None])


def test_without_a_token_a_refusal_is_final(empty, network, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(empty / "token"))
    network.answers[PATH] = Answer(status=401)
    with pytest.raises(DataUnavailable, match="no public model"):
        hub_file(NAME)
    assert network.logins == [None]


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("as_date", [False, True])
def test_a_busy_server_is_asked_again_when_it_says(empty, network, sleep, status, as_date):
    when = formatdate(time.time() + 50, usegmt=True) if as_date else "50"
    network.answers[PATH] = in_turn(Answer(status=status, headers={"Retry-After": when}), Answer(FILE))
    assert hub_file(NAME).read_bytes() == FILE
    sleep.assert_called_once()
    assert 0 < sleep.call_args.args[0] <= 50 and (as_date or sleep.call_args.args == (50,))


@pytest.mark.parametrize(
    ("wait", "asked", "said"),
    [("2", 2, "in 2 seconds"), ("3600", 1, "in 3600 seconds"), ("soon", 1, "later")],
)
def test_there_is_one_retry_and_no_long_wait(empty, network, sleep, wait, asked, said):
    network.answers[PATH] = Answer(status=429, headers={"Retry-After": wait})
    with pytest.raises(DataUnavailable, match=f"429.*Try again {said}"):
        hub_file(NAME)
    assert (len(network.asked), sleep.call_count, files_in(empty)) == (asked, asked - 1, [])


def test_a_certificate_is_trusted_once_it_is_in_the_systems_store(empty, school):
    school.answers[PATH] = Answer(FILE)
    with pytest.raises(DataUnavailable, match=r"certificate.*system's store"):
        hub_file(NAME)
    school.trust()
    assert hub_file(NAME).read_bytes() == FILE


@pytest.mark.parametrize("way", ["store", "PIP_CERT", "PIP_TRUSTED_HOST"])
def test_the_index_is_trusted_as_pip_trusts_it(school, tmp_path, monkeypatch, way, recwarn):
    (pin := tmp_path / "pin.txt").write_text(f"a==1 --hash=sha256:{sha256(FILE).hexdigest()}")
    school.answers |= {"/simple/a/": Answer(b'<a href="/a-1.zip">'), "/a-1.zip": Answer(FILE)}
    if way == "store":
        school.trust()
    else:
        monkeypatch.setenv(way, str(school.root) if way == "PIP_CERT" else "127.0.0.1")
    with index.pinned_archive(pin, ".zip") as archive:
        assert archive.read_bytes() == FILE


def test_pip_supplies_its_own_default_index(network, monkeypatch):
    from pip._internal.models.index import PyPI

    monkeypatch.delenv("PIP_INDEX_URL")
    assert index._pages("a", index.pip_settings()) == [f"{PyPI.simple_url}/a/"]


def test_pips_settings_keep_their_letters_in_any_code_page(network, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setenv("PIP_FIND_LINKS", "Zoë/李")
    assert index.pip_settings()["find-links"] == "Zoë/李"


def test_every_repository_that_a_lesson_needs_is_pinned():
    assert {name for name in prepare.downloads() if "/" in name} <= set(REVISIONS)


def test_a_lessons_file_stays_the_same_when_the_hubs_main_moves(empty, network):
    network.answers[f"/{PINNED}/resolve/main/tokenizer.json"] = Answer(b'{"model": 2}')
    network.answers[f"/{PINNED}/resolve/{REVISIONS[PINNED]}/tokenizer.json"] = Answer(FILE)
    assert hub_file(PINNED).read_bytes() == FILE


def test_a_whole_folder_is_not_asked_for_again(empty, network):
    offer_folder(network, NAME)
    assert hub_folder(NAME) == hub_folder(NAME) == hub_path(NAME).parent
    assert len(network.asked) == 1 + len(SETTINGS)
    assert {file.name for file in hub_folder(NAME).glob("[!.]*")} == {
        "tokenizer.json",
        "tokenizer_config.json",
    }


def test_a_setting_that_is_out_of_reach_is_not_taken_for_absent(empty, network):
    offer_folder(network, NAME)
    network.answers[on_the_hub(NAME, "chat_template.jinja")] = in_turn(Answer(status=500), Answer(b"{{ a }}"))
    with pytest.raises(DataUnavailable, match=r"chat_template\.jinja.*500"):
        hub_folder(NAME)
    assert (hub_folder(NAME) / "chat_template.jinja").read_bytes() == b"{{ a }}"


def test_a_released_data_folder_serves_as_it_is_and_prepare_completes_it(empty, network):
    hub_path(PINNED).parent.mkdir(parents=True)
    hub_path(PINNED).write_bytes(FILE)
    prepare.fetch(PINNED)
    assert prepare.is_ready(PINNED) and network.asked == []
    offer_folder(network, PINNED)
    assert PINNED not in prepare.prepare(quiet=True)
    assert hub_path(PINNED, "tokenizer_config.json").is_file() and on_the_hub(PINNED) not in network.asked


def test_what_comes_from_their_cache_is_in_the_data_folder(empty, network, tmp_path):
    files = {"snapshots/abc/tokenizer.json": FILE, "snapshots/abc/tokenizer_config.json": b"{}"}
    fill_their_cache(tmp_path, PINNED, files | {f".no_exist/abc/{name}": b"" for name in SETTINGS[1:]})
    assert PINNED not in prepare.prepare(quiet=True)
    (tmp_path / "hf").rename(tmp_path / "on another computer")
    assert (hub_folder(PINNED) / "tokenizer.json").read_bytes() == FILE


def test_their_cache_gives_the_pinned_commit_first(empty, network, tmp_path):
    commits = {"abc": b'{"model": 2}', REVISIONS[PINNED]: FILE}
    fill_their_cache(
        tmp_path, PINNED, {f"snapshots/{at}/tokenizer.json": file for at, file in commits.items()}
    )
    assert hub_file(PINNED).read_bytes() == FILE


def test_a_file_in_their_cache_is_checked_like_a_download(empty, network, tmp_path):
    fill_their_cache(
        tmp_path, NAME, {"snapshots/abc/tokenizer.json": FILE[:-1], "snapshots/abc/weights": FILE}
    )
    for name, digest in ("tokenizer.json", ""), ("weights", sha256(b"other").hexdigest()):
        with pytest.raises(DataUnavailable, match="403"):
            hub_file(NAME, name, digest)
    assert files_in(empty) == []
    assert hub_file(NAME, "weights", sha256(FILE).hexdigest()) == hub_path(NAME, "weights")


def test_a_data_folder_that_cannot_be_written_to_is_named_and_never_called_ready(empty, network, tmp_path):
    empty.write_text("a file, so that nothing can be made under it")
    with pytest.raises(DataUnavailable, match="BPE_COURSE_DATA"):
        hub_file(PINNED)
    fill_their_cache(tmp_path, PINNED, {"snapshots/abc/tokenizer.json": FILE})
    assert json.loads(hub_file(PINNED).read_bytes()) == {"model": 1}
    with pytest.raises(DataUnavailable, match="BPE_COURSE_DATA"):
        hub_folder(PINNED)
