"""Deadlines, grades set by hand, and a term's totals."""

import json
from pathlib import Path

import classroom
import pytest
from classroom import (
    SMALL,
    as_csv,
    assign,
    canvas_name,
    canvas_rows,
    grade,
    grades,
    labgrade,
    people,
    read_csv,
    right,
    write_zip,
)

OUT = Path("course/grades", SMALL)
DUE = "2020-03-15 23:59 Europe/Berlin"


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


def write_times(known, times):
    rows = [[student["handle"], time] for student, time in zip(known, times, strict=False)]
    Path("times.csv").write_text(as_csv([["Student", "Submitted at"], *rows]))


def totals():
    labgrade("totals")
    return json.loads(Path("course/totals/totals.json").read_text())["students"]


def test_a_term_of_three_labs():
    class_ = people(5)
    known = assign(canvas_rows(class_), due=DUE, late_per_day=10, result_file=100, drop=1)
    labs = {"lab1_reduce": 1, "lab3_matmul": 2, "lab4_tiled": 1}
    with Path("course/rubric.txt").open("a") as rubric:
        for lab in classroom.GRADED:
            own = f"weight = {labs[lab]}\nresult_flags = --size 9" if lab in labs else "due ="
            rubric.write(f"[{lab}]\nresult_file = 100\n{own}\n")
    ada, emile, zoe, ivan, maria = (student["handle"] for student in known)
    classroom.override([zoe, "all", "", "", "3 days"], [maria, "lab1_reduce", "EX"])
    write_times(known, ["2020-03-15 23:59", *["2020-03-17 10:00"] * 2, *["2020-03-01 9:00"] * 2])
    for lab in labs:
        labgrade("key", lab, "--course=course", "--output", lab)
    for lab in ("lab1_reduce", "lab3_matmul"):
        for path in Path(lab, ivan).iterdir():
            path.write_text("1 2\n3 4\n")
        for path in Path(lab, maria).iterdir():
            path.unlink()
        found = grade(lab, lab, "--times=times.csv")[1]
        assert [points for _, points in grades(found)[:4]] == [100, 80, 100, 0]
    page = (OUT / f"feedback/{emile}.html").read_text()
    for words in ("Before the penalty", "After the penalty", "late by 1 day 10 hours 1 minute"):
        assert words in page

    so_far = totals()
    states = [lab["state"] for lab in so_far[4]["labs"].values()]
    assert states == ["excused", "missing", "not yet graded"]
    assert not any(student["final"] or student["grade"] for student in so_far)

    grade("lab4_tiled", "lab4_tiled", "--times=times.csv")
    classroom.override([ivan, SMALL, "70%", "Shown in class, and right"])
    assert grades(grade(SMALL, SMALL, "--regrade")[1])[1:4:2] == [("passed", 80), ("failed", 70)]
    assert "Shown in class" in (OUT / f"feedback/{ivan}.html").read_text()
    final = totals()
    assert [student["total"] for student in final] == [100, 80, 100, 80, 100]
    assert [student["grade"] for student in final] == list("ABABA")
    assert final[3]["labs"]["lab1_reduce"]["dropped"]
    book = read_csv("course/totals/gradebook.csv")
    assert [row[5:] for row in book[-2:]] == [["0", "70", "100", "80"], ["EX", "0", "100", "100"]]
    assert "Shown in class" in Path("course/totals/totals.csv").read_text()
    assert "a result file that cannot be read" in Path("course/totals/index.html").read_text()

    later = assign(canvas_rows([*class_[1:], people(6)[5]]))
    assert [student["labs"] for student in later[:5]] == [student["labs"] for student in known]
    after = totals()
    assert after[1:5] == final[1:] and after[0]["left"] and after[0]["handle"] == ada
    assert not after[5]["final"] and len(read_csv("course/totals/gradebook.csv")) == 6


def test_the_clock_the_zone_and_an_unknown_time():
    class_ = people(5)
    known = assign(canvas_rows(class_), due=DUE, late_penalty=10, late_per_day=20, late_limit=50)
    Path("in").mkdir()
    for student in known:
        Path("in", f"{student['handle']}.npy").write_bytes(right(student))
    times = ["2020-03-15T22:59:59Z", "2020-03-15 23:00 UTC", "Monday, 30 March 2020, 1:00 PM"]
    write_times(known, [*times, "3/4/2020 10:00"])
    done, found = grade(SMALL, "in", "--times=times.csv")
    assert [points for _, points in grades(found)] == [80, 56, 40, 80, 80]
    assert "The time of 2 submissions is not known" in done.stderr and "either way" in done.stderr


@pytest.mark.parametrize("counts, points", [("last", 0), ("best", 80)])
def test_the_last_or_the_best_resubmission_counts(counts, points):
    (person,) = people(1)
    (student,) = assign(canvas_rows([person]), resubmissions=counts)
    write_zip("first.zip", {canvas_name(person, "d.npy", 1): right(student)})
    write_zip("second.zip", {canvas_name(person, "d.npy", 2): right({"labs": classroom.OTHER})})
    grade(SMALL, "first.zip")
    (found,) = grade(SMALL, "second.zip")[1]["students"]
    assert found["points"] == points and bool(found["review"]) == (counts == "last")


def test_a_grade_set_by_hand_stands_and_new_work_is_shown():
    (student,) = assign([["Ann Lee"]])
    Path("ann-lee.txt").write_text("1 2\n")
    assert "shape of a result" in grade(SMALL, "ann-lee.txt")[1]["students"][0]["review"][0]["text"]
    rows = [["Student", "Lab", "Points", "Comment"], ["Lee, Ann", SMALL, "12,5", "=Très <b>"]]
    Path("course/overrides.csv").write_bytes(as_csv(rows, ";").encode("utf-16"))
    (found,) = grade(SMALL)[1]["students"]
    assert (found["points"], found["set_by"], found["review"]) == (12.5, "hand", [])
    assert read_csv(OUT / "gradebook.csv")[1][2:] == ["12.5", "'=Très <b>"]
    assert "12.5 of 100" in (OUT / "junit.xml").read_text()
    Path("ann-lee.txt").write_bytes(right(student))
    (found,) = grade(SMALL, "ann-lee.txt")[1]["students"]
    assert found["points"] == 12.5 and "Other work has come" in found["review"][0]["text"]


@pytest.mark.parametrize(
    "row, words",
    [
        (["nobody", SMALL, "1"], "is no student's"),
        (["ann-lee", "lab9", "1"], "nor a lab's name"),
        (["ann-lee", SMALL, "800"], "Points takes a number out of 100"),
        (["ann-lee", SMALL, "", "", "2 days"], "no due time"),
    ],
)
def test_a_bad_override_is_named_by_its_line(row, words):
    assign([["Ann Lee"]])
    classroom.override(row)
    said = labgrade("grade", SMALL, "roster.csv", expect=2).stderr
    assert "overrides.csv:2:" in said and words in said
