"""The C unit tests, and CUDA programs that hold the emulator and a GPU to one behaviour."""

import pytest
from harness import ROOT, execute

BUILT = ROOT / "build/tests"
UNITS = sorted(path.stem for path in ROOT.glob("tests/*/unit/*.c"))
CUDA = sorted(path.stem for path in ROOT.glob("tests/*/cuda/*.cu"))


def assert_passes(program, env=None):
    done = execute([program], env)
    assert done.returncode == 0, done.stdout + done.stderr
    if "SKIPPED: " in done.stdout:
        pytest.skip(done.stdout.split("SKIPPED: ")[1].strip())


@pytest.mark.parametrize("name", UNITS)
def test_unit(name):
    if execute(["sh", "-c", "pkg-config --exists cmocka"]).returncode != 0:
        pytest.skip("cmocka is not installed")
    assert_passes(BUILT / name)


@pytest.mark.parametrize("schedule", ["", "1", "2"], ids=["in order", "shuffled", "reshuffled"])
@pytest.mark.parametrize("name", CUDA)
def test_on_the_emulator(name, schedule):
    assert_passes(BUILT / f"{name}.emu", {"CUEMU_SHUFFLE": schedule} if schedule else {})


@pytest.mark.parametrize("name", CUDA)
def test_on_a_gpu(gpu, name):
    assert_passes(BUILT / f"{name}.gpu")
