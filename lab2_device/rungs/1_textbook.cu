/* Rung 1: one thread for each element.
 * This is the kernel of kernel.cu. It counts in size_t, so that a vector may have more elements
 * than an int can count, and its launch returns CUDA's status for the driver to check. */
#include "cuda_try.h"
#include "vector_add.h"

#define THREADS 256

static __global__ void textbook_kernel(const float *x, const float *y, float *z, size_t count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) z[i] = x[i] + y[i];
}

int textbook_add(const float *d_x, const float *d_y, float *d_z, size_t count) {
    textbook_kernel<<<(unsigned)blocks_for(count, THREADS), THREADS>>>(d_x, d_y, d_z, count);
    return LAUNCH_STATUS();
}
