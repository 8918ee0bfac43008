"""An instructor's own exercises: new, test, and the commands that take one for a lab."""

import json
import shutil
import zipfile
from pathlib import Path

import classroom
import numpy as np
import pytest
from classroom import change, labgrade
from samples import judge

EXAMPLES = ["histogram", "convolution", "sparse_product"]

SETTINGS = "title = Doubling\nsize = --n 3000\n"
REFERENCE = """void reference(int n, const float x[n], float y[n]) {
    for (int i = 0; i < n; i++) y[i] = 2 * x[i];
}
"""
MODEL = """__global__ void twice(int n, const float *x, float *y) {
    int i = blockIdx.x * 32 + threadIdx.x;
    if (i < n) y[i] = x[i] + x[i]; // SOLUTION
}
extern "C" int solve(int n, const float *x, float *y) {
    twice<<<(n + 31) / 32, 32>>>(n, x, y);
    return cudaGetLastError();
}
"""


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


def write_exercise(settings=SETTINGS, reference=REFERENCE, model=MODEL, sheet="Double it."):
    Path("own").mkdir()
    files = {"settings.txt": settings, "reference.c": reference, "solution.cu": model}
    for name, text in {**files, "README.md": sheet}.items():
        Path("own", name).write_text(text)


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_is_short_and_its_model_passes(example):
    labgrade("new", "mine", "--from", example)
    assert sum(len(path.read_text().splitlines()) for path in Path("mine").iterdir()) < 100
    found = judge("./mine", "mine/solution.cu")
    assert found["share"] == 1 and not found["flags"] and found["lab"] == "mine"


def test_new_replaces_nothing():
    write_exercise()
    assert "exists already" in labgrade("new", "own", expect=2).stderr
    assert "another lab" in labgrade("new", "lab4_tiled", expect=2).stderr
    assert Path("own/solution.cu").read_text() == MODEL


def test_a_handout_judges_without_the_model_the_reference_or_the_hidden_trials():
    labgrade("new", "smooth")
    labgrade("handout", "./smooth", "--variant=2", "--output=out")
    everything = b"".join(p.read_bytes() for p in Path("out").rglob("*") if p.is_file())
    for secret in (b"__syncthreads", b"8191", b"double sum", b"RADIUS 3"):
        assert secret not in everything
    assert "RADIUS=5" in Path("out/README.md").read_text()
    model = Path("smooth/solution.cu").read_text()
    shutil.rmtree("smooth")
    Path("out/solution.cu").write_text(model)
    assert judge("out/.task/smooth", "out/solution.cu")["passed"]
    Path("out/solution.cu").write_text(change(model, "sum / (", "-sum / ("))
    assert 0.2 < judge("out/.task/smooth", "out/solution.cu")["share"] < 0.85


def test_weak_trials_and_a_tight_tolerance_are_named():
    trials = "trial = --n 32\nchecked = --n 32\nlarge = --n 64\nmeasured = --n 64\ntolerance = 1e-9"
    write_exercise(
        SETTINGS + trials,
        change(REFERENCE, "2 * x[i]", "3 * x[i]"),
        change(MODEL, "x[i] + x[i]", "3 * x[i]"),
    )
    said = labgrade("test", "own", "--backend=emu", expect=1).stdout
    assert "The model passes" in said and "The starter builds and fails" in said
    assert "solution.cu:3 with a guard removed still passes" in said
    assert "solution.cu:3 with an index off by one is caught" in said
    assert "tolerance of 1e-09 is too tight" in said and "NOT READY" in said


@pytest.mark.parametrize(
    "files, words",
    [
        ({"settings": SETTINGS + "tolerence = 1"}, "settings.txt:3: there is no setting"),
        ({"settings": SETTINGS + "tolerance = 1,5"}, "settings.txt:3: '1,5' is not a number"),
        ({"settings": SETTINGS + "\ntrial = --m 3"}, "settings.txt:4: '--m' must be"),
        ({"settings": "title = A\r\n\r\nsize = --n 9\rsize"}, "settings.txt:4: expected KEY"),
        ({"settings": SETTINGS + "trial = --n 2.5"}, "settings.txt:3: n must be an integer"),
        ({"settings": SETTINGS + "size = --n 1"}, "settings.txt:3: line 2 has set size"),
        ({"settings": SETTINGS + "method = speed > 3"}, "settings.txt:3: a term must be"),
        ({"settings": SETTINGS + "partial = 200"}, "settings.txt:3: '200' is not a number"),
        ({"settings": SETTINGS + "variants = 1-2\n[variants 3]"}, "settings.txt:4: this heading"),
        ({"settings": "title = A\nsize ="}, "settings.txt:2: size must give --n"),
        ({"settings": "title = A"}, "'size' is missing"),
        ({"reference": "\nvoid reference(int n, float *y) {}"}, "reference.c:2: 'float *y' must"),
        ({"reference": change(REFERENCE, "2 * x", "2 x")}, "reference.c:2:"),
        ({"model": change(MODEL, "// SOLUTION", "// BEGIN SOLUTION")}, "solution.cu:3: this BEGIN"),
        ({"model": change(MODEL, "// SOLUTION", "// MY SOLUTION")}, "solution.cu:3: a mark is"),
        ({"model": change(MODEL, "// SOLUTION", "")}, "marks no line to cut"),
        ({"sheet": "if (i < n) y[i] = x[i]+x[i];"}, "README.md still holds the lines"),
        ({"settings": SETTINGS + "hidden = --n 77", "sheet": "Try --n 77."}, "the hidden trial"),
        (
            {"model": change(MODEL, "// SOLUTION", "\n__threadfence_block(); // SOLUTION")},
            "right already",
        ),
    ],
)
def test_a_mistake_or_a_leak_is_named_and_no_handout_is_written(files, words):
    write_exercise(**files)
    assert words in labgrade("handout", "./own", "--output=out", expect=2).stderr
    assert not Path("out").exists()


