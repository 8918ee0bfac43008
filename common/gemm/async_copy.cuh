/* Copies from global to shared memory that pass through no register and do not stall the thread.
 * Before sm_80, and on the emulator, they are plain copies, which is also a valid schedule. */
#pragma once

#include <cuda_runtime.h>

/* Starts copying FLOATS floats, 1 or 4, or writes zeros and reads nothing if `present` is false. */
template <int FLOATS>
__device__ __forceinline__ void copy_async(float *to, const float *from, bool present) {
#if __CUDA_ARCH__ >= 800
    unsigned address = (unsigned)__cvta_generic_to_shared(to);
    if (FLOATS == 4)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
                     "r"(present ? 16 : 0)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(address), "l"(from),
                     "r"(present ? 4 : 0)
                     : "memory");
#else
    if (FLOATS == 4) *(float4 *)to = present ? *(const float4 *)from : make_float4(0, 0, 0, 0);
    else *to = present ? *from : 0.0f;
#endif
}

/* Waits for this thread's copies. Other threads see them after the next barrier. */
__device__ __forceinline__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}
