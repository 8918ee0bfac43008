/* Rung 1: a thread for each byte, as in kernel.cu. */
#include "cuda_try.h"
#include "histogram.h"

#define THREADS 256

static __global__ void count_globally(const uint8_t *bytes, size_t count, unsigned *bins) {
    size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (i < count) atomicAdd(&bins[bytes[i]], 1U);
}

int textbook_histogram(const uint8_t *d_bytes, size_t count, unsigned *d_bins) {
    CUDA_TRY(cudaMemset(d_bins, 0, BINS * sizeof(unsigned)));
    count_globally<<<blocks_for(count, THREADS), THREADS>>>(d_bytes, count, d_bins);
    return LAUNCH_STATUS();
}
