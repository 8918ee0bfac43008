"""cuemu refuses what nvcc refuses. verdicts.txt holds small programs, a paragraph each, under a
line that gives the verdict and words from cuemu's message:

- `refused`: by both compilers.
- `accepted`: by both. The rest of the line is only a remark.
- `warned`: both build it, with a warning.
- `lenient`: nvcc wants a flag for it, and cuemu only says so.
"""

import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT, cuemu, execute, need_checker

HEADERS, *PARAGRAPHS = (ROOT / "tests/cuemu/verdicts.txt").read_text().strip().split("\n\n")
CASES = {n: re.fullmatch(r"(\w+): (.*?)\n(.*)", p, re.S).groups() for n, p in enumerate(PARAGRAPHS)}
# What ptxas says of the whole file, and words of the case that it means.
WITHOUT_A_LINE = {"too much global constant data": "64 KiB", "'vote' without": "__ballot"}
INSIDES = re.compile(r"cuemu::|cuemu_|lambda function|/include/|/usr/|mutable|_on_device")


def sift(build):
    """Builds all the cases as one file, and again without those refused, until the rest build.
    Returns the refused cases, and the lines that were said about each case."""
    left, refused, said = dict(CASES), set(), {n: [] for n in CASES}
    while True:
        parts = [f'namespace case{n}_ {{\n#line 1 "case{n}.cu"\n{left[n][2]}\n}}\n' for n in left]
        Path("all.cu").write_text(HEADERS.partition("\n")[2] + "\n" + "".join(parts))
        done = build("all.cu")
        found = set()
        for line in (done.stdout + done.stderr).splitlines():
            if match := re.search(r"case(\d+)[._]", line):
                n = int(match[1])
                said[n].append(line.replace(f"case{n}_::", ""))
                if re.search(r"\berror\b", line, re.I):
                    found.add(n)
            for words, ours in WITHOUT_A_LINE.items():
                found |= {n for n in left if words in line and ours in left[n][1]}
        if done.returncode == 0:
            return refused, said
        assert found & set(left), done.stdout + done.stderr
        refused |= found
        left = {n: case for n, case in left.items() if n not in found}


def disagreements(refused, verdicts):
    wrong = [case for n, case in CASES.items() if (n in refused) != (case[0] in verdicts)]
    return "\n".join(map(str, wrong))


@pytest.mark.parametrize("flags", [[], ["--sanitize"]], ids=["plain", "checked"])
def test_cuemu_gives_each_verdict_in_its_own_words(flags):
    if flags:
        need_checker()

    def build(path):
        done = cuemu("-c", "-fmax-errors=0", *flags, path)
        lines = [line for line in done.stderr.splitlines() if re.search("error:|warning:", line)]
        assert not INSIDES.search(done.stderr) and len(lines) == len(set(lines)), done.stderr
        return done

    refused, said = sift(build)
    assert not (wrong := disagreements(refused, ["refused"])), wrong
    unsaid = [
        (case, said[n])
        for n, case in CASES.items()
        if (said[n] if case[0] == "accepted" else case[1] not in "\n".join(said[n]))
    ]
    assert not unsaid, "\n".join(map(str, unsaid))


def test_nvcc_gives_the_same_verdicts():
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not on the PATH")
    command = ["nvcc", "-arch=sm_80", "-c", "-Xcudafe", "--error_limit=1000"]
    refused, said = sift(lambda path: execute([*command, path]))
    assert not (wrong := disagreements(refused, ["refused", "lenient"])), wrong
    assert all(said[n] for n in CASES if CASES[n][0] == "warned")


