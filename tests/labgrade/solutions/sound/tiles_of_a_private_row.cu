/* lab4_tiled 19: a thread keeps 16 values of A in registers, and uses them for a whole row. */
#include "../function_19.cuh"

__global__ void product(const float *a, const float *b, float *c, int w) {
    int row = blockIdx.x * 32 + threadIdx.x;
    for (int first = 0; row < w && first < w; first += 16) {
        float left[16];
        for (int k = 0; k < 16; k++) left[k] = first + k < w ? a[row * w + first + k] : 0;
        for (int col = 0; col < w; col++) {
            float sum = first ? c[row * w + col] : 0;
            for (int k = 0; k < 16 && first + k < w; k++) sum += left[k] * b[(first + k) * w + col];
            c[row * w + col] = sum;
        }
    }
}

static void multiply(const float *d_a, const float *d_b, float *d_c, int w) {
    product<<<(w + 31) / 32, 32>>>(d_a, d_b, d_c, w);
}
