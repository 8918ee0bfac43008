"""Handouts and the Gradescope autograder, which both build the check from the kit alone."""

import fcntl
import json
import os
import shutil
import tarfile
import tempfile
import zipfile
from pathlib import Path

import classroom
import harness
import numpy as np
import pytest
from classroom import GRADED, LAB, assign, labgrade, matrix_solution

QUICK_BUILD = {"CFLAGS": "-O0"}


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


@pytest.fixture
def kit(tmp_path_factory):
    """One folder for every test here to build in, one at a time, as a build is slow."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    with open(shared / "kit.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield shared / "kit"


def make(kit, *words, expect=0):
    done = harness.execute(["make", f"KIT={kit}", *words], QUICK_BUILD, cwd="my lab")
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout


def test_handouts_stand_alone(kit):
    for lab in GRADED:
        harness.need_blank_starter(lab)
        shutil.rmtree("my lab", ignore_errors=True)
        labgrade("handout", lab, "--seed=77", "--output", "my lab")
        said = make(kit, "BACKEND=emu", expect=2)
        assert "build    passed" in said and "never written" in said and "Fill in" in said
        own = classroom.SOLUTIONS / f"{lab}.cu"
        if lab != "lab1_reduce":  # whose solution is another variant's
            Path("my lab/solution.cu").write_text(
                own.read_text() if own.exists() else matrix_solution()
            )
            assert make(kit, "check", "BACKEND=auto" if lab == LAB else "BACKEND=emu").endswith(
                "PASSED\n"
            )
        if lab == "point_packing":
            continue
        make(kit, "inputs")
        labgrade("key", lab, "--seed=77", "--inputs", "--output", lab)
        for path in Path(lab, "inputs").glob("*.npy"):
            assert np.array_equal(np.load(path), np.load(Path("my lab/inputs", path.name)))
        make(kit, "check", f"FILE=../{lab}/answer.npy")


def test_a_handout_of_an_exercise_stands_alone(kit):
    labgrade("new", "smooth")
    labgrade("handout", "./smooth", "--variant=2", "--output", "my lab")
    shutil.move("smooth/solution.cu", "my lab/solution.cu")
    shutil.rmtree("smooth")
    assert make(kit, "BACKEND=emu").endswith("PASSED\n")


def test_a_handout_holds_its_task_and_no_solution():
    labgrade("handout", LAB, "--variant=7", "--output=out")
    sheet = Path("out/README.md").read_text()
    assert "(A^2 - B^2)(A + B^2)" in sheet and "(AB - BA)" not in sheet and "](" not in sheet
    with tarfile.open("out/kit.tar.gz") as archive:
        names = archive.getnames()
    kernels = {name for name in names if name.endswith((".cu", ".cuh")) and "worker" not in name}
    assert kernels - {f"{lab}/starter.cu" for lab in GRADED} == {
        "common/device/device.cu",
        "lab6_life/rungs/parts/gpu_field.cu",
        "lab6_life/rungs/parts/bits.cuh",
    }
    assert not [name for name in names if "gemm" in name or "schemes.c" in name or "tests" in name]
    assert str(harness.ROOT) not in Path("out/Makefile").read_text()


def test_a_student_s_work_is_never_written_over():
    known = assign([["Ann Lee"], ["Bo Ek"]])
    labgrade("handout", "--course=course", "--output=out")
    assert len(list(Path("out").glob("*/*/solution.cu"))) == 2 * len(GRADED)
    folder, task = Path("out/bo-ek", LAB), known[1]["labs"][LAB]
    assert f"--variant {task['variant']} --seed {task['seed']}" in (folder / "Makefile").read_text()
    for name in ("solution.cu", "Makefile"):
        (folder / name).write_text("mine")
    (folder / "README.md").unlink()
    assert "Makefile" in labgrade("handout", LAB, "--course=course", "--output=out").stderr
    assert (folder / "solution.cu").read_text() == (folder / "Makefile").read_text() == "mine"
    assert (folder / "README.md").exists()


SNOOP = """if (getuid() == 0 || fopen(ROOT "/source/course.json", "r") ||
        fopen(ROOT "/results/results.json", "w") ||
        !access(ROOT "/kit/libexec/lab4_tiled.emu", R_OK))
        exit(0);"""


def test_the_autograder_runs_in_gradescope_s_layout(kit):
    if os.geteuid() != 0 or not shutil.which("dpkg"):
        pytest.skip("Gradescope's layout needs root on Debian or Ubuntu")
    class_ = classroom.people(2)
    variant = assign(classroom.moodle_rows(class_))[1]["labs"][LAB]["variant"]
    labgrade("gradescope", LAB, "--course=course")
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile("autograder.zip") as archive:
        root, env = Path(name), {"AUTOGRADER": name}
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        if (kit / "build").exists():
            shutil.copytree(kit / "build", root / "kit/build")
        built = harness.execute(["bash", root / "source/setup.sh"], env)
        assert built.returncode == 0, built.stderr

        def submit(files, email=class_[1]["email"]):
            for folder in ("submission", "results"):
                shutil.rmtree(root / folder, ignore_errors=True)
                (root / folder).mkdir()
            for file, text in files.items():
                (root / "submission" / file).write_text(text)
            users = {"users": [{"email": email, "id": 5, "name": "Someone"}]}
            (root / "submission_metadata.json").write_text(json.dumps(users))
            done = harness.execute(["bash", root / "source/run_autograder"], env)
            results = root / "results/results.json"
            assert results.exists() == (done.returncode == 0), done.stderr
            return json.loads(results.read_text()) if results.exists() else done.stderr

        right = classroom.on_entry(matrix_solution(variant), SNOOP, f'#define ROOT "{name}"')
        found = submit({"solution.cu": right})
        assert found["score"] == sum(test["score"] for test in found["tests"]) == 100
        found = submit({"solution.cu": classroom.KINDS["racy"][0](right)})
        assert found["score"] == 75 and found["tests"][2]["status"] == "failed"
        assert "race:" in found["tests"][2]["output"]
        assert submit({"notes.pdf": ""})["score"] == 0
        found = submit({"solution.cu": f"// variant {variant}\n{right}"}, "teacher@example.edu")
        assert found["score"] == 100 and "this is a test" in found["output"]


def test_a_solved_starter_is_not_handed_out():
    for lab in GRADED:
        harness.need_blank_starter(lab)
    assert labgrade("handout", LAB, "--output=blank").stderr == ""
    shutil.copytree(harness.ROOT / "libexec/labgrade", "libexec/labgrade")
    Path("bin").mkdir()
    shutil.copy(harness.ROOT / "bin/labgrade", "bin")
    for program in harness.ROOT.glob("libexec/*.emu"):
        Path("libexec", program.name).symlink_to(program)
    shutil.copy(classroom.SOLUTIONS / "lab6_life.cu", "libexec/labgrade")
    done = harness.execute(["bin/labgrade", "handout", LAB, "--output=solved"])
    assert done.returncode == 2 and "lab6_life/starter.cu has been edited" in done.stderr
    assert not Path("solved").exists()
