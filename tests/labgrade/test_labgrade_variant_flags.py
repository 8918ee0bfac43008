"""A rubric's flags for one variant reach every way of grading."""

import json
import os
from pathlib import Path

import classroom
import pytest
from classroom import (
    SMALL,
    assign,
    grade,
    grades,
    labgrade,
    read_csv,
    right,
    write_zip,
)

OUT = Path("course/grades", SMALL)


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


def give_a_variant_its_own_size(student, more=""):
    with Path("course/rubric.txt").open("a") as rubric:
        rubric.write(f"[{SMALL}]\n{more}variant_{student['labs'][SMALL]['variant']} = --size 5\n")
    return classroom.result_file(student, SMALL, 5)


def test_flags_for_one_variant_and_a_title_with_a_hash():
    known = assign([["Иван Щукин"], ["Bo Ek"]])
    assert known[0]["handle"] == "ivan-shchukin"
    small = give_a_variant_its_own_size(known[0], "column = Lab #3 # a comment\n")
    write_zip("all.zip", {"ivan-shchukin.npy": small, "bo-ek.npy": right(known[1])})
    assert grades(grade(SMALL, "all.zip")[1]) == [("passed", 80)] * 2
    assert read_csv(OUT / "gradebook.csv")[0][-1] == "Lab #3"


def test_flags_for_one_variant_reach_slurm_s_nodes():
    Path("ann-lee.npy").write_bytes(give_a_variant_its_own_size(assign([["Ann Lee"]])[0]))
    env = classroom.with_a_stand_in_for_slurm()
    assert grades(grade(SMALL, "ann-lee.npy", "--slurm", env=env)[1]) == [("passed", 80)]


def test_flags_for_one_variant_reach_the_autograder():
    if os.geteuid() != 0:
        pytest.skip("the autograder starts as root")
    small = give_a_variant_its_own_size(assign([["Ann Lee"]])[0])
    Path("course").rename("source")
    for folder in ("submission", "results"):
        Path(folder).mkdir()
    Path("submission/d.npy").write_bytes(small)
    Path("submission_metadata.json").write_text('{"users": [{"name": "Ann Lee"}]}')
    labgrade("autograde", SMALL, ".")
    assert json.loads(Path("results/results.json").read_text())["score"] == 80


def test_new_flags_for_a_variant_renew_the_search_for_copies():
    known = assign([["Ann Lee"], ["Bo Ek"]])
    Path("bo-ek.npy").write_bytes(classroom.result_file(known[0], SMALL, 5))
    assert not grade(SMALL, "bo-ek.npy")[1]["students"][1]["flags"]
    give_a_variant_its_own_size(known[0])
    assert grade(SMALL, "bo-ek.npy")[1]["students"][1]["flags"][0].endswith("ann-lee")
