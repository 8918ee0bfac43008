"""Every rung of lab 1 against NumPy."""

import numpy as np
import oracle
import pytest
from harness import need_blank_starter, record, records, refusal, run

LAB = "lab1_reduce"
REDUCTIONS = ["textbook", "sequential", "coarse", "shuffles", "tuned"]
SCANS = ["textbook", "blocks", "tuned"]
RUNGS = [("mcas", "textbook"), *(("cas", r) for r in REDUCTIONS), *(("part", r) for r in SCANS)]


def assert_right(actual, x, algorithm, function):
    x = x.astype(np.float64)
    last = slice(None) if algorithm == "part" else slice(-1, None)
    if function == "mul":
        m, e = actual.T
        assert np.all((0.5 <= abs(m)) & (abs(m) < 1))
        assert np.array_equal(np.sign(m), np.cumprod(np.sign(x))[last])
        assert np.abs(np.log2(abs(m)) + e - np.cumsum(np.log2(abs(x)))[last]).max() < 1e-3
    elif function in ("max", "min"):
        extreme = np.maximum if function == "max" else np.minimum
        assert np.array_equal(actual, extreme.accumulate(x)[last])
    else:
        terms = np.arange(1, len(x) + 1)[last] if function == "mean" else 1
        assert actual.shape == x[last].shape
        assert np.all(abs(actual * terms - np.cumsum(x)[last]) <= 1e-6 * np.cumsum(abs(x))[last])


def computed(x, algorithm, function, rung, *flags, **options):
    np.save("x.npy", x)
    problem = ["--input", "x.npy", "--algorithm", algorithm, "--function", function]
    run(LAB, *problem, "--kernel", rung, "--output", "y.npy", *flags, **options)
    return np.load("y.npy")


@pytest.mark.parametrize("algorithm, rung", RUNGS)
def test_every_variants_range_and_function(algorithm, rung):
    flags = ["--variant", "all", "--size", 8209, "--algorithm", algorithm, "--kernel", rung]
    run(LAB, *flags, "--repeat", 1, "--output", "y{variant}.npy")
    for variant, row in oracle.REDUCE_VARIANTS.items():
        x = oracle.uniform(8209, float(row["a"]), float(row["b"]))
        assert_right(np.load(f"y{variant}.npy"), x, algorithm, row["function"])


@pytest.mark.parametrize("size", [1, 2, 3, 257, 513, 2049, 4096, 4097, 14337])
def test_every_variant_at_awkward_sizes(size):
    flags = ["--variant", "all", "--size", size, "--repeat", 1, "--output", "y{variant}.npy"]
    results = records(LAB, *flags)
    for result, (variant, row) in zip(results, oracle.REDUCE_VARIANTS.items(), strict=True):
        rungs = SCANS if row["algorithm"] == "part" else REDUCTIONS
        assert [each["kernel"] for each in result["runs"] if each["passed"]] == rungs
        assert result["result"]["tuned_scratch_bytes"] < 0.01 * 4 * size
        x = oracle.uniform(size, float(row["a"]), float(row["b"]))
        assert_right(np.load(f"y{variant}.npy"), x, row["algorithm"], row["function"])


@pytest.mark.parametrize("algorithm, rung", RUNGS)
def test_no_term_is_lost_or_doubled(algorithm, rung):
    x = np.random.default_rng(5).integers(1, 4, 4194301 + 4100 if rung == "tuned" else 270001)
    expected = np.cumsum(x) if algorithm == "part" else [x.sum()]
    assert np.array_equal(computed(x, algorithm, "sum", rung), expected)


@pytest.mark.parametrize("algorithm", ["cas", "mcas", "part"])
def test_edges_of_the_functions(algorithm):
    x = oracle.uniform(5003, 1, 9)
    assert_right(computed(-x, algorithm, "max", "all"), -x, algorithm, "max")
    assert_right(computed(x, algorithm, "min", "all"), x, algorithm, "min")
    for scale in [3e37, 1e-44]:
        scaled = (x.astype(np.float64) * scale).astype(np.float32)
        assert_right(computed(scaled, algorithm, "mul", "all"), scaled, algorithm, "mul")
    x[4100] = 0
    product = computed(x, algorithm, "mul", "all")
    assert not product[-min(len(product), 903) :].any() and product[:-903, 0].all()


