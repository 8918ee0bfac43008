/* Rung 1: a byte and a thread for each cell.
 * This is kernel.cu with three things added: a width and a height of their own, dead edges, and any
 * counts for birth and survival. */
#include "parts/bytes.cuh"

#define ACROSS 32 /* a block is ACROSS x DOWN threads */
#define DOWN 8

static __global__ void cell_kernel(uint8_t *next, const uint8_t *cells, int width, int height,
                                   bool torus, unsigned born, unsigned survives) {
    int x = (int)(blockIdx.x * ACROSS + threadIdx.x);
    int y = (int)(blockIdx.y * DOWN + threadIdx.y);
    if (x >= width || y >= height) return;

    size_t i = (size_t)y * width + x;
    int state = cells[i];
    int neighbours = -state; /* the loops count the cell itself too */
    /* Nearly every cell is away from the edges, and then nothing needs wrapping. */
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
        for (int dy = -1; dy <= 1; dy++) {
            const uint8_t *row = &cells[i] + (ptrdiff_t)dy * width;
            neighbours += row[-1] + row[0] + row[1];
        }
    } else {
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                neighbours += cell_at(cells, x + dx, y + dy, width, height, torus);
    }

    /* Bit n of `born` or `survives` is the answer for n neighbours. */
    next[i] = (state ? survives : born) >> neighbours & 1;
}

int textbook_life(life_call *call) {
    if (!is_life_like(&call->rule)) return textbook_any_rule(call);
    int width = call->cells.size.width, height = call->cells.size.height;
    dim3 grid(blocks_for(width, ACROSS), blocks_for(height, DOWN));
    cell_kernel<<<grid, dim3(ACROSS, DOWN)>>>(call->d_next, call->cells.d_bytes, width, height,
                                              call->torus, (unsigned)call->rule.born.bits[0],
                                              (unsigned)call->rule.survives.bits[0]);
    return LAUNCH_STATUS();
}
