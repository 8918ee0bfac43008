/* Rung 1, for every other rule.
 * A thread counts the neighbours of each kind that its variant knows, in a neighbourhood of any
 * shape. Then next_state, in parts/bytes.cuh, applies the variant's rule with a switch. */
#include "parts/bytes.cuh"

#define ACROSS 32 /* a block is ACROSS x DOWN threads */
#define DOWN 8

/* How many neighbours of the cell at (x, y, z) are of this kind. */
static __device__ int count_kind(const life_call *call, life_range kind, int x, int y, int z) {
    life_shape shape = call->rule.shape;
    int width = call->cells.size.width, height = call->cells.size.height;

    /* Nearly every cell is away from the edges, so its 8 neighbours need no wrapping. */
    if (has_eight_neighbours(shape) && x > 0 && x < width - 1 && y > 0 && y < height - 1) {
        const uint8_t *own = &call->cells.d_bytes[index_of(call->cells.size, x, y, z)];
        const uint8_t *above = own - width, *below = own + width;
        return is_in(kind, above[-1]) + is_in(kind, above[0]) + is_in(kind, above[1]) +
               is_in(kind, own[-1]) + is_in(kind, own[1]) + is_in(kind, below[-1]) +
               is_in(kind, below[0]) + is_in(kind, below[1]);
    }

    int count = 0, layers = shape.solid ? 1 : 0;
    for (int dz = -layers; dz <= layers; dz++) {
        for (int dy = -shape.radius; dy <= shape.radius; dy++) {
            const uint8_t *row = row_at(call, y + dy, z + dz);
            int reach = reach_of(shape, dy, dz);
#pragma unroll 1
            for (int dx = -reach; dx <= reach; dx++)
                if (dx != 0 || dy != 0 || dz != 0)
                    count += is_in(kind, state_at(call, row, x + dx));
        }
    }
    return count;
}

static __global__ void cell_kernel(const life_call call) {
    int x = (int)(blockIdx.x * ACROSS + threadIdx.x);
    int y = (int)(blockIdx.y * DOWN + threadIdx.y);
    int z = (int)blockIdx.z;
    if (x >= call.cells.size.width || y >= call.cells.size.height) return;

    size_t i = index_of(call.cells.size, x, y, z);
    int state = call.cells.d_bytes[i];
    bool active = call.ground.d_bytes && call.ground.d_bytes[i];
    life_family family = call.rule.family;
    int first = count_kind(&call, first_kind(family, call.rule.param), x, y, z);
    int all = counts_two_kinds(family) ? count_kind(&call, both_kinds(family), x, y, z) : first;
    call.d_next[i] = (uint8_t)next_state(&call.rule, state, first, all, active);
}

int textbook_any_rule(life_call *call) {
    life_size size = call->cells.size;
    dim3 grid(blocks_for(size.width, ACROSS), blocks_for(size.height, DOWN), size.depth);
    cell_kernel<<<grid, dim3(ACROSS, DOWN)>>>(*call);
    return LAUNCH_STATUS();
}
