"""Handouts and the Gradescope autograder, which both build the check from the kit alone."""

import json
import os
import re
import shlex
import shutil
import tarfile
import tempfile
import zipfile
from pathlib import Path

import classroom
import harness
import numpy as np
import pytest
import screen
from classroom import GRADED, LAB, assign, labgrade, matrix_solution


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


@pytest.fixture
def kit(tmp_path_factory):
    """The tests that one worker runs share a build."""
    return tmp_path_factory.getbasetemp() / "kit"


def make(kit, *words, expect=0, **options):
    done = harness.execute(["make", f"KIT={kit}", *words], cwd="my lab", **options)
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout


def test_handouts_stand_alone(kit):
    for lab in GRADED:
        harness.need_blank_starter(lab)
        shutil.rmtree("my lab", ignore_errors=True)
        labgrade("handout", lab, "--seed=77", "--output", "my lab")
        assert "never written" in make(kit, "run", "BACKEND=emu", expect=2)
        own = classroom.SOLUTIONS / f"{lab}.cu"
        if lab != "lab1_reduce":  # whose solution is another variant's
            Path("my lab/solution.cu").write_text(
                own.read_text() if own.exists() else matrix_solution()
            )
            assert "RIGHT" in make(kit, "picture", "SIZE=5")
            assert Path("my lab/picture.png").read_bytes().startswith(b"\x89PNG")
        if lab == "point_packing":
            continue
        make(kit, "inputs")
        labgrade("key", lab, "--seed=77", "--inputs", "--output", lab)
        for path in Path(lab, "inputs").glob("*.npy"):
            assert np.array_equal(np.load(path), np.load(Path("my lab/inputs", path.name)))
        make(kit, "check", f"FILE=../{lab}/answer.npy")


def test_from_a_mistake_to_a_graded_pack(kit):
    (student,) = assign([["Ann O'Lee $#"]])
    task = student["labs"][LAB]
    labgrade("handout", LAB, "--course=course", "--output=out")
    shutil.move(f"out/{student['handle']}/{LAB}", "my lab")
    right, own = matrix_solution(task["variant"]), Path("my lab/solution.cu")
    own.write_text(classroom.change(right, "__syncthreads(); /* read */", ""))
    replay = shlex.split(make(kit, "BACKEND=emu", expect=2).splitlines()[-1])
    said = make(kit, *replay[1:], expect=2)
    assert replay[:2] == ["make", "run"] and "race:" in said and "WRONG" in said

    Path("my lab/tiles.cuh").write_text(right)
    own.write_text('#include "tiles.cuh"\n')
    rows = make(kit, "run", "SIZE=3", "BACKEND=emu").splitlines()[1:4]
    expected = classroom.oracle.variant_result(task["variant"], 3, seed=task["seed"])
    assert np.loadtxt(rows) == pytest.approx(expected, rel=1e-3)
    profile = make(kit, "profile", "SIZE=16", "CARD=t4")
    assert "tiles.cuh:" in profile and "an estimated" in profile and "T4" in profile

    answers = Path("my lab/answers.md")
    assert "> 1. " in answers.read_text() and "bin/" not in answers.read_text()
    answers.write_text(answers.read_text() + "Ça <b>dépend</b>.\n")
    Path("my lab/report.html").write_text("My own")
    make(kit, "report", expect=2)
    assert Path("my lab/report.html").read_text() == "My own"
    Path("my lab/report.html").unlink()
    said = make(kit, "submit", "BACKEND=emu")
    assert "5 questions have no answer in answers.md" in said
    assert "PASSED" in said and "solution.cu, tiles.cuh and report.html" in said
    found = classroom.grade(LAB, f"my lab/{student['handle']}_{LAB}.tar.gz", "--no-sandbox")[1]
    assert classroom.grades(found) == [("passed", 100)]
    page = Path(
        "course/grades", LAB, "feedback", found["students"][0]["reports"][0]["copy"]
    ).read_text()
    for part in (
        "Lee $#",
        "Ça &#60;b&#62;dépend",
        "<svg",
        "image/png",
        "--size 64",
        "a_tile[ty][k]",
    ):
        assert part in page


def test_a_handout_stops_in_the_student_s_kernel(kit):
    if not shutil.which("gdb"):
        pytest.skip("gdb is not installed")
    labgrade("handout", LAB, "--output", "my lab")
    unguarded = classroom.change(matrix_solution(), classroom.STORE, "c[row * width + col] = sum;")
    Path("my lab/solution.cu").write_text(unguarded)
    said = make(kit, "debug", "SIZE=7", input="continue\nprint width\n")
    assert (
        "thread (0, 0, 0)]" in said and "c[row * width + col] = sum;" in said and "$1 = 7" in said
    )


class Window(screen.Window):
    def __init__(self, display, words):
        super().__init__(display, words[0], [], command=["make", "-C", "my lab", *words[1:]])


@pytest.fixture
def open_window():
    yield from screen.opener("lab5_fractal", Window, "640x480")


