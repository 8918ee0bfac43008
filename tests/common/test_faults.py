"""Each fault of the machine has its message and its code, and leaves older files whole."""

import os
import random
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, address_space, execute, run, wait_until

SMALL = {
    "lab1_reduce": "--size 99",
    "lab2_device": "--size 99",
    "lab3_matmul": "--size 5",
    "lab4_tiled": "--size 5",
    "lab5_fractal": "--size 9",
    "lab6_life": "--size 9 --generations 2",
    "matinv_gj": "--size 5",
    "point_packing": "--points 3 --steps 1",
}


@pytest.fixture(autouse=True)
def older_file():
    Path("out.txt").write_text("older")
    yield
    assert os.listdir() == ["out.txt"] and Path("out.txt").read_text() == "older"


def flags_of(lab):
    return ["--backend=emu", "--output=out.txt", *SMALL[lab].split()]


@pytest.mark.parametrize("lab", SMALL)
def test_a_closed_pipe(lab):
    reading, writing = os.pipe()
    os.close(reading)
    assert "standard output" in run(lab, *flags_of(lab), stdout=writing, expect=3).stderr
    os.close(writing)


@pytest.mark.parametrize("lab", SMALL)
def test_a_full_disk(lab):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    assert "out.txt" in run(lab, *flags_of(lab), preexec_fn=no_room, expect=3).stderr


@pytest.mark.parametrize("lab", SMALL)
def test_a_folder_that_cannot_be_written(lab):
    assert "/proc/new.txt" in run(lab, *flags_of(lab), "--output=/proc/new.txt", expect=3).stderr


@pytest.mark.parametrize("lab", SMALL)
def test_a_device_without_memory(lab):
    assert "memory" in run(lab, *flags_of(lab), env={"CUEMU_MEMORY": "16"}, expect=3).stderr


@pytest.fixture(scope="module")
def failing_alloc(tmp_path_factory):
    library = tmp_path_factory.mktemp("preload") / "failing_alloc.so"
    source = ROOT / "tests/common/failing_alloc.c"
    assert (
        execute(["gcc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library]).returncode == 0
    )
    return library


@pytest.mark.parametrize("lab", SMALL)
def test_a_failed_host_allocation(lab, failing_alloc):
    """Each run loses one of the lab's allocations. ALLOCATIONS says how many to try."""
    total = failing_alloc.parent / lab
    command = [ROOT / f"libexec/{lab}.emu", *flags_of(lab), "--json"]
    preload = {"LD_PRELOAD": str(failing_alloc)}
    assert execute(command, {**preload, "COUNT_INTO": str(total)}).returncode == 0
    right, numbers = Path("out.txt").read_text(), range(1, int(total.read_text()) + 1)
    tries = min(len(numbers), int(os.environ.get("ALLOCATIONS", 8)))
    for number in [*random.Random(lab).sample(numbers, tries), 1]:
        Path("out.txt").write_text("older")
        done = execute(command, {**preload, "FAIL_AT": str(number)})
        if done.returncode == 0 and number > 1:  # the C library did without
            assert Path("out.txt").read_text() == right
        elif "TLS destructor" not in done.stderr:  # where it aborts by itself
            assert done.returncode == 3 and "memory" in done.stderr.lower(), (number, done.stderr)
            assert os.listdir() == ["out.txt"] and Path("out.txt").read_text() == "older"


def test_an_address_space_too_small_for_openblas():
    done = execute([ROOT / "libexec/matinv_gj.emu", "--size=200"], preexec_fn=address_space(10**8))
    assert done.returncode == 3 and "host memory" in done.stderr


def test_ctrl_c_after_an_output_is_written():
    words = [ROOT / "bin/lab4_tiled", "--backend=emu", "--variant=all", "--size=200"]
    with subprocess.Popen([*words, "--output=d{variant}.npy"], stdout=subprocess.DEVNULL) as lab:
        wait_until(lambda: len(os.listdir()) > 1)
        lab.send_signal(signal.SIGINT)
    assert lab.returncode == -signal.SIGINT


def test_an_address_space_too_small_for_the_emulator_s_stacks():
    words = ["--size=32", "--kernel=shared", "--backend=emu"]
    done = execute([ROOT / "bin/lab3_matmul", *words], preexec_fn=address_space(3 * 10**8))
    assert done.returncode == 3 and "ulimit -v" in done.stderr
