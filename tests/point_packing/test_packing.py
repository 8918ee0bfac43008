"""The point packing, against SciPy's distances and a NumPy copy of the local search."""

import json
import re
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import ROOT, need_blank_starter, need_checker, read_png, record, refusal, run
from oracle import bits, uniform
from scipy.spatial.distance import pdist

LAB = "point_packing"
KNOWN = dict(np.loadtxt(Path(__file__).parent.parent / "data/packing_best.tsv", skiprows=3))
GRID = np.array([(x / 3, y / 3) for x in range(4) for y in range(4)])


def pack(*flags):
    result = record(LAB, *flags, "--output", "out.npy")
    points = np.load("out.npy")
    assert points.dtype == np.float64 and points.shape == (result["problem"]["points"], 2)
    assert points.min() >= 0 and points.max() <= 1
    assert result["result"]["min_distance"] == pytest.approx(pdist(points).min(), abs=1e-15)
    assert result["result"]["points"] == points.tolist()
    return points, result


def climb(points, configs, steps, seed):
    """The best distance of the local search."""
    starts = uniform(configs * points * 2, 0, 1, seed).reshape(configs, points, 2)
    for k, xy in enumerate(starts):
        for word in map(int, bits(steps, seed, k + 1)):
            offsets = np.array([word & 0xFFFF, word >> 16 & 0xFFFF]) - 0x8000
            tried, point = xy.copy(), (word >> 40) * points >> 24
            tried[point] = np.clip(xy[point] + offsets / 2 ** (16 + (word >> 32 & 7)), 0, 1)
            if pdist(tried).min() >= pdist(xy).min():
                xy[:] = tried
    return max(pdist(xy).min() for xy in starts)


@pytest.mark.parametrize("points", range(2, 33))
def test_the_local_search_at_every_size(points):
    flags = ["--points", points, "--configs", 3, "--steps", 25, "--seed", points]
    _, result = pack(*flags, "--kernel", "textbook,resident")
    expected = climb(points, 3, 25, points)
    assert [search["min_distance"] for search in result["result"]["searches"]] == pytest.approx(
        [expected] * 2, abs=1e-12
    )


@pytest.mark.parametrize("points", [33, 257, 512])
def test_textbook_is_skipped_above_32(points):
    flags = ["--points", points, "--configs", 1, "--steps", 1]
    _, result = pack(*flags)
    assert f"{points**2} threads" in result["runs"][0]["skipped"]
    resident, tuned = result["result"]["searches"]
    assert resident["min_distance"] == pytest.approx(climb(points, 1, 1, 1), abs=1e-12)
    assert tuned["min_distance"] > 0.95 / points**0.5
    run(LAB, *flags, "--kernel", "textbook", expect=3)


@pytest.mark.parametrize("points", [*range(2, 14), 17, 25])
def test_tuned_reaches_the_best_known(points):
    flags = ["--points", points, "--kernel", "tuned", "--steps", 400]
    _, result = pack(*flags, "--target", KNOWN[points] - 1e-9)
    assert result["result"]["best_known"] == KNOWN[points]
    assert abs(result["result"]["gap"]) < 1e-9
    assert (result["result"]["stop"], result["result"]["target_reached"]) == ("target", True)


def test_a_seed_and_steps_fix_the_result():
    flags = ["--points", 19, "--configs", 3, "--steps", 4, "--kernel", "tuned"]
    first = pack(*flags)[0]
    assert np.array_equal(first, pack(*flags, "--repeat", 2)[0])
    assert not np.array_equal(first, pack(*flags, "--seed", 2)[0])


def test_a_time_limit_and_a_target_out_of_reach():
    _, result = pack("--points", 6, "--time-limit", 0.5, "--target", 0.9)
    assert (result["result"]["stop"], result["result"]["target_reached"]) == ("time", False)
    assert result["runs"][-1]["total_ms"] >= 500


