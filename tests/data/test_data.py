"""The lesson text: what it holds, and how it comes from the user's own package index."""

import io
import json
import tarfile
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from unittest.mock import MagicMock

import pytest

from bpe_course import everyday, human_translations, languages, lesson_corpus, message
from bpe_course.data import corpus, extract, pinned
from bpe_course.data.pip_settings import pip_settings
from bpe_course.data.places import DataUnavailable
from tests.support.loopback import Answer, files_in

PAGE, FILE = "/simple/django/", "/files/django-0.tar.gz"
SMALL = "First words. Reference."


@pytest.fixture
def archive(empty, network, settings_of_pip, tmp_path, monkeypatch):
    """A small archive that is pinned in place of Django's, and that the index offers."""
    (tmp_path / "links").mkdir()
    content = small_archive(path := tmp_path / "links" / "django-0.tar.gz").read_bytes()
    (tmp_path / "django.txt").write_text(f"django==0 --hash=sha256:{sha256(content).hexdigest()}")
    monkeypatch.setattr(corpus, "TEXTS", tmp_path)
    links = f'<a href="/django-0.1.tar.gz"></a><a href="/django-0-py3-none-any.whl"></a><a href="../..{FILE}#sha256=0"></a>'
    network.answers |= {PAGE: Answer(links.encode()), FILE: Answer(content)}
    return path


def small_archive(path):
    members = {
        "LICENSE": "licence",
        "setup.py": "raise SystemExit('an archive is never built')",
        "docs/ref/a.txt": "Reference.",
        "docs/intro/b.txt": "Title\n=====\n\nFirst\nwords.\n\n::\n\n    code()\n",
        "docs/releases/c.txt": "Left out.",
        "django/conf/locale/kn/LC_MESSAGES/django.po": (
            'msgid "Yes"\nmsgstr "ಹೌದು"\n\nmsgid "No"\nmsgstr ""\n\nmsgid "%s left"\nmsgstr "x"\n'
        ),
    }
    with tarfile.open(path, "w:gz") as tar:
        for name, text in members.items():
            member = tarfile.TarInfo(f"django-0/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return path


def test_the_corpus_keeps_training_and_held_out_text_apart(lesson_text):
    text = lesson_corpus()
    assert (len(text.documents), len(text.train.split()), len(text.held_out.split())) == (
        237,
        200_000,
        88_395,
    )
    assert all(document in text.held_out and document not in text.train for document in text.documents[4::5])
    assert "  " not in text.train and "\n" not in text.train


def test_extraction_takes_paragraphs_in_reading_order(tmp_path):
    found = extract.extract(small_archive(tmp_path / "a.tar.gz"))
    assert found["documents"] == ["First words.", "Reference."]
    assert found["translations"] == {"kn": {"Yes": "ಹೌದು"}}


def test_cross_references_read_as_displayed():
    source = ".. class:: Thing\n\n    See :class:`~a.b.Model` and :doc:`the guide </x>`.\n"
    assert extract.prose(source) == "See Model and the guide."


def test_translations_are_in_step(lesson_text):
    strings = human_translations("hi", "kn")
    assert len(strings["en"]) == len(strings["hi"]) == len(strings["kn"]) == 307
    assert strings["kn"][strings["en"].index("Yes")] == "ಹೌದು"
    with pytest.raises(ValueError, match="locales"):
        human_translations("xx")


def test_our_own_texts():
    assert len(languages()) >= 12 and len({language.script for language in languages().values()}) >= 6
    assert len(everyday()) == len(everyday("Hindi")) == len(everyday("Kannada")) == 200
    with pytest.raises(ValueError, match="Kannada"):
        message("Klingon")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(status=403), "status 403"),
        (Answer(b"<html>Log in</html>"), "SHA-256"),
        (Answer(b"x" * 99, fault="cut"), "cut short"),
    ],
)
def test_a_failed_download_gives_cause_and_remedy(archive, empty, network, answer, cause):
    network.answers[FILE] = answer
    with pytest.raises(DataUnavailable, match=f"{cause}.*bpe-course prepare"):
        lesson_corpus()
    assert files_in(empty) == []


