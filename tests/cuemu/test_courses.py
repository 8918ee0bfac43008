"""What other courses' programs need: the wider runtime, the libraries, their builds and sizes."""

import json
import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT, cuemu, execute, need_checker

KIT = ROOT / "libexec/cuemu"
LIBRARIES = {
    "runtime": [],
    "blas": ["-lcublas", "-lcublasLt"],
    "fft": ["-lcufft"],
    "rand": ["-lcurand"],
    "cub": [],
    "thrust": [],
}


def skip_if_a_package_is_missing(done):
    if done.returncode == 3 and "-dev" in done.stderr:
        pytest.skip(done.stderr.splitlines()[-1])


def program(name):
    """The words that build it, and what it must print."""
    path = ROOT / "tests/cuemu/courses" / f"{name}.cu"
    printed = path.with_suffix(".out")
    return [path, *LIBRARIES[name]], printed.exists() and printed.read_text()


def run_source(source, *flags, **options):
    Path("main.cu").write_text(source)
    done = cuemu("main.cu", *flags, **options)
    skip_if_a_package_is_missing(done)
    return done


def findings(source, *flags):
    need_checker()
    done = run_source(source, "--sanitize", "--json", *flags)
    found = json.loads(done.stdout)["findings"]
    return [(f["kind"], f["accesses"][0]["line"]) for f in found if f["severity"] == "fault"]


@pytest.mark.parametrize("flags", [[], ["--sanitize"]], ids=["plain", "sanitize"])
@pytest.mark.parametrize("name", LIBRARIES)
def test_a_program_passes_its_own_checks(name, flags):
    if flags:
        need_checker()
    words, printed = program(name)
    done = cuemu(*words, *flags)
    skip_if_a_package_is_missing(done)
    assert (done.returncode, done.stdout) == (0, printed or ""), done.stderr
    assert not flags or "0 faults, 0 warnings" in done.stderr


@pytest.mark.parametrize("name", LIBRARIES)
def test_it_passes_them_on_a_gpu_too(gpu, name):
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not on the PATH")
    words, printed = program(name)
    assert execute(["nvcc", "-arch=native", *words], {"TMPDIR": "."}).returncode == 0
    done = execute(["./a.out"])
    assert done.returncode == 0, done.stdout + done.stderr
    assert not printed or done.stdout == printed


BLAS_CALL = """#include <cublas_v2.h>
int main(int count, char **) {
    float *x, *y, host[8] = {}, one = 1; cublasHandle_t blas; cublasCreate(&blas);
    cudaMalloc(&x, 32); cudaMalloc(&y, 32); cudaMemset(y, 0, 32);
    cublasSaxpy(blas, 8, &one, x, 1, y, 1);
    cublasSaxpy(blas, 8, &one, count == 1 ? host : x, count, y, 1);
    return cudaDeviceSynchronize() != cudaErrorIllegalAddress ? 9 : 0;
}"""


def test_a_librarys_bad_operands_are_named():
    assert "x of cublasSaxpy is not device memory" in run_source(BLAS_CALL, "-lcublas").stderr
    assert "needs 60 bytes" in run_source(BLAS_CALL, "-lcublas", "--", "strided").stderr
    assert sorted(findings(BLAS_CALL, "-lcublas")) == [("host pointer", 6), ("uninitialised", 5)]


def test_a_library_that_is_not_linked_or_not_there_is_named():
    assert "Add -lcublas" in run_source(BLAS_CALL).stderr
    shutil.copytree(KIT, "copy/libexec/cuemu", ignore=shutil.ignore_patterns("libcufft.so", "*.h"))
    Path("copy/bin").mkdir()
    shutil.copy(ROOT / "bin/cuemu", "copy/bin")
    done = execute(["copy/bin/cuemu", "main.cu", "-lcufft"])
    assert done.returncode == 3 and "libfftw3-dev" in done.stderr


def test_the_checker_finds_a_graphs_missing_dependency():
    source = """__global__ void set(int *p) { *p = 1; }
    __global__ void use(int *p) { p[1] = *p; }
    int main() {
        int *p; cudaMalloc(&p, 8); void *arguments[] = {&p};
        cudaGraph_t graph; cudaGraphNode_t node; cudaGraphExec_t exec; cudaGraphCreate(&graph, 0);
        for (auto kernel : {set, use}) {
            cudaKernelNodeParams launch = {(void *)kernel, 1, 1, 0, arguments};
            cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
        }
        cudaGraphInstantiate(&exec, graph); cudaGraphLaunch(exec, 0); cudaFree(p);
    }"""
    assert [kind for kind, _ in findings("#include <utility>\n" + source)] == ["race"]


def test_the_checker_tells_thrusts_accesses_from_the_hosts():
    source = """#include <thrust/device_ptr.h>
    #include <thrust/fill.h>
    int main() {
        int *p; cudaMalloc(&p, 32); thrust::device_ptr<int> wrapped(p);
        thrust::fill(wrapped, wrapped + 8, 1);
        int first = *p;
        thrust::fill(wrapped, wrapped + 9, first);
        cudaFree(p);
    }"""
    assert sorted(findings(source)) == [("device pointer", 6), ("out of bounds", 7)]


