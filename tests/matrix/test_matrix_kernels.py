"""Every rung of labs 3 and 4 against NumPy."""

import numpy as np
import oracle
import pytest
import scipy.io
from harness import LABS, need_blank_starter, public_matrix, record, records, run

LAB3 = ["textbook", "shared", "fused"]
LAB4 = ["global", "textbook", "strips", "registers", "vectors", "pipelined", "tuned"]
TENSOR = ["mma", "wgmma"]
RUNGS = [("lab3_matmul", rung) for rung in LAB3] + [("lab4_tiled", rung) for rung in LAB4]


@pytest.mark.parametrize("lab, rung", RUNGS)
def test_every_variant(lab, rung):
    width = 32 if lab == "lab3_matmul" else 67
    flags = ["--variant", "all", "--size", width, "--kernel", rung, "--output", "d{variant}.npy"]
    for variant, result in enumerate(records(lab, *flags, "--repeat", 1), 1):
        assert result["problem"]["expression"] == oracle.MATRIX_VARIANTS[variant]["expression"]
        oracle.assert_close(np.load(f"d{variant}.npy"), oracle.variant_result(variant, width))
    assert variant == 25


@pytest.mark.parametrize("lab, rung", RUNGS)
def test_awkward_sizes_are_exact_on_small_integers(lab, rung):
    random = np.random.default_rng(7)
    for width in [1, 2, 31] if lab == "lab3_matmul" else [1, 17, 33, 129, 260, 263]:
        a, b = random.integers(-4, 5, (2, width, width))
        np.save("a.npy", a)
        np.save("b.npy", b)
        files = ["--input-a", "a.npy", "--input-b", "b.npy", "--output", "d.npy"]
        run(lab, "--expr", "AB - 2B", "--kernel", rung, *files)
        assert np.array_equal(np.load("d.npy"), a @ b - 2 * b), width


@pytest.mark.parametrize("tile", [1, 5, 32])
def test_tile(tile):
    flags = ["--size", 41, "--tile", tile, "--kernel", "global,textbook", "--output", "d.npy"]
    assert record("lab4_tiled", *flags)["problem"]["tile"] == tile
    oracle.assert_close(np.load("d.npy"), oracle.variant_result(1, 41))


@pytest.mark.parametrize("lab, width", [("lab3_matmul", 19), ("lab4_tiled", 131)])
def test_shuffled_schedules_on_the_emulator(lab, width):
    for seed in "12":
        result = record(lab, "--backend", "emu", "--size", width, env={"CUEMU_SHUFFLE": seed})
        assert result["passed"] and result["backend"] == "emu"


@pytest.mark.parametrize("lab, rungs", [("lab3_matmul", LAB3), ("lab4_tiled", LAB4)])
def test_defaults(lab, rungs):
    result = record(lab)
    assert result["problem"]["size"] == (32 if lab == "lab3_matmul" else 500)
    assert [each["kernel"] for each in result["runs"] if each["kernel"] not in TENSOR] == rungs
    for each in (each for each in result["runs"] if "skipped" not in each):
        assert 0 < each["error"] <= each["tolerance"]
        assert 0 < each["kernel_ms"] <= each["total_ms"]
        assert ("speedup" in each) == (result["backend"] == "gpu")


@pytest.mark.parametrize(
    "variant, corners",
    [
        (1, [-20.468235004, -0.343099301314]),
        (6, [-9.08710013025, -12.5699578526]),
        (15, [-239917.500481, -234090.814646]),
        (24, [-2.60125762184, 5048.97106286]),
    ],
)
def test_published_values(variant, corners):
    expected = oracle.variant_result(variant, 32)
    assert [expected[0, 1], expected[31, 0]] == pytest.approx(corners, rel=1e-10)
    run("lab3_matmul", "--variant", variant, "--output", "d.npy")
    d = np.load("d.npy")
    assert [d[0, 1], d[31, 0]] == pytest.approx(corners, abs=2e-6 * oracle.typical(expected))


def test_inputs_follow_the_seed_and_range():
    seed = 2**64 - 1
    run("lab3_matmul", "--seed", seed, "--range=-3:0.5", "--size", 5, "--save-input", "in/deep")
    for name, expected in zip("ab", oracle.matrices(1, 5, seed, (-3, 0.5)), strict=True):
        assert np.array_equal(np.load(f"in/deep/{name}.npy"), expected)
        assert np.array_equal(np.loadtxt(f"in/deep/{name}.txt", np.float32), expected)


@pytest.mark.parametrize("limits", ["1:1", "0.1:0.1", "1000:1000.01", "0:0", "-1e-20:1e-20"])
def test_near_constant_and_tiny_ranges(limits):
    flags = ["--variant", "all", "--size", 90, "--kernel", "registers", "--repeat", 1]
    assert all(each["passed"] for each in records("lab4_tiled", *flags, "--range", limits))


@pytest.mark.parametrize("lab", LABS)
def test_an_untouched_starter_fails_helpfully(lab):
    need_blank_starter(lab)
    done = run(lab, "--kernel", "starter", "--size", 20, "--output", "d.npy", expect=1)
    assert "never written" in done.stdout
    assert "d.npy is not written" in done.stderr


def test_public_matrix():
    path = public_matrix("494_bus.mtx")
    files = ["--input-a", path, "--input-b", path, "--output", "d.npy", "--report", "d.html"]
    result = record("lab4_tiled", "--expr", "A^2 - 3AB", "--kernel", "tuned", *files)
    assert result["result"]["error_model"] == "worst-case"
    a = scipy.io.mmread(path).toarray()
    assert np.all(np.abs(np.load("d.npy") + 2 * a @ a) <= 1e-5 * np.abs(a) @ np.abs(a))


@pytest.mark.parametrize("width", [1024, 2051])
def test_large_tiles_on_a_gpu(gpu, width):
    result = record("lab4_tiled", "--variant", 6, "--size", width, "--output", "d.npy")
    assert set(result["result"]["gain"]) - {"wgmma"} == {*LAB4[1:], "mma"}
    oracle.assert_close(np.load("d.npy"), oracle.variant_result(6, width))


def test_every_variant_at_the_default_size_on_a_gpu(gpu):
    results = records("lab4_tiled", "--variant", "all", "--repeat", 1)
    assert [each["passed"] for each in results] == [True] * 25
