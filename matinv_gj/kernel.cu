/* Gauss-Jordan elimination on the GPU. The matrix m is [A | I]: n rows of 2n floats.
 * Step k turns column k into a column of I. Its pivot is m[k][k], which must not be near 0. */

#define THREADS 256 /* in each block */

/* The next two kernels overwrite column k while other threads still need it, so they read this
 * copy. One thread for each row. */
__global__ void copy_column_kernel(const float *m, float *factors, int n, int k) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n) factors[row] = m[row * 2 * n + k];
}

/* Divides row k by the pivot. One thread for each column from k on; the others hold 0. */
__global__ void divide_row_kernel(float *m, const float *factors, int n, int k) {
    int col = k + blockIdx.x * blockDim.x + threadIdx.x;
    if (col < 2 * n) m[k * 2 * n + col] /= factors[k];
}

/* Subtracts from each other row the multiple of row k that leaves 0 in column k. One thread for
 * each element. */
__global__ void eliminate_kernel(float *m, const float *factors, int n, int k) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = k + blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n && row != k && col < 2 * n)
        m[row * 2 * n + col] -= factors[row] * m[k * 2 * n + col];
}

/* A .cu file is compiled as C++, and extern "C" lets the C in host.c call this function. */
extern "C" void launch_invert(float *d_m, float *d_factors, int n) {
    for (int k = 0; k < n; k++) {
        int cols = 2 * n - k;
        dim3 block(64, 4); /* 64 columns of 4 rows */
        dim3 grid((cols + block.x - 1) / block.x, (n + block.y - 1) / block.y); /* rounded up */

        /* The blocks of one launch cannot wait for each other, but a launch waits for the last. */
        copy_column_kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(d_m, d_factors, n, k);
        divide_row_kernel<<<(cols + THREADS - 1) / THREADS, THREADS>>>(d_m, d_factors, n, k);
        eliminate_kernel<<<grid, block>>>(d_m, d_factors, n, k);
    }
}
