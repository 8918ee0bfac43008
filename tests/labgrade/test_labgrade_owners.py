"""Whose a file is. In doubt it is nobody's, and nobody gets a zero for it."""

from pathlib import Path

import classroom
import pytest
from classroom import as_csv, assign, grade, grades, write_files, write_zip

SMALL = "lab3_matmul"


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


def right(student):
    return classroom.result_file(student, SMALL, 32)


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
