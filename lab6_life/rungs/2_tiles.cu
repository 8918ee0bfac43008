/* Rung 2: shared tiles.
 * Rung 1 fetches each cell nine times, and each thread waits for memory to make a single cell. Here
 * a block fetches its tile once, with the halo of cells around it, into shared memory. Each thread
 * then makes 8 cells of a column, and adds up each row of three only once. */
#include "parts/bytes.cuh"

#define TILE 32 /* a block makes TILE x TILE cells */
#define SIDE (TILE + 2)
#define ROWS 8 /* of one thread */
#define THREADS (TILE * TILE / ROWS)

static __global__ void tile_kernel(uint8_t *next, const uint8_t *cells, int width, int height,
                                   bool torus, unsigned born, unsigned survives) {
    __shared__ uint8_t tile[SIDE][SIDE];
    int left = (int)blockIdx.x * TILE - 1, top = (int)blockIdx.y * TILE - 1; /* of the halo */
    int thread = (int)(threadIdx.y * TILE + threadIdx.x);
    if (left >= 0 && top >= 0 && left + SIDE <= width && top + SIDE <= height) {
        /* Nearly every tile is away from the edges, and then nothing needs wrapping. */
        const uint8_t *corner = &cells[(size_t)top * width + left];
        for (int first = 0; first < SIDE * SIDE; first += THREADS) {
            int i = first + thread;
            if (i < SIDE * SIDE) tile[i / SIDE][i % SIDE] = corner[i / SIDE * width + i % SIDE];
        }
    } else {
        for (int i = thread; i < SIDE * SIDE; i += THREADS)
            tile[i / SIDE][i % SIDE] =
                cell_at(cells, left + i % SIDE, top + i / SIDE, width, height, torus);
    }
    __syncthreads(); /* threads past the edge have helped to load, so they leave only now */

    int col = (int)threadIdx.x + 1, first_row = (int)threadIdx.y * ROWS + 1;
    if (left + col >= width) return;
    int threes[ROWS + 2]; /* the sum of three cells side by side, in each row that we see */
    for (int i = 0; i < ROWS + 2; i++) {
        const uint8_t *row = tile[first_row - 1 + i];
        threes[i] = row[col - 1] + row[col] + row[col + 1];
    }
    for (int i = 0; i < ROWS; i++) {
        int y = top + first_row + i, state = tile[first_row + i][col];
        int neighbours = threes[i] + threes[i + 1] + threes[i + 2] - state;
        if (y < height)
            next[(size_t)y * width + left + col] = (state ? survives : born) >> neighbours & 1;
    }
}

int tiles_life(life_call *call) {
    if (!is_life_like(&call->rule)) return tiles_any_rule(call);
    int width = call->cells.size.width, height = call->cells.size.height;
    dim3 grid(blocks_for(width, TILE), blocks_for(height, TILE));
    tile_kernel<<<grid, dim3(TILE, TILE / ROWS)>>>(call->d_next, call->cells.d_bytes, width, height,
                                                   call->torus, (unsigned)call->rule.born.bits[0],
                                                   (unsigned)call->rule.survives.bits[0]);
    return LAUNCH_STATUS();
}
