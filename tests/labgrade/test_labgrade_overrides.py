"""What is written in overrides.csv is read as it was meant, or is refused."""

from pathlib import Path

import classroom
import pytest
from classroom import SMALL, assign, grade, labgrade, write_files


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


def write_overrides(*lines):
    Path("course/overrides.csv").write_text("\n".join(lines) + "\n")


@pytest.mark.parametrize("comment", ['"Tiles" are right', '"Tiles are right'])
def test_a_stray_quotation_mark_swallows_no_row(comment):
    assign([["Ann Lee"], ["Bob Ray"]])
    rows = [f"ann-lee,{SMALL},85,{comment}", f'bob-ray,{SMALL},70,"Late, but ill"']
    write_overrides("Student,Lab,Points,Comment", *rows)
    assert "overrides.csv:2: a quotation" in labgrade("grade", SMALL, "roster.csv", expect=2).stderr


def test_quotation_marks_inside_a_cell_are_text():
    assign([["Ann Lee"], ["Bob Ray"]])
    rows = [f'ann-lee;{SMALL};85;5" by 5"', f'bob-ray;{SMALL};70; """Tiles"" are\nright" ']
    write_overrides('# 1", or more', "Student;Lab;Points;Comment", *rows)
    found = grade(SMALL, "roster.csv")[1]["students"]
    assert [student["comment"] for student in found] == ['5" by 5"', '"Tiles" are right']


def test_an_extension_only_adds_time_and_days_follow_the_clock():
    known = assign([["Ann Lee"], ["Bob Ray"], ["Cy Ek"], ["Di Ott"]], late_per_day=10)
    with Path("course/rubric.txt").open("a") as rubric:
        rubric.write(f"[{SMALL}]\ndue = 2020-10-23 23:59 Europe/Berlin\n")
    write_files({f"in/{student['handle']}.txt": "1" for student in known})
    classroom.override(
        ["ann-lee", SMALL, "", "", "3 days", "2020-10-26 23:30"],
        ["bob-ray", "all", "", "", "2020-10-10"],
        ["bob-ray", SMALL, "", "", "", "2020-10-20"],
        ["cy-ek", SMALL, "", "", "2019-10-30", "2020-10-20"],
        ["di-ott", SMALL, "", "", "", "2020-10-25 23:30"],
    )
    done, found = grade(SMALL, "in")
    assert [student["penalty"] for student in found["students"]] == [0, 0, 0, 20]
    assert done.stderr.count("ends before its lab is due") == 1
    assert grade("lab1_reduce", "in")[1]["students"][1]["due"] is None
