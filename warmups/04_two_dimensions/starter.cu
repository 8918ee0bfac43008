/* Warm-up 4: two dimensions.
 *
 * For a matrix or a picture, blocks and grids can have two dimensions. A dim3 holds the sizes,
 * and threadIdx, blockIdx and blockDim each have a .y beside their .x. By custom, x counts
 * columns and y counts rows. Memory is still one long list, a row after a row, so the cell in
 * row r and column c is element r * columns + c.
 *
 * Task: make a multiplication table. Row r, column c of out is a[r] * b[c]. */

#define SIDE 4 /* a block has SIDE by SIDE threads */

__global__ void table(const float *a, const float *b, float *out, int rows, int columns) {
    /* Your lines: find this thread's row and column, guard both, and fill its cell. */
}

extern "C" void solve(const float *d_a, const float *d_b, float *d_out, int rows, int columns) {
    dim3 threads(SIDE, SIDE);
    dim3 blocks((columns + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE);
    table<<<blocks, threads>>>(d_a, d_b, d_out, rows, columns);
}
