"""Lab 1 on the CPU: the counted experiment, --trace, --input and --verify."""

from pathlib import Path

import numpy as np
import oracle
import pytest
from harness import record, records, refusal, run

LAB = "lab1_reduce"
QUICK = ["--backend", "emu", "--kernel", "tuned"]


def experiment(*flags):
    return record(LAB, *QUICK, *flags)["result"]["experiment"]


@pytest.mark.parametrize(
    "algorithm, size, operations, steps, processors",
    [
        ("cas", 1, 0, 0, 0),
        ("cas", 1024, 1023, 10, 512),
        ("cas", 1025, 1024, 11, 512),
        ("mcas", 2, 1, 1, 1),
        ("mcas", 16, 15, 3 + 2, 4),
        ("mcas", 1024, 1023, 9 + 7, 103),
        ("part", 1, 0, 0, 0),
        ("part", 5, 15, 3, 5),
        ("part", 1024, 10240, 10, 1024),
    ],
)
def test_counts(algorithm, size, operations, steps, processors):
    result = experiment("--algorithm", algorithm, "--size", size)
    counted = [result["parallel"][key] for key in ("operations", "steps", "processors")]
    assert counted == [operations, steps, processors]
    assert result["serial"]["operations"] == result["serial"]["steps"] == size - 1
    if steps:
        assert result["parallel"]["efficiency"] == pytest.approx((size - 1) / steps / processors)


def test_the_estimates_are_the_courses():
    estimate = experiment("--algorithm", "mcas", "--size", 1024)["estimate"]
    assert (estimate["steps"], estimate["processors"]) == (20, 102.4)
    assert (estimate["speedup"], estimate["efficiency"]) == (1023 / 20, 1023 / 2048)


def serial_sum(x):
    return np.cumsum(x, dtype=np.float32)[-1:]


def cascade(x, combine=np.add, identity=0):
    while len(x) > 1:
        x = np.append(x, np.float32(identity)) if len(x) % 2 else x
        x = combine(x[::2], x[1::2])
    return x


def test_the_errors_are_those_of_float32():
    result = experiment("--variant", 21, "--algorithm", "cas")
    x = oracle.uniform(2**20, 0, 1000)
    exact = x.sum(dtype=np.float64)
    assert result["serial"]["error"] == pytest.approx(
        abs(float(serial_sum(x)[0]) - exact), abs=1e-3
    )
    assert result["parallel"]["error"] == pytest.approx(abs(float(cascade(x)[0]) - exact), abs=1e-3)
    assert result["serial"]["error"] > 20 * result["parallel"]["error"]


@pytest.mark.parametrize(
    "algorithm, function, rows",
    [
        ("cas", "sum", ["step 1 4 5 5", "step 2 9 5", "step 3 14"]),
        ("mcas", "mul", ["steps 1-2 12 5", "step 3 60"]),
        ("part", "min", ["shift 1 inf 3 1 4 1", "step 1 3 1 1 1 1", "shift 4 inf inf inf inf 3"]),
    ],
)
def test_trace(algorithm, function, rows):
    Path("x.txt").write_text("3 1 4 1 5\n")
    flags = ["--input", "x.txt", "--algorithm", algorithm, "--function", function, "--trace"]
    lines = record(LAB, *QUICK, *flags)["result"]["trace"].splitlines()
    assert {"input 3 1 4 1 5", *rows} <= {" ".join(line.split()) for line in lines}


@pytest.mark.parametrize(
    "name, text",
    [
        ("x.txt", "1.5\n-2\n4.25\n"),
        ("x.csv", "1.5,-2,4.25"),
        ("x.csv", "price\r\n1,5\r\n-2\r\n4,25\r\n"),
        ("x.txt", "3\n1.5 -2 4.25\n"),
        ("x.txt", "[ 1.5  -2.\n  4.25]"),
        ("x.mtx", "%%MatrixMarket matrix array real general\n1 3\n1.5\n-2\n4.25\n"),
    ],
)
def test_input_forms(name, text):
    Path(name).write_text(text)
    result = record(LAB, *QUICK, "--input", name)
    assert (result["problem"]["size"], result["result"]["kernel_value"]) == (3, 3.75)


@pytest.mark.parametrize(
    "text, flags, words",
    [
        ("", "", "empty"),
        ("one\ntwo\n", "", "no numbers"),
        ("1\n2\ninf\n", "", "x.txt:3"),
        ("1 2\n3 4\n5 6\n", "", "one row or one column"),
        ("id, value\n1,10\n2,20\n", "", "decimal mark or a separator"),
        ("Sum = -5343.68\n", "", "x.txt:1: 'Sum = -5343.68' mixes"),
        ("value\nn/a\n2\n", "", "x.txt:2: 'n/a' is not a number"),
        ("3e38 3e38", "", "overflows float32"),
        ("1 2 3", "--size 4", "sizes differ"),
        ("1 2 3", "--algorithm tree", "cas, mcas or part"),
        ("1 2 3", "--function avg", "min or mean"),
        ("1.5 " * 33, "--trace", "up to 32"),
    ],
)
def test_bad_input(text, flags, words):
    Path("x.txt").write_text(text)
    assert words in refusal(LAB, "--input", "x.txt", *flags.split())


