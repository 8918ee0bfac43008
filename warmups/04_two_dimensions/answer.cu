/* Warm-up 4: two dimensions.
 *
 * An answer. Each dimension has its own index and its own guard. A row is `columns` long,
 * however many rows there are. */

#define SIDE 4 /* a block has SIDE by SIDE threads */

__global__ void table(const float *a, const float *b, float *out, int rows, int columns) {
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    if (r < rows && c < columns) out[r * columns + c] = a[r] * b[c];
}

extern "C" void solve(const float *d_a, const float *d_b, float *d_out, int rows, int columns) {
    dim3 threads(SIDE, SIDE);
    dim3 blocks((columns + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE);
    table<<<blocks, threads>>>(d_a, d_b, d_out, rows, columns);
}
