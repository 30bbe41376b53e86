"""Reading tables as spreadsheets save them, and writing tables that are safe to open."""

import codecs
import csv
import io
import random

import pytest

from bpe_course.classroom.grading.tables import as_typed, for_spreadsheet, number_in, read_table
from tests.support.learner import zipped

ROWS = [["student", "score", "comment"], ["Lee, Zoë", "3,5", 'She said "no";\nthen yes'], ["O’Neil", "4", ""]]


def saved(rows, separator=",", **options):
    csv.writer(text := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def read(folder, content):
    (folder / "table.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(folder / "table.csv")


def opened(content, separator=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=separator))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_any_separator_and_encoding_give_the_same_rows(tmp_path, separator, encoding):
    assert read(tmp_path, saved(ROWS, separator).encode(encoding)) == ROWS
    assert read(tmp_path, saved(ROWS, separator, quoting=csv.QUOTE_ALL).encode(encoding)) == ROWS


def test_a_declared_separator_wins(tmp_path):
    assert read(tmp_path, "sep=,\r\na;b,c\r\n") == [["a;b", "c"]]


def test_empty_rows_and_columns_go_and_short_rows_are_filled(tmp_path):
    assert read(tmp_path, "\r;a;b;;\r;;;;\r;c\r") == [["a", "b"], ["c", ""]]


def test_a_cell_may_be_as_long_as_an_essay(tmp_path):
    assert read(tmp_path, saved([["a", "b"], ["c", "word, " * 40_000]]))[1][1] == "word, " * 40_000


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (zipped({"xl/workbook.xml": ""}), "is a workbook.*CSV UTF-8"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "is a workbook"),
        ("Иван Петров".encode("cp1251"), "not UTF-8"),
        ("Łukasz".encode("cp1250"), "not UTF-8"),
        ("José".encode("mac-roman"), "not UTF-8"),
        ("山田太郎".encode("cp932"), "not UTF-8"),
        ('a,b\nc,"d\ne,f\n', "Line 2 .* quotation mark"),
        ("a\n" * 2**20, "too large"),
        ("a," * 2000 + "\na" * 2000, "too large"),
        ("a" * 11 * 2**20, "too large"),
    ],
    ids=range(10),
)
def test_a_file_that_is_no_table_is_explained(tmp_path, content, says):
    with pytest.raises(ValueError, match=says):
        read(tmp_path, content)


def test_a_missing_file_and_a_folder_are_explained(tmp_path):
    with pytest.raises(ValueError, match="There is no file"):
        read_table(tmp_path / "nowhere.csv")
    with pytest.raises(ValueError, match="is a folder"):
        read_table(tmp_path)


def test_ordinary_text_is_written_as_it_is():
    row = ["O'Neil", "Lee, Zoë", "a@b.example", "-", "-1.5", "x = 1; y = 2", "It gave 3; -1 was right", "'-' is a token"]  # fmt: skip
    content = for_spreadsheet([row, [7.0, 66.666, 100, None]])
    assert content.startswith(codecs.BOM_UTF8)
    assert opened(content) == [row, ["7", "66.67", "100", ""]]


def test_no_text_becomes_a_formula_whatever_the_separator():
    choose = random.Random(0).choices
    pieces = ["=2+2", "+A1", "-A1", "@A1", "a", " ", ",", ";", "\t", "\n", "\r", '"']
    rows = [["".join(choose(pieces, k=length)) for length in choose(range(6), k=3)] for _ in range(2000)]
    content = for_spreadsheet(rows)
    for separator in ",;\t":
        cells = [cell for row in opened(content, separator) for cell in row]
        assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []
    assert [list(map(as_typed, row)) for row in opened(content)] == rows


def test_our_table_is_read_back_after_a_spreadsheet_saved_it(tmp_path):
    rows = [["student", "score"], ["=Zoë;+1", ""], ["'t Hart", ""]]
    again = saved(opened(for_spreadsheet(rows)), ";").encode("cp1252")
    assert [list(map(as_typed, row)) for row in read(tmp_path, again)] == rows


NUMBERS = {"3,5": 3.5, " 3.5 ": 3.5, "4": 4, "0": 0, ",5": 0.5, "-2": -2, "100,000": 100, "1.000,00": 1000, "1,000.00": 1000, "1\u00a0000,00": 1000}  # fmt: skip


@pytest.mark.parametrize("cell", [*NUMBERS, "", "-", "nan", "inf", "1e3", "3/4", "3 5", "EX", "1.2.3"])
def test_a_number_with_either_decimal_mark(cell):
    assert number_in(cell) == NUMBERS.get(cell)
