"""The Makefile, on a machine without nvcc."""

import json
import shutil

from harness import ROOT, execute


def test_a_build_without_nvcc_works_and_is_incremental(tmp_path):
    for name in ["common", "cuemu", "lab2_device", "make", "packaging", "scripts"]:
        shutil.copytree(ROOT / name, name)
    shutil.copy(ROOT / "Makefile", ".")
    make = ["make", "NVCC=", "LABS=lab2_device", "CFLAGS=-O0", "CXXFLAGS=-O0"]

    first = execute([*make, "-j8", "clean", "run"])
    assert first.returncode == 0, first.stderr
    assert "PASSED" in first.stdout and "CUDA Toolkit" in first.stderr
    result = json.loads(execute(["bin/lab2_device", "--size=9", "--json"]).stdout)
    assert "without nvcc" in result["result"]["no_gpu"]["cause"]
    assert execute(["bin/lab2_device", "--backend=gpu"]).returncode == 3
    assert "no ratios" in execute([*make, "bench"]).stdout

    assert execute(make).stdout == ""
    (tmp_path / "lab2_device/vector_add.h").touch()
    again = execute(make).stdout
    assert "lab2_device/tuned.cu" in again and "common/" not in again
