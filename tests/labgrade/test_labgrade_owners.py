"""Whose a file is. In doubt it is nobody's, and nobody gets a zero for it."""

from pathlib import Path

import classroom
import pytest
from classroom import SMALL, as_csv, assign, grade, grades, right, write_files, write_zip


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


@pytest.mark.parametrize(
    "name, owners",
    [
        ("Ann_Lee_Smith (1).npy", ["ann-lee-smith"]),
        ("lab3/lab3_ann-lee.npy", ["ann-lee"]),
        ("4104_Li Wei.npy", ["li-wei-2"]),
        ("ann-lee_bob-ray.npy", ["ann-lee", "bob-ray"]),
        ("lab3 Ann Lee&Bob Ray/d.npy", ["ann-lee", "bob-ray"]),
        ("lab3_ann-lee/bob-ray.npy", ["ann-lee", "bob-ray"]),
    ],
)
def test_every_name_in_a_file_s_name_counts(name, owners):
    names = ["Ann Lee", "Ann Lee Smith", "Bob Ray", "Li Wei", "Li Wei"]
    assign([["Name", "ID"], *([each, 4100 + i] for i, each in enumerate(names))])
    write_files({f"in/{name}": "1"})
    found = {s["handle"]: s["status"] for s in grade(SMALL, "in")[1]["students"]}
    status = "failed" if len(owners) == 1 else "ungraded"
    assert found == dict.fromkeys(found, "missing") | dict.fromkeys(owners, status)


def test_a_namesake_who_is_not_on_the_roster_is_somebody_else():
    (ann,) = assign([["First name", "Last name", "Email address"], ["Ann", "Lee", "a1@u.edu"]])
    sheet = [["Identifier", "Full name", "Email address", "Grade"]]
    sheet += [[f"Participant {n}", "Ann Lee", f"a{n}@u.edu", ""] for n in (1, 2)]
    own, other = (f"Ann Lee_{n}_assignsubmission_file_/d.npy" for n in (1, 2))
    write_zip("both.zip", {own: right(ann), other: "1"})
    write_zip("other.zip", {other: "1"})
    Path("sheet.csv").write_text(as_csv(sheet))
    assert grades(grade(SMALL, "both.zip")[1]) == [("ungraded", None)]
    assert grades(grade(SMALL, "other.zip", "--forget")[1]) == [("failed", 0)]
    for words in (["--worksheet=sheet.csv"], []):
        found = grade(SMALL, "other.zip", *words)[1]
        assert grades(found) == [("ungraded", None)] and "namesake" in str(found["unmatched"])
    assert grades(grade(SMALL, "both.zip", "--worksheet=sheet.csv")[1]) == [("passed", 80)]
    filled = classroom.read_csv(f"course/grades/{SMALL}/worksheet.csv")
    assert [row[3] for row in filled[1:]] == ["80", ""]
    Path("times.csv").write_text("Name,Email address,Submitted\nAnn Lee,a2@u.edu,2020-03-01 UTC\n")
    assert not grade(SMALL, "both.zip", "--times=times.csv")[1]["students"][0]["submitted"]


def test_the_name_of_a_student_s_own_archive_or_folder_counts():
    known = assign([["Ann Lee"], ["Bob Ray"], ["Cy Ek"], ["Di Ott"], ["Ed Fox"]])
    for name, student in zip(["ann-lee.zip", "one.zip", "two.zip"], known, strict=False):
        write_zip(name, {"d.npy": right(student)})
    write_files({"di-ott/d.npy": right(known[3]), "ed-fox/d.npy": right(known[4])})
    words = ["ann-lee.zip", "one.zip", "two.zip", "di-ott/", "ed-fox/d.npy"]
    found = grade(SMALL, *words, "--match=one.zip=bob-ray", "--match=two.zip=cy-ek")[1]
    assert grades(found) == [("passed", 80)] * 5
    write_files({"ann-lee/bob-ray.npy": right(known[1])})
    assert grades(grade(SMALL, "ann-lee", "--forget")[1])[1] == ("passed", 80)
    write_zip("ann-lee.zip", {f"{student['handle']}.npy": right(student) for student in known})
    assert grades(grade(SMALL, "ann-lee.zip", "--forget")[1]) == [("passed", 80)] * 5


def test_a_match_without_its_file_is_remembered():
    write_files({"homework.npy": right(assign([["Ann Lee"], ["Bo Ek"]])[0])})
    grade(SMALL, "homework.npy")
    done, found = grade(SMALL, "--match=homework=ann-lee")
    assert "must be given again" in done.stderr and "fits no" not in done.stderr
    assert grades(found) == [("ungraded", None), ("missing", 0)]
    assert grades(grade(SMALL, "homework.npy")[1]) == [("passed", 80), ("missing", 0)]
