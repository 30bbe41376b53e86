"""Who is on a roster: a list with one name a line, or a table with or without a heading."""

import random
from unicodedata import normalize

import pytest

from bpe_course.classroom.grading.entries import Entry
from bpe_course.classroom.grading.roster import read_roster

ZOE, ZOE_APART = normalize("NFC", "Zoë"), normalize("NFD", "Zoë")


def entries(folder, content):
    (folder / "roster.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    roster = read_roster(folder / "roster.csv")
    assert roster.gradebook is None
    return roster.entries


@pytest.mark.parametrize(
    "saved",
    [
        f"Lee, Ann\n{ZOE}",
        f"\ufeffLee, Ann\r\n\r\n  {ZOE_APART}\u00a0\r\n",
        f"Lee, Ann\r{ZOE}\r".encode("utf-16"),
        f"Lee, Ann\r\n{ZOE}\r\n".encode("cp1252"),
        f'# Monday, room 2\nStudent name,\n"Lee, Ann",\n,\n{ZOE},\n',
        f'sep=;\nName;;\nLee, Ann;;\n"{ZOE}";;\n',
        f"Lee, Ann\t\n{ZOE}\n{ZOE_APART.upper()}\n",
    ],
)
def test_a_list_as_people_save_it(tmp_path, saved):
    assert entries(tmp_path, saved) == [Entry("Lee, Ann", names=("Lee, Ann",)), Entry(ZOE, names=(ZOE,))]


def test_a_line_with_a_digit_or_an_at_sign_is_a_login(tmp_path):
    assert entries(tmp_path, "Email\nann@a.example\n7\nNg, Bo\nWu, Cy") == [
        Entry("ann@a.example", "ann@a.example", logins=("ann@a.example",)),
        Entry("7", "7", logins=("7",)),
        Entry("Ng, Bo", names=("Ng, Bo",)),
        Entry("Wu, Cy", names=("Wu, Cy",)),
    ]


PEOPLE = [("Ann", "Lee", "20260011", "al@x.example", "Monday", "A1", "71"), ("Bo", "Ng", "20260012", "bn@x.example", "Monday", "A1", "8.5"), ("Cy", "Wu", "20260013", "cw@x.example", "Friday", "B2", "100")]  # fmt: skip
TABLES = {  # what stands above the students, and the form of each student's row
    "a teacher's": ("Name,ID,Email,Section,Mark\n", "{0} {1},{2},{3},{4},{6}"),
    "no heading": ("", "{0} {1},{2},{3},{4},{5},{6}"),
    "two names and no heading": ("", "{0};{1};{4};{2};{3}"),
    "another order": ("Nr.\tGruppe\tCourriel\tHW1\tÉlève\tMatricule\n", "{6}\t{4}\t{3}\t{6}\t{0} {1}\t{2}"),
    "a title": ("NLP 2026\nExported:,2026-01-05\n\nAlumno,Grupo,Código,Correo\n", "{0} {1},{5},{2},{3}"),
    "Moodle's participants": ('"First name","Last name","ID number","Email address",Groups\n', "{0},{1},{2},{3},{4}"),
    "Moodle's grades": ("Prénom;Nom de famille;Numéro;Institution;Courriel;Devoir 2 (Brut);Dernier téléchargement\n", "{0};{1};{2};;{3};{6};1767225600"),
    "in Japanese": ("名,姓,学籍番号,メール,点\n", "{0},{1},{2},{3},{6}"),
    "the name twice": ("First name,Last name,Full name,ID,Email\n", "{0},{1},{0} {1},{2},{3}"),
    "Canvas's headings": ("Student,ID,Section,Email\n", "{0} {1},{2},{4},{3}"),
    "spaces after commas": ("Name, ID, Email\n", "{0} {1}, {2}, {3}"),
}  # fmt: skip


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_gives_names_and_logins_but_no_section_or_mark(tmp_path, kind):
    top, row = TABLES[kind]
    assert entries(tmp_path, top + "\n".join(row.format(*person) for person in PEOPLE)) == [
        Entry(f"{first} {last}", number, "", (f"{first} {last}",), (number, email))
        for first, last, number, email, *_ in PEOPLE
    ]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Name,ID,Mark\nAnn,1,70\nBo,2,80", {"Ann": ("1",), "Bo": ("2",)}),
        ("Schüler;Punkte\nAnn;70\nBo;80", {"Ann": (), "Bo": ()}),
        ("Ann Lee,alee\nBo Ng,bng2", {"Ann Lee": ("alee",), "Bo Ng": ("bng2",)}),
        ("Ann Lee,Monday\nBo Ng,Friday", {"Ann Lee": (), "Bo Ng": ()}),
        ("Ann,B+,2026-01-05\nBo,A,2026-01-06", {"Ann": (), "Bo": ()}),
        ("Ann Lee,s101,absent\nBo Ng,s102,7\nCy Wu,s103,9", {"Ann Lee": ("s101",), "Bo Ng": ("s102",), "Cy Wu": ("s103",)}),
        ("s101,Active\ns102,Active", {"s101": ("s101",), "s102": ("s102",)}),
        ("Name,ID\nAnn,s1\nBo,tbc\nCy,tbc\nDi,", {"Ann": ("s1",), "Bo": (), "Cy": (), "Di": ()}),
        ("Name,ID,Section\nAnn,s1,A\nAnn,s1,B\nBo,s2,A", {"Ann": ("s1",), "Bo": ("s2",)}),
        ("Name,ID\nAnn Lee,s1\nann lee,s2\nBo,s3", {"Ann Lee (s1)": ("s1",), "ann lee (s2)": ("s2",), "Bo": ("s3",)}),
        ("Name,Section\nAnn,A\nAnn,B", {"Ann (1)": (), "Ann (2)": ()}),
        ("Family name,Given name\nKim,Minjun\nKim,Seoyeon\nKim,Jiho", {"Kim Minjun": (), "Kim Seoyeon": (), "Kim Jiho": ()}),
        ("Name,ID,Mark\nAnn,1001.0,7.0\nBo,,8.5\nTotal,,15.5", {"Ann": ("1001",), "Bo": ()}),
        ("Name,Status,Group,Score\nAnn,Active,G1,1200\nBo,Left,G2,1350", {"Ann": (), "Bo": ()}),
        ("Prénom;Nom\nAnn;Lee\nBo;Ng", {"Ann Lee": (), "Bo Ng": ()}),
        ("ann\nBo Ng,s12", {"ann": (), "Bo Ng": ("s12",)}),
    ],
)  # fmt: skip
def test_small_and_untidy_tables(tmp_path, table, expected):
    assert {entry.name: entry.logins for entry in entries(tmp_path, table)} == expected


