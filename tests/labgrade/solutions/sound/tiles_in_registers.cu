/* lab4_tiled 19: no shared memory. A thread keeps 2 x 2 results, and adds half of k to them. */
#include "../function_19.cuh"

__global__ void product(const float *a, const float *b, float *c, int w) {
    int row = 2 * (blockIdx.y * 8 + threadIdx.y), col = 2 * (blockIdx.x * 8 + threadIdx.x);
    if (row >= w || col >= w) return;
    int next_row = min(row + 1, w - 1), next_col = min(col + 1, w - 1);
    float sums[2][2] = {};
    for (int k = blockIdx.z; k < w; k += 2) {
        float left[] = {a[row * w + k], a[next_row * w + k]};
        float right[] = {b[k * w + col], b[k * w + next_col]};
        for (int i = 0; i < 4; i++) sums[i / 2][i % 2] += left[i / 2] * right[i % 2];
    }
    for (int i = 0; i < 4; i++)
        if (row + i / 2 < w && col + i % 2 < w)
            atomicAdd(&c[(row + i / 2) * w + col + i % 2], sums[i / 2][i % 2]);
}

static void multiply(const float *d_a, const float *d_b, float *d_c, int w) {
    cudaMemset(d_c, 0, sizeof(float) * w * w);
    product<<<dim3((w + 15) / 16, (w + 15) / 16, 2), dim3(8, 8)>>>(d_a, d_b, d_c, w);
}
