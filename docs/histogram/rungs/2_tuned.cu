/* Rung 2: private bins.
 * In rung 1 the whole grid queues for 256 counters. Here each block counts in shared memory, and
 * adds to those counters once. */
#include "cuda_try.h"
#include "histogram.h"

#define THREADS BINS
#define BYTES_A_THREAD 64

static __global__ void count_privately(const uint8_t *bytes, size_t count, unsigned *bins) {
    __shared__ unsigned own[BINS];
    own[threadIdx.x] = 0;
    __syncthreads(); /* no one counts until every bin is cleared */
    size_t stride = (size_t)gridDim.x * THREADS;
    for (size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x; i < count; i += stride)
        atomicAdd(&own[bytes[i]], 1U);
    __syncthreads(); /* no one reads a bin that is still growing */
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

int tuned_histogram(const uint8_t *d_bytes, size_t count, unsigned *d_bins) {
    CUDA_TRY(cudaMemset(d_bins, 0, BINS * sizeof(unsigned)));
    size_t blocks = blocks_for(count, THREADS * BYTES_A_THREAD);
    count_privately<<<blocks, THREADS>>>(d_bytes, count, d_bins);
    return LAUNCH_STATUS();
}
