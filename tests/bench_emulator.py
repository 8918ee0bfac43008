"""make bench BENCH=emulator: five kernels on one core, plain and under the checker, beside PoCL.

A time is the processor's, and the least of several runs. The programs are in bench/emulator.
"""

import os
import subprocess
import sys
import tempfile

from harness import ROOT, cuemu, execute

SOURCES = ROOT / "bench/emulator"
ONE_CORE = {"OMP_NUM_THREADS": "1", "POCL_MAX_PTHREAD_COUNT": "1", "POCL_CPU_MAX_CU_COUNT": "1"}
# The most that a plain run may take, in times PoCL's.
LIMITS = {"product": 1.5, "tiled": 1.5, "tree": 6, "addition": 2, "stencil": 1.5}
# The checker may take 20 times what the first release's plain run took, in no more memory than that
# release's checker. These were measured on the machine that docs/performance.md describes.
FIRST_RELEASE_MS = {"product": 38, "tiled": 221, "tree": 1221, "addition": 37, "stencil": 111}
CHECKER_TIMES, CHECKER_MIB = 20, 482


def measure(program, rounds):
    """Each kernel's milliseconds and the hash of its result, and the most MiB resident."""
    with subprocess.Popen([program, str(rounds)], stdout=subprocess.PIPE, text=True) as child:
        rows = [line.split() for line in child.stdout]
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, program
    return {name: (float(ms), result) for name, ms, result in rows}, usage.ru_maxrss >> 10


def measure_emulator(rounds, *flags):
    built = cuemu(SOURCES / "kernels.cu", "-o", "kernels", *flags)
    assert built.returncode == 0, built.stderr
    return measure("./kernels", rounds)


def measure_pocl():
    built = execute(["gcc", "-O2", SOURCES / "pocl.c", "-lOpenCL", "-lm", "-o", "pocl"])
    return measure("./pocl", 9)[0] if built.returncode == 0 else {}


def main():
    os.environ |= ONE_CORE | {"POCL_CACHE_DIR": os.getcwd()}
    pocl, (plain, _) = measure_pocl(), measure_emulator(9)
    checked, mib = measure_emulator(2, "--sanitize")
    verdicts = []

    def judge(figure, limit):
        verdicts.append(figure <= limit)
        return f"{figure:6.2f} {limit:5} {'met   ' if verdicts[-1] else 'MISSED'}"

    print(
        "ms, one core   PoCL   plain  ratio limit         checker  over the first release's plain"
    )
    for name, limit in LIMITS.items():
        assert plain[name][1] == checked[name][1] == pocl.get(name, plain[name])[1], name
        ours, slow = plain[name][0], checked[name][0]
        peer = f"{pocl[name][0]:8.1f}" if pocl else f"{'-':>8}"
        ratio = judge(ours / pocl[name][0], limit) if pocl else " " * 19
        cost = judge(slow / FIRST_RELEASE_MS[name], CHECKER_TIMES)
        print(f"{name:11}{peer}{ours:8.1f} {ratio} {slow:8.0f} {cost}")
    print(f"The checker's memory in MiB: {judge(mib, CHECKER_MIB)}")
    if not pocl:
        print("PoCL was skipped. It needs the packages pocl-opencl-icd and ocl-icd-opencl-dev.")
    return all(verdicts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(0 if main() else 1)
