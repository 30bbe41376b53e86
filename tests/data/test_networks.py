"""Downloads on real networks: stale logins, busy servers, inspected TLS, and Hugging Face's own cache."""

import gzip
import json
import logging
import os
import subprocess
import sys
import time
from email.utils import formatdate
from hashlib import sha256
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from huggingface_hub import constants

from bpe_core.interop.folder import COMPANIONS
from bpe_course.data import hub_client, pinned, prepare
from bpe_course.data import network as our_network
from bpe_course.data.hub import ESSENTIAL, REVISIONS, hub_file, hub_folder, hub_path
from bpe_course.data.places import DataUnavailable
from tests.support.loopback import Answer, files_in, listing_of, on_the_hub, put_on_the_hub, serving

NAME, PINNED = "some/model", "FacebookAI/roberta-base"
PATH, FILE = on_the_hub(NAME), b'{"model": 1}'
DIGEST = sha256(FILE).hexdigest()
FOLDER = dict.fromkeys(["tokenizer.json", "tokenizer_config.json", "config.json"], FILE)


def in_turn(*answers):
    left = iter(answers)
    return lambda request: next(left)


def names_in(folder):
    return {file.relative_to(folder).as_posix() for file in files_in(folder) if file.name[0] != "."}


def as_release_1_2_left_it(repository):
    hub_path(repository).parent.mkdir(parents=True)
    for name in (
        "tokenizer.json",
        "tokenizer_config.json",
        ".no-special_tokens_map.json",
        ".no-chat_template.jinja",
    ):
        hub_path(repository, name).write_bytes(b"" if name[0] == "." else FILE)


def archive_from(server, tmp_path):
    """The content of a pinned archive that `server`'s index offers."""
    (pin := tmp_path / "pin.txt").write_text(f"a==1 --hash=sha256:{DIGEST}")
    server.answers |= {"/simple/a/": Answer(b'<a href="/a-1.zip">'), "/a-1.zip": Answer(FILE)}
    with pinned.pinned_archive(pin, ".zip") as archive:
        return archive.read_bytes()


def fill_their_cache(tmp_path, repository, files):
    for name, content in ({"refs/main": b"abc"} | files).items():
        file = tmp_path / "hf/hub" / f"models--{repository.replace('/', '--')}" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def test_a_stale_token_does_not_cost_a_public_file(empty, network):
    network.answers[PATH] = lambda asked: (
        Answer(status=401) if asked.headers["Authorization"] else Answer(FILE)
    )
    assert hub_file(NAME).read_bytes() == FILE and "Bearer hf_test" in network.logins


def test_without_a_token_a_refusal_is_final(empty, network, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(empty / "token"))
    network.answers[PATH] = Answer(status=401)
    with pytest.raises(DataUnavailable, match="no public model"):
        hub_file(NAME)
    assert network.asked.count("/") == 1


@pytest.mark.parametrize("headers", [{"RateLimit": '"resolvers";r=0;t=50'}, {"Retry-After": "50"}])
def test_the_hubs_rate_limit_is_waited_out_and_the_learner_is_told(empty, network, waits, capsys, headers):
    network.answers[PATH] = lambda asked: Answer(FILE) if waits else Answer(status=429, headers=headers)
    assert hub_file(NAME, show_progress=True).read_bytes() == FILE
    assert waits == [51] and "Hugging Face says: Rate limited. Waiting 51" in capsys.readouterr().err


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (503, True)])
def test_a_busy_server_is_asked_again_when_it_says(network, tmp_path, waits, status, as_date):
    when = formatdate(time.time() + 50, usegmt=True) if as_date else "50"
    network.answers["/a"] = in_turn(Answer(status=status, headers={"Retry-After": when}), Answer(FILE))
    pinned.download_pinned(f"{network.url}/a", DIGEST, tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == FILE and waits == [pytest.approx(50, abs=20 * as_date)]


@pytest.mark.parametrize(("wait", "waited"), [("2", [2, 2]), ("3600", []), ("soon", [])])
def test_there_are_two_more_tries_and_no_long_wait(network, tmp_path, waits, wait, waited):
    network.answers["/a"] = Answer(status=429, headers={"Retry-After": wait})
    with pytest.raises(ConnectionError, match="429"):
        pinned.download_pinned(f"{network.url}/a", DIGEST, tmp_path / "a")
    assert (waits, files_in(tmp_path)) == (waited, [])


def test_a_silent_hub_is_waited_for_once_whatever_its_own_limits(empty, network, monkeypatch):
    monkeypatch.setattr(our_network, "SILENCE", 0.3)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    network.answers["/"] = Answer(fault="silent")
    for name in NAME, PINNED:
        with pytest.raises(DataUnavailable, match=r"no answer.*another network"):
            hub_file(name)
    assert len(network.asked) <= 1
    monkeypatch.setattr(our_network, "LEAVE_ALONE", 0)
    monkeypatch.setattr(our_network, "SILENCE", 15)
    network.answers = {PATH: Answer(FILE)}
    assert hub_file(NAME).read_bytes() == FILE


def test_a_hub_that_answers_while_its_file_server_is_silent_fails_before_the_download(
    empty, network, monkeypatch
):
    monkeypatch.setattr(our_network, "SILENCE", 0.3)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.3)
    with serving() as files:
        files.answers["/stored"] = Answer(fault="silent")
        network.answers[PATH] = Answer(status=302, headers={"Location": f"{files.url}/stored"})
        with pytest.raises(DataUnavailable, match="no answer"):
            hub_file(NAME)
        assert files.downloaded == []


