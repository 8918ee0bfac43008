"""Every rung of the inverse against SciPy, and the rule for a singular matrix."""

import functools
import json
import os

import numpy as np
import oracle
import pytest
import scipy.linalg
from harness import need_checker, public_matrix, read_matrix_market, record, refusal, run

LAB = "matinv_gj"
RUNGS = ["two-pass", "textbook", "in-place", "tuned"]
TYPES = {"f32": np.float32, "f64": np.float64}


def assert_inverse(x, a):
    """As close to SciPy's as the condition allows."""
    a = a.astype(np.float64)
    expected = scipy.linalg.inv(a)
    condition = np.linalg.norm(a, 1) * np.linalg.norm(expected, 1)
    allowed = np.finfo(x.dtype).eps * (2 * condition + len(a))
    assert np.linalg.norm(x - expected, 1) <= allowed * np.linalg.norm(expected, 1)


def inverted(a, *flags):
    np.save("a.npy", a)
    result = record(LAB, "--input", "a.npy", "--output", "x.npy", "--repeat", 1, *flags)
    return np.load("x.npy"), result


@pytest.mark.parametrize("precision", TYPES)
@pytest.mark.parametrize("rung", RUNGS)
def test_awkward_sizes(rung, precision):
    for n in [1, 2, 33, 67] + ([31, 32, 64, 257, 513] if rung == "tuned" else []):
        flags = ["--size", n, "--seed", n, "--precision", precision, "--kernel", rung]
        run(LAB, *flags, "--output", "x.npy")
        x = np.load("x.npy")
        assert x.dtype == TYPES[precision]
        assert_inverse(x, oracle.uniform(n * n, -1, 1, seed=n).reshape(n, n))


def test_defaults_and_the_facts_about_a():
    result = record(LAB)
    a = oracle.uniform(256**2, -1, 1).reshape(256, 256).astype(np.float64)
    assert result["problem"] == {"size": 256, "precision": "f32"}
    assert [each["kernel"] for each in result["runs"] if each["passed"]] == RUNGS
    sign, logarithm = np.linalg.slogdet(a)
    facts = result["result"]
    assert facts["determinant"] == {"sign": sign, "log10": pytest.approx(logarithm / np.log(10))}
    assert facts["rcond"] == pytest.approx(1 / np.linalg.cond(a, 1))
    assert facts["lapack_ms"] > 0 and result["cpu_ms"] > 0


def test_the_condition_of_a_large_matrix_is_estimated():
    random = np.random.default_rng(1)
    a = random.normal(size=(1100, 1100)) * 2.0 ** random.integers(-9, 9, (1100, 1))
    np.save("a.npy", a)
    np.save("x.npy", scipy.linalg.inv(a))
    facts = record(LAB, "--input", "a.npy", "--verify", "x.npy")["result"]
    assert 0.999 < facts["rcond"] * np.linalg.cond(a, 1) < 3
    assert facts["determinant"]["sign"] == np.linalg.slogdet(a)[0]


@functools.cache
def hard_matrices(n=70):
    return dict(each_hard_matrix(n))


def each_hard_matrix(n):
    random = np.random.default_rng(4)
    noise = random.uniform(-1, 1, (n, n))
    left, right = np.linalg.qr(noise)[0], np.linalg.qr(noise.T)[0]
    yield "exchange", np.array([[0.0, 1], [1, 0]])
    yield (
        "an exchange at every step",
        np.roll(np.eye(n), 1, axis=0) * 9 + noise * (1 - np.eye(n)) / n,
    )
    yield "permutation", np.eye(n)[random.permutation(n)]
    yield "tiny", noise * 1e-30
    yield "huge", noise * 1e30
    yield "ill-conditioned", left * np.logspace(0, -5, n) @ right
    yield "triangular", np.triu(noise) + n**0.5 / 3 * np.eye(n)
    yield "scaled rows", noise * np.logspace(-8, 8, n)[:, None]
    yield "scaled columns", noise * np.logspace(-8, 8, n)


@pytest.mark.parametrize("precision", TYPES)
@pytest.mark.parametrize("name", hard_matrices())
def test_hard_matrices(name, precision):
    a = hard_matrices()[name].astype(TYPES[precision])
    x, result = inverted(a, "--precision", precision)
    assert len(result["runs"]) == 4
    assert_inverse(x, a)


@pytest.mark.parametrize("precision", TYPES)
@pytest.mark.parametrize("name", hard_matrices())
def test_hard_matrices_across_bands_on_a_gpu(gpu, name, precision):
    a = hard_matrices(2101)[name].astype(TYPES[precision])
    assert_inverse(inverted(a, "--precision", precision, "--kernel", "tuned")[0], a)


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_the_ends_of_the_range_of_f64(scale):
    a = np.random.default_rng(2).uniform(-1, 1, (40, 40))
    x, result = inverted(a * scale)
    assert np.allclose(x * scale, scipy.linalg.inv(a), rtol=1e-9, atol=1e-11)
    expected = np.linalg.slogdet(a)[1] / np.log(10) + 40 * np.log10(scale)
    assert result["result"]["determinant"]["log10"] == pytest.approx(expected)


