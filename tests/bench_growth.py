"""make bench BENCH=growth: do time and memory grow faster than the job does?

Each job runs at its usual size and at ten times that. The emulator takes ten times the elements of
a square, and a GPU ten times its side.
"""

import os
import subprocess
import sys
import tempfile

from harness import ROOT, why_no_gpu

SLACK = 1.5  # for caches, and for noise
# The command, the usual size, and the powers of the size by which its work and its data grow.
JOBS = [
    ("lab1_reduce --kernel tuned --size {}", 2**20, 1, 1),
    ("lab1_reduce --kernel tuned --variant 11 --output {0}.txt --size {0}", 2**20, 1, 1),
    ("lab1_reduce --variant 11 --verify {0}.txt --size {0}", 2**20, 1, 1),
    ("lab2_device --size {}", 2**22, 1, 1),
    ("lab4_tiled --kernel tuned --expr AB --size {}", 500, 3, 2),
    ("lab5_fractal --kernel tuned --output p.png --size {}", 512, 2, 2),
    ("lab6_life --kernel tuned --output {0}.rle --size {0}", 256, 2, 2),
    ("lab6_life --kernel tuned --generations 0 --input {}.rle", 256, 2, 2),
    ("lab6_life --kernel tuned --size 64 --until-stable --variant 25 --generations {}", 1000, 1, 1),
    ("matinv_gj --kernel tuned --size {}", 256, 3, 2),
    ("point_packing --kernel resident --points {}", 16, 2, 1),
]


def measure(command):
    """Processor seconds, and the most bytes resident."""
    lab, *flags = command.split()
    child = subprocess.Popen([ROOT / "bin" / lab, *flags, "--no-header"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def main():
    os.environ |= {"OMP_WAIT_POLICY": "passive", "OPENBLAS_NUM_THREADS": "1"}  # no spinning
    print(f"{'times as much:':50}   work   time    data memory")
    all_met = True
    for command, usual, work_power, data_power in JOBS:
        scale = 10 ** (1 / data_power) if why_no_gpu() else 10
        sizes = usual, round(usual * scale)
        small, large = (measure(command.format(size)) for size in sizes)
        time, memory = large[0] / small[0], large[1] / small[1]
        work, data = scale**work_power, scale**data_power
        met = time <= SLACK * work and memory <= SLACK * data
        all_met &= met
        title = command.format("N").replace(" --kernel tuned", "")[:50]
        figures = f"{work:6.0f} {time:6.1f}  {data:6.0f} {memory:6.1f}"
        print(f"{title:50} {figures}  {'met' if met else 'MISSED'}", flush=True)
    return all_met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(not main())
