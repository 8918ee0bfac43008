/* How one block hands a column to the others while they all run.
 * The mailbox starts with every bit set, and nothing that is sent looks like that. So a value
 * announces its own arrival: a reader needs no flag, and the sender no fence. */
#pragma once

#include "cuda_try.h"
#include "gemm/async_copy.cuh"

constexpr int WARP = 32;
constexpr unsigned NOT_SENT = 0xFFFFFFFF;

/* The 32 bits that hold the sign, the exponent and the leading digits. */
inline __device__ unsigned top_bits(float x) { return __float_as_uint(x); }
inline __device__ unsigned top_bits(double x) { return (unsigned)(__double_as_longlong(x) >> 32); }

/* This changes only the NaN that reads as NOT_SENT, into another. */
inline __device__ float sendable(float x) {
    return __uint_as_float(min(top_bits(x), NOT_SENT - 1));
}
inline __device__ double sendable(double x) {
    unsigned long long top = min(top_bits(x), NOT_SENT - 1);
    return __longlong_as_double((long long)(top << 32 | (unsigned)__double_as_longlong(x)));
}

/* A pack of 16 bytes moves as one, past the SM's own cache, so its first value speaks for it. */
template <class Real> constexpr int PACKED = 16 / sizeof(Real);

#ifndef __CUEMU__
inline __device__ void send(float *to, const float *v) {
    asm volatile("st.relaxed.gpu.global.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(to), "f"(v[0]),
                 "f"(v[1]), "f"(v[2]), "f"(v[3]));
}
inline __device__ void send(double *to, const double *v) {
    asm volatile("st.relaxed.gpu.global.v2.f64 [%0], {%1, %2};" ::"l"(to), "d"(v[0]), "d"(v[1]));
}
inline __device__ void peek(float *v, const float *from) {
    asm volatile("ld.relaxed.gpu.global.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(v[0]), "=f"(v[1]), "=f"(v[2]), "=f"(v[3])
                 : "l"(from));
}
inline __device__ void peek(double *v, const double *from) {
    asm volatile("ld.relaxed.gpu.global.v2.f64 {%0, %1}, [%2];"
                 : "=d"(v[0]), "=d"(v[1])
                 : "l"(from));
}
inline __device__ void send(unsigned *to, unsigned word) {
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(to), "r"(word));
}
inline __device__ unsigned peek(const unsigned *from) {
    unsigned word;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(from));
    return word;
}
#else /* On the emulator the blocks take turns, so a column was sent by an earlier launch. */
template <class Real> __device__ void send(Real *to, const Real *v) {
    for (int i = 0; i < PACKED<Real>; i++) to[i] = v[i];
}
template <class Real> __device__ void peek(Real *v, const Real *from) { send(v, from); }
inline __device__ void send(unsigned *to, unsigned word) { *to = word; }
inline __device__ unsigned peek(const unsigned *from) { return *from; }
#endif

/* A thread's COUNT values of a column. In the mailbox its packs lie between those of its warp. */
template <class Real, int COUNT> struct Share {
    static constexpr int PACK = PACKED<Real>;
    Real v[COUNT];

    static __device__ int offset() {
        return (int)(threadIdx.x / WARP * WARP * COUNT + threadIdx.x % WARP * PACK);
    }

    __device__ __forceinline__ void send_to(Real *slot) {
#pragma unroll
        for (int i = 0; i + PACK <= COUNT; i += PACK)
            v[i] = sendable(v[i]), send(slot + i * WARP, v + i);
    }

    __device__ __forceinline__ void ask_for(const Real *slot) {
#pragma unroll
        for (int i = 0; i + PACK <= COUNT; i += PACK) peek(v + i, slot + i * WARP);
    }

    __device__ __forceinline__ bool lacks_any() const {
        unsigned largest = 0;
#pragma unroll
        for (int i = 0; i < COUNT; i += PACK) largest = max(largest, top_bits(v[i]));
        return largest == NOT_SENT;
    }
};

/* Each column is followed by its label, which is the number of the pivot's row. It takes the room
 * of this many values, so that it has a line of the cache to itself. */
constexpr int LABEL = 32;
