/* Passing a value from one block to another during a launch, through a mailbox in global memory.
 * Each 64-bit word of it holds 32 bits of the value beside a stamp, the number of the call that
 * wrote it. A word arrives whole or not at all, so no fence is needed, and last call's mail needs
 * no clearing. */
#pragma once

#include "functions.cuh"

typedef unsigned long long mail_word;

/* One for the mantissa, and two for a product's exponent. */
constexpr __host__ __device__ size_t mailbox_words(reduce_function function) {
    return function == MUL ? 3 : 1;
}

inline __device__ void post_word(mail_word *word, unsigned bits, unsigned stamp) {
    mail_word mail = (mail_word)stamp << 32 | bits;
#if __CUDA_ARCH__ >= 700
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(word), "l"(mail) : "memory");
#else
    atomicExch(word, mail);
#endif
}

/* The load is atomic, and goes past the SM's own cache, which never shows another SM's write. */
inline __device__ unsigned wait_for_word(mail_word *word, unsigned stamp) {
    mail_word mail;
    do {
#if __CUDA_ARCH__ >= 700
        asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(mail) : "l"(word) : "memory");
#else
        mail = atomicAdd(word, 0ULL);
#endif
    } while (mail >> 32 != stamp);
    return (unsigned)mail;
}

/* The mailboxes of one call. */
template <reduce_function F> struct Mailboxes {
    mail_word *words;
    unsigned stamp;

    __device__ void post(unsigned box, scaled value) const {
        mail_word *word = words + box * mailbox_words(F);
        post_word(word, __float_as_uint(value.mantissa), stamp);
        if (F != MUL) return;
        post_word(word + 1, (unsigned)value.exponent, stamp);
        post_word(word + 2, (unsigned)(value.exponent >> 32), stamp);
    }

    __device__ scaled wait(unsigned box) const {
        mail_word *word = words + box * mailbox_words(F);
        float mantissa = __uint_as_float(wait_for_word(word, stamp));
        if (F != MUL) return {mantissa, 0};
        uint64_t low = wait_for_word(word + 1, stamp), high = wait_for_word(word + 2, stamp);
        return {mantissa, (int64_t)(high << 32 | low)};
    }
};

/* Counts a call. scratch->calls is then a stamp that no word of the scratch holds yet. */
inline int next_stamp(reduce_scratch *scratch) {
    if (++scratch->calls > 0) return cudaSuccess;
    scratch->calls = 1;
    return CUDA_STATUS(cudaMemset(scratch->d_memory, 0, scratch->bytes));
}
