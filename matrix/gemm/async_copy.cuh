/* Copies from global to shared memory that pass through no register and do not stall the thread.
 * Before sm_80, and on the emulator, they are plain copies, which is also a valid schedule. */
#pragma once

#include <cuda_runtime.h>

/* COUNT neighbours that move as one access, of 16 bytes at most. */
template <class Real, int COUNT> struct alignas(COUNT * sizeof(Real)) Pack { Real v[COUNT]; };

/* Starts copying COUNT values, or writes zeros and reads nothing if `present` is false. */
template <int COUNT, class Real>
__device__ __forceinline__ void copy_async(Real *to, const Real *from, bool present) {
#if __CUDA_ARCH__ >= 800
    constexpr int BYTES = COUNT * sizeof(Real);
    unsigned address = (unsigned)__cvta_generic_to_shared(to);
    if constexpr (BYTES == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
                     "r"(present ? 16 : 0)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(address), "l"(from),
                     "n"(BYTES), "r"(present ? BYTES : 0)
                     : "memory");
#else
    *(Pack<Real, COUNT> *)to = present ? *(const Pack<Real, COUNT> *)from : Pack<Real, COUNT>{};
#endif
}

/* Waits for this thread's copies. Other threads see them after the next barrier. */
__device__ __forceinline__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}
