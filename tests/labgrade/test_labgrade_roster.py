"""labgrade assign, and the rubric."""

import json
from collections import Counter
from pathlib import Path

import pytest
from classroom import (
    LAB,
    as_csv,
    assign,
    canvas_rows,
    labgrade,
    moodle_rows,
    need_class_commands,
    people,
    read_csv,
    students,
)


@pytest.fixture(autouse=True)
def built():
    need_class_commands()


def names_from(content, *flags, folder="course"):
    Path("roster").write_bytes(content if isinstance(content, bytes) else content.encode())
    labgrade("assign", "roster", "--course", folder, "--seed=1", *flags)
    return [student["name"] for student in students(folder)]


def test_variants_are_spread_evenly_and_seeds_differ():
    class_ = assign(canvas_rows(people(63)))
    assert len({student["handle"] for student in class_}) == 63
    for lab in class_[0]["labs"]:
        tasks = [student["labs"][lab] for student in class_]
        assert len({task["seed"] for task in tasks}) == 63
        if lab.startswith("lab"):
            used = Counter(task["variant"] for task in tasks)
            assert sorted(used) == list(range(1, 26)) and set(used.values()) == {2, 3}
    assert len(read_csv("course/assignments.csv")) == 1 + 63 * 7


def test_a_changed_roster_keeps_every_assignment():
    class_ = people(50)
    before = assign(canvas_rows(class_[:30]), correct=61)
    class_[9]["last"] = "Renamed"
    after = assign(canvas_rows(class_[:4:-1]))
    assert [(s["handle"], s["labs"]) for s in after[:30]] == [
        (s["handle"], s["labs"]) for s in before
    ]
    assert [s.get("left", False) for s in after] == [True] * 5 + [False] * 45
    assert after[9]["name"].startswith("Renamed")
    assert max(Counter(s["labs"][LAB]["variant"] for s in after[5:]).values()) == 2
    assert [s["labs"] for s in assign(canvas_rows(class_))] == [s["labs"] for s in after]
    assert "correct = 61" in Path("course/rubric.txt").read_text()


def test_a_list_of_names_can_become_an_export():
    class_ = people(6)
    names_from("".join(f"{p['first']} {p['last']}\n" for p in class_))
    before = students()
    after = assign(canvas_rows(class_))
    assert [s["labs"] for s in after] == [s["labs"] for s in before] and after[0]["id"] == "4100"


@pytest.mark.parametrize("rows", [canvas_rows, moodle_rows])
@pytest.mark.parametrize(
    "encoding, delimiter, who",
    [
        ("utf-8-sig", ",", slice(8)),
        ("utf-8", ";", slice(8)),
        ("utf-16", "\t", slice(8)),
        ("utf-16-be", ";", slice(8)),
        ("cp1251", ";", slice(3, 5)),
        ("cp1252", ",", slice(3)),
    ],
)
def test_every_encoding_and_separator_reads_alike(rows, encoding, delimiter, who):
    table = rows(people(8)[who])
    names_from(as_csv(table).replace("\r", ""), folder="clean")
    names_from(as_csv(table, delimiter).encode(encoding))
    assert Path("course/course.json").read_text() == Path("clean/course.json").read_text()


