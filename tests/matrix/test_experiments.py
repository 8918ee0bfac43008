"""--limits, --time-budget and --sweep."""

import csv
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import ROOT, record, refusal, run

SMALL_CARD = {"env": {"CUEMU_MEMORY": "3000000"}}


def test_lab3_limits():
    result = record("lab3_matmul", "--limits")
    assert result["result"]["limits"]["largest_size"] == result["problem"]["size"] == 32
    assert result["result"]["limits"]["next_refused"] and result["passed"]
    message = refusal("lab3_matmul", "--size", 40)
    assert "1600 threads" in message and "lab4_tiled" in message


def test_lab4_tile_limit():
    limits = record("lab4_tiled", "--limits")["result"]["limits"]
    assert (limits["largest_tile"], limits["tile_limited_by"]) == (32, "threads")
    assert limits["launch"] == "cudaSuccess" != limits["next_launch"]
    assert "1089 threads" in refusal("lab4_tiled", "--tile", 33)
    if width := limits.get("largest_tensor_size"):
        assert 8 * width**2 <= limits["workspace_bytes"] <= 8 * (width + 128) ** 2


@pytest.mark.parametrize("expression, buffers", [("2A", 1), ("AB", 3), ("(AB - BA)^2", 4)])
def test_the_largest_size_runs_and_five_percent_more_cannot(expression, buffers):
    flags = ["--backend", "emu", "--expr", expression, "--kernel", "vectors"]
    result = record("lab4_tiled", *flags, "--limits", **SMALL_CARD)
    width = result["result"]["limits"]["largest_size"]
    assert 4 * buffers * (1.05 * width) ** 2 > 3000000
    assert record("lab4_tiled", *flags, "--size", width, **SMALL_CARD)["passed"]
    message = refusal("lab4_tiled", *flags, "--size", int(1.05 * width), expect=3, **SMALL_CARD)
    assert "bytes" in message and "are free" in message


@pytest.mark.parametrize("size", ["1000000", "2^32", "18446744073709551615"])
def test_a_size_that_cannot_fit(size):
    assert "are free" in refusal("lab4_tiled", "--size", size, expect=3)
    assert "are free" in refusal("lab4_tiled", "--size", size, "--verify", "d.npy", expect=3)


def test_time_budget_is_capped_by_memory():
    flags = ["--backend", "emu", "--kernel", "registers,vectors"]
    most = record("lab4_tiled", *flags, "--limits", **SMALL_CARD)["result"]["limits"]
    result = record("lab4_tiled", *flags, "--time-budget", 1e6, "--confirm", **SMALL_CARD)
    budget = result["result"]["time_budget"]
    for kernel in budget["kernels"]:
        assert (kernel["largest_size"], kernel["limited_by"]) == (most["largest_size"], "memory")
    assert budget["confirmed_size"] == result["problem"]["size"] == most["largest_size"]
    assert [(each["kernel"], each["passed"]) for each in result["runs"]] == [("vectors", True)]


def test_time_budget_is_filled():
    result = record("lab4_tiled", "--kernel", "global", "--time-budget", 0.2)
    (kernel,) = result["result"]["time_budget"]["kernels"]
    assert kernel["limited_by"] == "time"
    assert 0.15 < kernel["predicted_seconds"] <= 0.2


def test_sweep():
    files = ["--output", "t.csv", "--output", "t{variant}.svg", "--report", "t.html"]
    printed = run("lab4_tiled", "--sweep", "8:50:20", *files).stdout
    assert printed == Path("t.csv").read_text()
    rows = list(csv.DictReader(printed.splitlines()))
    assert [row["size"] for row in rows] == ["8", "28", "48"]
    assert all(float(row["tuned_ms"]) > 0 and row["passed"] == "true" for row in rows)
    lines = ElementTree.parse("t1.svg").findall("{*}polyline")
    assert len(lines) >= 6 and all(len(line.get("points").split()) == 3 for line in lines)
    assert "<polyline" in Path("t.html").read_text()


def test_an_interrupted_sweep_keeps_its_rows():
    command = [ROOT / "bin/lab4_tiled", "--backend=emu", "--sweep=10:900:10", "--output=t.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as sweep:
        for _ in range(4):
            sweep.stdout.readline()
        sweep.send_signal(signal.SIGTERM)
    assert [path.name for path in Path().iterdir()] == ["t.csv"]
    assert [row["size"] for row in csv.DictReader(open("t.csv"))][:2] == ["10", "20"]


def test_the_emulator_warns_before_a_long_run():
    command = [ROOT / "bin/lab4_tiled", "--backend=emu", "--size=8000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as lab:
        warning = lab.stderr.readline()
        lab.kill()
    assert "will take the emulator about" in warning