@pytest.mark.parametrize(
    ("setting", "said"), [("HF_ENDPOINT", "tokenizer.json"), ("TRANSFORMERS_OFFLINE", "switched off")]
)
@pytest.mark.sweep
def test_hugging_faces_variables_mean_what_they_mean_to_its_library(empty, network, setting, said):
    network.answers[PATH] = Answer(FILE)
    value = f"{network.url}/" if setting == "HF_ENDPOINT" else "1"
    code = f"from bpe_course.data.hub import hub_file; print(hub_file({NAME!r}).name)"
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {setting: value}, capture_output=True, text=True
    )
    assert said in (done.stdout + done.stderr).splitlines()[-1]
    assert (PATH in network.asked) == (setting == "HF_ENDPOINT")


def test_in_a_notebook_progress_goes_to_stdout_and_nothing_to_stderr(
    empty, network, monkeypatch, capsys, caplog
):
    written = []
    monkeypatch.setattr(
        sys, "stderr", type("Stream", (), {"__module__": "ipykernel.iostream", "write": written.append})()
    )
    monkeypatch.setattr(logging.getLogger("huggingface_hub"), "handlers", [caplog.handler])
    network.answers[PATH] = Answer(FILE, headers={"X-HF-Warning": "login; You have not logged in."})
    hub_file(NAME, show_progress=True)
    assert "Downloading some/model" in capsys.readouterr().out and written == caplog.messages == []


def test_a_download_through_xet_has_one_bar(empty, network, monkeypatch, capsys):
    from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

    def through_xet(repository, name, local_dir, tqdm_class, **_):
        done = dict.fromkeys(["total_bytes", "total_bytes_completed", "total_transfer_bytes_completed"], 9)
        rates = dict.fromkeys(["total_bytes_completion_rate", "total_transfer_bytes_completion_rate"], 1.0)
        with XetDownloadProgressReporter(
            reconstruction_desc="", total=9, log_level=30, tqdm_class=tqdm_class
        ) as bars:
            bars.update_progress(SimpleNamespace(**done, **rates))
            assert bars.transfer_bar.n == 9 and bars.reconstruction_bar.disable
        (local_dir / name).write_bytes(FILE)
        return local_dir / name

    monkeypatch.setattr(hub_client.hf, "hf_hub_download", through_xet)
    assert hub_file(NAME, show_progress=True).read_bytes() == FILE
    assert "Downloading some/model" in capsys.readouterr().err


def test_a_certificate_is_trusted_once_it_is_in_the_systems_store(empty, school):
    school.answers[PATH] = Answer(FILE)
    with pytest.raises(DataUnavailable, match=r"certificate.*system's store"):
        hub_file(NAME)
    school.trust()
    assert hub_file(NAME).read_bytes() == FILE


@pytest.mark.parametrize("way", ["store", "cert", "REQUESTS_CA_BUNDLE", "trusted_hosts"])
def test_the_index_is_trusted_as_pip_trusts_it(school, tmp_path, monkeypatch, settings_of_pip, way):
    settings_of_pip["index_url"] = f"{school.url}/simple"
    if way == "store":
        with pytest.raises(ConnectionError, match="certificate"):
            archive_from(school, tmp_path)
        school.trust()
    elif way == "REQUESTS_CA_BUNDLE":
        monkeypatch.setenv(way, str(school.root))
    else:
        settings_of_pip[way] = str(school.root) if way == "cert" else ["127.0.0.1"]
    assert archive_from(school, tmp_path) == FILE


@pytest.mark.sweep
def test_pips_proxy_serves_a_trusted_host_too(network, tmp_path, monkeypatch):
    with serving() as proxy:
        for path in "/simple/a/", "/a-1.zip":
            proxy.answers[network.url + path] = lambda asked, path=path: network.answers[path]
        monkeypatch.setenv("PIP_PROXY", proxy.url.removeprefix("http://"))
        monkeypatch.setenv("PIP_TRUSTED_HOST", "127.0.0.1")
        assert (archive_from(network, tmp_path), network.asked) == (FILE, [])


def test_every_repository_that_a_lesson_needs_is_pinned():
    assert {name for name in prepare.downloads() if "/" in name} <= set(REVISIONS)


def test_a_lessons_file_stays_the_same_when_the_hubs_main_moves(empty, network):
    network.answers[f"/{PINNED}/resolve/main/tokenizer.json"] = Answer(b'{"model": 2}')
    network.answers[f"/{PINNED}/resolve/{REVISIONS[PINNED]}/tokenizer.json"] = Answer(FILE)
    assert hub_file(PINNED).read_bytes() == FILE


