"""The two files: their seed, what they may replace, and how they print."""

import re
from hashlib import sha256

import pytest

from bpe_course.classroom.export import export
from bpe_course.classroom.quiz import write_quiz

from .reading import read_quiz, rows, texts


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_seed_gives_the_same_questions_on_every_computer(tmp_path):
    papers = read_quiz(write_quiz(tmp_path, 3, seed=1))
    givens = [(texts(question), rows(question)) for paper in papers for question in paper.asked]
    assert sha256(ascii(givens).encode()).hexdigest()[:12] == "33124e0d259a"


def test_more_papers_leave_the_first_ones_as_they_were(tmp_path):
    few = read_quiz(write_quiz(tmp_path, 2, seed=5))
    assert read_quiz(write_quiz(tmp_path, 2, seed=5)) == few
    more = read_quiz(write_quiz(tmp_path, 3, seed=5))
    assert (more[:2], len(more)) == (few, 3)
    assert (more[2].sheet.count("Paper 3 of quiz EF2D"), more[2].key.count("Paper 3 of quiz EF2D")) == (2, 1)


def test_with_no_seed_each_quiz_is_new_and_can_be_made_again(tmp_path):
    first, second = write_quiz(tmp_path / "new" / "first", 1), write_quiz(tmp_path / "second", 1)
    assert read_quiz(first)[0].asked != read_quiz(second)[0].asked
    write_quiz(tmp_path / "again", 1, first.seed)
    assert contents(tmp_path / "again") == contents(first.papers.parent)


@pytest.mark.parametrize(
    ("variants", "seed", "message"),
    [
        (0, 1, "--variants"),
        (-1, 1, "--variants"),
        (10_000_000, 1, "from 1 to 1,000"),
        (1, -1, "--seed"),
        (1, 10**12, "12 digits"),
    ],
)
def test_a_bad_number_is_refused(tmp_path, variants, seed, message):
    with pytest.raises(ValueError, match=message):
        write_quiz(tmp_path / "quiz", variants, seed)
    assert not contents(tmp_path)


def test_a_file_is_refused_as_the_folder(tmp_path):
    (tmp_path / "quiz").write_text("mine")
    with pytest.raises(NotADirectoryError, match="is a file"):
        write_quiz(tmp_path / "quiz")


@pytest.mark.parametrize("name", ["papers.html", "answers.html"])
@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfemine", b'<meta name="generator" content="bpe-course"><title>seed 1</title>']
)
def test_somebody_elses_file_is_kept(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FileExistsError, match="not written by this command"):
        write_quiz(tmp_path, 1, seed=1)
    assert contents(tmp_path) == {name: content}


def test_only_the_key_shows_the_seed(tmp_path):
    quiz = write_quiz(tmp_path, 1, seed=123456789)
    assert [b"123456789" in file.read_bytes() for file in (quiz.papers, quiz.answers)] == [False, True]


def test_a_key_is_never_lost(tmp_path):
    quiz = write_quiz(tmp_path, 2, seed=0)
    quiz.papers.unlink()
    quiz.answers.write_bytes(quiz.answers.read_bytes().replace(b"</body>", b"Ann had paper 2.</body>"))
    before = contents(tmp_path)
    for variants, seed, message in [
        (2, 1, "add --seed 0"),
        (2, None, "add --seed 0"),
        (1, 0, "already covers 2"),
        (2, 0, "edited"),
    ]:
        with pytest.raises(FileExistsError, match=message):
            write_quiz(tmp_path, variants, seed)
    with pytest.raises(FileExistsError, match=r"answers\.html"):
        export(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.sweep
@pytest.mark.parametrize("size", ["A4", "Letter"])
@pytest.mark.parametrize("font", ["", "DejaVu Sans"], ids=["its own font", "a wide font"])
def test_each_paper_prints_on_the_two_sides_of_one_sheet(browser, tmp_path, size, font):
    quiz = write_quiz(tmp_path, 30, seed=10**12 - 1)
    page = browser.new_page(viewport={"width": 688, "height": 900})  # the 182 mm inside A4's margins
    page.goto(quiz.papers.as_uri())
    page.emulate_media(media="print")
    page.evaluate("font => document.body.style.fontFamily = font", font)
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) == 60
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.goto(quiz.answers.as_uri())
    assert not page.evaluate(
        "[...document.querySelectorAll('td')].some(td => td.scrollWidth > td.clientWidth)"
    )
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) <= 16
    page.close()
