"""pip's settings are read as pip reads them."""

import os

import pytest
from pip._internal.models.index import PyPI

from bpe_course.data.pip_settings import pip_settings


def test_with_no_settings_there_is_only_pips_own_index(network, monkeypatch):
    monkeypatch.delenv("PIP_INDEX_URL")
    assert pip_settings() == {"index_url": PyPI.simple_url}


@pytest.mark.skipif(os.name != "posix", reason="Windows' folder for all users cannot be moved")
def test_the_later_of_two_files_wins_even_when_pip_is_quiet(network, tmp_path, monkeypatch):
    everyones, chosen = tmp_path / "z/pip/pip.conf", tmp_path / "a.conf"  # `pip config list` sorts by name
    everyones.parent.mkdir(parents=True)
    everyones.write_text(f"[global]\nindex-url = {network.url}/old\nfind-links = ~/wheels\n")
    chosen.write_text(f"[global]\nindex-url = {network.url}/new\n[install]\nno-index = yes\n")
    monkeypatch.delenv("PIP_INDEX_URL")
    for name, value in {
        "XDG_CONFIG_DIRS": tmp_path / "z",
        "PIP_CONFIG_FILE": chosen,
        "HOME": tmp_path,
        "PIP_QUIET": 1,
    }.items():
        monkeypatch.setenv(name, str(value))
    wanted = {"index_url": f"{network.url}/new", "find_links": [f"{tmp_path}/wheels"], "no_index": True}
    assert pip_settings().items() >= wanted.items()


@pytest.mark.sweep
def test_settings_keep_their_letters_in_any_code_page(network, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setenv("PIP_FIND_LINKS", "Zoë/李")
    assert pip_settings()["find_links"] == ["Zoë/李"]


def test_each_setting_has_the_name_by_which_the_course_looks_for_it(network, monkeypatch):
    given = {"CERT": "a.pem", "CLIENT_CERT": "b.pem", "TRUSTED_HOST": "c d", "EXTRA_INDEX_URL": network.url}
    for name, value in given.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    wanted = {
        "cert": "a.pem",
        "client_cert": "b.pem",
        "trusted_hosts": ["c", "d"],
        "extra_index_urls": [network.url],
    }
    assert pip_settings().items() >= wanted.items()


@pytest.mark.sweep
def test_a_setting_that_pip_refuses_is_named(network, monkeypatch):
    monkeypatch.setenv("PIP_TIMEOUT", "soon")
    with pytest.raises(ValueError, match=r"pip cannot read its settings.*soon"):
        pip_settings()
