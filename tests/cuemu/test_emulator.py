"""What the emulator does with faulty programs, which no GPU test can share."""

from pathlib import Path

from harness import cuemu, execute


def build(source):
    Path("main.cu").write_text(source)
    return cuemu("main.cu", "-o", "main")


def run_kernel(body, threads=64, env=None):
    built = build(
        "#include <stdio.h>\n"
        f"__global__ void kernel(float *out) {{ {body} }}\n"
        "int main() { float *d, h = 0; cudaMalloc(&d, 4); cudaMemset(d, 0, 4);"
        f"kernel<<<1, {threads}>>>(d); cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost);"
        'printf("%s %g", cudaGetErrorName(cudaDeviceSynchronize()), h); }'
    )
    assert built.returncode == 0, built.stderr
    return execute(["./main"], env)


def test_a_deadlock_fails_the_launch():
    done = run_kernel("if (threadIdx.x % 2) __syncthreads(); else __syncwarp();")
    assert done.stdout.startswith("cudaErrorLaunchFailure")
    assert "kernel" in done.stderr


def test_a_trap_fails_the_launch():
    assert run_kernel("__trap();").stdout.startswith("cudaErrorLaunchFailure")


def test_a_write_outside_an_array_fails_the_launch():
    for index, words in [("threadIdx.x", "past the end"), ("-1", "before the start")]:
        done = run_kernel(f"out[{index}] = 1;")
        assert done.stdout.startswith("cudaErrorIllegalAddress") and words in done.stderr


def test_unset_shared_memory_is_nan():
    assert "nan" in run_kernel("__shared__ float tile[4]; *out = tile[1];").stdout


def test_a_missing_barrier_gives_a_wrong_result():
    body = "__shared__ float s[64]; s[threadIdx.x] = 1; {} if (threadIdx.x == 0) *out = s[63];"
    assert run_kernel(body.format("__syncthreads();")).stdout == "cudaSuccess 1"
    assert run_kernel(body.format("")).stdout != "cudaSuccess 1"


def test_corners_of_the_runtime():
    built = build("""#include <assert.h>
    __global__ void k(int *p) { atomicCAS_block(p, 0, blockDim.x); }
    int main() {
        static int host[64];
        void *p; size_t pitch; cudaPitchedPtr box;
        assert(cudaMallocPitch(&p, &pitch, -4, 4) == cudaErrorMemoryAllocation);
        assert(cudaMalloc3D(&box, {4, 1UL << 32, 1UL << 32}) == cudaErrorMemoryAllocation);
        assert(!cudaHostRegister(host, sizeof host, 0) && !cudaDeviceReset());
        assert(!cudaHostRegister(host, sizeof host, 0));
        k<<<1, 7>>>(host);
        return cudaDeviceSynchronize() + *host;
    }""")
    assert built.returncode == 0, built.stderr
    assert execute(["./main"]).returncode == 7


def test_compiler_errors_keep_their_lines():
    source = "__global__ void k(int) {\n__shared__ int s[\n4];\n}\n"
    source += "int main() { k<<<1,\n1>>>(\n2);\noops; }"
    assert "main.cu:8:" in build(source).stderr


def test_an_unfinished_launch_is_named_by_line():
    built = build("__global__ void k() {}\nint main() { k<<<1, 1(); }")
    assert built.returncode != 0 and "main.cu:2" in built.stderr
