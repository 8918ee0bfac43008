#include "cuda_try.h"
#include "vector_add.h"

constexpr int THREADS = 256;

/* Rung 1: one thread for each element.
 * The grid is rounded up to whole blocks, so the last few threads have nothing to do. */
static __global__ void textbook_kernel(const float *x, const float *y, float *z, size_t count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) z[i] = x[i] + y[i];
}

int textbook_add(const float *d_x, const float *d_y, float *d_z, size_t count) {
    textbook_kernel<<<(unsigned)blocks_for(count, THREADS), THREADS>>>(d_x, d_y, d_z, count);
    return LAUNCH_STATUS();
}

static __global__ void count_kernel(unsigned *counter) { *counter += 1; }

int count_launch(unsigned *d_counter) {
    count_kernel<<<1, 1>>>(d_counter);
    return LAUNCH_STATUS();
}
