/* Warm-up 13: a coalesced transpose.
 *
 * An answer. The block's square swaps its row and column, but x still runs along a row. The
 * tile's spare column spreads a column's cells over the 32 banks of shared memory, which can
 * then serve them all at once. */

#define SIDE 32

__global__ void transpose(const float *a, float *out, int rows, int columns) {
    __shared__ float tile[SIDE][SIDE + 1];
    int x = threadIdx.x, y = threadIdx.y;
    int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE; /* of this block's square in a */
    if (top + y < rows && left + x < columns) tile[y][x] = a[(top + y) * columns + left + x];
    __syncthreads();
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

extern "C" void solve(const float *d_a, float *d_out, int rows, int columns) {
    dim3 blocks((columns + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE);
    transpose<<<blocks, dim3(SIDE, SIDE)>>>(d_a, d_out, rows, columns);
}