@pytest.mark.parametrize(
    "text, flags, names",
    [
        ("Doe, Jane\n\n# a remark\n  Li  Wei \n", [], ["Doe, Jane", "Li Wei"]),
        ("Jane Doe <jd@example.edu>\nJane Doe,j2@example.edu\n", [], ["Jane Doe"] * 2),
        ("LastName,FirstName,ID,SIS Login ID,Section\nDoe,Jane,7,jd,A\n", [], ["Doe, Jane"]),
        ("First name,Surname,Email address\nJane,Doe,jd@example.edu\n", [], ["Jane Doe"]),
        ("Имя;Фамилия;Адрес электронной почты\nИван;Петров;p@example.edu\n", [], ["Иван Петров"]),
        ("sep=;\nVorname;Name\nJörg;Weiß\n", [], ["Jörg Weiß"]),
        ("No,Pupil,Year\n1,Jane Doe,2\n", ["--column=name=Pupil"], ["Jane Doe"]),
        ("1) Ann Lee\n2) Bo Ek\n", [], ["Ann Lee", "Bo Ek"]),
        ("1\tAnn Lee\n2\tBo Ek\n", [], ["Ann Lee", "Bo Ek"]),
        ("- Ann Lee\n- Bo Ek\n", [], ["Ann Lee", "Bo Ek"]),
        ("Группа ПИ-21\nОрлов Олег\nЮдина Яна\n", [], ["Орлов Олег", "Юдина Яна"]),
        ("Autumn term\n1. Ann Lee\n2. Bo Ek\n", [], ["Ann Lee", "Bo Ek"]),
        ("GPU course;;\n;;\nNo;Name;Email\n1;Ann Lee;a@example.edu\n", [], ["Ann Lee"]),
        (
            "Фамилия;Имя;Отчество\nОрлов;Олег;Ильич\nОрлов;Олег;Львович\n",
            [],
            ["Олег Ильич Орлов", "Олег Львович Орлов"],
        ),
        (
            'identifier,github_username,github_id,name\nAnn Lee,al,1,""\nb@example.edu,,,\n',
            [],
            ["Ann Lee", "b@example.edu"],
        ),
    ],
)
def test_rosters_as_people_make_them(text, flags, names):
    assert names_from(text, *flags) == names


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "is empty"),
        ("Student,ID,Section\n", "no student"),
        ("Ann Lee\nBo Ek\nAnn Lee\n", "roster:3: this is the student of line 1"),
        ("Student,ID,Section\nA,1,x\nB,1,x\n", "roster:3"),
        ("Student,ID,Section\nA,1,x\nB,,x\n", "roster:3: this row has no ID"),
        ("Student,ID,Section\nA,1.2E+7,x\n", "not a whole number"),
        ('Student,ID,Section\nA,1,x\n"B,2,x\nC,3,x\n', "roster:3: a quotation mark"),
        ("Name,Email\nDoe, Jane,jd@example.edu\n", "roster:2: this row has more cells"),
        ("No,Pupil,Year\n1,Jane Doe,2\n", "--column name="),
        ("ID,Section\n4100,A\n", "--column name="),
        ("PK\3\4", "Export it as CSV"),
        ("Ann Lee\0\nBo Eke\n", "is not text"),
        ("Ann Lee\n-----\n", "roster:2: '-----' is not a name"),
    ],
)
def test_a_bad_roster_changes_nothing(text, cause):
    names_from("Ann Lee\n")
    before = Path("course/course.json").read_text()
    Path("roster").write_text(text)
    assert cause in labgrade("assign", "roster", expect=2).stderr
    assert Path("course/course.json").read_text() == before


@pytest.mark.parametrize(
    "file, old, new, cause",
    [
        ("course.json", '"format": 1', '"format": 2', "later labgrade"),
        ("course.json", '"ann-lee"', '"../ann"', "handle"),
        (
            "course.json",
            '"lab4_tiled": {"variant": ',
            '"lab4_tiled": {"variant": 9',
            "from 1 to 25",
        ),
        ("course.json", "]}", "", "course.json:"),
        ("rubric.txt", "checker = 20", "checker = many", "rubric.txt:6: checker must be a number"),
        ("rubric.txt", "checker = 20", "cheker = 20", "no setting 'cheker'"),
        ("rubric.txt", "[lab3_matmul]", "[lab3]", "[lab3]"),
        ("rubric.txt", "[lab4_tiled]", "due = 2027-03-15 23:59", "names no zone"),
        ("rubric.txt", "[lab4_tiled]", "due = 2027-03-15 9:00 EST", "a zone must be like"),
        ("rubric.txt", "[lab4_tiled]", "due = 2027-03-15 Europe/Bonn", "no such zone"),
        ("rubric.txt", "[lab4_tiled]", "due = 2027-02-29 UTC", "no such day"),
        ("rubric.txt", "[lab4_tiled]", "due = 03/04/2027 UTC", "either way round"),
        ("rubric.txt", "[lab4_tiled]", "drop = 1", "under [all]"),
        ("rubric.txt", "B 80", "B 95", "percents that fall"),
        ("rubric.txt", "format = 1", "format = 2", "only format 1"),
    ],
)
def test_a_bad_edit_of_the_course_is_named(file, old, new, cause):
    names_from("Ann Lee\n")
    path = Path("course", file)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    assert cause in labgrade("handout", LAB, "--course=course", "--output=out", expect=2).stderr


