/* Your solution to lab 3. Build and check it with
 *
 *     make && bin/lab3_matmul --variant N --kernel starter
 *
 * Until you fill it in, the check reports that D was never written. */
#include <cuda_runtime.h>

/* C = A B, in one block of width x width threads. */
__global__ void product(const float *a, const float *b, float *c, int width) {
    /* Find this thread's row and column, sum over k, and store the element. */
    (void)a, (void)b, (void)c, (void)width;
}

/* Computes your variant's D from A and B. All three are row-major, width x width and already on
 * the device. Use cudaMalloc and cudaFree for intermediates. Returns CUDA's status. */
extern "C" int solve(const float *d_a, const float *d_b, float *d_d, int width) {
    /* Replace this with the products and sums of your variant. */
    product<<<1, dim3(width, width)>>>(d_a, d_b, d_d, width);
    return cudaGetLastError();
}
