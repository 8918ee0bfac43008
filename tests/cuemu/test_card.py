"""The emulator prints what an H100 printed, for every intrinsic and every call of the runtime.

To record a program again: nvcc -arch=native -rdc=true card/NAME.cu && ./a.out > card/NAME.txt
"""

import math
import shutil

import pytest
from harness import ROOT, cuemu, execute, need_checker

CARD = ROOT / "tests/cuemu/card"
PROGRAMS = sorted(CARD.glob("*.cu"))


def is_close(ours, theirs, is_rough):
    """Approximate intrinsics may differ in the last digits, and a line with ~ by more."""
    try:
        shares = (5e-3, 1e-2) if is_rough else (1e-4, 1e-30)
        return math.isclose(float(ours), float(theirs), rel_tol=shares[0], abs_tol=shares[1])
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
            is_rough = theirs.startswith("~")
            if is_rough or (path.stem == "intrinsics" and "#" not in theirs):
                pairs = zip(ours.split(), theirs.split(), strict=True)
                assert all(a == b or is_close(a, b, is_rough) for a, b in pairs), (ours, theirs)
            else:
                assert ours == theirs, record.name


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_the_emulator_prints_what_the_card_printed(path):
    built = cuemu(path, "-rdc=true", "-o", "program")
    assert built.returncode == 0, built.stderr
    compare(path)


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_a_gpu_still_prints_that(gpu, path):
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not on the PATH")
    assert execute(["nvcc", "-arch=native", "-rdc=true", path, "-o", "program"]).returncode == 0
    compare(path)


@pytest.mark.parametrize("name", ["groups", "nested"])
def test_the_checker_and_another_schedule_agree(name):
    need_checker()
    assert cuemu(CARD / f"{name}.cu", "-rdc=true", "--sanitize", "-o", "program").returncode == 0
    done = execute(["./program"], {"CUEMU_SHUFFLE": "1"})
    assert done.stdout == (CARD / f"{name}.txt").read_text()
    assert "0 faults, 0 warnings" in done.stderr, done.stderr