def test_the_checker_finds_cubs_storage_used_again_too_soon():
    source = """#include <cub/block/block_reduce.cuh>
    __global__ void twice(int *p) {
        using Reduce = cub::BlockReduce<int, 64>; __shared__ Reduce::TempStorage temp;
        for (int i = 0; i < 2; i++) if (int sum = Reduce(temp).Sum(i); !threadIdx.x) *p = sum;
    }
    int main() { int *p; cudaMalloc(&p, 4); twice<<<1, 64>>>(p); cudaFree(p); }"""
    assert findings(source) == [("race", 4)]


def write_project():
    Path("my headers").mkdir()
    Path("my headers/k.h").write_text("__device__ int twice(int x);\nint on_device();\n")
    Path("twice.cpp").write_text('#include "k.h"\n__device__ int twice(int x) { return N * x; }\n')
    Path("k.cu").write_text(
        '#include "k.h"\n__global__ void k(int *p) { *p = twice(21); }\n'
        "int on_device() { int *p; cudaMallocManaged(&p, 4); k<<<1, 1>>>(p);"
        "cudaDeviceSynchronize(); return *p; }\n"
    )
    Path("main.cpp").write_text(
        '#include <cuda_runtime.h>\n#include <curand.h>\n#include "k.h"\n'
        "int main() { curandGenerator_t g;"
        "return curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT) + on_device(); }\n"
    )


def test_a_courses_makefile():
    write_project()
    Path("toolkit/include/crt").mkdir(parents=True)
    for name in ["cuda_runtime.h", "cuda_runtime_api.h"]:
        Path("toolkit/include", name).write_text("#error this is NVIDIA's own")
    Path("Makefile").write_text(
        "FLAGS = -ccbin g++ -m64 -gencode arch=compute_75,code=sm_75 -Xptxas -v -DN=2 "
        "-I'my headers' -Itoolkit/include\n"
        "all: a.out by_host k.d\n"
        "%.o: %.cu ; $(NVCC) $(FLAGS) -dc $< -o $@\n"
        "twice.o: twice.cpp ; $(NVCC) $(FLAGS) -x cu -dc $<\n"
        "main.o: main.cpp ; $(NVCC) $(FLAGS) -c $<\n"
        "k.d: k.cu ; $(NVCC) $(FLAGS) -M $< >$@\n"
        "link.o: k.o twice.o ; $(NVCC) -dlink $^ -o $@\n"
        "libk.a: k.o twice.o ; $(NVCC) -lib $^ -o $@\n"
        "a.out: main.o libk.a ; $(CUDA_PATH)/bin/nvcc $< -L. -lk -lcurand -lcudart\n"
        "by_host: main.o link.o libk.a ; g++ $^ -L$(CUDA_PATH)/lib64 -lcurand -lcudart -o $@\n"
    )
    done = execute(["make", "-j1", f"NVCC={ROOT}/bin/cuemu", f"CUDA_PATH={KIT}"], {"MAKEFLAGS": ""})
    assert done.returncode == 0, done.stderr
    assert [execute([name]).returncode for name in ["./a.out", "./by_host"]] == [42, 42]
    assert "headers/k.h" in Path("k.d").read_text()


def test_a_cmake_project():
    if not shutil.which("cmake"):
        pytest.skip("cmake is not on the PATH")
    write_project()
    Path("CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.18)
        project(course LANGUAGES CXX CUDA)
        find_package(CUDAToolkit REQUIRED)
        set_source_files_properties(twice.cpp PROPERTIES LANGUAGE CUDA)
        add_library(kernels STATIC k.cu twice.cpp)
        target_compile_definitions(kernels PRIVATE N=2)
        target_include_directories(kernels PUBLIC "my headers")
        set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
        add_executable(course main.cpp)
        target_link_libraries(course kernels CUDA::curand CUDA::cudart)""")
    for words in [["-B", "b", f"-DCMAKE_CUDA_COMPILER={ROOT}/bin/cuemu"], ["--build", "b"]]:
        done = execute(["cmake", *words], {"MAKEFLAGS": ""})
        assert done.returncode == 0, done.stdout + done.stderr
    assert execute(["b/course"]).returncode == 42


def test_a_long_run_says_how_long_it_will_take():
    source = """__global__ void slow() {
        for (long long start = clock64(); clock64() - start < 20000000;) continue;
    }
    int main() { for (int i = 0; i < 2; i++) slow<<<60, 1>>>(); cudaDeviceSynchronize(); }"""
    done = run_source(source, env={"CUEMU_PROGRESS": "1", "OMP_NUM_THREADS": "1"})
    assert re.match(r"emulator: kernel slow.* about [\d.]+ s left", done.stderr), done.stderr
    assert (done.returncode, done.stdout) == (0, "")


def test_a_grader_leaves_a_librarys_work_to_a_person():
    done = run_source(
        "#include <curand_kernel.h>\nint main() {}", env={"CUEMU_UNSUPPORTED_EXIT": "9"}
    )
    assert done.returncode == 9 and "the library cuRAND" in done.stderr


def test_a_file_may_be_named_after_a_library():
    Path("cudnn_notes.cu").write_text("#include <stdio.h>\nint main() { return fflush(stdout); }")
    assert cuemu("cudnn_notes.cu").returncode == 0


def test_the_driver_api_is_named_in_host_code_too():
    Path("main.cpp").write_text("#include <cuda.h>\nCUcontext context;\nint main() {}")
    assert "does not support the driver API" in cuemu("main.cpp").stderr
