"""A crash of a student's starter.cu says whose fault it is."""

import signal
from pathlib import Path

from harness import ROOT, execute

PROGRAM = """extern "C" void crash_hint_set(bool on);
__global__ void stray(float *d) { d[1LL << 44] = 1; }
int main(int argc, char **) {
    float *d;
    cudaMalloc(&d, 4);
    crash_hint_set(argc > 1);
    stray<<<1, 1>>>(d);
    return cudaDeviceSynchronize();
}
"""


def test_only_the_starter_s_crash_is_blamed_on_it():
    Path("a.cu").write_text(PROGRAM)
    assert execute([ROOT / "bin/cuemu", "-c", "a.cu", "-o", "a.o"]).returncode == 0
    parts = [ROOT / "common/lab/crash_hint.c", "a.o", ROOT / "libexec/cuemu/libcuemu.a"]
    flags = [f"-I{ROOT}/common", "-fopenmp", "-lstdc++", "-lm", "-o", "a"]
    linked = execute(["gcc", *parts, *flags])
    assert linked.returncode == 0, linked.stderr
    for words in [["starter"], []]:
        done = execute(["./a", *words])
        assert done.returncode in (-signal.SIGSEGV, -signal.SIGBUS)
        assert ("Your starter.cu crashed" in done.stderr) == bool(words)
