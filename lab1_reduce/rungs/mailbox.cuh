/* Passing a value from one block to another during a launch.
 * Each 64-bit word holds 32 bits of the value beside the number of the call that wrote it. A word
 * arrives whole or not at all, so no fence is needed, and last call's mail needs no clearing. */
#pragma once

#include <string.h>

#include "functions.cuh"

template <class Value> struct Mailbox {
    static constexpr int WORDS = sizeof(Value) / sizeof(unsigned);
    unsigned long long words[WORDS];

    __device__ void post(Value value, unsigned stamp) {
        unsigned parts[WORDS];
        memcpy(parts, &value, sizeof value);
        for (int i = 0; i < WORDS; i++)
            store(&words[i], (unsigned long long)stamp << 32 | parts[i]);
    }

    __device__ Value wait(unsigned stamp) {
        unsigned parts[WORDS];
        for (int i = 0; i < WORDS; i++) {
            unsigned long long word;
            do word = load(&words[i]);
            while (word >> 32 != stamp);
            parts[i] = (unsigned)word;
        }
        Value value;
        memcpy(&value, parts, sizeof value);
        return value;
    }

private:
    /* Atomic, and past the SM's own cache, which would never show another SM's write. */
    static __device__ unsigned long long load(unsigned long long *word) {
#if __CUDA_ARCH__ >= 700
        unsigned long long value;
        asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
        return value;
#else
        return atomicAdd(word, 0ULL);
#endif
    }

    static __device__ void store(unsigned long long *word, unsigned long long value) {
#if __CUDA_ARCH__ >= 700
        asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
#else
        atomicExch(word, value);
#endif
    }
};

/* A stamp that no word of the scratch holds yet. */
inline int next_stamp(reduce_scratch *scratch, unsigned *stamp) {
    if (++scratch->calls == 0) {
        CUDA_TRY(cudaMemset(scratch->d_memory, 0, scratch->bytes));
        scratch->calls = 1;
    }
    *stamp = scratch->calls;
    return cudaSuccess;
}

inline size_t mailbox_bytes(reduce_function function) {
    return function == MUL ? sizeof(Mailbox<scaled>) : sizeof(Mailbox<float>);
}
