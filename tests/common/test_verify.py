"""--verify passes every sound float32 order, and fails the answers that students get wrong."""

from pathlib import Path

import numpy as np
import oracle
import pytest
from harness import record, records, run

VARIANTS = range(1, 26)
WIDTHS = [32, 150]


def verdicts(answer, width, *flags, expect):
    for variant in VARIANTS:
        np.save(f"d{variant}.npy", answer(variant))
    flags = ["--variant", "all", "--size", width, "--verify", "d{variant}.npy", *flags]
    return [each["runs"][0] for each in records("lab4_tiled", *flags, expect=expect)]


def in_order(x, y, order):
    total = np.zeros_like(x)
    for k in order:
        total += np.outer(x[:, k], y[k])
    return total


def fused(x, y):
    total = np.zeros_like(x)
    for k in range(len(x)):
        total = (total + np.outer(x[:, k].astype(np.float64), y[k])).astype(np.float32)
    return total


def tf32(x, y):
    def rounded(values):
        return ((values.view(np.uint32) + 0x1000) & np.uint32(0xFFFFE000)).view(np.float32)

    return rounded(x) @ rounded(y)


SOUND = {
    "forward": lambda x, y: in_order(x, y, range(len(x))),
    "backward": lambda x, y: in_order(x, y, reversed(range(len(x)))),
    "fused": fused,
    "tiles": lambda x, y: sum(x[:, k : k + 16] @ y[k : k + 16] for k in range(0, len(x), 16)),
}


@pytest.mark.parametrize("method", ["auto", "probes"])
@pytest.mark.parametrize("width", [1, 2, *WIDTHS])
@pytest.mark.parametrize("order", SOUND)
def test_sound_orders_pass(order, width, method):
    def answer(variant):
        return oracle.variant_result(variant, width, dtype=np.float32, product=SOUND[order])

    assert all(v["passed"] for v in verdicts(answer, width, "--reference", method, expect=0))


@pytest.mark.parametrize("width", WIDTHS)
def test_multiplied_out_passes(width):
    def answer(variant):
        expression = oracle.multiplied_out(oracle.MATRIX_VARIANTS[variant]["expression"])
        inputs = oracle.matrices(variant, width)
        return oracle.evaluate(expression, *inputs, np.float32, SOUND["forward"])

    assert all(v["passed"] for v in verdicts(answer, width, expect=0))


def changed(d, where, value):
    d = d.copy()
    d[where] = value
    return d


FAULTS = {
    "nan": (lambda d: changed(d, np.s_[3, 4], np.nan), "NaN"),
    "zeros": (np.zeros_like, "all zero"),
    "transposed": (np.transpose, "transposed"),
    "one percent": (
        lambda d: changed(d, np.s_[9, 2], d[9, 2] + 0.01 * oracle.typical(d)),
        "[9][2] expected",
    ),
    "dropped block": (
        lambda d: changed(d, np.s_[8:16, 16:24], 0),
        "rows 8 to 15 and columns 16 to 23",
    ),
    "short grid": (lambda d: np.pad(d[:-3, :-3], (0, 3)), "last 3 rows and columns"),
    "doubled": (lambda d: 2 * d, "is 2 times"),
    "shape": (lambda d: d[1:], "shape is wrong"),
}


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("fault", FAULTS)
def test_wrong_answers_fail_and_are_explained(fault, width):
    spoil, words = FAULTS[fault]
    for verdict in verdicts(lambda v: spoil(oracle.variant_result(v, width)), width, expect=1):
        assert not verdict["passed"]
        assert words in verdict["mismatch"]


@pytest.mark.parametrize("fault", FAULTS)
def test_probes_catch_wrong_answers_too(fault):
    spoil = FAULTS[fault][0]
    flags = ["--reference", "probes"]
    found = verdicts(lambda v: spoil(oracle.variant_result(v, 150)), 150, *flags, expect=1)
    assert not any(verdict["passed"] for verdict in found)


@pytest.mark.parametrize("width", [32, 500])
def test_tf32_fails(width):
    def answer(variant):
        return oracle.variant_result(variant, width, dtype=np.float32, product=tf32)

    found = verdicts(answer, width, "--reference", "blas", expect=1)
    assert not any(verdict["passed"] for verdict in found)


@pytest.mark.parametrize("method", ["plain", "blas", "probes"])
def test_the_worst_case_model_of_a_users_data(method):
    a, b = oracle.matrices(2, 70)
    np.save("a.npy", a)
    np.save("b.npy", b)
    d = oracle.variant_result(2, 70, dtype=np.float32, product=SOUND["forward"])
    flags = ["--variant", 2, "--input-a", "a.npy", "--input-b", "b.npy", "--reference", method]
    np.save("d.npy", d)
    result = record("lab4_tiled", *flags, "--verify", "d.npy")
    assert (result["result"]["reference"], result["result"]["error_model"]) == (
        method,
        "worst-case",
    )
    assert "warning" not in result["result"]
    np.save("d.npy", FAULTS["one percent"][0](d))
    run("lab4_tiled", *flags, "--verify", "d.npy", expect=1)


@pytest.mark.parametrize(
    "variant, style, passes",
    [(1, "%f", True), (4, "%g", True), (18, "%f", True), (15, "%.0f", True), (5, "%.3e", True)]
    + [(18, "%.2f", False), (1, "%.1g", False), (17, "%.3f", True), (17, "%.1f", False)],
)
def test_printed_digits(variant, style, passes):
    d = oracle.variant_result(variant, 32, dtype=np.float32)
    flags = ["--variant", variant, "--verify", "d.txt"]
    np.savetxt("d.txt", d, style)
    done = run("lab3_matmul", *flags, expect=0 if passes else 1)
    assert ("too few digits" in done.stdout) != passes
    np.savetxt("d.txt", changed(d, np.s_[9, 2], d[9, 2] + 0.011 * oracle.typical(d)), style)
    run("lab3_matmul", *flags, expect=1)


def test_a_flat_list_is_accepted_and_no_kernel_runs():
    np.savetxt("d.txt", oracle.variant_result(1, 32).ravel())
    result = record("lab3_matmul", "--verify", "d.txt", "--backend", "gpu")
    assert (result["backend"], [r["kernel"] for r in result["runs"]]) == ("cpu", ["verify"])


def test_a_students_nan_is_wrong_not_malformed():
    Path("d.txt").write_text("-nan inf\n1 nan\n")
    result = record("lab3_matmul", "--size", 2, "--verify", "d.txt", expect=1)
    assert result["runs"][0]["error"] is None