def test_a_course_of_format_1_opens_whole():
    task = {"variant": 7, "seed": 123456789}
    student = {"handle": "ann", "name": "Ann Lee", "id": "7", "labs": {LAB: task}}
    Path("course").mkdir()
    stored = {"format": 1, "platform": "canvas", "students": [student]}
    Path("course/course.json").write_text(json.dumps(stored))
    names_from("Ann Lee\n")
    assert students()[0]["labs"][LAB] == task and students()[0]["id"] == "7"


def test_a_handle_is_never_given_twice():
    names_from("Student 3\n王明\n")
    names_from("Student 3\n王明\n李明\n张明\nStudent 4\n")
    handles = ["student-3", "student", "student-2", "student-4", "student-4-2"]
    assert [student["handle"] for student in students()] == handles


@pytest.mark.parametrize(
    "before, after",
    [
        ("1. Ann Lee\n2. Bo Ek\n", "1. Abe Fox\n2. Ann Lee\n3. Bo Ek\n"),
        ("ID,Name\n1,Ann Lee\n2,Bo Ek\n", "ID,Name\n1,Abe Fox\n2,Ann Lee\n3,Bo Ek\n"),
        ("ID,Name\n11,Ann Lee\n12,Bo Ek\n", "ID,Name\n11,Abe Fox\n12,Ann Lee\n13,Bo Ek\n"),
        ("ID,Name\n1,Ann Lee\n2,Bo Ek\n", "ID,Name\n1,Abe Fox\n2,Bo Ek\n"),
        (
            "Name,ID\nAnn Lee,1.2E+11\nBo Ek,1.3E+11\n",
            "Name,ID\nAbe Fox,1.2E+11\nBo Ek,1.3E+11\n",
        ),
        (
            "Name;ID\nAnn Lee;120000000017\nBo Ek;120000000023\n",
            "Name;ID\nAbe Fox;1,2E+11\nAnn Lee;1,2E+11\nBo Ek;1,2E+11\n",
        ),
    ],
)
def test_nobody_takes_over_another_s_task(before, after):
    names_from(before)
    known = [(s["name"], s["handle"], s["labs"]) for s in students()]
    assert names_from(after) == ["Ann Lee", "Bo Ek", "Abe Fox"]
    assert [(s["name"], s["handle"], s["labs"]) for s in students()[:2]] == known


def test_an_id_under_a_wholly_other_name_stops_the_run():
    names_from("Name,ID\nAnn Lee,4711\nBo Ek,4712\n")
    Path("roster").write_text("Name,ID\nAbe Fox,4711\nBo Ek,4712\n")
    assert "was that of Ann Lee" in labgrade("assign", "roster", expect=2).stderr


def test_a_patronymic_may_come_later():
    names_from("Орлов Олег\nЮдина Яна\n")
    before = students()
    names_from("Орлов Олег Ильич\nЮдина Яна Львовна\n")
    assert [s["labs"] for s in students()] == [s["labs"] for s in before]


@pytest.mark.parametrize(
    "encoding, names",
    [
        ("cp1250", ["Paweł Wróbel", "Zdeněk Čížek"]),
        ("koi8-r", ["Орлов Олег", "Юдина Яна", "Соколова Мария"]),
        ("cp866", ["Орлов Олег", "Юдина Яна", "Соколова Мария"]),
    ],
)
def test_a_guessed_encoding_is_told_and_can_be_named(encoding, names):
    content = "\n".join(names).encode(encoding)
    assert names_from(content, "--encoding", encoding) == names
    done = labgrade("assign", "roster", "--course=guessed")
    assert "--encoding" in done.stderr and students("guessed")[0]["name"] in done.stderr
