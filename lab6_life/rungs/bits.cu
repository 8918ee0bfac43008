/* Rung 3: one bit a cell.
 * A word holds 32 cells, and a few logic instructions count the neighbours of them all. The field
 * takes an eighth of the memory, and so of the traffic. */
#include "adders.cuh"

constexpr int THREADS = 128;

static __global__ void ghost_kernel(const life_gpu_field field) {
    int y = (int)(blockIdx.x * THREADS + threadIdx.x), width = field.size.width;
    if (y >= field.size.height) return;
    auto *row = (uint32_t *)(field.d_bytes + y * field.pitch);
    /* All the reads come first, so that they wait for memory together. */
    uint32_t live[2 * GHOSTS];
#pragma unroll
    for (int i = 0; i < 2 * GHOSTS; i++) {
        int x = (i - GHOSTS + GHOSTS * width) % width;
        live[i] = row[word_of(x)] >> bit_of(x) & 1;
    }
    /* Atomics that return nothing do not wait at all. */
#pragma unroll
    for (int i = 0; i < 2 * GHOSTS; i++) {
        int x = i - GHOSTS + (i < GHOSTS ? 0 : width);
        if (live[i]) atomicOr(&row[word_of(x)], 1U << bit_of(x));
        else atomicAnd(&row[word_of(x)], ~(1U << bit_of(x)));
    }
}

int refresh_ghosts(const life_call &call) {
    if (!call.torus) return cudaSuccess;
    ghost_kernel<<<blocks_for(call.cells.size.height, THREADS), THREADS>>>(call.cells);
    return LAUNCH_STATUS();
}

static __device__ RowCounts count_at(const life_call &call, int groups, int group, int y) {
    int height = call.cells.size.height;
    if (y < 0 || y == height) {
        if (!call.torus) return {};
        y = y < 0 ? height - 1 : 0;
    }
    const Group *own = (const Group *)call.cells.d_bytes + (size_t)y * groups + group;
    Group cells = *own;
    return count_row(group > 0 ? own[-1].word[3] : 0, cells,
                     group + 1 < groups ? own[1].word[0] : 0);
}

/* A thread takes one group. */
static __global__ void group_kernel(const life_call call, const AnyRule rule, unsigned groups) {
    unsigned index = blockIdx.x * THREADS + threadIdx.x;
    int group = (int)(index % groups), y = (int)(index / groups);
    if (y >= call.cells.size.height) return;
    RowCounts above = count_at(call, groups, group, y - 1),
              middle = count_at(call, groups, group, y),
              below = count_at(call, groups, group, y + 1);
    Group cells = ((const Group *)call.cells.d_bytes)[index];
#pragma unroll
    for (int k = 0; k < 4; k++)
        cells.word[k] = rule(above.word[k], middle.word[k], below.word[k], cells.word[k]) &
                        bits_inside(4 * group + k, call.cells.size.width);
    ((Group *)call.d_next)[index] = cells;
}

int bits_life(life_call *call) {
    if (int status = refresh_ghosts(*call)) return status;
    auto groups = (unsigned)(call->cells.pitch / sizeof(Group));
    group_kernel<<<blocks_for(groups * call->cells.size.height, THREADS), THREADS>>>(
        *call, AnyRule(call->table), groups);
    return LAUNCH_STATUS();
}