def test_it_reports_as_it_runs_and_ctrl_c_keeps_the_best():
    flags = "--points 40 --kernel resident --time-limit 500 --json --output best.npy --no-header"
    search = subprocess.Popen(
        [ROOT / "bin" / LAB, *flags.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    shown = float(search.stderr.readline().split("best so far ")[1].split()[0])
    search.send_signal(signal.SIGINT)
    result = json.loads(search.communicate(timeout=60)[0])["result"]
    assert (search.returncode, result["stop"]) == (0, "interrupted")
    assert pdist(np.load("best.npy")).min() >= shown - 1e-12


def test_ctrl_c_in_tuned():
    flags = "--points 30 --kernel tuned --time-limit 500 --save-input . --output best.npy"
    search = subprocess.Popen(
        [ROOT / "bin" / LAB, *flags.split()], stdout=subprocess.PIPE, text=True
    )
    while not Path("points.npy").exists():
        assert search.poll() is None
        time.sleep(0.05)
    time.sleep(0.5)
    search.send_signal(signal.SIGINT)
    assert "interrupted" in search.communicate(timeout=60)[0]
    assert np.load("best.npy").shape == (30, 2)


def test_an_input_is_scored_continued_and_never_made_worse():
    rough = np.clip(GRID + np.random.default_rng(1).normal(0, 0.01, GRID.shape), 0, 1)
    np.savetxt("rough.csv", rough, delimiter=",", header="x,y", comments="")
    assert np.array_equal(pack("--input", "rough.csv", "--steps", 0)[0], rough)
    points, _ = pack("--input", "rough.csv", "--steps", 1, "--configs", 1)
    assert np.abs(points - GRID).max() < 1e-9
    np.save("grid.npy", GRID)
    _, result = pack("--input", "grid.npy", "--steps", 3, "--kernel", "resident")
    assert result["result"]["min_distance"] >= pdist(GRID).min()


@pytest.mark.parametrize("points", [2, 9, 40])
def test_coincident_points_are_a_valid_start(points):
    np.save("heap.npy", np.zeros((points, 2)))
    _, result = pack("--input", "heap.npy", "--steps", 2, "--configs", 4)
    assert result["problem"]["start_distance"] == 0
    assert result["result"]["min_distance"] > 0.85 * KNOWN[points]


@pytest.mark.parametrize(
    "points, flags, words",
    [
        (GRID, [], None),
        (0.91 * GRID, [], None),
        (0.89 * GRID, [], "below 0.3"),
        (0.89 * GRID, ["--target", 0.25], None),
        (GRID, ["--target", 0.34], "below 0.34"),
        (1.001 * GRID, [], "outside the unit square"),
        (np.where(GRID == 1, np.nan, GRID), [], "outside the unit square"),
        (GRID.T, [], "shape is wrong"),
        (GRID, ["--points", 17], "16 points, not 17"),
        (np.zeros((101, 2)), [], "coincide"),
    ],
)
def test_verify(points, flags, words):
    np.save("mine.npy", points)
    (verdict,) = record(LAB, "--verify", "mine.npy", *flags, expect=int(bool(words)))["runs"]
    assert words in verdict["mismatch"] if words else verdict["passed"]


def test_text_with_a_count_or_a_doubtful_first_line():
    Path("five.txt").write_text("3\n0.1 0.1\n0.3 0.1\n0.9 0.9\n")
    assert pack("--input", "five.txt", "--steps", 0)[0].tolist() == [
        [0.1, 0.1],
        [0.3, 0.1],
        [0.9, 0.9],
    ]
    Path("odd.txt").write_text("Best: 0.01 0\n0 0\n0 1\n1 0\n1 1\n")
    assert "odd.txt:1:" in refusal(LAB, "--verify", "odd.txt")


def test_an_exact_optimum_is_a_target_that_can_be_reached():
    assert (
        pack("--points", 25, "--kernel", "tuned", "--target", 0.25)[1]["result"]["stop"] == "target"
    )
    run(LAB, "--verify", "out.npy", "--target", 0.25)


def test_an_untouched_starter_fails():
    need_blank_starter(LAB)
    assert "never written" in record(LAB, "--kernel", "starter", expect=1)["runs"][0]["mismatch"]


def test_the_pictures_and_the_report():
    flags = ["--points", 7, "--kernel", "resident,tuned", "--report", "r.html"]
    _, result = pack(*flags, "--output", "p.svg", "--output", "p.png")
    assert (result["result"]["contacts"], result["result"]["rattlers"]) == (8, 1)
    shapes = list(ElementTree.parse("p.svg").getroot())
    circles = [shape for shape in shapes if shape.tag.endswith("circle")]
    assert len(circles) == 7 and sum(shape.get("stroke") == "#B3261E" for shape in shapes) == 8
    picture = read_png("p.png")
    for circle in circles:
        x, y = (int(float(circle.get(name))) for name in ("cx", "cy"))
        assert picture[y, x].max() < 60
        assert "#" + bytes(picture[y + 9, x + 50]).hex().upper() in (circle.get("fill"), "#B4BCC8")
    assert "Gap to the best known" in Path("r.html").read_text()


def test_device_memory_grows_with_k_times_p():
    flags = ["--backend", "emu", "--points", 512, "--configs", 64, "--steps", 0]
    run(LAB, *flags, env={"CUEMU_MEMORY": str(2**20)})
    assert "bytes" in refusal(LAB, *flags, expect=3, env={"CUEMU_MEMORY": str(2**19)})


@pytest.mark.parametrize(
    "flags, points, words",
    [
        ("--points 1", None, "from 2 to 512"),
        ("--points 513", None, "from 2 to 512"),
        ("--configs 0", None, "--configs"),
        ("--time-limit 0", None, "above 0"),
        ("--input in.npy", GRID - 0.01, "point 0"),
        ("--input in.npy", np.ones((4, 3)), "4 rows of 3"),
        ("--input in.npy", np.ones((1, 2)), "1 row of 2"),
        ("--input in.npy --points 5", GRID, "not 5"),
    ],
)
def test_bad_input(flags, points, words):
    if points is not None:
        np.save("in.npy", points)
    assert words in refusal(LAB, *flags.split())


def test_a_search_s_estimated_time_is_its_kernels_and_its_copies():
    need_checker()
    flags = ["--backend=emu", "--kernel=textbook", "--steps=2", "--estimate"]
    said = run(LAB, *flags).stdout
    share = int(re.search(r"or (\d+)%", said)[1])
    alone, total = map(float, re.search(r"textbook +ok +\S+ +\S+ +(\S+) +(\S+)", said).groups())
    assert share == pytest.approx(100 * (1 - alone / total), abs=2) and "probe" not in said
