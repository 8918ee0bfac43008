/* The runtime's calls as a kernel makes them. The rewriter sends device code here, and a
 * __host__ __device__ function that runs on the host is sent on to the host's call. */
#pragma once

#include <stdlib.h>

#include "launch.h"
#include "memory.h"

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

namespace cuemu {

cudaError_t nested_cudaGetLastError(), nested_cudaPeekAtLastError();
cudaError_t nested_cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t nested_cudaStreamDestroy(cudaStream_t stream);
cudaError_t nested_cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);
cudaError_t nested_cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t nested_cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr);
cudaError_t nested_cudaEventDestroy(cudaEvent_t event);
cudaError_t nested_cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream = nullptr);
cudaError_t nested_cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream = nullptr);

template <class T> cudaError_t nested_cudaMalloc(T **pointer, size_t bytes) {
    if (!runs_a_kernel()) return ::cudaMalloc(pointer, bytes);
    return (*pointer = (T *)malloc(bytes)) ? cudaSuccess : cudaErrorMemoryAllocation;
}
inline cudaError_t nested_cudaFree(void *pointer) {
    return runs_a_kernel() ? free(pointer), cudaSuccess : ::cudaFree(pointer);
}

} // namespace cuemu
