"""Every kernel under NVIDIA's compute-sanitizer, at sizes that reach each of its paths."""

import itertools
import shutil

import pytest
from harness import ROOT, execute

TOOLS = ["memcheck", "racecheck", "synccheck", "initcheck"]
ONCE = "--backend gpu --repeat 1"
COMMANDS = [
    f"bin/lab1_reduce {ONCE} --size 20011 --algorithm mcas --function mul",
    f"bin/lab1_reduce {ONCE} --size 70001 --algorithm cas --function mean",
    f"bin/lab1_reduce {ONCE} --size 70001 --algorithm part --function mul",
    f"bin/lab1_reduce {ONCE} --size 280001 --algorithm part --function sum",
    f"bin/lab2_device {ONCE} --size 1027",
    f"bin/lab3_matmul {ONCE} --variant 4 --size 31",
    f"bin/lab4_tiled {ONCE} --variant 4 --size 131",
    f"bin/lab4_tiled {ONCE} --expr AB --size 132 --tile 7",
    f"bin/lab5_fractal {ONCE} --size 67x33 --variant 12 --output p.png",
    f"bin/lab5_fractal {ONCE} --size 3301x1001 --iterations 70 --kernel tuned",
    f"bin/lab6_life {ONCE} --size 243x37 --generations 13 --resize 1:113x41",
    f"bin/lab6_life {ONCE} --size 9x7 --boundary dead --generations 60 --until-stable",
    f"bin/lab6_life {ONCE} --size 131x67 --generations 6 --variant 24",
    f"bin/lab6_life {ONCE} --size 256x19 --generations 5 --variant 22",
    f"bin/lab6_life {ONCE} --size 131x67 --generations 2 --rule R3,C3,S5-20,B6-9",
    f"bin/lab6_life {ONCE} --size 13x67x3 --generations 2 --variant 17",
    f"bin/matinv_gj {ONCE} --size 37",
    f"bin/matinv_gj {ONCE} --size 19 --precision f64",
    f"bin/point_packing {ONCE} --points 7 --configs 3 --steps 3",
    f"bin/point_packing {ONCE} --points 36 --configs 2 --steps 3",
    "build/tests/inverse_shapes.gpu",
    "build/tests/gemm_shapes.gpu",
    f"bin/lab4_tiled {ONCE} --expr AB --size 259 --kernel mma,wgmma",
]


def assert_clean(tools, commands):
    if not shutil.which("compute-sanitizer"):
        pytest.skip("compute-sanitizer is not on the PATH")
    for tool, command in itertools.product(tools, commands):
        program, *flags = command.split()
        done = execute(
            ["compute-sanitizer", "--tool", tool, "--error-exitcode", 9, ROOT / program, *flags]
        )
        assert done.returncode == 0, f"{tool} {command}\n{done.stdout[-3000:]}{done.stderr}"
        assert "SUMMARY: 0 " in done.stdout


@pytest.mark.parametrize(
    "folder",
    ["lab1", "lab2", "lab3", "lab4", "lab5", "lab6", "packing", "matinv", "inverse", "gemm"],
)
def test_clean_under_compute_sanitizer(gpu, folder):
    assert_clean(TOOLS, [command for command in COMMANDS if folder in command])


@pytest.mark.parametrize(
    "command", ["build/tests/gemm_tensor.gpu", f"bin/matinv_gj {ONCE} --size 2311 --kernel tuned"]
)
def test_large_runs_under_compute_sanitizer(gpu, command):
    assert_clean([tool for tool in TOOLS if tool != "racecheck"], [command])  # it takes minutes
