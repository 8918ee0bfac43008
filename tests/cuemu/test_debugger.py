"""gdb on a program that cuemu has built."""

import re
import shutil
from pathlib import Path

import pytest
from harness import cuemu, execute, need_checker

SOURCE = """__global__ void reverse(int *data, int last) {
    __shared__ int tile[8];
    int t = threadIdx.x, own[2] = {7, t};
    tile[t] = data[blockIdx.x * 8 + t];
    __syncthreads();
    data[blockIdx.x * 8 + t] = tile[last - t] + own[0];
}
int main(int argc, char **) {
    int values[16], *d_values;
    for (int i = 0; i < 16; i++) values[i] = 10 * i;
    cudaMalloc(&d_values, sizeof values);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    reverse<<<2, 8>>>(d_values, 6 + argc);
    return cudaFree(d_values);
}
"""


@pytest.fixture(autouse=True)
def source():
    if not shutil.which("gdb"):
        pytest.skip("gdb is not on the PATH")
    Path("k.cu").write_text(SOURCE)


def values(printed):
    """What each `print` gave, without the type and address of an array."""
    return re.findall(r"\$\d+ = (?:\(.*\) @\w+: )?(.*)", printed)


def in_gdb(commands, *flags):
    done = cuemu("--gdb", "k.cu", *flags, input="\n".join([*commands, "quit\n"]))
    assert done.returncode == 0 and "rror" not in done.stderr, done.stderr
    return done


@pytest.mark.parametrize("flags", [[], ["--sanitize"]], ids=["plain", "checked"])
def test_a_session(flags):
    if flags:
        need_checker()
    commands = ["print last", "next-thread", "print threadIdx.x"]
    commands += ["break 5 if threadIdx.x == 5 && blockIdx.x == 1", "continue", "print own", "next"]
    commands += ["print t", "print tile", "print *data@2", "print gridDim.x", "continue"]
    printed = in_gdb(commands, "-O2", *flags).stdout
    tile = "{80, 90, 100, 110, 120, 130, 140, 150}"
    assert values(printed) == ["7", "1", "{7, 5}", "5", tile, "{77, 67}", "2"]
    assert "[kernel reverse, block (1, 0, 0), thread (5, 0, 0)]\n6\t" in printed
    assert "exited normally" in printed


def test_it_stops_on_the_line_of_the_first_fault():
    need_checker()
    done = in_gdb(["continue", "print last - t", "continue"], "--sanitize", "--", "more")
    assert re.search(r"\b6\t +data\[", done.stdout) and values(done.stdout) == ["8"]
    assert "the index 8 is outside" in done.stderr and "exited with code 01" in done.stdout


def test_a_kept_program_under_plain_gdb():
    need_checker()
    assert cuemu("-g", "--sanitize", "--timeout", 0.001, "k.cu", "-o", "k").returncode == 0
    steps = ["break k.cu:6 if threadIdx.x == 3", "run", "print tile[3]", "delete", "run more", "bt"]
    printed = execute(["gdb", "-batch", *(f"-ex={step}" for step in steps), "k"]).stdout
    assert values(printed) == ["30"]
    assert re.search(r"SIGTRAP.*last=8\)\s+at k.cu:6", printed, re.S)


def test_without_gdb_it_says_what_to_install():
    for tool in ("g++", "as", "ld"):
        Path(tool).symlink_to(Path("/usr/bin", tool))
    done = cuemu("--gdb", "k.cu", env={"PATH": str(Path.cwd())})
    assert done.returncode == 3 and "Install the package gdb" in done.stderr
