#include "cuda_try.h"
#include "histogram.h"

constexpr int THREADS = BINS, BYTES_A_THREAD = 64;

/* Rung 1: a thread a byte. */
static __global__ void count_globally(const uint8_t *bytes, size_t count, unsigned *bins) {
    size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (i < count) atomicAdd(&bins[bytes[i]], 1U);
}

int textbook_histogram(const uint8_t *d_bytes, size_t count, unsigned *d_bins) {
    CUDA_TRY(cudaMemset(d_bins, 0, BINS * sizeof(unsigned)));
    count_globally<<<blocks_for(count, THREADS), THREADS>>>(d_bytes, count, d_bins);
    return LAUNCH_STATUS();
}

/* Rung 2: private bins.
 * In rung 1 the whole grid queues for 256 counters. Here each block counts in shared memory, and
 * adds to those counters once. */
static __global__ void count_privately(const uint8_t *bytes, size_t count, unsigned *bins) {
    __shared__ unsigned own[BINS];
    own[threadIdx.x] = 0;
    __syncthreads(); /* no one counts until every bin is cleared */
    for (size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x; i < count;
         i += (size_t)gridDim.x * THREADS)
        atomicAdd(&own[bytes[i]], 1U);
    __syncthreads(); /* no one reads a bin that is still growing */
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

int tuned_histogram(const uint8_t *d_bytes, size_t count, unsigned *d_bins) {
    CUDA_TRY(cudaMemset(d_bins, 0, BINS * sizeof(unsigned)));
    count_privately<<<blocks_for(count, THREADS * BYTES_A_THREAD), THREADS>>>(d_bytes, count,
                                                                              d_bins);
    return LAUNCH_STATUS();
}
