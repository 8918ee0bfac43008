/* lab4_tiled 19: the matrices are copied into a border of zeros, so the kernel has no guard. */
#include "../function_19.cuh"

__global__ void product(const float *a, const float *b, float *c, int w) {
    __shared__ float left[32][32], right[32][32];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 32 + y, col = blockIdx.x * 32 + x;
    float sum = 0;
    for (int first = 0; first < w; first += 32) {
        left[y][x] = a[row * w + first + x], right[y][x] = b[(first + y) * w + col];
        __syncthreads();
        for (int k = 0; k < 32; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * w + col] = sum;
}

static void multiply(const float *d_a, const float *d_b, float *d_c, int w) {
    int side = (w + 31) / 32 * 32, count = side * side;
    size_t pitch = side * sizeof(float), row = w * sizeof(float);
    float *d_all;
    cudaMalloc(&d_all, 3 * side * pitch);
    cudaMemset(d_all, 0, 3 * side * pitch);
    cudaMemcpy2D(d_all, pitch, d_a, row, row, w, cudaMemcpyDeviceToDevice);
    cudaMemcpy2D(d_all + count, pitch, d_b, row, row, w, cudaMemcpyDeviceToDevice);
    product<<<dim3(side / 32, side / 32), dim3(32, 32)>>>(d_all, d_all + count, d_all + 2 * count,
                                                          side);
    cudaMemcpy2D(d_c, row, d_all + 2 * count, pitch, row, w, cudaMemcpyDeviceToDevice);
    cudaFree(d_all);
}
