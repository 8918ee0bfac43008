/* Error checks for .cu files. */
#pragma once

#include <cuda_runtime.h>

/* Remembers where `status` came from, for device_must's message, and returns it. */
int cuda_note(cudaError_t status, const char *call, const char *file, int line);

#define CUDA_STATUS(call) cuda_note((call), #call, __FILE__, __LINE__)

/* A launch returns nothing. A refused one, such as a block too large, shows up here. */
#define LAUNCH_STATUS() cuda_note(cudaGetLastError(), "the launch", __FILE__, __LINE__)

/* Leaves the calling function with CUDA's status if `call` fails. */
#define CUDA_TRY(call)                                                                             \
    do {                                                                                           \
        if (int cuda_status_ = CUDA_STATUS(call)) return cuda_status_;                             \
    } while (0)

/* The blocks that cover `count` items. Rounding down is the classic way to lose the last few. */
template <class T> __host__ __device__ constexpr T blocks_for(T count, int per_block) {
    return (count + (T)per_block - 1) / (T)per_block;
}
