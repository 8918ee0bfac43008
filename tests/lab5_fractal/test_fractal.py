"""Lab 5's counts against NumPy, its check, and deep zoom against Python's integers."""

import struct
from fractions import Fraction
from pathlib import Path

import numpy as np
import oracle
import pytest
from harness import need_gmp, read_png, record, records, refusal, run

LAB = "lab5_fractal"
RUNGS = ["textbook", "tiles", "deferred", "interiors", "tuned"]
ONCE = ["--repeat", 1]


def counts(*flags, **options):
    run(LAB, *flags, "--output", "c.npy", **options)
    return np.load("c.npy")


def test_every_variant_matches_numpy():
    run(LAB, "--variant", "all", "--kernel", "tuned", "--output", "c{variant}.npy")
    y, x = np.mgrid[-256:256, -256:256]
    # These lines can be the very edge between two of Newton's basins.
    on_a_line = (x == 0) | (y == 0) | (abs(x) == abs(y))
    for variant, row in oracle.FRACTAL_VARIANTS.items():
        ours, theirs = np.load(f"c{variant}.npy"), oracle.fractal(variant)
        assert ours.dtype == np.uint32
        differs = (ours != theirs) & ~(on_a_line & (row["kind"] == "newton"))
        assert differs.mean() < 5e-4, variant
        np.save(f"c{variant}.npy", theirs)
    run(LAB, "--variant", "all", "--verify", "c{variant}.npy")


@pytest.mark.parametrize(
    "variant, pixels, tally",
    [
        (1, [240, 240], [25021, 0, 56285, 103332, 34597, 14195]),
        (5, [8, 15], [0, 56285, 127202, 25391, 9245, 4593]),
        (6, [5, 5], [1, 1, 3, 895, 11706, 45592]),
    ],
)
def test_published_values(variant, pixels, tally):
    c = counts("--variant", variant)
    assert [c[330, 200], c[182, 200]] == pixels
    assert list(np.bincount(c.ravel())[:6]) == tally


@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_no_rung_changes_a_count(precision):
    """The lab fails a rung whose counts are not exactly those of the first."""
    flags = ["--variant", "all", "--size", "131x67", "--precision", precision, *ONCE]
    for result in records(LAB, *flags):
        assert [each["kernel"] for each in result["runs"] if each["passed"]] == RUNGS


@pytest.mark.parametrize("iterations", [1, 2, 8, 9, 24, 25, 41])
@pytest.mark.parametrize("size", [(1, 1), (9, 17), (263, 257)])
def test_awkward_sizes_and_limits(size, iterations):
    flags = ["--size", "{}x{}".format(*size), "--iterations", iterations, "--center=-0.6,0.31"]
    expected = oracle.fractal(1, *size, center=-0.6 + 0.31j, span=1.3, iterations=iterations)
    assert np.array_equal(counts(*flags, "--span", 1.3, *ONCE), expected)


@pytest.mark.parametrize(
    "flags, changes",
    [
        ("--kind julia --c=-2.1,0", {"kind": "julia", "c_re": -2.1}),
        ("--kind julia --c=-1,0", {"kind": "julia", "c_re": -1}),
        ("--kind julia --c=0,1", {"kind": "julia", "c_im": 1}),
        ("--power 37", {"power": 37}),
        (
            "--kind julia --power 64 --c=0.5,0.5",
            {"kind": "julia", "power": 64, "c_re": 0.5, "c_im": 0.5},
        ),
        ("--kind newton --power 2", {"kind": "newton", "power": 2}),
        ("--kind newton --power 23", {"kind": "newton", "power": 23}),
    ],
)
def test_other_functions(flags, changes):
    ours = counts(*flags.split(), "--size", 260, "--center", "0.013,0.007")
    assert (ours != oracle.fractal(1, 260, 260, center=0.013 + 0.007j, **changes)).sum() < 9


SEAHORSES = ["--center=-0.7436,0.1318", "--span", 0.005, "--kernel", "textbook,tuned", *ONCE]


def test_the_real_axis_stays_real_for_many_iterations():
    flags = ["--center=-1.75,0", "--span", 0.5, "--size", 256, "--iterations", 5000]
    assert not counts(*flags, "--kernel", "textbook,tuned", "--backend", "emu")[128].any()


