"""What is written in overrides.csv is read as it was meant, or is refused."""

from pathlib import Path

import classroom
import pytest
from classroom import assign, grade, labgrade, write_files

SMALL = "lab3_matmul"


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
    rows = [f'ann-lee;{SMALL};85;A 5" tile', f'bob-ray;{SMALL};70; """Tiles"" are\nright" ']
    write_overrides('# 1", or more', "Student;Lab;Points;Comment", *rows)
    found = grade(SMALL, "roster.csv")[1]["students"]
    assert [student["comment"] for student in found] == ['A 5" tile', '"Tiles" are right']