def run_source(source, *flags, expect=0):
    Path("main.cu").write_text(source)
    done = cuemu("main.cu", *flags)
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def test_each_side_takes_its_own_branch():
    Path("sides.cuh").write_text("""
    #if __CUDA_ARCH__ >= 800
    constexpr int WIDTH = 8;
    typedef double real;
    #define BONUS 100
    #else
    constexpr int WIDTH = 1;
    typedef float real;
    #define BONUS 0
    #endif
    struct Side {
        __host__ __device__ static int name() {
    #ifdef __CUDA_ARCH__
            return __CUDA_ARCH__ + threadIdx.x;
    #else
            return atoi("5");
    #endif
        }
    };""")
    source = """#include "sides.cuh"
    __global__ void k() { printf("%d %d %d %d, ", Side::name(), WIDTH, (int)sizeof(real), BONUS); }
    int main() {
        k<<<1, 1>>>();
        cudaDeviceSynchronize();
        printf("%d %d %d %d", Side::name(), WIDTH, (int)sizeof(real), BONUS);
    }"""
    done = run_source(source)
    assert (done.stdout, done.stderr) == ("800 8 8 100, 5 1 4 0", "")


def test_a_guard_that_the_host_passes_defines_a_function_twice():
    source = (
        "#if __CUDA_ARCH__ < 600\n__device__ double atomicAdd(double *, double) { return 0; }\n"
    )
    assert "main.cu:2: error: redefinition" in run_source(source + "#endif\n", expect=2).stderr


def test_guarded_ptx_gives_way_to_the_other_branch():
    source = """__global__ void k() {
    #ifdef __CUDA_ARCH__
        asm("trap;");
    #else
        printf("plain");
    #endif
    }
    int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }"""
    done = run_source(source)
    assert done.stdout == "plain" and "take the other branch" in done.stderr
    Path("main.cu").write_text(source.replace("#ifdef __CUDA_ARCH__", "#if 1"))
    assert cuemu("main.cu", env={"CUEMU_UNSUPPORTED_EXIT": "4"}).returncode == 4


def test_a_cpp_file_gets_no_names_of_cudas_and_a_parameter_is_destroyed_once():
    Path("own.cpp").write_text("struct float3 { int x; }; int min(int x) { return float3{x}.x; }")
    source = """int min(int);
    struct Owner { int x; ~Owner() { printf("destroyed %d", min(x)); } };
    __global__ void k(Owner) {}
    __global__ void named(Owner owner) { owner.x++; }
    int main() { named<<<2, 2>>>(Owner{3}); return cudaDeviceSynchronize(); }"""
    assert run_source(source, "own.cpp").stdout == "destroyed 3"


def test_a_missing_overload_takes_a_few_lines_and_lists_the_others():
    source = "template <class T> __global__ void k(T *p) {\n    atomicMax(p, 1.0f);\n}\n"
    lines = run_source(source + "auto a = k<float>;", expect=2).stderr.splitlines()
    assert len(lines) == 4 and lines[0].startswith("main.cu:2: error: there is no atomicMax(float*")
    assert "atomicMax(int*, int)" in lines[2]


def test_a_missing_brace_and_a_missing_function_take_a_line_each():
    said = run_source("__global__ void k(int n) { if (n) {\n}\nint main() {}", expect=2).stderr
    assert said.splitlines()[:-1] == [
        "main.cu:1: error: the body of 'k' never ends. A } is missing in it"
    ]
    source = "__device__ int f(int);\n__global__ void k() { f(f(1)); }\nint main() {}"
    said = run_source(source, expect=2).stderr
    assert said.splitlines()[:-1] == ["error: undefined reference to `f(int)'"]


def test_nvccs_flags_widen_what_a_kernel_may_call():
    source = "#include <algorithm>\n__global__ void k(int *p) { *p = std::max(p[1], p[2]); }"
    assert run_source(source, "-c", "--expt-relaxed-constexpr").stderr == ""


def test_a_forgotten_dim3_gets_a_warning():
    Path("k.cu").write_text("__global__ void k() {}\nint main() { k<<<1, (4, 4)>>>(); }")
    done = cuemu("k.cu")
    assert done.returncode == 0 and "k.cu:2: warning: left operand of comma" in done.stderr