def test_no_handout_is_written_around_the_model():
    write_exercise()
    for output in ("own", "."):
        assert "itself" in labgrade("handout", "own", "--output", output, expect=2).stderr


def test_arrays_of_every_kind_go_in_and_out():
    head = "int n, double by, const short a[n][2][3], const double b[n], int64_t c[n], double d[1]"
    write_exercise(
        "title = Kinds\nsize = --n 100 --by 0.25\ntolerance = 1e-12\n",
        f"""#include <stdint.h>
        void reference({head}) {{
            for (int i = 0; i < n; i++) c[i] = n == 1 ? -1 : -a[i][1][2], d[0] += by * b[i];
        }}""",
        """__global__ void k(int n, double by, const short *a, const double *b,
                long *c, double *d) {
            int i = blockIdx.x;
            c[i] = n == 1 ? -1 : -a[6 * i + 5], atomicAdd(d, by * b[i]); // SOLUTION
        }
        extern "C" int solve(int n, double by, const short *a, const double *b,
                long *c, double *d) {
            cudaMemset(d, 0, sizeof *d);
            k<<<n, 1>>>(n, by, a, b, c, d);
            return 0;
        }""",
    )
    assert judge("own", "own/solution.cu")["passed"]
    labgrade("key", "own", "--inputs", "--seed=9")
    a, b = np.load("key/inputs/a.npy"), np.load("key/inputs/b.npy")
    assert np.array_equal(np.load("key/answer.npy"), -a.reshape(100, 2, 3)[:, 1, 2])
    assert np.load("key/answer.d.npy") == pytest.approx(b.sum() / 4)
    model = Path("own/solution.cu").read_text()
    Path("wrong.cu").write_text(change(model, "by * b[i]", "(float)(by * b[i])"))
    assert "In d:" in judge("own", "wrong.cu")["stages"]["results"]["detail"]


def test_a_course_takes_an_exercise_as_it_takes_a_lab():
    variants = "variants = 1-2\ncorrect = 8\nchecker = 2\nhidden = --n 77\n"
    write_exercise(SETTINGS + variants)
    before = classroom.assign([["Ann Lee"], ["Bo Ek"]])
    labgrade("assign", "roster.csv", "./own")
    after = classroom.students()
    assert {student["labs"].pop("own")["variant"] for student in after} == {1, 2}
    assert after == before
    Path("in").mkdir()
    Path("in/ann-lee.cu").write_text(MODEL)
    Path("in/bo-ek.cu").write_text(change(MODEL, "i < n", "i < n && n != 77"))
    env = classroom.with_a_stand_in_for_slurm()
    labgrade("grade", "own", "in", "--slurm", "--jobs=1", "--no-sandbox", env=env)
    (_, full), (status, points) = classroom.grades(classroom.results("own"))
    assert full == 10 and status == "failed" and 2 < points < 8.5

    labgrade("gradescope", "./own", "--course=course")
    with zipfile.ZipFile("autograder.zip") as archive:
        assert "--n 77" in archive.read("exercises/own/settings.txt").decode()
    labgrade("totals")
    assert classroom.read_csv("course/totals/totals.csv")[1][2:4] == ["10", "100"]
    shutil.move("own", "elsewhere")
    assert "exercises.txt" in labgrade("totals", expect=2).stderr
    assert "is not at" in labgrade("assign", "roster.csv").stderr
    assert "own" in json.loads(Path("course/course.json").read_text())["students"][0]["labs"]


def test_the_model_sets_the_pace_on_a_gpu(gpu):
    write_exercise(SETTINGS + "speed = 20\n")
    found = judge("own", "own/solution.cu", backend="gpu")
    assert found["passed"] and found["rung_ms"]["model"] > 0
