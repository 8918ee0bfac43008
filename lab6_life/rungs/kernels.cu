#include "neighbours.cuh"

constexpr int ACROSS = 32, DOWN = 8;

/* Rung 1: a byte and a thread for each cell.
 * It reads one field and writes another, because its neighbours still need its old state. */
static __global__ void cell_kernel(const life_call call) {
    int x = (int)(blockIdx.x * ACROSS + threadIdx.x), y = (int)(blockIdx.y * DOWN + threadIdx.y),
        z = (int)blockIdx.z;
    if (x >= call.cells.size.width || y >= call.cells.size.height) return;
    int radius = call.table.radius, layers = call.table.solid ? 1 : 0, sum = 0;
    for (int dz = -layers; dz <= layers; dz++) {
        for (int dy = -radius; dy <= radius; dy++) {
            int reach = reach_of(radius, call.table.diamond, dy, dz);
            const uint8_t *row = row_at(call, y + dy, z + dz);
            for (int dx = -reach; dx <= reach; dx++)
                if (dx || dy || dz) sum += call.table.d_weights[state_at(call, row, x + dx)];
        }
    }
    write_next(call, x, y, z, sum);
}

int textbook_life(life_call *call) {
    cell_kernel<<<grid_for(call->cells.size, ACROSS, DOWN), dim3(ACROSS, DOWN)>>>(*call);
    return LAUNCH_STATUS();
}

/* Rung 2: shared tiles.
 * Rung 1 finds, wraps and weighs each cell once for every neighbour it has. Here a block does that
 * once, for its tile and the halo around it, and its threads only add. */
constexpr int TILE = 32;

static __global__ void tile_kernel(const life_call call) {
    extern __shared__ uint16_t weights[];
    int radius = call.table.radius, layers = call.table.solid ? 1 : 0, side = TILE + 2 * radius;
    int left = (int)blockIdx.x * TILE, top = (int)blockIdx.y * TILE, z = (int)blockIdx.z;
    for (int dz = -layers; dz <= layers; dz++) {
        for (int row = (int)threadIdx.y; row < side; row += DOWN) {
            const uint8_t *cells = row_at(call, top + row - radius, z + dz);
            uint16_t *line = &weights[((dz + layers) * side + row) * side];
            for (int col = (int)threadIdx.x; col < side; col += TILE)
                line[col] = call.table.d_weights[state_at(call, cells, left + col - radius)];
        }
    }
    __syncthreads(); /* threads past the edge have helped to load, so they leave only now */

    int x = left + (int)threadIdx.x;
    if (x >= call.cells.size.width) return;
    for (int row = (int)threadIdx.y; row < TILE && top + row < call.cells.size.height;
         row += DOWN) {
        const uint16_t *own =
            &weights[(layers * side + row + radius) * side + threadIdx.x + radius];
        int sum = -*own; /* the loops add it, and a cell is not its own neighbour */
        for (int dz = -layers; dz <= layers; dz++) {
            for (int dy = -radius; dy <= radius; dy++) {
                int reach = reach_of(radius, call.table.diamond, dy, dz);
#pragma unroll 1
                for (int dx = -reach; dx <= reach; dx++) sum += own[(dz * side + dy) * side + dx];
            }
        }
        write_next(call, x, top + row, z, sum);
    }
}

int tiles_life(life_call *call) {
    size_t side = TILE + 2 * call->table.radius;
    size_t bytes = (call->table.solid ? 3 : 1) * side * side * sizeof(uint16_t);
    tile_kernel<<<grid_for(call->cells.size, TILE, TILE), dim3(TILE, DOWN), bytes>>>(*call);
    return LAUNCH_STATUS();
}