def test_a_folder_has_what_transformers_reads_and_is_not_asked_for_again(empty, network):
    more = ["added_tokens.json", "chat_template.json", "additional_chat_templates/tools.jinja"]
    wanted = FOLDER | dict.fromkeys(more, FILE)
    put_on_the_hub(network, NAME, wanted | dict.fromkeys(["model.safetensors", "onnx/config.json"], FILE))
    assert names_in(hub_folder(NAME)) == set(wanted)
    network.asked.clear()
    assert hub_folder(NAME) == hub_path(NAME).parent and network.asked == []


@pytest.mark.parametrize("listing", [Answer(status=404), Answer(b"<html>"), Answer(b'{"id": "a"}')])
def test_a_mirror_that_lists_no_files_is_asked_for_each_by_name(empty, network, listing):
    network.answers = {on_the_hub(NAME, name): Answer(status=404) for name in COMPANIONS}
    put_on_the_hub(network, NAME, FOLDER)
    network.answers[listing_of(NAME)] = listing
    assert names_in(hub_folder(NAME)) == set(FOLDER)


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_rate_limit_on_the_list_of_files_is_waited_out_too(empty, network, waits, is_listed):
    network.answers = {on_the_hub(NAME, name): Answer(status=404) for name in COMPANIONS}
    put_on_the_hub(network, NAME, FOLDER)
    if not is_listed:
        network.answers[listing_of(NAME)] = Answer(status=404)
    path = listing_of(NAME) if is_listed else on_the_hub(NAME, "config.json")
    later, limited = network.answers[path], Answer(status=429, headers={"RateLimit": '"api";r=0;t=50'})
    network.answers[path] = lambda asked: later if waits else limited
    assert names_in(hub_folder(NAME)) == set(FOLDER) and waits == [51]


def test_a_missing_certificate_file_is_not_blamed_on_the_data_folder(empty, network, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with pytest.raises(DataUnavailable, match="check SSL_CERT_FILE"):
        hub_file(NAME)
    with pytest.raises(ConnectionError, match="check SSL_CERT_FILE"):
        pinned.download_pinned(f"{network.url}/a", DIGEST, tmp_path / "a")


def test_an_archive_that_is_labelled_as_gzip_keeps_its_bytes(network, tmp_path):
    archive = gzip.compress(FILE)
    network.answers["/a"] = Answer(archive, headers={"Content-Encoding": "gzip"})
    pinned.download_pinned(f"{network.url}/a", sha256(archive).hexdigest(), tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == archive


@pytest.mark.parametrize("name", ["config.json", "chat_template.jinja"])
def test_a_companion_that_is_out_of_reach_is_not_taken_for_absent(empty, network, waits, name):
    put_on_the_hub(network, NAME, dict.fromkeys(ESSENTIAL, FILE) | FOLDER)
    network.answers[on_the_hub(NAME, name)] = Answer(status=500)
    with pytest.raises(DataUnavailable, match="500"):
        hub_folder(NAME)
    network.answers[on_the_hub(NAME, name)] = Answer(FILE)
    assert (hub_folder(NAME) / name).read_bytes() == FILE


def test_a_folder_with_only_tokenizer_json_serves_as_it_is_and_prepare_completes_it(empty, network):
    hub_path(PINNED).parent.mkdir(parents=True)
    hub_path(PINNED).write_bytes(FILE)
    prepare.fetch(PINNED)
    assert prepare.is_ready(PINNED) and network.asked == []
    put_on_the_hub(network, PINNED, FOLDER)
    prepare.fetch(PINNED, settings=True)
    assert names_in(hub_path(PINNED).parent) == set(FOLDER) and on_the_hub(PINNED) not in network.asked


def test_a_folder_of_release_1_2_opens_offline_and_is_completed_online(empty, network):
    as_release_1_2_left_it(PINNED)
    assert names_in(hub_folder(PINNED)) == {"tokenizer.json", "tokenizer_config.json"}
    put_on_the_hub(network, PINNED, FOLDER)
    assert names_in(hub_folder(PINNED)) == set(FOLDER)


def test_a_read_only_folder_of_release_1_2_opens_without_the_network(empty, network, monkeypatch):
    as_release_1_2_left_it(PINNED)
    put_on_the_hub(network, PINNED, FOLDER)
    monkeypatch.setattr(os, "mkdir", MagicMock(side_effect=PermissionError))  # a mode would not bind root
    assert "tokenizer_config.json" in names_in(hub_folder(PINNED)) and network.asked == []


def test_what_comes_from_their_cache_is_in_the_data_folder(empty, network, tmp_path):
    files = {"snapshots/abc/tokenizer.json": FILE, "snapshots/abc/tokenizer_config.json": b"{}"}
    fill_their_cache(tmp_path, PINNED, files | {f".no_exist/abc/{name}": b"" for name in ESSENTIAL[1:]})
    prepare.fetch(PINNED, settings=True)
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
