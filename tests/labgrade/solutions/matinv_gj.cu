/* Gauss-Jordan on [A | I], from one buffer to the other. */
#include <cuda_runtime.h>

__global__ void augment(const float *a, float *m, int n) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y;
    if (col < 2 * n) m[row * 2 * n + col] = col < n ? a[row * n + col] : (float)(col - n == row);
}

__global__ void choose(const float *m, int n, int k, int *pivot) {
    *pivot = k;
    for (int row = k + 1; row < n; row++)
        if (fabsf(m[row * 2 * n + k]) > fabsf(m[*pivot * 2 * n + k])) *pivot = row;
}

__global__ void eliminate(const float *m, float *next, int n, int k, const int *pivot) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y;
    if (col >= 2 * n) return;
    const float *top = m + *pivot * 2 * n, *own = m + (row == *pivot ? k : row) * 2 * n;
    float scaled = top[col] / top[k];
    next[row * 2 * n + col] = row == k ? scaled : own[col] - own[k] * scaled;
}

extern "C" int solve(const float *d_a, float *d_x, int n) {
    float *d_m[2];
    int *d_pivot;
    size_t row_bytes = n * sizeof(float);
    for (float *&d : d_m) cudaMalloc(&d, 2 * n * row_bytes);
    cudaMalloc(&d_pivot, sizeof(int));
    dim3 grid((2 * n + 63) / 64, n);
    augment<<<grid, 64>>>(d_a, d_m[0], n);
    for (int k = 0; k < n; k++) {
        choose<<<1, 1>>>(d_m[k % 2], n, k, d_pivot);
        eliminate<<<grid, 64>>>(d_m[k % 2], d_m[1 - k % 2], n, k, d_pivot);
    }
    cudaMemcpy2D(d_x, row_bytes, d_m[n % 2] + n, 2 * row_bytes, row_bytes, n,
                 cudaMemcpyDeviceToDevice);
    for (float *d : d_m) cudaFree(d);
    cudaFree(d_pivot);
    return cudaGetLastError();
}