@pytest.mark.parametrize("size", [10, 40, 300])
def test_a_class_in_which_names_sections_and_marks_repeat(tmp_path, size):
    choose = random.Random(size).choice
    names = [f"{first}{vowel}{last}" for first in "BDKLMR" for vowel in "aeiou" for last in "lmnrst"]
    rows = [(choose(names), choose(names), choose(["Lundi", "Mardi"]), f"e{n:05}", str(choose(range(101)))) for n in range(size)]  # fmt: skip
    found = entries(tmp_path, "Prénom;Nom;Groupe;Matricule;Note\n" + "\n".join(map(";".join, rows)))
    assert [(entry.names, entry.logins) for entry in found] == [
        ((f"{row[0]} {row[1]}",), (row[3],)) for row in rows
    ]
    assert len({entry.name for entry in found}) == size


@pytest.mark.parametrize(
    ("saved", "says"),
    [
        ("\n \n", "names nobody"),
        ("Name,ID\n", "names nobody"),
        ("ann, bo, cy", "a line of their own"),
        ("70,Monday\n80,Monday", "No column holds names or IDs"),
        ("a" * 300, "too long"),
    ],
)
def test_a_file_that_is_no_roster_is_explained(tmp_path, saved, says):
    with pytest.raises(ValueError, match=says):
        entries(tmp_path, saved)