def test_an_exponent_past_32_bits():
    flags = ["--size", "2^24", "--range", "1e-44:1e-43", "--function", "mul", "--kernel", "tuned"]
    result = record(LAB, *flags)["result"]
    expected = np.log2(oracle.uniform(2**24, 1e-44, 1e-43).astype(np.float64)).sum()
    assert expected < -(2**31)
    assert 0 <= result["kernel_value"]["exponent"] - expected <= 1


@pytest.mark.parametrize(
    "algorithm, function, size",
    [("cas", "sum", 99991), ("part", "sum", 540007), ("part", "mul", 140009)],
)
def test_tuned_gives_the_same_bits_under_any_schedule(algorithm, function, size):
    """Shuffling makes blocks wait for each other."""
    x = oracle.uniform(size, -2, 2)
    first = computed(x, algorithm, function, "tuned")
    assert_right(first, x, algorithm, function)
    assert computed(x, algorithm, function, "tuned").tobytes() == first.tobytes()
    for seed in "12":
        flags = ["--backend", "emu", "--repeat", 1]
        shuffled = computed(x, algorithm, function, "tuned", *flags, env={"CUEMU_SHUFFLE": seed})
        assert shuffled.tobytes() == first.tobytes()


def test_a_scan_with_three_levels_of_groups():
    """A product has the smallest tiles, and this is more than 32 x 32 of them."""
    x = oracle.uniform(4200007, -2, 2)
    assert_right(computed(x, "part", "mul", "tuned", "--repeat", 1), x, "part", "mul")


@pytest.mark.parametrize("algorithm", ["mcas", "part"])
def test_the_ladder_under_a_shuffled_schedule(algorithm):
    flags = ["--backend", "emu", "--size", 9001, "--algorithm", algorithm]
    assert record(LAB, *flags, env={"CUEMU_SHUFFLE": "3"})["passed"]


def test_published_values():
    def value(variant):
        return record(LAB, "--variant", variant, "--kernel", "tuned")["result"]["value"]

    assert value(1) == pytest.approx(-5343.67967534, abs=1e-8)
    assert value(4) == pytest.approx(-999.999938965, abs=1e-9)
    assert value(5) == pytest.approx(-0.0610424195186, abs=1e-13)
    product = value(2)
    logarithm = np.log2(abs(product["mantissa"])) + product["exponent"]
    assert logarithm == pytest.approx(-24207829.1666, abs=1e-4)
    digits, decade = product["decimal"].split("e")
    assert np.log2(abs(float(digits))) + int(decade) * np.log2(10) == pytest.approx(
        logarithm, abs=1e-5
    )


def test_a_rung_for_the_other_kind_is_skipped_and_is_no_pass():
    flags = ["--size", 9, "--algorithm", "part", "--kernel"]
    assert "skipped" in record(LAB, *flags, "shuffles,tuned")["runs"][0]
    assert not record(LAB, *flags, "shuffles", expect=3)["passed"]


def test_a_wrong_scan_is_caught_by_the_parallel_check():
    need_blank_starter(LAB)
    flags = ["--algorithm", "part", "--size", 300007, "--kernel", "starter"]
    assert "300007 values are wrong" in run(LAB, *flags, expect=1).stdout


def test_memory_limits():
    flags = ["--backend", "emu", "--algorithm", "part", "--size"]
    small = {"env": {"CUEMU_MEMORY": "1000000"}}
    textbook, *others = record(LAB, *flags, 100000, **small)["runs"]
    assert "are free" in textbook["skipped"] and all(each["passed"] for each in others)
    assert "1600000 bytes" in refusal(LAB, *flags, 200000, expect=3, **small)
    assert "are free" in refusal(LAB, "--size", "2^63", expect=3)


def test_every_variant_at_its_full_size_on_a_gpu(gpu):
    results = records(LAB, "--variant", "all", "--repeat", 2)
    for result, row in zip(results, oracle.REDUCE_VARIANTS.values(), strict=True):
        assert result["passed"] and result["problem"]["size"] == 2 ** int(row["log2_size"])
