"""What one student's files cannot do to the others, and what a failure of the marking computer does."""

import errno
import io
import os
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from bpe_course.classroom.grading.submissions import files, listing
from tests.support.learner import write_files, zipped

from .classes import GRADESCOPE, LESSON_2, MOODLE, TWO, counts, find_students, found, listed, two, under

needs_links = pytest.mark.skipif(os.name != "posix", reason="links need privileges")
FORGERIES = GRADESCOPE | two(f"bo_2_{MOODLE}/a.ipynb", "bo_123_4567_a.ipynb", "bo/a.ipynb", "cy.ipynb") | {"submission_metadata.yml": "["}  # fmt: skip


def packed(files, method=ZIP_DEFLATED):
    with ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def readable(student):
    """The text of each of the student's files, or the reason why it cannot be read."""
    texts = []
    for file in student.notebooks + student.others:
        try:
            texts.append(file.read().decode())
        except ValueError as error:
            texts.append(str(error))
    return texts


@pytest.mark.parametrize("roster", [(), listed("ann", "bo")])
def test_a_home_or_a_platforms_folder_is_one_student_whatever_it_holds(tmp_path, roster):
    homes = found(tmp_path, under("ann", FORGERIES) | two(f"bo/{TWO}"), roster, folders_are_students=True)
    moodle = found(
        tmp_path / "m", under(f"ann_1_{MOODLE}", FORGERIES) | two(f"bo_2_{MOODLE}/a.ipynb"), roster
    )
    assert list(counts(homes).values()) == list(counts(moodle).values()) == [8, 1]


@needs_links
def test_a_class_of_links_to_homes(tmp_path):
    homes, links = write_files(tmp_path / "home", two(f"ann/{TWO}", f"bo/{TWO}")), tmp_path / "class"
    links.mkdir()
    for name, target in {"ann": homes / "ann", "bo": homes / "bo", "up": tmp_path, "loop": "loop"}.items():
        (links / name).symlink_to(target)
    assert [readable(each) for each in find_students(links).students if each.notebooks] == [[LESSON_2]] * 2


@needs_links
def test_a_students_link_brings_in_nothing(tmp_path):
    secret = LESSON_2.replace("...", "'secret'")
    write_files(tmp_path, {f"bo/{TWO}": secret, "bo/a.py": secret, "bo/a.zip": zipped({TWO: secret})})
    write_files(tmp_path, two("ann/07_bytes.ipynb", f"ann/later/{TWO}"))
    for name in TWO, "a.py", "a.zip":
        (tmp_path / "ann" / name).symlink_to(tmp_path / "bo" / name)
    (tmp_path / "ann/my-course").symlink_to(tmp_path / "bo")
    os.mkfifo(tmp_path / "ann/pipe.ipynb")
    ann, bo = find_students(tmp_path, folders_are_students=True).students
    (tmp_path / "ann/later").rename(tmp_path / "ann/.later")
    (tmp_path / "ann/later").symlink_to(tmp_path / "bo")  # after the folder was listed
    assert secret not in readable(ann) and LESSON_2 in readable(ann) and readable(bo)[0] == secret
    alone = find_students(tmp_path / "ann")
    assert not any(secret in readable(each) and LESSON_2 in readable(each) for each in alone.students)


def test_a_folder_that_may_not_be_read_is_not_passed_over(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path).endswith("bo"):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return real(path)

    write_files(tmp_path, two(f"ann/{TWO}", f"bo/{TWO}"))
    monkeypatch.setattr(os, "scandir", scandir)  # no mode of a folder keeps root out
    _, bo = find_students(tmp_path).students
    assert bo.name == "bo" and readable(bo) == ["It cannot be opened (Permission denied)."]


@pytest.mark.parametrize(
    "error", [MemoryError(), OSError(errno.EMFILE, "Too many"), OSError(errno.EIO, "I/O")]
)
@pytest.mark.parametrize(
    "step", [(os, "scandir"), (listing, "_open"), (listing, "ZipFile"), (files, "read_notebook")]
)
def test_a_failure_of_this_computer_stops_the_run(tmp_path, monkeypatch, error, step):
    def fail(*arguments):
        raise error

    write_files(tmp_path, two("x/a.ipynb", "x/b.ipynb") | {"cy.zip": zipped(two(TWO))})
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(*step, fail)
        find_students(tmp_path)


BOMBS = {
    "long index": (lambda: zipped({f"{n}{'x' * 60_000}": "" for n in range(80)}), "too many files"),
    "many files": (lambda: zipped({f"{n}.txt": "" for n in range(60)}), "more than"),
    "tightly packed": (lambda: packed(dict.fromkeys([TWO, "a.ipynb"], " " * 2**22)), "times its size"),
    "inside another": (lambda: packed({"a.zip": packed({TWO: " " * 2**22})}), "times its size"),
    "no limit on unpacking": (lambda: packed(two(TWO), ZIP_BZIP2), "unusual method"),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_zip_bomb_is_its_owners_fault_alone(tmp_path, monkeypatch, bomb):
    make, says = BOMBS[bomb]
    monkeypatch.setattr(listing, "LARGEST_FILE", 2**20 if bomb == "many files" else 2**21)
    monkeypatch.setattr(listing, "MOST_GROWTH", 200 if bomb == "many files" else 20)
    monkeypatch.setattr(listing, "MOST_FILES", 50)
    ann, bo = found(tmp_path, {f"ann_1_{MOODLE}/a.zip": make()} | two(f"bo_2_{MOODLE}/a.ipynb")).students
    assert any(says in text for text in readable(ann)) and readable(bo) == [LESSON_2]


@pytest.mark.parametrize("shape", ["ann/{}.txt", "ann/{0[0]}/{0[1]}/a.txt"])
def test_a_home_of_too_many_files_is_its_owners_fault_alone(tmp_path, monkeypatch, shape):
    monkeypatch.setattr(listing, "MOST_FILES", 12)
    write_files(tmp_path, {shape.format(str(n)): "" for n in range(10, 30)} | two(f"bo/{TWO}"))
    ann, bo = find_students(tmp_path, folders_are_students=True).students
    assert readable(ann) == [listing.TOO_MANY] and readable(bo) == [LESSON_2]


def test_a_zip_that_does_not_say_that_its_names_are_utf8(tmp_path):
    data = zipped(two("Zo??.ipynb", "bo.ipynb")).replace(b"Zo??", "Zoë".encode())
    assert counts(find_students(write_files(tmp_path, {"a.zip": data}) / "a.zip")) == {"bo": 1, "Zoë": 1}


def test_two_files_of_one_name_in_a_zip_stay_apart(tmp_path):
    data = zipped(two("ann.ipynb", "an?.ipynb")).replace(b"an?", b"ann")
    assert counts(find_students(write_files(tmp_path, {"a.zip": data}) / "a.zip")) == {"ann": 1, "ann (2)": 1}


def test_endless_names_in_a_zip_do_not_stop_the_class(tmp_path):
    names = "x/" * 5000 + "a.ipynb", "a b " * 5000 + ".ipynb", "..", "bo.ipynb"
    assert counts(found(tmp_path, two(*names), listed("bo")))["bo"] == 1
