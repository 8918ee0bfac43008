/* A barrier in shared memory that counts bytes as well as threads, from sm_90. A phase ends when
 * all its threads have arrived and all the bytes they announced have landed. Waiting is apart from
 * arriving, so a thread can wait for data without holding anyone up. */
#pragma once

#include <cuda_runtime.h>

#if __CUDA_ARCH__ >= 900

inline __device__ unsigned shared_address(const void *variable) {
    return (unsigned)__cvta_generic_to_shared(variable);
}

struct Mbarrier {
    unsigned long long state;

    /* One thread sets them all up, without a loop: compute-sanitizer counts these instructions to
     * learn how many barriers to track. `publish` and an ordinary barrier follow. */
    __device__ void set_up(int threads) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)),
                     "r"(threads)
                     : "memory");
    }

    static __device__ void publish() {
        asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }

    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this))
                     : "memory");
    }

    /* At the same barrier of a block in the cluster. */
    __device__ void arrive_in(unsigned block) {
        asm volatile(
            "{ .reg .b32 there;"
            "mapa.shared::cluster.u32 there, %0, %1;"
            "mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(shared_address(this)),
            "r"(block)
            : "memory");
    }

    __device__ void arrive_expecting(unsigned bytes) {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
            "r"(bytes)
            : "memory");
    }

    /* Until the phase numbered `phase` has ended. It must be the current one or the one before. */
    __device__ void wait(int phase) {
        unsigned has_ended;
        do
            asm volatile("{ .reg .pred ended;"
                         "mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2;"
                         "selp.u32 %0, 1, 0, ended; }"
                         : "=r"(has_ended)
                         : "r"(shared_address(this)), "r"(phase & 1)
                         : "memory");
        while (!has_ended);
    }
};

#endif