def test_a_backward_range():
    assert "backwards" in refusal(LAB, "--range", "5:-5")


def float32_answer(row, size):
    """What a student's program makes of a variant: its scheme in float32."""
    x = oracle.uniform(size, float(row["a"]), float(row["b"]))
    combine, identity = {
        "max": (np.maximum, -np.inf),
        "min": (np.minimum, np.inf),
        "mul": (np.multiply, 1),
    }.get(row["function"], (np.add, 0))
    if row["algorithm"] == "part":
        for shift in 2 ** np.arange(int(np.ceil(np.log2(size)))):
            x = combine(x, np.concatenate([np.full(shift, identity, np.float32), x[:-shift]]))
        terms = np.arange(1, size + 1, dtype=np.float32)
    else:
        if row["algorithm"] == "mcas":
            x = combine.accumulate(x.reshape(-1, 16), axis=1)[:, -1]
        x, terms = cascade(x, combine, identity), np.float32(size)
    return x / terms if row["function"] == "mean" else x


@pytest.mark.parametrize("style", ["npy", "%.9g", "%g", "%f", "%s"])
def test_verify_passes_the_schemes_in_float32(style):
    name = "y{variant}.npy" if style == "npy" else "y{variant}.txt"
    for variant, row in oracle.REDUCE_VARIANTS.items():
        y = float32_answer(row, 2**16)
        if style == "npy":
            np.save(name.format(variant=variant), y)
        else:
            np.savetxt(name.format(variant=variant), y, style)
    results = records(LAB, "--variant", "all", "--size", "2^16", "--verify", name)
    underflowed = [r["variant"] for r in results if "underflowed" in r["result"].get("warning", "")]
    assert underflowed == [2, 13, 19]


def exact_answer(row, size):
    x = oracle.uniform(size, float(row["a"]), float(row["b"])).astype(np.float64)
    if row["function"] == "mul":
        logarithms = np.cumsum(np.log2(abs(x)))
        e = np.floor(logarithms) + 1
        y = np.stack([np.cumprod(np.sign(x)) * 2 ** (logarithms - e), e], axis=1)
    else:
        y = {"max": np.maximum, "min": np.minimum}.get(row["function"], np.add).accumulate(x)
        y = y / np.arange(1, size + 1) if row["function"] == "mean" else y
    return y if row["algorithm"] == "part" else y[-1:]


def off_by_one_percent(y):
    first = y.reshape(len(y), -1)[:, 0]
    first[len(y) // 2] += 0.01 * oracle.typical(first)
    return y


@pytest.mark.parametrize(
    "spoil, passes",
    [
        (lambda y: y, True),
        (off_by_one_percent, False),
        (np.zeros_like, False),
        (lambda y: y * np.nan, False),
        (lambda y: np.concatenate([y, y, y]), False),
    ],
    ids=["unspoiled", "one percent", "zeros", "nan", "shape"],
)
def test_verify_fails_wrong_answers(spoil, passes):
    for variant, row in oracle.REDUCE_VARIANTS.items():
        np.save(f"y{variant}.npy", spoil(exact_answer(row, 2**18)))
    flags = ["--variant", "all", "--size", "2^18", "--verify", "y{variant}.npy"]
    assert [r["passed"] for r in records(LAB, *flags, expect=int(not passes))] == [passes] * 25


def test_a_lost_term_of_one_shows_among_small_integers():
    np.save("x.npy", np.ones(3_000_000))
    for total, code in [(3_000_000, 0), (2_999_999, 1)]:
        np.save("y.npy", [total])
        run(LAB, "--input", "x.npy", "--verify", "y.npy", expect=code)


def test_a_serial_sum_needs_its_depth_stated():
    np.save("y.npy", serial_sum(oracle.uniform(2**20, 0, 1000)))
    flags = ["--variant", 21, "--verify", "y.npy"]
    assert "--depth" in run(LAB, *flags, expect=1).stdout
    run(LAB, *flags, "--depth", "2^20")


@pytest.mark.parametrize("name", ["y.txt", "y.csv", "y.mtx", "y.npy"])
def test_the_labs_own_output_verifies(name):
    for problem in [["--variant", 2], ["--variant", 13], ["--variant", 2, "--range", "0:0"]]:
        run(LAB, *problem, *QUICK, "--size", 999, "--output", name)
        run(LAB, *problem, "--size", 999, "--verify", name)


def test_one_column_of_a_product_that_overflows():
    flags = ["--size", 99, "--range", "10:20", "--function", "mul", "--verify", "y.txt"]
    for text, code in [("inf", 0), ("-inf", 1), ("1e30", 1)]:
        Path("y.txt").write_text(text)
        assert "overflowed" in run(LAB, *flags, expect=code).stdout


def test_guesses_about_a_list_are_announced():
    Path("x.txt").write_text("5 kg\n2,5\n3,5\n")
    notices = run(LAB, *QUICK, "--input", "x.txt").stderr
    assert "'5 kg' is taken as a title" in notices and "decimal mark" in notices


def test_six_digits_are_enough_when_they_end_in_zeros():
    Path("y.txt").write_text("2\n")
    run(LAB, "--variant", 22, "--verify", "y.txt")
    assert (
        "too few" in run(LAB, "--variant", 22, "--size", 99, "--verify", "y.txt", expect=1).stdout
    )
