"""Copied sources. `make bench BENCH=copies` counts the false alarms."""

import shutil
from pathlib import Path

import classroom
import pytest
from classroom import SOLUTIONS, assign, grade, grades

LAB = "point_packing"
OUT = Path("course/grades", LAB)


def test_a_disguised_copy_is_shown_to_the_instructor_and_costs_nothing():
    classroom.need_class_commands()
    if not shutil.which("sim_c++"):
        pytest.skip("SIM is not installed")
    assign([["Ann Lee"], ["Bo Ek"], ["Cy Roy"]])
    own = (SOLUTIONS / "point_packing.cu").read_text()
    Path("in").mkdir()
    Path("in/ann-lee.cu").write_text(own)
    Path("in/bo-ek.cu").write_text(classroom.disguised(own))
    shutil.copy(SOLUTIONS / "sound/packing_atomic_min.cu", "in/cy-roy.cu")
    found = grade(LAB, "in", "--no-sandbox")[1]
    assert grades(found) == [("passed", 100)] * 3
    ann, bo, cy = (" ".join(student["flags"]) for student in found["students"])
    assert ann.endswith("bo-ek") and bo.endswith("ann-lee") and not cy
    page = found["students"][0]["review"][0]["page"]
    assert page in (OUT / "review.html").read_text() and "my_" in (OUT / page).read_text()
    assert "bo-ek" not in (OUT / "feedback/ann-lee.html").read_text()
