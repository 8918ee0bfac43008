/* matinv_gj: the host reads each column and chooses the pivot. A thread has a column. */
#include <math.h>
#include <vector>

__global__ void identity(float *x, int n) {
    for (int col = threadIdx.x; col < n; col += blockDim.x)
        x[blockIdx.x * n + col] = col == blockIdx.x;
}

__global__ void step(float *m, const float *factors, int n, int k, int pivot) {
    int col = blockIdx.x * 32 + threadIdx.x;
    if (col >= n) return;
    float top = m[pivot * n + col] / factors[k];
    m[pivot * n + col] = m[k * n + col];
    for (int row = 0; row < n; row++)
        m[row * n + col] = row == k ? top : m[row * n + col] - factors[row] * top;
}

extern "C" int solve(const float *d_a, float *d_x, int n) {
    std::vector<float> column(n);
    size_t row_bytes = n * sizeof(float);
    float *d_m, *d_factors;
    cudaMalloc(&d_m, n * row_bytes), cudaMalloc(&d_factors, row_bytes);
    cudaMemcpy(d_m, d_a, n * row_bytes, cudaMemcpyDeviceToDevice);
    identity<<<n, 64>>>(d_x, n);
    for (int k = 0; k < n; k++) {
        cudaMemcpy2D(column.data(), sizeof(float), d_m + k, row_bytes, sizeof(float), n,
                     cudaMemcpyDeviceToHost);
        int pivot = k;
        for (int row = k; row < n; row++)
            if (fabsf(column[row]) > fabsf(column[pivot])) pivot = row;
        std::swap(column[k], column[pivot]);
        cudaMemcpy(d_factors, column.data(), row_bytes, cudaMemcpyHostToDevice);
        for (float *d_half : {d_m, d_x})
            step<<<(n + 31) / 32, 32>>>(d_half, d_factors, n, k, pivot);
    }
    cudaFree(d_m), cudaFree(d_factors);
    return cudaGetLastError();
}
