"""The Makefile, on a machine without nvcc."""

import json
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, execute


def test_a_build_without_nvcc_works_and_is_incremental(tmp_path):
    for name in "common cuemu lab2_device make packaging scripts support warmups".split():
        shutil.copytree(ROOT / name, name)
    shutil.copy(ROOT / "Makefile", ".")
    shutil.copytree(ROOT / "docs/histogram", "histogram")
    shutil.copytree(ROOT / "tests/suite/flat_lab", "flat_lab")
    make = ["make", "NVCC=", "LABS=lab2_device", "CFLAGS=-O0", "CXXFLAGS=-O0"]

    first = execute([*make, "-j8", "clean", "run"])
    assert first.returncode == 0, first.stderr
    assert "PASSED" in first.stdout and "CUDA Toolkit" in first.stderr
    result = json.loads(execute(["bin/lab2_device", "--size=9", "--json"]).stdout)
    assert "without nvcc" in result["result"]["no_gpu"]["cause"]
    assert execute(["bin/lab2_device", "--backend=gpu"]).returncode == 3
    assert "no ratios" in execute([*make, "bench", "BENCH=product"]).stdout

    assert "lab2_device/host.c:\nAdding" in first.stdout

    make.remove("NVCC=")  # which make remembers
    assert execute(make).stdout == ""
    (tmp_path / "lab2_device/rungs/vector_add.h").touch()
    again = execute(make).stdout
    assert "lab2_device/rungs/2_tuned.cu" in again and "common/" not in again

    # A crash in a student's host code says what to try.
    starter = Path("lab2_device/starter.cu")
    starter.write_text('#include <signal.h>\nextern "C" int solve() { return raise(SIGFPE); }')
    assert execute(make).returncode == 0
    done = execute(["bin/lab2_device", "--size=9", "--kernel=starter"])
    assert done.returncode == -signal.SIGFPE and "--sanitize" in done.stderr

    # The example of docs/add-a-lab.md, and that of release 0.1.0, whose files lie in one folder.
    # They are here because common/ is already built.
    assert execute([*make, "LABS=histogram flat_lab"]).returncode == 0
    for name in ["flat_lab", "histogram"]:
        lab = [f"bin/{name}", "--size=20011"]
        assert execute([*lab, "--save-input=in", "--output=bins.txt"]).returncode == 0
        bins = np.bincount(np.load("in/bytes.npy"), minlength=256)
        assert np.array_equal(np.loadtxt("bins.txt"), bins)
        assert execute([*lab, "--verify=bins.txt"]).returncode == 0
        assert execute([*lab, "--verify=bins.txt", "--seed=2"]).returncode == 1
    assert execute([*lab, "--sanitize"]).returncode == 0
    assert "PASSED" in execute(["make", "-C", "histogram", "run", *make[2:]]).stdout

    # A CUDA error in its second rung ends the run, and names the line.
    kernels = Path("histogram/rungs/2_tuned.cu")
    kernels.write_text(kernels.read_text().replace("THREADS>>>", "2048>>>"))
    assert execute([*make, "LABS=histogram"]).returncode == 0
    done = execute([*lab, "--seed=2", "--output=bins.txt"])
    assert done.returncode == 3 and "2_tuned.cu:" in done.stderr and "'tuned'" in done.stderr
    assert np.array_equal(np.loadtxt("bins.txt"), bins)


def fake(name, script):
    Path(name).write_text(f"#!/bin/sh\n{script}\n")
    Path(name).chmod(0o755)
    return f"./{name}"


def test_a_card_that_nvcc_has_dropped_is_named():
    nvcc = fake("nvcc", "printf 'compute_%s\\n' 75 80 90 120")
    path = {"PATH": f"{Path.cwd()}:{os.environ['PATH']}"}
    fake("nvidia-smi", "printf '6.1\\n12.0\\n'")
    done = execute([ROOT / "scripts/gencode", nvcc], path)
    assert "capability 6.1" in done.stderr and "CUDA 12" in done.stderr
    assert "sm_120" in done.stdout and "61" not in done.stdout


@pytest.mark.parametrize("said", ["Failed to initialize NVML: Driver/library version mismatch", ""])
def test_an_nvidia_smi_that_fails_costs_one_line(said):
    nvcc = fake("nvcc", "printf 'compute_%s\\n' 75 80 90 120")
    fake("nvidia-smi", f"echo '{said}'; echo 'NVML library version: 580.95'; exit 18")
    done = execute([ROOT / "scripts/gencode", nvcc], {"PATH": f"{Path.cwd()}:{os.environ['PATH']}"})
    assert done.returncode == 0 and all(f"sm_{n}" in done.stdout for n in (75, 80, "90a"))
    assert len(done.stderr.splitlines()) == 1 and said in done.stderr


def test_a_compiler_too_new_for_nvcc_is_named():
    said = "error: #error -- unsupported GNU version! gcc versions later than 13 are not supported!"
    done = execute([ROOT / "scripts/host-compiler", fake("nvcc", f"echo '{said}' >&2; exit 1")])
    assert done.returncode == 1 and "later than 13" in done.stderr and "CXX=" in done.stderr
