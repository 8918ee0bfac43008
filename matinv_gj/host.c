/* A whole CUDA program: invert a matrix on the CPU and on the GPU, and compare the answers.
 * Its argument is n, the number of rows. */
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include "basics.h"

/* This is in kernel.cu. */
void launch_invert(float *d_m, float *d_factors, int n);

/* The row operations that turn [A | I] into [I | the inverse of A]. */
static void invert_on_cpu(double *m, int n) {
    int width = 2 * n;
    for (int k = 0; k < n; k++) {
        double pivot = m[k * width + k];
        for (int col = k; col < width; col++) m[k * width + col] /= pivot;
        for (int row = 0; row < n; row++) {
            if (row == k) continue;
            double factor = m[row * width + k];
            for (int col = k; col < width; col++)
                m[row * width + col] -= factor * m[k * width + col];
        }
    }
}

int main(int argc, char **argv) {
    int n = size_argument(argc, argv, 200, 1, 4096);
    int width = 2 * n, count = n * width;
    size_t bytes = count * sizeof(float);
    printf("Inverting a matrix of %d x %d floats.\n", n, n);

    /* 1. Make the input: A on the left of each row, and I on the right. In A, the element on the
     * diagonal is larger than the rest of its row together, so no pivot can come near 0. */
    float *m = checked_malloc(bytes);
    for (int row = 0; row < n; row++) {
        fill_random(&m[row * width], n, -1.0f / n, 1.0f / n);
        m[row * width + row] = 2;
        for (int col = 0; col < n; col++) m[row * width + n + col] = col == row ? 1 : 0;
    }

    /* 2. Compute the CPU's answer. */
    double *expected = checked_malloc(count * sizeof(double));
    for (int i = 0; i < count; i++) expected[i] = m[i];
    double start = host_clock_ms();
    invert_on_cpu(expected, n);
    double cpu_ms = host_clock_ms() - start;

    /* 3. Allocate on the GPU. d_ marks a pointer into its memory, which the host may not read. */
    float *d_m, *d_factors;
    CUDA_CHECK(cudaMalloc((void **)&d_m, bytes));
    CUDA_CHECK(cudaMalloc((void **)&d_factors, n * sizeof(float)));

    /* 4. Copy the input there. */
    CUDA_CHECK(cudaMemcpy(d_m, m, bytes, cudaMemcpyHostToDevice));

    /* 5. Launch the kernels, and time them. */
    start = host_clock_ms();
    launch_invert(d_m, d_factors, n);
    CUDA_CHECK(cudaGetLastError());      /* a launch that was refused shows up here */
    CUDA_CHECK(cudaDeviceSynchronize()); /* a launch returns at once, so wait for the GPU */
    double gpu_ms = host_clock_ms() - start;

    /* 6. Copy the result back. The inverse is its right half. */
    float *result = checked_malloc(bytes);
    CUDA_CHECK(cudaMemcpy(result, d_m, bytes, cudaMemcpyDeviceToHost));

    /* 7. Check it. A float keeps about seven digits, and each element is rounded n times. */
    bool passed = compare_floats(result, expected, count, 1e-5);
    print_times(cpu_ms, gpu_ms);

    /* 8. Free the memory on both sides. */
    CUDA_CHECK(cudaFree(d_m));
    CUDA_CHECK(cudaFree(d_factors));
    free(m);
    free(result);
    free(expected);
    return passed ? 0 : 1;
}
