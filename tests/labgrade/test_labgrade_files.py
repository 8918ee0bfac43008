"""Which of a student's files is graded, and which go with it."""

import os
from pathlib import Path

import classroom
import pytest
from classroom import (
    SMALL,
    assign,
    canvas_name,
    canvas_rows,
    grade,
    people,
    reviews,
    write_files,
    write_zip,
)


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


SOLVE = "int solve() {}\n"


def chosen(*paths):
    """The first student's record. With no compiler in reach, the files are only sorted."""
    bare = {"PATH": os.getcwd()}
    return grade(SMALL, *paths, "--no-sandbox", env=bare, expect=3)[1]["students"][0]


def companions(student):
    folder, sources = Path("course/grades", SMALL, ".sources"), student["attempts"][0]["sources"]
    return {each["name"]: (folder / each["copy"]).read_text() for each in sources[1:]}


def upload_to_canvas(files):
    (person,) = people(1)
    assign(canvas_rows([person]))
    numbered = enumerate(files.items(), 500)
    write_files({f"in/{canvas_name(person, name, n)}": text for n, (name, text) in numbered})


def test_a_header_is_not_taken_for_another():
    wanted = {"utils.h": "a", "cuda_utils.h": "b", "tile.h": "c", "tile-2.h": "d", "side.h": "e"}
    source = "".join(f'#include "{name}"\n' for name in wanted) + SOLVE
    more = {"side.h": "older", "side-1.h": "e", "my_side.h": "f"}
    upload_to_canvas({"solution.cu": source, **wanted, **more})
    assert wanted.items() <= companions(chosen("in")).items()


@pytest.mark.parametrize("name", ["choices-1.txt", "stone-ada_choices.txt"])
def test_a_renamed_file_of_choices_goes_with_the_solution(name):
    upload_to_canvas({"solution.cu": SOLVE, "my_choices.txt": "older", name: "--rule B36/S23"})
    assert companions(chosen("in")) == {"choices.txt": "--rule B36/S23"}


@pytest.mark.parametrize(
    "meant, other",
    [
        ("ann-lee/solution.cu", "ann-lee/solution-old.cu"),
        ("ann-lee/solution.cu", "ann-lee/backup/solution.cu"),
        ("ann-lee.cu", "ann-lee-old.cu"),
    ],
)
def test_a_copy_does_not_take_the_solution_s_place(meant, other):
    assign([["Ann Lee"]])
    write_files({f"in/{meant}": SOLVE, f"in/{other}": SOLVE})
    assert chosen("in")["file"] == meant


def test_a_source_that_was_not_run_is_named_if_the_graded_one_fails():
    upload_to_canvas({"solution.cu": f'#include "absent.h"\n{SOLVE}', "solution-new.cu": SOLVE})
    (found,) = grade(SMALL, "in", "--no-sandbox")[1]["students"]
    assert "solution-new.cu has a solve too" in reviews(found)


def test_another_lab_s_work_is_not_graded():
    assign([["Ann Lee"], ["Bob Ray"]])
    write_files({"in/ann-lee/lab1_reduce.cu": SOLVE, "in/ann-lee/my_own_kernels.cu": SOLVE})
    write_zip("in/bob-ray_lab1_reduce.tar-1.gz", {"solution.cu": SOLVE})
    assert chosen("in")["file"] == "ann-lee/my_own_kernels.cu"
    bob = classroom.results(SMALL)["students"][1]
    assert (bob["file"], bob["points"]) == (None, None) and "for this lab" in reviews(bob)


def test_an_archive_that_lies_too_deep_is_refused_as_such():
    assign([["Ann Lee"]])
    write_files({"in/.keep": ""})
    write_zip("in/all.zip", {"ann-lee.tar.gz": "never opened"})
    (found,) = grade(SMALL, "in")[1]["students"]
    assert found["status"] == "ungraded" and "too deep" in found["summary"]
