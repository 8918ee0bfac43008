"""Each fault of the machine has its message and its code, and leaves older files whole."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, execute, run, wait_until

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
TOO_LARGE = {
    **dict.fromkeys(["lab1_reduce", "lab2_device"], "--size 2^29"),
    **dict.fromkeys(["lab4_tiled", "lab5_fractal", "matinv_gj"], "--size 30000"),
    "lab3_matmul": "--size 2^20",
    "lab6_life": "--size 2^16",
    "point_packing": "--points 500 --configs 2^20",
}


@pytest.fixture(autouse=True)
def older_file():
    Path("out.txt").write_text("older")
    yield
    assert os.listdir() == ["out.txt"] and Path("out.txt").read_text() == "older"


def flags_of(lab, sizes=SMALL):
    return ["--backend=emu", "--output=out.txt", *sizes[lab].split()]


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


@pytest.mark.parametrize("lab", TOO_LARGE)
def test_a_size_too_large_is_refused_at_once_in_a_gigabyte(lab):
    def one_gigabyte():
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))

    before = os.times()
    done = execute([ROOT / "bin" / lab, *flags_of(lab, TOO_LARGE)], preexec_fn=one_gigabyte)
    assert done.returncode in (2, 3) and ("are free" in done.stderr or "threads" in done.stderr)
    assert sum(os.times()[2:4]) - sum(before[2:4]) < 1


def test_ctrl_c_after_an_output_is_written():
    words = [ROOT / "bin/lab4_tiled", "--backend=emu", "--variant=all", "--size=200"]
    with subprocess.Popen([*words, "--output=d{variant}.npy"], stdout=subprocess.DEVNULL) as lab:
        wait_until(lambda: len(os.listdir()) > 1)
        lab.send_signal(signal.SIGINT)
    assert lab.returncode == -signal.SIGINT
