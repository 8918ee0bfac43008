/* Filling the ghost columns that bits.cuh describes. */
#include "bits.cuh"

constexpr int THREADS = 256;

/* A line is one plane of one row. Along x, a thread has one ghost of it. */
static __global__ void ghost_kernel(uint32_t *words, size_t lines, int width) {
    size_t line = (size_t)blockIdx.x * blockDim.y + threadIdx.y;
    int reach = (int)blockDim.x / 2, ghost = (int)threadIdx.x - reach;
    int x = ghost < 0 ? ghost : width + ghost, source = (ghost + reach * width) % width;
    uint32_t *row = words + (line < lines ? line : 0) * 4 * groups_a_row(width);
    bool differs =
        line < lines && (row[word_of(x)] >> bit_of(x) ^ row[word_of(source)] >> bit_of(source)) & 1;
    __syncthreads(); /* ghosts share words with real cells, so all read before any writes */
    if (differs) atomicXor(&row[word_of(x)], 1U << bit_of(x));
}

static int refresh(const life_gpu_field &field, int reach) {
    size_t lines = (size_t)field.planes * field.size.height * field.size.depth;
    int lines_a_block = THREADS / (2 * reach);
    ghost_kernel<<<(unsigned)blocks_for(lines, lines_a_block), dim3(2 * reach, lines_a_block)>>>(
        (uint32_t *)field.d_bytes, lines, field.size.width);
    return LAUNCH_STATUS();
}

int refresh_ghosts(const life_call &call, int generations) {
    if (!call.torus || wraps_by_groups(call)) return cudaSuccess;
    int reach = generations * call.rule.shape.radius, status = refresh(call.cells, reach);
    return status || !call.ground.d_bytes ? status : refresh(call.ground, reach);
}
