/* Warm-up 13: a coalesced transpose.
 *
 * Global memory moves in sectors of 32 bytes. When the 32 lanes of a warp use 32 neighbouring
 * floats, that takes 4 sectors, and the access is called coalesced. When they go down a column,
 * it takes 32. A warp is 32 threads with neighbouring values of threadIdx.x.
 *
 * This kernel transposes a matrix: row r, column c of a becomes row c, column r of out. It reads
 * along rows, but writes down columns. Shared memory has no sectors, so a block can read its
 * square of a into a tile along rows, wait, and write its square of out along rows too. Each
 * thread then takes from the tile a cell that another thread has put there.
 *
 * Task: keep the result, and make the writes coalesced. */

#define SIDE 32

__global__ void transpose(const float *a, float *out, int rows, int columns) {
    int x = threadIdx.x, y = threadIdx.y;
    int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE; /* of this block's square in a */
    /* Your change: go through a shared tile. In out, the square begins at row left, column top. */
    if (top + y < rows && left + x < columns)
        out[(left + x) * rows + top + y] = a[(top + y) * columns + left + x];
}

extern "C" void solve(const float *d_a, float *d_out, int rows, int columns) {
    dim3 blocks((columns + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE);
    transpose<<<blocks, dim3(SIDE, SIDE)>>>(d_a, d_out, rows, columns);
}
