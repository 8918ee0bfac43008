__global__ void multiply(int rows, float alpha, const int *starts, const int *columns,
                         const float *values, const float *x, float *y) {
    // BEGIN SOLUTION: Find this warp's row, add this lane's products, and add the lanes' sums.
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;
    float sum = 0;
    for (int k = starts[row] + lane; k < starts[row + 1]; k += 32) sum += values[k] * x[columns[k]];
    for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(~0U, sum, gap);
    if (lane == 0) y[row] = alpha * sum;
    // END SOLUTION
}

/* The arrays are already on the device. Returns CUDA's status. */
extern "C" int solve(int rows, int cols, int count, float alpha, const int *d_starts,
                     const int *d_columns, const float *d_values, const float *d_x, float *d_y) {
    multiply<<<(rows + 3) / 4, 128>>>(rows, alpha, d_starts, d_columns, d_values, d_x, d_y);
    return cudaGetLastError();
}
