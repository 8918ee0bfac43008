"""What a later run makes of an earlier one: new files, new exports and edits of the course."""

import json
from pathlib import Path

import classroom
import pytest
from classroom import SMALL, as_csv, assign, grade, grades, labgrade, reviews, right, write_files


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


def test_an_export_after_a_worksheet_keeps_its_grades():
    def export(*held):
        titles = ["First name", "Last name", "Email address", f"Assignment: {SMALL} (Real)"]
        return assign(
            [titles, ["Ann", "Lee", "a@u.edu", held[0]], ["Bo", "Ek", "b@u.edu", held[1]]]
        )

    sheet = [["Identifier", "Full name", "Email address", "Grade", "Maximum Grade"]]
    sheet += [["1", "Ann Lee", "a@u.edu", "", "10"], ["2", "Bo Ek", "b@u.edu", "5", "10"]]
    write_files({"ann-lee.npy": right(export("-", "-")[0]), "sheet.csv": as_csv(sheet)})
    found = grade(SMALL, "ann-lee.npy", "--worksheet=sheet.csv")[1]
    assert grades(found) == [("passed", 80), ("graded", 50)]
    export("9.50", "8.80")
    assert grades(grade(SMALL)[1]) == [("passed", 95), ("graded", 88)]
    assert len(classroom.read_csv(f"course/grades/{SMALL}/gradebook.csv")) == 1
    assert grades(grade(SMALL, "--worksheet=sheet.csv")[1])[0] == ("passed", 95)


@pytest.mark.parametrize("flag", ["", "--late="])
def test_later_notes_do_not_replace_the_work(flag):
    (ann,) = assign([["Ann Lee"]])
    write_files({"ann-lee.npy": right(ann), "ann-lee_notes.txt": "Sorry, I forgot my notes."})
    for words in (["ann-lee.npy"], [f"{flag}ann-lee_notes.txt"], [], ["ann-lee.npy"]):
        assert grades(grade(SMALL, *words)[1]) == [("passed", 80)]
    assert "ann-lee_notes.txt came apart" in reviews(classroom.results(SMALL)["students"][0])


def test_a_later_file_that_is_no_work_is_shown_until_it_is_settled():
    (ann,) = assign([["Ann Lee"]])
    write_files({"in/ann-lee.npy": right(ann), "in/ann-lee/Makefile": "", "ann-lee.pdf": ""})
    write_files({"one/ann-lee.cc": "", "two/ann-lee_side.h": ""})

    def review(*words):
        return reviews(grade(SMALL, *words)[1]["students"][0])

    assert not review("in", "ann-lee.pdf")
    assert "ann-lee.cc came apart" in review("--late=one") and review()
    classroom.override(["ann-lee", SMALL, "ok"])
    assert not review()
    assert "Other work has come" in review("two")


def edit_course(change):
    course = json.loads(Path("course/course.json").read_text())
    change(course["students"][0])
    Path("course/course.json").write_text(json.dumps(course))


def test_a_new_handle_loses_no_grade():
    write_files({"ann-lee.npy": right(assign([["Ann Lee"]])[0])})
    before = grade(SMALL, "ann-lee.npy")[1]
    edit_course(lambda student: student.update(handle="lee-ann"))
    for words in (["grade", SMALL], ["totals"]):
        assert "now calls lee-ann" in labgrade(*words, expect=2).stderr
    assert classroom.results(SMALL) == before
    assert grades(grade(SMALL, "ann-lee.npy", "--forget")[1]) == [("passed", 80)]


def test_a_verdict_does_not_outlive_its_task():
    (ann,) = assign([["Ann Lee"]])
    write_files({"ann-lee.npy": right(ann)})
    grade(SMALL, "ann-lee.npy")
    own = ann["labs"][SMALL]
    for task in ({**own, "variant": own["variant"] % 25 + 1}, {**own, "seed": 5}):
        edit_course(lambda student, task=task: student["labs"].update({SMALL: task}))
        (found,) = grade(SMALL)[1]["students"]
        assert found["points"] is None and "must be given again" in reviews(found)
    edit_course(lambda student: student["labs"].update({SMALL: own}))
    assert grades(grade(SMALL)[1]) == [("passed", 80)]
    classroom.set_rubric(result_flags="--size 5")
    for _ in range(2):
        assert grades(grade(SMALL)[1]) == [("ungraded", None)]
    assert grades(grade(SMALL, "ann-lee.npy")[1]) == [("failed", 0)]


def test_a_failure_does_not_outlive_its_limits():
    assign([["Ann Lee"]])
    write_files({"ann-lee.cu": '#include "absent.h"\n'})
    assert grades(grade(SMALL, "ann-lee.cu", "--no-sandbox")[1]) == [("failed", 0)]
    classroom.set_rubric(memory=2048)
    assert grades(grade(SMALL)[1]) == [("ungraded", None)]