def test_scheduling_under_a_shuffled_schedule():
    flags = [*SEAHORSES, "--size", "401x251", "--backend", "emu"]
    assert record(LAB, *flags, env={"CUEMU_SHUFFLE": "1"})["passed"]


@pytest.mark.parametrize("flags", [SEAHORSES, ["--variant", 8], ["--precision", "f32"]])
def test_scheduling_on_a_gpu(gpu, flags):
    assert record(LAB, *flags, "--size", "2999x1203", "--iterations", 700)["passed"]


def judged(answer, *flags, expect):
    np.save("c.npy", answer)
    return record(LAB, "--verify", "c.npy", "--size", "200x150", *flags, expect=expect)


def without_strip(c):
    c[40:48] = 0
    return c


def one_wrong(c):
    c[3, 4] += 1
    return c


@pytest.mark.parametrize("variant", [1, 5, 12])
@pytest.mark.parametrize(
    "changes, spoil, words",
    [
        ({}, without_strip, "rows 40 to 47"),
        ({}, one_wrong, "[3][4]"),
        ({}, np.flipud, "upside down"),
        ({}, lambda c: np.where(c > 0, c - 1, 0), "one too low"),
        ({}, lambda c: np.where(c > 0, c + 1, 0), "one too high"),
        ({"shift": 0.5}, np.asarray, "pixel centres"),
        ({"power": 7}, np.asarray, "power 7"),
        ({}, np.transpose, "shape"),
        ({}, lambda c: c * np.nan, "NaN"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_pictures_fail_with_a_hint(variant, changes, spoil, words):
    answer = spoil(oracle.fractal(variant, 200, 150, **changes))
    assert words in judged(answer, "--variant", variant, expect=1)["runs"][0]["mismatch"]


@pytest.mark.parametrize("variant", [1, 2, 6, 20])
def test_float32_is_excused_only_as_float32(variant):
    view = {"center": 0.013 + 0.007j, "dtype": np.complex64}
    answer = oracle.fractal(variant, 200, 150, **view)
    differing = (answer != oracle.fractal(variant, 200, 150, center=view["center"])).sum()
    flags = ["--variant", variant, "--center", "0.013,0.007"]
    assert judged(answer, *flags, "--precision", "f32", expect=0)["result"]["excused"] == differing
    as_double = judged(answer, *flags, expect=int(differing > 0))["runs"][0]
    assert not differing or "--precision f32" in as_double["mismatch"]


def test_a_lower_limit_is_named():
    answer = oracle.fractal(1, 200, 150, iterations=32)
    assert "--iterations" in judged(answer, expect=1)["runs"][0]["mismatch"]
    judged(answer, "--iterations", 32, expect=0)


def test_newtons_overflow_in_float_is_named():
    y, x = np.mgrid[-75:75, -100:100]
    z, answer = ((x + 1j * y) / 50).astype(np.complex64), np.zeros(x.shape)
    with np.errstate(all="ignore"):
        for count in range(1, 257):
            answer[(answer == 0) & (abs(z**9 - 1) < 1e-4)] = count
            z = z - (z**9 - 1) / (9 * z**8)
    result = judged(answer, "--variant", 24, "--precision", "f32", expect=1)
    assert "overflow" in result["runs"][0]["mismatch"]


@pytest.mark.parametrize("span", [1e-8, 1e-14, 1e-30, 1e-100])
def test_deep_zoom_at_the_tip_where_z_sits_on_the_limit(span):
    need_gmp()
    view = ["--size", 32, "--center=-2,0", "--span", span, "--iterations", 999]
    assert record(LAB, *view, "--precision", "deep")["passed"]


def test_text_counts_round_trip():
    for name in ["c.txt", "c.csv", "c.mtx"]:
        run(LAB, "--size", "7x5", "--output", name)
        run(LAB, "--size", "7x5", "--verify", name)
    assert np.array_equal(np.loadtxt("c.txt", int), oracle.fractal(1, 7, 5))


def test_the_picture_points_up_and_is_smooth():
    flags = ["--center", "0,0.9", "--size", "160x120", "--output", "p.png", "--report", "r.html"]
    c = counts(*flags)
    picture = read_png("p.png")[::-1]
    assert np.array_equal(~picture.any(axis=2), c == 0)
    assert len(np.unique(picture[c == 3], axis=0)) > 10
    assert "data:image/png" in Path("r.html").read_text()


def test_newton_has_a_hue_for_each_root():
    run(LAB, "--variant", 6, "--size", 64, "--output", "p.png")
    picture = read_png("p.png")
    assert {picture[y, x].argmax() for y, x in [(31, 48), (17, 24), (45, 24)]} == {0, 1, 2}


def test_a_huge_picture_on_a_gpu(gpu):
    run(LAB, "--size", 16384, "--iterations", 20, "--kernel", "tuned", "--output", "p.png", *ONCE)
    assert struct.unpack(">II", Path("p.png").read_bytes()[16:24]) == (16384, 16384)


def count_exactly(re, im, iterations, bits=1200):
    c_re, c_im, x, y = int(re * 2**bits), int(im * 2**bits), 0, 0
    for count in range(1, iterations + 1):
        if x * x + y * y > 4 << 2 * bits:
            return count
        x, y = ((x * x - y * y) >> bits) + c_re, (x * y >> bits - 1) + c_im
    return 0


@pytest.mark.parametrize(
    "re, im, span, iterations",
    [
        ("0." + "0" * 100 + "3", "1." + "0" * 100 + "1", "1e-100", 999),
        ("0", "1", "1e-280", 999),
        (
            "-0.743643887037158704752191506114774",
            "0.131825904205311970493132056385139",
            "1e-17",
            20000,
        ),
        ("0.7", "0.2", "3", 99),
    ],
    ids=["1e-100", "1e-280", "near a small copy", "the centre escapes"],
)
def test_deep_zoom(re, im, span, iterations):
    need_gmp()
    view = [f"--center={re},{im}", "--span", span, "--size", "7x5", "--iterations", iterations]
    ours = counts(*view, "--precision", "deep")
    pixel = Fraction(float(span)) / 7
    expected = [
        [
            count_exactly(Fraction(re) + x * pixel, Fraction(im) + y * pixel, iterations)
            for x in range(-3, 4)
        ]
        for y in range(-2, 3)
    ]
    assert (ours != expected).sum() <= 1 and len(np.unique(ours)) > 3
    np.save("c.npy", np.where(ours > 0, ours + 1, 0))
    done = run(LAB, *view, "--precision", "deep", "--verify", "c.npy", expect=1)
    assert "one too high" in done.stdout


def test_a_view_too_fine_gets_a_warning():
    flags = ["--size", 16, "--center", "0,1", "--span"]
    assert "f64" in record(LAB, *flags, 1e-7, "--precision", "f32")["result"]["warning"]
    assert "warning" not in record(LAB, *flags, 1e-7)["result"]
    assert "too fine" in record(LAB, *flags, 1e-20)["result"]["warning"]


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--span 0", "--span"),
        ("--span -1", "--span"),
        ("--span inf", "--span"),
        ("--span nan", "--span"),
        ("--span 1e-300", "--span"),
        ("--size 0x5", "WxH"),
        ("--size 5x", "WxH"),
        ("--size 5x5x5", "WxH"),
        ("--size 65536", "65535"),
        ("--power 1", "--power"),
        ("--power 2.5", "--power"),
        ("--iterations 0", "--iterations"),
        ("--center 1", "re,im"),
        ("--center 1,2,3", "re,im"),
        ("--center nan,0", "re,im"),
        ("--center 1e-99999999,0", "re,im"),
        ("--c 0,1", "--kind julia"),
        ("--kind ship", "mandelbrot, julia or newton"),
        ("--window --json", "together"),
    ],
)
def test_bad_flags(flags, words):
    assert words in refusal(LAB, *flags.split())


def test_what_this_machine_cannot_do():
    assert "display" in refusal(LAB, "--window", expect=3, env={"DISPLAY": ""})
    small = {"expect": 3, "env": {"CUEMU_MEMORY": "1000000"}}
    assert "are free" in refusal(LAB, "--backend", "emu", **small)
    need_gmp()
    assert "power 2" in refusal(LAB, "--precision", "deep", "--variant", 2)
