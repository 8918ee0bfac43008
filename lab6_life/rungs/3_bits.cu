/* Rung 3: one bit a cell.
 * A word holds 32 cells, and a few logic instructions count the neighbours of them all. The field
 * takes an eighth of the memory, and so of the traffic. */
#include "parts/adders.cuh"

constexpr int THREADS = 128;

static __device__ RowCounts count_at(const life_call &call, int groups, int group, int y) {
    int height = call.cells.size.height;
    if (y < 0 || y == height) {
        if (!call.torus) return {};
        y = y < 0 ? height - 1 : 0;
    }
    const Group *row = (const Group *)call.cells.d_bytes + (size_t)y * groups;
    auto at = [&](int i) { return row + group_to_read(i, groups, wraps_by_groups(call)); };
    return count_row(at(max(group - 1, 0))->word[3], *at(group),
                     at(min(group + 1, groups - 1))->word[0]);
}

/* A thread takes one group. */
static __global__ void group_kernel(const life_call call, const AnyRule<true> rule,
                                    unsigned groups) {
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
    if (!is_life_like(&call->rule)) return bits_any_rule(call);
    if (int status = refresh_ghosts(*call, 1)) return status;
    auto groups = (unsigned)(call->cells.pitch / sizeof(Group));
    group_kernel<<<blocks_for(groups * call->cells.size.height, THREADS), THREADS>>>(
        *call, AnyRule<true>(call->rule), groups);
    return LAUNCH_STATUS();
}
