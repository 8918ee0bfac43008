/* A whole CUDA program: count how many values fall into each of ten bins, on the CPU and on the
 * GPU. Its argument is the number of values. */
#include <cuda_runtime.h>
#include <stdlib.h>

#include "basics.h"

#define BINS 10

void launch_histogram(const float *d_values, int *d_bins, int count);

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 100000, 1, 100000000);
    size_t bytes = count * sizeof(float);
    float *values = checked_malloc(bytes);
    fill_random(values, count, 0, BINS - 0.001F);

    int expected[BINS] = {0}, bins[BINS];
    double start = host_clock_ms();
    for (int i = 0; i < count; i++) expected[(int)values[i]]++;
    double cpu_ms = host_clock_ms() - start;

    float *d_values;
    int *d_bins;
    CUDA_CHECK(cudaMalloc((void **)&d_values, bytes));
    CUDA_CHECK(cudaMalloc((void **)&d_bins, sizeof bins));
    CUDA_CHECK(cudaMemcpy(d_values, values, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemset(d_bins, 0, sizeof bins));

    start = host_clock_ms();
    launch_histogram(d_values, d_bins, count);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
    double gpu_ms = host_clock_ms() - start;

    CUDA_CHECK(cudaMemcpy(bins, d_bins, sizeof bins, cudaMemcpyDeviceToHost));
    bool passed = compare_ints(bins, expected, BINS);
    print_times(cpu_ms, gpu_ms);

    CUDA_CHECK(cudaFree(d_values));
    CUDA_CHECK(cudaFree(d_bins));
    free(values);
    return passed ? 0 : 1;
}
