"""Mistakes with textures, tensor cores, groups and launches from a kernel."""

import pytest
from checking import Cases, labels

PRELUDE = """#include <cooperative_groups.h>
#include <mma.h>
namespace cg = cooperative_groups;
using namespace nvcuda::wmma;
cudaTextureObject_t texture_of(int *d) {
    cudaResourceDesc row = {cudaResourceTypeLinear};
    row.res.linear = {d, cudaCreateChannelDesc<int>(), 1024};
    cudaTextureDesc reading = {};
    cudaTextureObject_t image;
    return cudaCreateTextureObject(&image, &row, &reading, nullptr), image;
}
__global__ void store(int *d, int at) { d[at] = 1; }
__device__ void multiply(int *d, int first) {
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> c;
    fill_fragment(c, 0), fill_fragment(b, 1), load_matrix_sync(a, (half *)d + first, 16);
    mma_sync(c, a, b, c);
    store_matrix_sync((float *)d, c, 16, mem_row_major);
}
int run(void (*kernel)(int *, cudaTextureObject_t), int blocks, int threads) {
    int *d;
    cudaMalloc(&d, 1024), cudaMemset(d, 0, 1024);
    cudaTextureObject_t image = texture_of(d);
    void *arguments[] = {&d, &image};
    cudaLaunchCooperativeKernel(kernel, blocks, threads, arguments);
    printf("%s", cudaGetErrorName(cudaDeviceSynchronize()));
    return cudaFree(d), 0;
}"""
WIDE = (
    "auto tile = cg::tiled_partition<64>(cg::this_thread_block()); __shared__ int s[128]; s[t] = t;"
)
NEXT_BLOCK = "d[b] = b; {} d[4 + b] = d[(b + 1) % 4];"

# The kernel's body, its blocks and threads, and the checker's findings.
CHECKED = {
    "a texture that the kernel writes": ("d[t] = tex1Dfetch<int>(image, t + 1);", 1, 2, ["race"]),
    "a texture that it only reads": ("d[t] = tex1Dfetch<int>(image, 999 * t + 9);", 1, 2, []),
    "a grid's barrier": (NEXT_BLOCK.format("cg::this_grid().sync();"), 4, 1, []),
    "a block's in its place": (NEXT_BLOCK.format("__syncthreads();"), 4, 1, ["race"]),
    "a race between two of a grid's barriers": (
        "cg::this_grid().sync(); *d = b + 1; cg::this_grid().sync();", 2, 1, ["race"]),
    "a wide tile's barrier": (WIDE + "tile.sync(); d[t] = s[t ^ 32];", 1, 128, []),
    "it does not reach the other tile": (WIDE + "tile.sync(); d[t] = s[t % 64];", 1, 128, ["race"]),
    "a fragment past the end": ("multiply(d, 272);", 1, 32, ["out of bounds"]),
    "half a warp at a tensor core": ("if (t < 16) multiply(d, 0);", 1, 32, ["barrier"]),
    "a child sees its parent's writes": ("d[0] = 2; store<<<1, 1>>>(d, 0);", 1, 1, []),
    "a child past the end": ("store<<<1, 1>>>(d, 256);", 1, 1, ["out of bounds"]),
}  # fmt: skip
# The same, with the reason that a plain run gives for ending the launch.
PLAIN = {
    "no texture": ("*d = tex1Dfetch<int>(image + 7, 0);", 1, 1, "never created"),
    "a block skips the barrier": ("if (b != 2) cg::this_grid().sync();", 3, 40, "deadlock"),
    "a thread skips its tile's": (WIDE + "if (t != 70) tile.sync();", 1, 128, "deadlock"),
}
programs = Cases(
    {
        name: "__global__ void k(int *d, cudaTextureObject_t image) {\n"
        f"int t = threadIdx.x, b = blockIdx.x; {body} }}\n"
        f"int main() {{ return run(k, {blocks}, {threads}); }}"
        for name, (body, blocks, threads, _) in (CHECKED | PLAIN).items()
    },
    PRELUDE,
)


@pytest.mark.parametrize("name", CHECKED)
def test_the_checker_follows_it(name):
    faults = {label for label in labels(programs.check(name)) if "warning" not in label}
    assert faults == set(CHECKED[name][3])


@pytest.mark.parametrize("name", PLAIN)
def test_a_plain_run_stops_and_says_why(name):
    done = programs.run(name)
    assert done.stdout.startswith("cudaError") and PLAIN[name][3] in done.stderr, done.stderr
