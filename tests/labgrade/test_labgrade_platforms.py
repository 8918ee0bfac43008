"""What passes between labgrade and a learning platform. No grade may be lost on the way."""

import json
import shutil
from pathlib import Path

import classroom
import harness
import pytest
from classroom import (
    LAB,
    SMALL,
    as_csv,
    assign,
    canvas_name,
    canvas_rows,
    grade,
    grades,
    labgrade,
    moodle_name,
    moodle_rows,
    people,
    read_csv,
    right,
    write_zip,
)

OUT = Path("course/grades", SMALL)


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


def test_canvas_keeps_its_own_grades_and_its_scale():
    class_ = people(5)
    rows = canvas_rows(class_)
    rows[4][-1], rows[5][-1] = "3.5", "EX"
    known = assign(rows, column="Quiz")
    files = {canvas_name(p, "d.npy"): right(s) for p, s in zip(class_[:3], known, strict=False)}
    write_zip("all.zip", {**files, canvas_name(class_[3], "report.pdf"): "%PDF"})
    found = grade(SMALL, "all.zip")[1]
    assert [points for _, points in grades(found)] == [80, 35, None, None, 0]
    book = read_csv(OUT / "gradebook.csv")
    assert [row[-1] for row in book] == ["Quiz (77)", "10", "8", "EX", "0"]
    assert [row[1] for row in book[2:]] == ["4100", "4102", "4104"]
    assert "--overwrite" in found["students"][1]["review"][0]["text"]
    assert [points for _, points in grades(grade(SMALL, "--overwrite")[1])[:3]] == [80, 80, None]


def test_a_worksheet_keeps_a_grade_that_labgrade_did_not_give():
    class_ = people(2)
    known = assign(moodle_rows(class_))
    write_zip(
        "all.zip", {moodle_name(p, "d.npy"): right(s) for p, s in zip(class_, known, strict=False)}
    )

    def fill(*held):
        rows = [["Identifier", "Full name", "Email address", "Grade", "Maximum Grade"]]
        for person, cell in zip(class_, held, strict=True):
            rows.append([f"Participant {person['participant']}", "", person["email"], cell, "10"])
        Path("sheet.csv").write_text(as_csv(rows))
        grade(SMALL, "all.zip", "--worksheet=sheet.csv")
        return [row[3] for row in read_csv(OUT / "worksheet.csv")[1:]]

    assert fill("", "9.50") == ["8", "9.50"]
    titles, first = moodle_rows(class_)[:2]
    assert read_csv(OUT / "gradebook.csv") == [[*titles, SMALL], [*first, "80"]]
    with Path("course/rubric.txt").open("a") as rubric:
        rubric.write(f"[{SMALL}]\nresult_file = 70\n")
    assert fill("8.00", "9.50") == ["7", "9.50"]


def test_a_file_that_matches_nobody_leaves_nobody_a_zero():
    known = assign([["Ann Lee"], ["Bo Ek"]])
    Path("homework.npy").write_bytes(right(known[0]))
    assert grades(grade(SMALL, "homework.npy")[1]) == [("missing", None)] * 2
    assert len(read_csv(OUT / "gradebook.csv")) == 1
    assert "homework.npy" in (OUT / "review.html").read_text()
    grade(SMALL, "homework.npy", "--match=homework=ann-lee")
    assert grades(grade(SMALL, "homework.npy")[1]) == [("passed", 80), ("missing", 0)]


def test_a_full_disk_is_not_kept_as_a_zero():
    classroom.make_class("canvas", 1)
    words = ["grade", LAB, "submissions.zip", "--backend=emu", "--no-sandbox"]
    full = harness.execute(["prlimit", "--fsize=60000", classroom.LABGRADE, *words])
    assert full.returncode == 3 and grades(classroom.results()) == [("ungraded", None)]
    assert "could not be graded" in full.stderr and not list(Path().glob("**/.outcomes/*/*"))


def test_github_classroom_s_roster_and_clones():
    rows = [["identifier", "github_username", "github_id", "name"]]
    rows += [
        ["Bo Lee", "bo-lee", "7", ""],
        ["s1@example.edu", "lee", "8", ""],
        ["Cy Ek", "", "", ""],
    ]
    known = assign(rows)
    for student in known[:2]:
        Path(f"clones/lab-3-{student['github']}/.git").mkdir(parents=True)
        Path(f"clones/lab-3-{student['github']}/d.npy").write_bytes(right(student))
    assert grades(grade(SMALL, "clones")[1]) == [("passed", 80)] * 2 + [("missing", 0)]
    assert read_csv(OUT / "gradebook.csv")[1] == ["Bo Lee", "bo-lee", "Bo Lee", "80"]


def test_names_in_a_zip_from_russian_windows():
    known = assign([["Петров Иван"], ["Иванова Мария"]])
    names = [f"{student['name']}.npy".encode("cp866") for student in known]
    marks = [bytes([letter]) * len(name) for letter, name in zip(b"XY", names, strict=True)]
    write_zip(
        "all.zip", {m[:-4].decode() + ".npy": right(s) for m, s in zip(marks, known, strict=False)}
    )
    packed = Path("all.zip").read_bytes()
    for mark, name in zip(marks, names, strict=True):
        packed = packed.replace(mark[:-4] + b".npy", name)
    Path("all.zip").write_bytes(packed)
    done, found = grade(SMALL, "all.zip")
    assert grades(found) == [("passed", 80)] * 2 and "866" in done.stderr
    done, found = grade(SMALL, "all.zip", "--forget", "--encoding=CP850")
    assert len(found["unmatched"]) == 2 and "guessed" not in done.stderr


def test_the_file_with_the_task_s_shape_is_graded_and_a_report_is_linked():
    (student,) = assign([["Ann Lee"]])
    files = {"result.txt": right(student, "txt"), "times.txt": "32 0.5\n64 2\n", "a#1.pdf": "%PDF"}
    Path("in/ann-lee").mkdir(parents=True)
    for name, content in files.items():
        Path("in/ann-lee", name).write_bytes(content if name == "result.txt" else content.encode())
    (found,) = grade(SMALL, "in")[1]["students"]
    assert (found["file"], found["points"]) == ("ann-lee/result.txt", 80)
    assert 'href="ann-lee/a%231.pdf"' in (OUT / "feedback/ann-lee.html").read_text()
    assert (OUT / "feedback/ann-lee/a#1.pdf").read_text() == "%PDF"


def test_a_course_of_the_first_release_opens_whole():
    shutil.copytree(harness.ROOT / "tests/labgrade/released", ".", dirs_exist_ok=True)
    stored, book = classroom.results(), read_csv(f"course/grades/{LAB}/gradebook.csv")
    labgrade("totals")
    rows = json.loads(Path("course/totals/totals.json").read_text())["students"]
    assert [row["labs"][LAB]["points"] for row in rows] == [45, 25, 0, 0, 0]
    for words in ([], ["submissions", "--no-sandbox"]):
        found = grade(LAB, *words)[1]
        for old, new in zip(stored["students"], found["students"], strict=True):
            same = old.keys() - {"outcome", "summary"}
            assert {key: new[key] for key in same} == {key: old[key] for key in same}
        assert read_csv(f"course/grades/{LAB}/gradebook.csv") == book
