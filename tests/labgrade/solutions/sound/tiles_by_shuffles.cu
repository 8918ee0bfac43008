/* lab4_tiled 19: a warp loads a piece of a row of A once, and passes it round by shuffles. */
#include "../function_19.cuh"

__global__ void product(const float *a, const float *b, float *c, int w) {
    int lane = threadIdx.x, row = blockIdx.y, col = blockIdx.x * 128 + lane;
    float sums[4] = {};
    for (int first = 0; first < w; first += 32) {
        float own = first + lane < w ? a[row * w + first + lane] : 0;
        for (int k = 0; k < 32 && first + k < w; k++) {
            float left = __shfl_sync(~0U, own, k);
            for (int i = 0; i < 4 && col + 32 * i < w; i++)
                sums[i] += left * b[(first + k) * w + col + 32 * i];
        }
    }
    for (int i = 0; i < 4 && col + 32 * i < w; i++) c[row * w + col + 32 * i] = sums[i];
}

static void multiply(const float *d_a, const float *d_b, float *d_c, int w) {
    product<<<dim3((w + 127) / 128, w), 32>>>(d_a, d_b, d_c, w);
}
