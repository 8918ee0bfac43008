"""How the inverse judges an answer."""

from pathlib import Path

import numpy as np
import oracle
import pytest
import scipy.linalg
from harness import record, run

LAB = "matinv_gj"
N = 300
A = oracle.uniform(N * N, -1, 1).reshape(N, N)


def judged(x, *flags, expect=0):
    np.save("x.npy", x)
    return record(LAB, "--size", N, "--verify", "x.npy", *flags, expect=expect)


def gauss_jordan(a):
    m = np.hstack([a, np.eye(len(a), dtype=a.dtype)])
    for k in range(len(a)):
        p = k + np.argmax(abs(m[k:, k]))
        m[[k, p]] = m[[p, k]]
        pivot_row = m[k] / m[k, k]
        m -= np.outer(m[:, k], pivot_row)
        m[k] = pivot_row
    return m[:, len(a) :]


SOUND = {
    "lapack": scipy.linalg.inv,
    "solve": lambda a: scipy.linalg.solve(a, np.eye(N, dtype=a.dtype)),
    "gauss-jordan": gauss_jordan,
    "by columns": lambda a: gauss_jordan(a.T).T,
}


@pytest.mark.parametrize("method", SOUND)
def test_sound_inverses_pass_with_the_scores_of_the_formulas(method):
    x = SOUND[method](A).astype(np.float64)
    a, u, norm = A.astype(np.float64), 2.0**-24, np.linalg.norm

    def rho(x, a):
        peaks = abs(x @ a - np.eye(N)).max(axis=1)
        return max(peaks / (np.sqrt(N) * u * norm(x, axis=1) * norm(a, axis=0).max()))

    scale = N * norm(a, 1) * norm(x, 1) * u
    expected = {
        "residual_ax": norm(a @ x - np.eye(N), 1) / scale,
        "residual_xa": norm(x @ a - np.eye(N), 1) / scale,
        "row_test": min(rho(x, a), rho(x.T, a.T)),
    }
    full, probed = judged(x)["result"], judged(x, "--check", "probes")["result"]
    for key, value in expected.items():
        assert full[key] == pytest.approx(value, rel=1e-4)
        assert 0.6 * value < probed[key] < 1.0001 * value


def changed(x, where, value):
    x = x.copy()
    x[where] = value
    return x


FAULTS = {
    "doubled": (lambda x: 2 * x, "is 2 times"),
    "zeros": (np.zeros_like, "all zero"),
    "a zeroed row": (lambda x: changed(x, 17, 0), "Row 17"),
    "one element": (
        lambda x: changed(x, (200, 9), x[200, 9] + 0.01 * oracle.typical(x)),
        "Row 200 and column 9",
    ),
    "transposed": (np.transpose, "transposed"),
    "nan": (lambda x: changed(x, (1, 2), np.nan), "[1][2]"),
    "huge": (lambda x: x.astype(np.float64) * 1e305, "limit"),
    "shape": (lambda x: x[1:], "shape"),
}


@pytest.mark.parametrize("check", ["full", "probes"])
@pytest.mark.parametrize("fault", FAULTS)
def test_wrong_inverses_fail(fault, check):
    spoil, words = FAULTS[fault]
    result = judged(spoil(scipy.linalg.inv(A)), "--check", check, expect=1)
    assert words in result["runs"][0]["mismatch"]


def test_float32_is_not_good_enough_for_f64():
    result = judged(scipy.linalg.inv(A), "--precision", "f64", expect=1)
    assert "--precision f32" in result["runs"][0]["mismatch"]


@pytest.mark.parametrize("precision", ["f32", "f64"])
@pytest.mark.parametrize("style, passes", [("%g", True), ("%f", True), ("%.2f", False)])
def test_printed_digits(style, passes, precision):
    x = scipy.linalg.inv(A.astype(np.float64))
    flags = ["--size", N, "--precision", precision, "--verify", "x.txt"]
    np.savetxt("x.txt", x, style)
    assert ("too few digits" in run(LAB, *flags, expect=int(not passes)).stdout) != passes
    np.savetxt("x.txt", FAULTS["one element"][0](x), style)
    run(LAB, *flags, expect=1)


def test_exact_digits_need_no_more():
    Path("a.txt").write_text("4 3\n6 2\n")
    Path("x.txt").write_text("-0.2 0.3\n0.6 -0.4\n")
    run(LAB, "--input", "a.txt", "--verify", "x.txt")


@pytest.mark.parametrize("n", [5, 8])
def test_rounding_does_not_excuse_a_scaled_inverse_of_a_bad_matrix(n):
    np.save("a.npy", scipy.linalg.hilbert(n))
    for scale in [1, 1.05, -1, 1000]:
        np.savetxt("x.txt", scale * scipy.linalg.invhilbert(n), "%g")
        run(LAB, "--input", "a.npy", "--verify", "x.txt", expect=int(scale != 1))


def test_zeros_are_wrong_values_and_not_too_few_digits():
    np.savetxt("x.txt", np.zeros((N, N)), "%g")
    assert "all zero" in run(LAB, "--size", N, "--verify", "x.txt", expect=1).stdout
