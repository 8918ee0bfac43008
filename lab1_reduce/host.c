/* A whole CUDA program: add up many numbers on the CPU and on the GPU, and compare the answers.
 * Its argument is how many. */
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include "basics.h"

/* These are in kernel.cu. */
int count_blocks(int count);
void launch_sum(const float *d_x, float *d_block_sums, int count);

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 1000000, 1, 1000000000);
    int blocks = count_blocks(count);
    size_t bytes = count * sizeof(float), sums_bytes = blocks * sizeof(float);
    printf("Adding up %d floats.\n", count);

    /* 1. Make the inputs. */
    float *x = checked_malloc(bytes);
    fill_random(x, count, 1, 2);

    /* 2. Compute the CPU's answer. */
    double expected = 0;
    double start = host_clock_ms();
    for (int i = 0; i < count; i++) expected += x[i];
    double cpu_ms = host_clock_ms() - start;

    /* 3. Allocate on the GPU. d_ marks a pointer into its memory, which the host may not read. */
    float *d_x, *d_block_sums;
    CUDA_CHECK(cudaMalloc((void **)&d_x, bytes));
    CUDA_CHECK(cudaMalloc((void **)&d_block_sums, sums_bytes));

    /* 4. Copy the inputs there. */
    CUDA_CHECK(cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice));

    /* 5. Launch the kernel, and time it. */
    start = host_clock_ms();
    launch_sum(d_x, d_block_sums, count);
    CUDA_CHECK(cudaGetLastError());      /* a launch that was refused shows up here */
    CUDA_CHECK(cudaDeviceSynchronize()); /* a launch returns at once, so wait for the GPU */
    double gpu_ms = host_clock_ms() - start;

    /* 6. Copy the result back. It is one sum for each block, and the CPU adds up these few. */
    float *block_sums = checked_malloc(sums_bytes);
    CUDA_CHECK(cudaMemcpy(block_sums, d_block_sums, sums_bytes, cudaMemcpyDeviceToHost));
    double total = 0;
    for (int block = 0; block < blocks; block++) total += block_sums[block];
    float sum = (float)total;
    printf("The sum is %.7g.\n", sum);

    /* 7. Check it. A value is rounded nine times on its way, each time by up to 6e-8 of the sum. */
    bool passed = compare_floats(&sum, &expected, 1, 9 * 6e-8 * expected);
    print_times(cpu_ms, gpu_ms);

    /* 8. Free the memory on both sides. */
    CUDA_CHECK(cudaFree(d_x));
    CUDA_CHECK(cudaFree(d_block_sums));
    free(x);
    free(block_sums);
    return passed ? 0 : 1;
}
