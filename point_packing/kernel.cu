/* Each point's distance to its nearest neighbour, with one thread for each point. */
#include <math.h>

#define THREADS 128 /* in each block */

/* Point i is at (x[i], y[i]). */
__global__ void nearest_kernel(const float *x, const float *y, float *nearest, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return; /* the last block may have more threads than points */

    float least = INFINITY; /* squares are compared, so that only one root is needed */
    for (int j = 0; j < count; j++) {
        float dx = x[i] - x[j], dy = y[i] - y[j];
        if (j != i) least = fminf(least, dx * dx + dy * dy); /* no point is its own neighbour */
    }
    nearest[i] = sqrtf(least);
}

/* A .cu file is compiled as C++, and extern "C" lets the C in host.c call this function. */
extern "C" void launch_nearest(const float *d_x, const float *d_y, float *d_nearest, int count) {
    int blocks = (count + THREADS - 1) / THREADS; /* rounded up, so no point is left out */
    nearest_kernel<<<blocks, THREADS>>>(d_x, d_y, d_nearest, count);
}