def test_settings_for_installing_do_not_block_the_text(archive, network, tmp_path, monkeypatch):
    monkeypatch.setattr(pinned, "pip_settings", pip_settings)
    (tmp_path / "pins.txt").write_text("django==4.2")
    monkeypatch.setenv("PIP_CONSTRAINT", str(tmp_path / "pins.txt"))
    monkeypatch.setenv("PIP_REQUIRE_VIRTUALENV", "1")
    monkeypatch.setenv("PIP_ONLY_BINARY", ":all:")
    assert lesson_corpus().train == SMALL
    assert network.asked == [PAGE, FILE]  # and no build backend


def test_a_folder_of_wheels_in_the_home_folder_serves_without_an_index(
    archive, network, tmp_path, monkeypatch
):
    monkeypatch.setattr(pinned, "pip_settings", pip_settings)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", "~/gone ~/links")
    for home in "HOME", "USERPROFILE":
        monkeypatch.setenv(home, str(tmp_path))
    assert (lesson_corpus().train, network.asked) == (SMALL, [])


@pytest.mark.parametrize("place", ["links", "links.html"])
def test_find_links_serves_without_an_index(archive, network, tmp_path, settings_of_pip, place):
    (tmp_path / "links.html").write_text(f'<a href="links/{archive.name}"></a>')
    settings_of_pip |= {"no_index": True, "find_links": [(tmp_path / place).as_uri()]}
    assert (lesson_corpus().train, network.asked) == (SMALL, [])


def test_an_index_that_answers_only_in_json_serves(archive, network):
    kind = "application/vnd.pypi.simple.v1+json"
    page = json.dumps({"files": [{"filename": archive.name, "url": FILE, "hashes": {}}]}).encode()
    network.answers[PAGE] = lambda asked: (
        Answer(page, headers={"Content-Type": kind})
        if kind in asked.headers["Accept"]
        else Answer(status=406)
    )
    assert lesson_corpus().train == SMALL


def test_an_extra_index_that_redirects_is_followed(archive, network, settings_of_pip):
    settings_of_pip |= {
        "index_url": f"{network.url}/blocked",
        "extra_index_urls": [f"{network.url}/our/old/mirror"],
    }
    network.answers["/our/old/mirror/django/"] = Answer(status=301, headers={"Location": PAGE})
    assert lesson_corpus().train == SMALL


def test_a_login_for_the_index_serves_its_files_and_is_never_shown(archive, network, settings_of_pip):
    settings_of_pip["index_url"] = network.url.replace("//", "//me:secret@") + "/simple"
    network.answers |= {PAGE: Answer(f'<a href="{network.url}{FILE}">'.encode()), FILE: Answer(status=410)}
    with pytest.raises(DataUnavailable, match="status 410") as raised:
        lesson_corpus()
    assert network.logins == ["Basic " + b64encode(b"me:secret").decode()] * 2
    assert "secret" not in str(raised.value)


def test_an_interrupted_preparation_leaves_nothing(archive, empty, monkeypatch):
    monkeypatch.setattr(extract, "extract", MagicMock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        corpus.prepare_corpus()
    assert files_in(empty) == []


@pytest.mark.parametrize("damage", ['{"documents": ["cut sh', "{}", '{"documents": [1], "translations": {}}'])
def test_a_damaged_copy_is_made_again_once_by_two_at_once(archive, empty, network, damage):
    empty.mkdir()
    (empty / corpus.PREPARED).write_text(damage)
    assert not corpus.corpus_is_ready()
    with ThreadPoolExecutor() as both:
        assert list(both.map(corpus.prepare_corpus, [False, False])) == files_in(empty) * 2
    assert (lesson_corpus().train, network.asked) == (SMALL, [PAGE, FILE])


def test_a_lesson_that_waits_for_the_text_shows_progress(archive, capsys):
    lesson_corpus()
    assert "Preparing the lesson text" in capsys.readouterr().err


def test_a_data_folder_that_cannot_be_made_is_explained(archive, monkeypatch):
    monkeypatch.setenv("BPE_COURSE_DATA", str(archive / "data"))
    with pytest.raises(DataUnavailable, match="BPE_COURSE_DATA to a writable folder"):
        lesson_corpus()