def test_a_handout_s_window_shows_the_student_s_own_picture(kit, open_window):
    labgrade("handout", "lab5_fractal", "--variant=2", "--output", "my lab")
    shutil.copy(classroom.SOLUTIONS / "lab5_fractal.cu", "my lab/solution.cu")  # another variant's
    assert "WRONG" in make(kit, "picture", "SIZE=200x160", expect=2)
    picture = harness.read_png("my lab/picture.png")
    window = open_window("lab5_fractal", f"KIT={kit}", "window", "SIZE=200x160")
    screen.until(lambda: np.array_equal(screen.screenshot()[:160, :200], picture))
    window.xdotool("key", "k", "key", "q")
    assert window.process.wait(60) == 0


def test_a_handout_remembers_its_task_and_a_wrong_file_names_its_own():
    labgrade("handout", "lab3_matmul", "--variant=7", "--seed=77", "--output=out")
    for variant in (7, 9):
        own = {"labs": {"lab3_matmul": {"variant": variant, "seed": 77}}}
        Path(f"out/{variant}.npy").write_bytes(classroom.result_file(own, "lab3_matmul", 32))
    assert "variant 7, seed 77" in labgrade("check", "lab3_matmul", "out/7.npy").stderr
    said = labgrade("check", "lab3_matmul", "out/9.npy", expect=1).stdout
    assert "but right for variant 9, seed 77" in said
    said = harness.run("lab3_matmul", "--seed=77", "--verify=out/9.npy", expect=1).stderr
    assert "give --variant 9" in said
    assert "no --seed" in harness.run("lab3_matmul", "--verify=out/9.npy", expect=1).stderr


def test_the_kit_s_objects_serve_only_a_machine_like_their_own():
    toolchain = harness.ROOT / "scripts/toolchain"
    kind, compiler, library = harness.execute([toolchain, "g++"]).stdout.splitlines()
    for lines, fits in [
        ([kind, compiler, library], True),
        ([kind, "9", "glibc 2.9"], True),
        (["another-kind", compiler, library], False),
        ([kind, "100", library], False),
        ([kind, compiler, "glibc 2.100"], False),
    ]:
        Path("made").write_text("\n".join(lines))
        assert bool(harness.execute([toolchain, "g++", "made"]).stdout) == fits


def test_a_handout_of_an_exercise_stands_alone(kit):
    labgrade("new", "smooth")
    labgrade("handout", "./smooth", "--variant=2", "--output", "my lab")
    shutil.move("smooth/solution.cu", "my lab/solution.cu")
    shutil.rmtree("smooth")
    assert make(kit, "BACKEND=emu").endswith("PASSED\n")
    assert "The result has 257 values" in make(kit, "run", "SIZE=257", "BACKEND=emu")


def test_a_handout_holds_its_task_and_no_solution():
    labgrade("handout", LAB, "--variant=7", "--output=out")
    sheet = Path("out/README.md").read_text()
    assert "(A^2 - B^2)(A + B^2)" in sheet and "(AB - BA)" not in sheet and "](" not in sheet
    with tarfile.open("out/kit.tar.gz") as archive:
        names = archive.getnames()
    kernels = {name for name in names if name.endswith((".cu", ".cuh"))}
    kernels = {name for name in kernels if not name.startswith(("labgrade/", "cuemu/"))}
    assert kernels - {f"{lab}/starter.cu" for lab in GRADED} == {
        "common/device/device.cu",
        *(f"lab5_fractal/rungs/{name}" for name in ("paint.cu", "plane.cuh", "complex.cuh")),
        "lab5_fractal/window/sharing.cu",
        "lab6_life/rungs/parts/gpu_field.cu",
        "lab6_life/rungs/parts/bits.cuh",
    }
    built = {name.split("/", 2)[2].removesuffix(".o") for name in names if name.endswith(".o")}
    assert built and built <= set(names)
    for name in built:  # another kind of machine compiles them, with only the kit's headers
        made = next(harness.ROOT.glob(f"build/*/{name}.d"))
        used = {os.path.normpath(word) for word in made.read_text().split()[1:]}
        assert not {
            word for word in used - set(names) if word.startswith(tuple(GRADED)) and word[-1] != ":"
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


def test_the_autograder_runs_in_gradescope_s_layout():
    if os.geteuid() != 0 or not shutil.which("dpkg"):
        pytest.skip("Gradescope's layout needs root on Debian or Ubuntu")
    class_ = classroom.people(2)
    variant = assign(classroom.moodle_rows(class_))[1]["labs"][LAB]["variant"]
    labgrade("gradescope", LAB, "--course=course")
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile("autograder.zip") as archive:
        root, env = Path(name), {"AUTOGRADER": name}
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        packages = re.search(r"packages=\((.*)\)", (root / "source/setup.sh").read_text())[1]
        if harness.execute(["dpkg", "-s", *packages.split()]).returncode != 0:
            pytest.skip("setup.sh would install packages; make setup does that")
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
