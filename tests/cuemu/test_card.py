"""The emulator prints what an H100 printed, for every intrinsic and every call of the runtime.

To record a program again: nvcc -arch=native card/NAME.cu && ./a.out > card/NAME.txt
"""

import math
import shutil

import pytest
from harness import ROOT, cuemu, execute

CARD = ROOT / "tests/cuemu/card"
PROGRAMS = sorted(CARD.glob("*.cu"))


def is_close(ours, theirs):
    """Only the approximate intrinsics print fractions, which may differ in the last digits."""
    try:
        return math.isclose(float(ours), float(theirs), rel_tol=1e-4, abs_tol=1e-30)
    except ValueError:
        return False


def compare(path):
    """NAME.txt is what the program printed, and NAME.WORD.txt what it printed when given WORD."""
    records = sorted(CARD.glob(f"{path.stem}.*txt"))
    assert records
    for record in records:
        printed = execute(["./program", *record.name.split(".")[1:-1]]).stdout.splitlines()
        expected = record.read_text().splitlines()
        for ours, theirs in zip(printed, expected, strict=True):
            if path.stem == "intrinsics" and "#" not in theirs:
                pairs = zip(ours.split(), theirs.split(), strict=True)
                assert all(a == b or is_close(a, b) for a, b in pairs), (ours, theirs)
            else:
                assert ours == theirs, record.name


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_the_emulator_prints_what_the_card_printed(path):
    built = cuemu(path, "-o", "program")
    assert built.returncode == 0, built.stderr
    compare(path)


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_a_gpu_still_prints_that(gpu, path):
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not on the PATH")
    assert execute(["nvcc", "-arch=native", path, "-o", "program"]).returncode == 0
    compare(path)
