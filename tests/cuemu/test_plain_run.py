"""Without the checker, a program still fails where it would on a card."""

# A case reads best on one line.
# ruff: noqa: E501

import pytest
from checking import Cases

PRELUDE = """#include <sys/mman.h>
#include <vector>
struct Both { int *host, *device; };
__device__ int variable[4];
__constant__ int constant;
__global__ void get(int *to, const int *from) { *to = from[threadIdx.x]; }
__global__ void get_device(int *to, Both both) { *to = *both.device + (both.host != nullptr); }
__global__ void get_host(int *to, const Both *both) { *to = *both->host; }
__global__ void set_variable() { *variable = 7; }
__global__ void set_constant() { int *p = &constant; *p = 7; }
__global__ void widen(int *to, int at) { *to = (int)*(double *)(to + at); }
__global__ void make(int **place) { *place = new int(7); }
__global__ void follow(int *to, int **place) { *to = **place; }
struct alignas(8) Padded { int count; };
__global__ void padded(int *to, Padded p) { *to = p.count == 1 ? 7 : **(int **)&p; }
int global[4];
int run(void (*body)(int *d, int *h)) {
    int *d, h[4] = {5};
    cudaMalloc(&d, 64), cudaMemset(d, 0, 64);
    body(d, h);
    printf("%s", cudaGetErrorName(cudaMemcpy(h, d, 4, cudaMemcpyDeviceToHost)));
    return printf(" %d", *h) < 0;
}"""
DEVICE = "the host code used device memory directly"
ILLEGAL = "cudaErrorIllegalAddress 5"

# The code, what the program prints, and the emulator's reason.
CASES = {
    "the host reads": ("*h = d[3];", "", f"{DEVICE}, at byte 12 of an allocation of 64"),
    "after a kernel": ("get<<<1, 1>>>(d, d); cudaDeviceSynchronize(); *h = *d;", "", DEVICE),
    "after a copy": ("cudaMemcpy(h, d, 4, cudaMemcpyDefault); *d = 1;", "", DEVICE),
    "by the library": ("memcpy(h, d, *h);", "", DEVICE),
    "the stack": ("get<<<9, 1>>>(d, h);", ILLEGAL, "one of its arguments"),
    "the heap": ("std::vector<int> v(9); get<<<1, 1>>>(d, &v[2]); cudaDeviceSynchronize();", ILLEGAL, "host's memory"),
    "a global": ("get<<<1, 1>>>(d, global);", ILLEGAL, "host's memory"),
    "a variable by name": ("get<<<1, 1>>>(d, variable);", ILLEGAL, "host's memory"),
    "a shallow copy": (
        "Both both = {h, d}; cudaMemcpy(d + 4, &both, sizeof both, cudaMemcpyDefault);"
        "get_host<<<1, 1>>>(d, (Both *)(d + 4));",
        ILLEGAL,
        "stored on the device",
    ),
    "a pointer that is only carried": ("get_device<<<1, 1>>>(d, {h, d});", "cudaSuccess 1", ""),
    "an int and stale padding that look like a pointer": (
        "char *at = (char *)mmap((void *)(3L << 45), 8, 3, MAP_PRIVATE | MAP_ANON, -1, 0) + 1;"
        "padded<<<1, 1>>>(d, *(Padded *)&at);",
        "cudaSuccess 7",
        "",
    ),
    "pinned memory": ("cudaHostRegister(h, 16, 0); get<<<1, 1>>>(d, h);", "cudaSuccess 5", ""),
    "a kernel's own memory": (
        "make<<<1, 1>>>((int **)d + 1); follow<<<1, 1>>>(d, (int **)d + 1);",
        "cudaSuccess 7",
        "",
    ),
    "the host has its own copy of a variable": (
        "set_variable<<<1, 1>>>(); cudaMemcpyFromSymbol(h, variable, 4); *h += 10 * *variable;"
        "cudaMemcpy(d, h, 4, cudaMemcpyDefault);",
        "cudaSuccess 7",
        "",
    ),
    "a constant": ("set_constant<<<1, 1>>>();", "cudaErrorLaunchFailure 5", "__constant__"),
    "a wide access": ("widen<<<1, 1>>>(d, 3);", "cudaErrorMisalignedAddress 5", "wider type"),
}  # fmt: skip
programs = Cases(
    {
        name: f"int main() {{ return run([](int *d, int *h) {{ {case[0]} }}); }}"
        for name, case in CASES.items()
    },
    PRELUDE,
)


@pytest.mark.parametrize("name", CASES)
def test_a_plain_run(name):
    _, printed, reason = CASES[name]
    done = programs.run(name)
    assert (done.returncode, done.stdout) == (bool(reason), printed), done.stderr
    assert reason in done.stderr if reason else not done.stderr