def test_an_ill_conditioned_matrix_across_two_bands():
    left, _, right = np.linalg.svd(np.random.default_rng(3).normal(size=(300, 300)))
    a = left * np.logspace(0, -13, 300) @ right
    assert_inverse(inverted(a, "--kernel", "tuned")[0], a)


def test_a_shuffled_schedule_on_the_emulator():
    assert record(LAB, "--backend", "emu", "--size", 70, env={"CUEMU_SHUFFLE": "1"})["passed"]


@pytest.mark.parametrize("n, precision", [(31, "f32"), (70, "f32"), (37, "f64")])
def test_tuned_is_clean_under_the_checker(n, precision):
    need_checker()
    flags = ["--size", n, "--precision", precision, "--kernel", "tuned", "--sanitize"]
    assert record(LAB, "--backend", "emu", *flags)["passed"]


@pytest.mark.parametrize("a", [scipy.linalg.hilbert(10), np.diag([1, 1e-20])])
def test_nearly_singular_is_accepted(a):
    assert_inverse(inverted(a)[0], a)


@pytest.mark.parametrize(
    "a, precision, words",
    [
        ([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]], "f64", "singular"),
        ([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]], "f32", "--precision f64"),
        ([[1, 2], [2, 4]], "f64", "singular"),
        ([[0]], "f64", "zero pivot"),
        (scipy.linalg.hilbert(13), "f64", "reciprocal condition"),
        (scipy.linalg.hilbert(8), "f32", "--precision f64"),
        ([[1e-40]], "f32", "inverse overflows"),
        ([[1e-310]], "f64", "inverse overflows"),
        ([[3e38, 3e38], [-3e38, 3e38]], "f32", "leave the range"),
        ([[1, 2, 3], [4, 5, 6]], "f64", "square"),
        ([[1, np.nan], [0, 1]], "f64", "finite"),
        (np.zeros((0, 0)), "f64", "empty"),
    ],
)
def test_refusals(a, precision, words):
    np.save("a.npy", a)
    flags = ["--input", "a.npy", "--precision", precision, "--output", "x.npy"]
    assert words in refusal(LAB, *flags)
    assert os.listdir() == ["a.npy"]


def test_a_generated_matrix_is_inverted_with_a_warning():
    seed = max(
        range(1, 3000), key=lambda s: np.linalg.cond(oracle.uniform(900, -1, 1, s).reshape(30, 30))
    )
    assert "digit" in record(LAB, "--size", 30, "--seed", seed)["result"]["warning"]


def test_memory():
    assert "are free" in refusal(LAB, "--size", "2^20", expect=3)
    assert "are free" in refusal(LAB, "--size", "2^40", expect=3)


def test_without_room_for_its_scratch_tuned_falls_to_in_place():
    flags = ["--backend", "emu", "--size", 100, "--kernel", "textbook,tuned", "--json"]
    done = run(LAB, *flags, env={"CUEMU_MEMORY": str(4 * 100 * 110 + 2**16)})
    textbook, tuned = json.loads(done.stdout)["runs"]
    assert "are free" in textbook["skipped"]
    assert tuned["passed"] and "tuned runs the much slower in-place" in done.stderr


def test_public_matrices():
    refused = {"karate.mtx": "singular", "young1c.mtx": "complex"}
    paths = sorted(public_matrix("").glob("*.mtx"))
    assert len(paths) > len(refused)
    for path in paths:
        if path.name in refused:
            assert refused[path.name] in refusal(LAB, "--input", path)
        else:
            run(LAB, "--input", path, "--kernel", "in-place,tuned", "--output", "x.npy")
            assert_inverse(np.load("x.npy"), read_matrix_market(path))


@pytest.mark.parametrize(
    "n, precision, kernels",
    [(1025, "f32", "all"), (4097, "f64", "tuned"), (4500, "f32", "all")]
    + [(5250, "f64", "tuned"), (8192, "f32", "tuned"), (8451, "f64", "tuned")],
)
def test_large_sizes_on_a_gpu(gpu, n, precision, kernels):
    flags = ["--size", n, "--precision", precision, "--kernel", kernels, "--repeat", 1]
    run(LAB, *flags, "--output", "x.npy")
    rows = np.arange(0, n, 97)
    x = np.load("x.npy")[rows].astype(np.float64)
    residual = x @ oracle.uniform(n * n, -1, 1).reshape(n, n) - (rows[:, None] == np.arange(n))
    # Seed 1 gives a condition near 10^9 at n = 4,500, so the bound has to scale with X.
    allowed = n * np.finfo(TYPES[precision]).eps * np.linalg.norm(x, axis=1)
    assert np.all(np.abs(residual).max(axis=1) < allowed)
