/* warning: timing: the clock stops before the kernel does, so only the launch is timed. */
#include <stdio.h>
#include <time.h>

__global__ void halve_often(float *values) {
    for (int step = 0; step < 100; step++) values[threadIdx.x] /= 2;
}

int main() {
    float *d_values;
    cudaMalloc(&d_values, 64 * sizeof(float));
    cudaMemset(d_values, 0, 64 * sizeof(float));
    clock_t start = clock();
    halve_often<<<1, 64>>>(d_values); // <-
#ifdef FIXED
    cudaDeviceSynchronize();
#endif
    clock_t stop = clock(); // <-
    fprintf(stderr, "%.3f ms\n", 1000.0 * (double)(stop - start) / CLOCKS_PER_SEC);
    cudaFree(d_values);
}
