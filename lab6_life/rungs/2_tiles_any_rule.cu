/* Rung 2, for every other rule.
 * Rung 1 fetches and tests each cell once for every neighbour that it has. Here a block does that
 * once, for its tile and the halo around it, and keeps the outcome in shared memory. After that its
 * threads only add. */
#include "parts/bytes.cuh"

#define TILE 32 /* a block of TILE x DOWN threads makes TILE x TILE cells */
#define DOWN 4

/* A cell's weight is 1 if it is of the first kind, plus this if it is of either kind. */
#define ALL 65536

static __device__ __forceinline__ void load_tile(const life_call *call, life_shape shape,
                                                 int *weights) {
    life_family family = call->rule.family;
    life_range first = first_kind(family, call->rule.param);
    life_range all = counts_two_kinds(family) ? both_kinds(family) : first;
    life_size size = call->cells.size;
    int side = TILE + 2 * shape.radius, layers = shape.solid ? 1 : 0;
    int left = (int)blockIdx.x * TILE - shape.radius, top = (int)blockIdx.y * TILE - shape.radius;
    bool is_inside = !shape.solid && left >= 0 && top >= 0 && left + side <= size.width &&
                     top + side <= size.height;
    int thread = (int)(threadIdx.y * TILE + threadIdx.x);

    if (is_inside) { /* as nearly every tile is, and then nothing needs wrapping */
        const uint8_t *corner = &call->cells.d_bytes[index_of(size, left, top, (int)blockIdx.z)];
#pragma unroll 5
        for (int i = thread; i < side * side; i += TILE * DOWN) {
            int state = corner[i / side * size.width + i % side];
            weights[i] = is_in(first, state) + ALL * is_in(all, state);
        }
        return;
    }
    for (int i = thread; i < (2 * layers + 1) * side * side; i += TILE * DOWN) {
        int line = i / side, z = (int)blockIdx.z - layers + line / side;
        int state = state_at(call, row_at(call, top + line % side, z), left + i % side);
        weights[i] = is_in(first, state) + ALL * is_in(all, state);
    }
}

static __device__ __forceinline__ void step_tile(const life_call *call, life_shape shape) {
    extern __shared__ int weights[];
    load_tile(call, shape, weights);
    __syncthreads(); /* threads past the edge have helped to load, so they leave only now */

    life_size size = call->cells.size;
    int side = TILE + 2 * shape.radius, layers = shape.solid ? 1 : 0;
    int x = (int)(blockIdx.x * TILE + threadIdx.x), top = (int)blockIdx.y * TILE;
    if (x >= size.width) return;
    for (int row = (int)threadIdx.y; row < TILE && top + row < size.height; row += DOWN) {
        const int *own =
            &weights[(layers * side + row + shape.radius) * side + threadIdx.x + shape.radius];
        int sum = -*own; /* the loops add it, and a cell is not its own neighbour */
        for (int dz = -layers; dz <= layers; dz++) {
            for (int dy = -shape.radius; dy <= shape.radius; dy++) {
                int reach = reach_of(shape, dy, dz);
                for (int dx = -reach; dx <= reach; dx++) sum += own[(dz * side + dy) * side + dx];
            }
        }
        size_t i = index_of(size, x, top + row, (int)blockIdx.z);
        bool active = call->ground.d_bytes && call->ground.d_bytes[i];
        call->d_next[i] =
            (uint8_t)next_state(&call->rule, call->cells.d_bytes[i], sum % ALL, sum / ALL, active);
    }
}

/* In the first call the shape is a constant, so the compiler can unroll the loops over it. */
static __global__ void tile_kernel(const life_call call) {
    life_shape eight = {1, false, false};
    if (has_eight_neighbours(call.rule.shape)) step_tile(&call, eight);
    else step_tile(&call, call.rule.shape);
}

int tiles_any_rule(life_call *call) {
    life_size size = call->cells.size;
    size_t side = TILE + 2 * call->rule.shape.radius;
    size_t bytes = (call->rule.shape.solid ? 3 : 1) * side * side * sizeof(int);
    dim3 grid(blocks_for(size.width, TILE), blocks_for(size.height, TILE), size.depth);
    tile_kernel<<<grid, dim3(TILE, DOWN), bytes>>>(*call);
    return LAUNCH_STATUS();
}
