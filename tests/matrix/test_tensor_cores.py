"""Lab 4 and the inverse on tensor cores. cuda/gemm_tensor.cu tests the product from inside."""

import numpy as np
import oracle
import pytest
import scipy.io
from harness import ROOT, execute, public_matrix, record, records, run

LAB = "lab4_tiled"


def multiply(a, b, rung):
    np.save("a.npy", a.astype("float32"))
    np.save("b.npy", b.astype("float32"))
    files = ["--input-a", "a.npy", "--input-b", "b.npy", "--output", "d.npy"]
    run(LAB, "--expr", "AB", "--kernel", rung, "--repeat", 1, *files)
    return np.load("d.npy")


def test_the_emulator_skips_them_and_says_why():
    runs = record(LAB, "--backend", "emu", "--size", 257, "--kernel", "mma,wgmma,tuned")["runs"]
    assert ["needs a GPU" in each.get("skipped", "") for each in runs] == [True, True, False]
    done = run(LAB, "--backend", "emu", "--kernel", "mma", "--size", 9, expect=3)
    assert "needs a GPU" in done.stdout + done.stderr


def test_a_short_sum_is_left_to_the_fp32_units(gpu):
    runs = record(LAB, "--size", 255, "--kernel", "mma,tuned")["runs"]
    assert "below W = 256" in runs[0]["skipped"] and runs[1]["passed"]


@pytest.mark.parametrize("width", [256, 1031])
def test_every_variant(gpu, width):
    flags = ["--variant", "all", "--size", width, "--repeat", 1, "--reference", "blas"]
    results = records(LAB, *flags, "--kernel", "mma,wgmma,tuned", "--output", "d{variant}.npy")
    assert [each["runs"][0]["passed"] and each["passed"] for each in results] == [True] * 25
    for variant in [4, 10, 18]:
        oracle.assert_close(np.load(f"d{variant}.npy"), oracle.variant_result(variant, width))


def test_a_bias_does_not_grow_through_a_power(gpu):
    flags = ["--expr", "A^16", "--range", "0:0.01", "--size", 256, "--kernel", "mma,wgmma"]
    assert record(LAB, *flags)["runs"][0]["passed"]


def test_the_error_is_below_that_of_the_fp32_units(gpu):
    a, b = np.random.default_rng(1).random((2, 1025, 1025), "float32")
    exact = a.astype(float) @ b
    ours, of_fp32 = (np.linalg.norm(multiply(a, b, way) - exact) for way in ["mma", "pipelined"])
    assert ours < 0.6 * of_fp32


def test_values_that_span_many_exponents(gpu):
    random = np.random.default_rng(2)
    scales = 2.0 ** random.integers(-60, 60, 769)
    a, b = random.uniform(-1, 1, (2, 769, 769)).astype("float32")
    a, b = a * scales, b / scales[:, None]
    assert np.all(np.abs(multiply(a, b, "tuned") - a @ b) <= 1e-6 * np.abs(a) @ np.abs(b))


@pytest.mark.parametrize("arch", [75, 80])
def test_the_code_for_older_cards(gpu, tmp_path, arch):
    """A newer card runs it from its PTX."""
    card = record("lab2_device", "--size", 1)["result"]["devices"][0]
    if float(card["compute_capability"]) < arch / 10:
        pytest.skip(f"this card cannot run code for sm_{arch}")
    program = tmp_path / "build/tests/gemm_tensor.gpu"
    built = execute(["make", "-j4", "-C", ROOT, f"OUT_DIR={tmp_path}/", f"ARCH={arch}", program])
    assert built.returncode == 0, built.stderr
    done = execute([program])
    assert done.returncode == 0 and done.stdout.startswith("mma: tested"), done.stdout + done.stderr


def test_a_public_matrix(gpu):
    a = scipy.io.mmread(public_matrix("494_bus.mtx")).toarray()
    assert np.all(np.abs(multiply(a, a, "mma") - a @ a) <= 1e-6 * np.abs(a) @ np.abs(a))


@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_the_inverse_with_look_ahead(gpu, precision):
    flags = ["--size", 2311, "--precision", precision, "--kernel", "tuned", "--output", "x.npy"]
    run("matinv_gj", *flags, "--save-input", "in")
    a, x = np.load("in/a.npy").astype(float), np.load("x.npy")
    bound = np.finfo(x.dtype).eps * np.linalg.norm(x) * np.linalg.norm(a)
    assert np.linalg.norm(x @ a - np.eye(2311)) < 10 * bound
