"""What runs inside Gradescope, without the build of its kit."""

import json
import os
import shutil
from pathlib import Path

import classroom
import pytest
from classroom import SMALL, assign, labgrade, write_files


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


def autograde(files, name="Ann Lee"):
    if os.geteuid() != 0:
        pytest.skip("the autograder starts as root")
    shutil.copytree("course", "source", dirs_exist_ok=True)
    write_files({f"submission/{file}": content for file, content in files.items()})
    write_files({"submission_metadata.json": json.dumps({"users": [{"name": name}]})})
    Path("results").mkdir(exist_ok=True)
    labgrade("autograde", SMALL, ".")
    return json.loads(Path("results/results.json").read_text())


def test_the_autograder_allows_the_rubric_s_memory():
    if not all(folder.stat().st_mode & 1 for folder in classroom.LABGRADE.parents):
        pytest.skip("a submission runs as nobody, who cannot reach this build")
    assign([["Ann Lee"]], memory=600)
    assert "856 MiB" in labgrade("gradescope", SMALL, "--course=course").stderr
    greedy = """#include <stdlib.h>
        extern "C" int solve() {
            for (;;) *(volatile char *)malloc(4000) = 1;
        }"""
    assert "over 600 MiB" in str(autograde({"solution.cu": greedy}))


def test_a_stranger_gets_no_zero_for_another_task():
    (ann,) = assign([["Ann Lee"]])
    found = autograde({"d.npy": classroom.result_file(ann, SMALL, 32)}, "Annie Lee")
    assert "this is a test" in found["output"]
    assert not any("score" in part for part in [found, *found["tests"]])


def test_a_refused_file_gets_its_reason_and_no_zero():
    assign([["Ann Lee"]])
    found = autograde({"lab.zip": "cut short"})
    assert "lab.zip was refused, because it is not an archive" in found["output"]
    assert "score" not in found
