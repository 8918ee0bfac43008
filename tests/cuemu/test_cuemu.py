"""cuemu as a command: programs as beginners write them, flags, and bad input."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import ROOT, cuemu, execute, need_checker

BEGINNERS = sorted((ROOT / "tests/cuemu/beginner").glob("*.cu"))
HELLO = """#include <stdio.h>
__global__ void k() { printf("thread %d\\n", threadIdx.x); }
int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }
"""


@pytest.fixture(autouse=True)
def no_files_are_left(in_own_folder, monkeypatch):
    os.mkdir("tmp")
    monkeypatch.setenv("TMPDIR", os.path.abspath("tmp"))
    yield
    assert os.listdir(os.environ["TMPDIR"]) == []


def run_source(source, *flags, expect=0):
    Path("main.cu").write_text(source)
    done = cuemu("main.cu", *flags)
    assert done.returncode == expect, done.stdout + done.stderr
    return done


@pytest.mark.parametrize("path", BEGINNERS, ids=lambda path: path.stem)
def test_a_beginners_program_prints_what_a_gpu_printed(path):
    expected = path.with_suffix(".out").read_text()
    done = cuemu(path)
    assert (done.returncode, done.stdout) == (0, expected), done.stderr
    need_checker()
    done = cuemu("--sanitize", "--profile", path)
    assert (done.returncode, done.stdout) == (0, expected), done.stderr
    assert f"0 faults, {int(path.stem == 'volatile_reduction')} warning" in done.stderr


@pytest.mark.parametrize("path", BEGINNERS, ids=lambda path: path.stem)
def test_a_gpu_still_prints_that(gpu, path):
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not on the PATH")
    assert execute(["nvcc", "-arch=native", path, "-o", "program"], {"TMPDIR": "."}).returncode == 0
    assert execute(["./program"]).stdout == path.with_suffix(".out").read_text()


def test_several_files_with_flags_arguments_and_input():
    os.mkdir("my headers")
    Path("my headers/k.cuh").write_text("extern __device__ int bias; __global__ void k(int *);")
    Path("k.cu").write_text(
        '#include "k.cuh"\n__device__ int bias = T;\n'
        "__global__ void k(int *p) { *p = *p * N + bias; }"
    )
    Path("read.c").write_text(
        '#include <stdio.h>\nint get(void) { int new = 0; return scanf("%d", &new) * new; }'
    )
    Path("main.cu").write_text(
        '#include "k.cuh"\nextern "C" int get();\n'
        "int main(int, char **argv) { int *p; cudaMallocManaged(&p, 4); *p = get();"
        "k<<<1, 1>>>(p); cudaDeviceSynchronize(); puts(argv[1]); return *p; }"
    )
    nvcc_flags = "-O3 -std=c++11 -arch=sm_70 -gencode arch=compute_80,code=sm_80 -rdc=true -lm -G"
    flags = [
        *nvcc_flags.split(),
        "-I",
        "my headers",
        "-DN=5",
        "-D",
        "T=2",
        "-Xcompiler",
        "-Wall,-g",
    ]
    done = cuemu("main.cu", "k.cu", "read.c", *flags, "--", "--json a", input="8")
    assert (done.returncode, done.stdout) == (42, "--json a\n"), done.stderr
    assert cuemu("-c", "k.cu", "read.c", *flags).returncode == 0
    assert cuemu("main.cu", "k.o", "read.o", *flags, "-o", "kept").stdout == ""
    assert execute(["./kept", "x"], input="1").returncode == 7


@pytest.mark.parametrize("name", ["a b.cu", 'it\'s "x".cu', "$(touch x);.cu", "@k.cu", "ядро.cu"])
def test_odd_names_and_encodings(name):
    need_checker()
    source = "// Ядро\r\n__global__ void k(int *p) {\r\n p[1] = 0; // край\r\n}\r\n"
    source += "int main() { int *p; cudaMalloc(&p, 4); k << <1, 1 >> >(p); }"
    Path(name).write_bytes(b"\xef\xbb\xbf" + source.encode("cp1251"))
    (access,) = json.loads(cuemu("--sanitize", "--json", name).stdout)["findings"][0]["accesses"]
    assert (access["file"], access["line"]) == (name, 3)
    assert f"{name}:3" in cuemu("--sanitize", name).stderr


def test_references_lambdas_and_null_constants():
    source = """
    #define NIL (0)
    extern __shared__ int room[];
    extern __shared__ int room[];
    template <class A, class B> constexpr int sizes = sizeof(A) + sizeof(B);
    template <class F> __global__ void each(F f, int &count) {
        int *p, a = 1, b = a + 1;
        p = NIL;
        room[threadIdx.x] = sizes<int, char> + b;
        atomicAdd(&count, f(threadIdx.x) + !p + room[threadIdx.x] + (__func__[0] == 'e'));
    }
    int main() {
        int *count, ten = 10; cudaMallocManaged(&count, 4);
        each<<<1, 2, 8>>>([=] __device__ (int i) { if (i) printf("one"); return ten + i; }, *count);
        cudaDeviceSynchronize();
        int result = *count; cudaFree(count); return result;
    }"""
    assert run_source(source, expect=39).stdout == "one"
    need_checker()
    assert "0 faults, 0 warnings" in run_source(source, "--sanitize", expect=39).stderr


def test_declarations_that_the_rewriter_must_read():
    source = """
    #include <algorithm>
    #include <memory>
    namespace n { __device__ float table[2][2] = {{1, 2}, {3, 4}}, one = 1; }
    static __constant__ const int primes[] = {2, 3, 5};
    __device__ __noinline__ int twice(int x) { static int calls; return 2 * x + calls++; }
    __device__ int (*pointer)(int) = twice;
    struct Flags { unsigned low : 3, high : 5; };
    struct Owner { int *p; ~Owner() { puts("once"); } };
    template <class A, class B> struct Both { A a; B b; };
    template <class A, class B> __device__ Both<A, B> both(A a, B b) { return {a, b}; }
    template <class... Rest>
    __global__ void k(int out[], Both<int, char> pair, const Flags, float * __restrict__, int n = 1,
                      Rest... rest) {
        __device__ __shared__ Both<int, char> kept, spare[2];
        auto get = [] { return kept.a; };
        Flags f; f.low = n + 1; f.high = f.low;
        int *none; none = NULL;
        kept = both<int, char>(pair.a, 'x'), spare[0] = n ? kept : pair;
        if (int first = get())
            out[0] = first + pointer(f.high) + primes[2] + !none + (0 + ... + rest);
        for (int i = 0; i < 2; i++) out[0] += (int)n::table[1][i] * n::one;
    }
    int main() {
        auto shared = std::make_shared<int>(1);
        int *out; cudaMallocManaged(&out, 4);
        k<<<1, 1>>>(out, {10, 'a'}, Flags{}, NULL, *shared, 20, 30);
        cudaDeviceSynchronize();
        int result = *out; cudaFree(out); return result;
    }"""
    run_source(source, expect=77)
    need_checker()
    assert "0 faults, 0 warnings" in run_source(source, "--sanitize", expect=77).stderr


@pytest.mark.parametrize(
    "line, words",
    [
        ("#include <cublas.h>", "this part of cuBLAS"),
        ("#include <cusparse.h>", "cuSPARSE"),
        ("#include <curand_mtgp32.h>", "this part of cuRAND"),
        ("#include <cuda_fp8.h>", "floats of 8 bits"),
        ("cudaMipmappedArray_t levels;", "mipmaps"),
        ('__device__ void f() { asm("exit;"); }', "inline PTX"),
        ("void f() { cudaIpcCloseMemHandle(0); }", "cudaIpcCloseMemHandle is misspelt, or"),
        ("__global__ void k() { int x = oops; }", "oops"),
    ],
)
def test_refused_by_name_and_line(line, words):
    done = run_source(f"int texture;\n{line}\nint main() {{}}", expect=2)
    assert words in done.stderr and "main.cu:2" in done.stderr


@pytest.mark.parametrize(
    "flags, words",
    [
        ("absent.cu", "absent.cu"),
        ("", "name a .cu file"),
        ("main.cu --sanitise", "unknown flag"),
        ("main.cu --timeout soon", "--timeout must be"),
        ("main.cu -o", "needs a value"),
        ("main.cu -o main.cu", "source"),
        ("main.cu -lcudnn", "cuDNN"),
        ("wide.cu", "UTF-16"),
    ],
)
def test_bad_flags(flags, words):
    Path("main.cu").write_text(HELLO)
    Path("wide.cu").write_text(HELLO, "utf-16")
    done = cuemu(*flags.split())
    assert done.returncode == 2 and words in done.stderr
    assert Path("main.cu").read_text() == HELLO


def test_the_last_word_on_a_macro_counts():
    source = "#if defined A || AB != 2 || C != 3\n#error\n#endif\n"
    run_source(source, "-c", "-DA", "-DAB=2", "-DC=1", "-UA,C", "-DC=3")


def test_a_failed_build_keeps_the_older_program():
    run_source(HELLO, "-o", "kept")
    run_source("oops", "-o", "kept", expect=2)
    assert execute(["./kept"]).stdout == "thread 0\n"


@pytest.mark.parametrize("flags", [[], ["--sanitize"]], ids=["plain", "checked"])
@pytest.mark.parametrize(
    "body, host, words",
    [
        ("deep(n);", "", "stack overflow"),
        ("volatile char big[1 << 20]; big[n] = 1;", "", "stack overflow"),
        ("for (volatile int i = 0; i < 9; i = i) {}", "", "timeout: after 0.5 s"),
        ("volatile int x = 7 / (n - 1);", "", "divided by zero"),
        ("", "*(volatile int *)8 = 1;", "the host code crashed"),
    ],
)
def test_crashes_and_endless_kernels(flags, body, host, words):
    if flags:
        need_checker()
    source = "__device__ int deep(int n) { volatile int x = n; return deep(n + 1) + x; }\n"
    source += f"__global__ void k(int n) {{ {body} }}\n"
    source += f'int main() {{ puts("began"); k<<<4, 2>>>(1); {host} }}'
    done = run_source(source, "--timeout", 0.5, *flags, expect=1)
    assert words in done.stderr and done.stdout == "began\n"


def test_a_block_may_wait_for_a_later_one():
    source = """__device__ volatile int arrived[6];
    __global__ void k() {
        if (threadIdx.x == 0) { __threadfence(); arrived[blockIdx.x] = 1; }
        for (int b = 0; b < 6; b++) while (!arrived[b]) {}
    }
    int main() { k<<<6, 40>>>(); return cudaDeviceSynchronize(); }"""
    run_source(source, "--timeout", 30)
    need_checker()
    assert "0 faults, 0 warnings" in run_source(source, "--timeout", 30, "--sanitize").stderr


def test_output_that_nothing_waited_for_is_lost_as_on_a_gpu():
    done = run_source(HELLO.replace("return cudaDeviceSynchronize();", ""))
    assert done.stdout == "" and "cudaDeviceSynchronize()" in done.stderr


def test_json_holds_the_outcome_and_nothing_else():
    done = run_source(HELLO.replace("return", "return 5 +"), "--json", expect=5)
    assert json.loads(done.stdout) == {"schema": 1, "error": None, "passed": False, "exit_code": 5}
    assert done.stderr == "thread 0\n"


def test_ctrl_c_while_it_compiles():
    Path("main.cu").write_text('#include <regex>\nint main() { std::regex r("a"); }')
    building = subprocess.Popen([ROOT / "bin/cuemu", "main.cu"])
    while not list(Path("tmp").glob("*/0.ii")):
        time.sleep(0.01)
    building.send_signal(signal.SIGINT)
    assert building.wait(20) == -signal.SIGINT
