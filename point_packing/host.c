/* A whole CUDA program: scatter points in the unit square, find each one's nearest neighbour on the
 * CPU and on the GPU, and compare the answers. Its argument is the number of points. */
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "basics.h"

/* This is in kernel.cu. */
void launch_nearest(const float *d_x, const float *d_y, float *d_nearest, int count);

static void nearest_on_cpu(const float *x, const float *y, double *nearest, int count) {
    for (int i = 0; i < count; i++) {
        double least = INFINITY;
        for (int j = 0; j < count; j++) {
            double dx = (double)x[i] - x[j], dy = (double)y[i] - y[j];
            if (j != i && dx * dx + dy * dy < least) least = dx * dx + dy * dy;
        }
        nearest[i] = sqrt(least);
    }
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 2000, 2, 100000);
    size_t bytes = count * sizeof(float);
    printf("Finding the nearest neighbour of each of %d points.\n", count);

    /* 1. Make the inputs. */
    float *x = checked_malloc(bytes);
    float *y = checked_malloc(bytes);
    fill_random(x, count, 0, 1);
    fill_random(y, count, 0, 1);

    /* 2. Compute the CPU's answer. */
    double *expected = checked_malloc(count * sizeof(double));
    double start = host_clock_ms();
    nearest_on_cpu(x, y, expected, count);
    double cpu_ms = host_clock_ms() - start;

    /* 3. Allocate on the GPU. d_ marks a pointer into its memory, which the host may not read. */
    float *d_x, *d_y, *d_nearest;
    CUDA_CHECK(cudaMalloc((void **)&d_x, bytes));
    CUDA_CHECK(cudaMalloc((void **)&d_y, bytes));
    CUDA_CHECK(cudaMalloc((void **)&d_nearest, bytes));

    /* 4. Copy the inputs there. */
    CUDA_CHECK(cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_y, y, bytes, cudaMemcpyHostToDevice));

    /* 5. Launch the kernel, and time it. */
    start = host_clock_ms();
    launch_nearest(d_x, d_y, d_nearest, count);
    CUDA_CHECK(cudaGetLastError());      /* a launch that was refused shows up here */
    CUDA_CHECK(cudaDeviceSynchronize()); /* a launch returns at once, so wait for the GPU */
    double gpu_ms = host_clock_ms() - start;

    /* 6. Copy the result back. The least of the distances is the score of these points. */
    float *nearest = checked_malloc(bytes);
    CUDA_CHECK(cudaMemcpy(nearest, d_nearest, bytes, cudaMemcpyDeviceToHost));
    float score = INFINITY;
    for (int i = 0; i < count; i++) score = fminf(score, nearest[i]);
    printf("The two closest points are %g apart.\n", score);

    /* 7. Check it. A float keeps about seven digits, and no distance is above 1.42. */
    bool passed = compare_floats(nearest, expected, count, 3e-7);
    print_times(cpu_ms, gpu_ms);

    /* 8. Free the memory on both sides. */
    CUDA_CHECK(cudaFree(d_x));
    CUDA_CHECK(cudaFree(d_y));
    CUDA_CHECK(cudaFree(d_nearest));
    free(x);
    free(y);
    free(nearest);
    free(expected);
    return passed ? 0 : 1;
}
