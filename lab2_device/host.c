/* A whole CUDA program: add two vectors on the CPU and on the GPU, and compare the answers.
 * Its argument is the number of elements. */
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include "basics.h"

/* This is in kernel.cu. */
void launch_add(const float *d_x, const float *d_y, float *d_z, int count);

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 1000000, 1, 100000000);
    size_t bytes = count * sizeof(float);
    printf("Adding two vectors of %d floats.\n", count);

    /* 1. Make the inputs. */
    float *x = checked_malloc(bytes);
    float *y = checked_malloc(bytes);
    fill_random(x, count, -1, 1);
    fill_random(y, count, -1, 1);

    /* 2. Compute the CPU's answer. */
    double *expected = checked_malloc(count * sizeof(double));
    double start = host_clock_ms();
    for (int i = 0; i < count; i++) expected[i] = (double)x[i] + y[i];
    double cpu_ms = host_clock_ms() - start;

    /* 3. Allocate on the GPU. d_ marks a pointer into its memory, which the host may not read. */
    float *d_x, *d_y, *d_z;
    CUDA_CHECK(cudaMalloc((void **)&d_x, bytes));
    CUDA_CHECK(cudaMalloc((void **)&d_y, bytes));
    CUDA_CHECK(cudaMalloc((void **)&d_z, bytes));

    /* 4. Copy the inputs there. */
    CUDA_CHECK(cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_y, y, bytes, cudaMemcpyHostToDevice));

    /* 5. Launch the kernel, and time it. */
    start = host_clock_ms();
    launch_add(d_x, d_y, d_z, count);
    CUDA_CHECK(cudaGetLastError());      /* a launch that was refused shows up here */
    CUDA_CHECK(cudaDeviceSynchronize()); /* a launch returns at once, so wait for the GPU */
    double gpu_ms = host_clock_ms() - start;

    /* 6. Copy the result back. */
    float *z = checked_malloc(bytes);
    CUDA_CHECK(cudaMemcpy(z, d_z, bytes, cudaMemcpyDeviceToHost));

    /* 7. Check it. A float keeps about seven digits, and these sums are below 2. */
    bool passed = compare_floats(z, expected, count, 2e-7);
    print_times(cpu_ms, gpu_ms);

    /* 8. Free the memory on both sides. */
    CUDA_CHECK(cudaFree(d_x));
    CUDA_CHECK(cudaFree(d_y));
    CUDA_CHECK(cudaFree(d_z));
    free(x);
    free(y);
    free(z);
    free(expected);
    return passed ? 0 : 1;
}
