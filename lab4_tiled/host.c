/* A whole CUDA program: multiply two square matrices on the CPU and in tiles on the GPU,
 * and compare the answers. Its argument is W, the number of rows and of columns. */
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include "basics.h"

/* This is in kernel.cu. */
void launch_product(const float *d_a, const float *d_b, float *d_c, int width);

/* C = A B. A matrix lies in one array, row after row, so [row][col] is at row * width + col. */
static void multiply_on_cpu(const float *a, const float *b, double *c, int width) {
    for (int row = 0; row < width; row++) {
        for (int col = 0; col < width; col++) {
            double sum = 0;
            for (int k = 0; k < width; k++) sum += (double)a[row * width + k] * b[k * width + col];
            c[row * width + col] = sum;
        }
    }
}

int main(int argc, char **argv) {
    int width = size_argument(argc, argv, 500, 1, 10000);
    int count = width * width;
    size_t bytes = count * sizeof(float);
    printf("Multiplying two matrices of %d x %d floats in tiles.\n", width, width);

    /* 1. Make the inputs. */
    float *a = checked_malloc(bytes);
    float *b = checked_malloc(bytes);
    fill_random(a, count, -1, 1);
    fill_random(b, count, -1, 1);

    /* 2. Compute the CPU's answer. */
    double *expected = checked_malloc(count * sizeof(double));
    double start = host_clock_ms();
    multiply_on_cpu(a, b, expected, width);
    double cpu_ms = host_clock_ms() - start;

    /* 3. Allocate on the GPU. d_ marks a pointer into its memory, which the host may not read. */
    float *d_a, *d_b, *d_c;
    CUDA_CHECK(cudaMalloc((void **)&d_a, bytes));
    CUDA_CHECK(cudaMalloc((void **)&d_b, bytes));
    CUDA_CHECK(cudaMalloc((void **)&d_c, bytes));

    /* 4. Copy the inputs there. */
    CUDA_CHECK(cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice));

    /* 5. Launch the kernel, and time it. */
    start = host_clock_ms();
    launch_product(d_a, d_b, d_c, width);
    CUDA_CHECK(cudaGetLastError());      /* a launch that was refused shows up here */
    CUDA_CHECK(cudaDeviceSynchronize()); /* a launch returns at once, so wait for the GPU */
    double gpu_ms = host_clock_ms() - start;

    /* 6. Copy the result back. */
    float *c = checked_malloc(bytes);
    CUDA_CHECK(cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost));

    /* 7. Check it. A float keeps about seven digits, and each of the W additions rounds. */
    bool passed = compare_floats(c, expected, count, 1e-6 * width);
    print_times(cpu_ms, gpu_ms);

    /* 8. Free the memory on both sides. */
    CUDA_CHECK(cudaFree(d_a));
    CUDA_CHECK(cudaFree(d_b));
    CUDA_CHECK(cudaFree(d_c));
    free(a);
    free(b);
    free(c);
    free(expected);
    return passed ? 0 : 1;
}
