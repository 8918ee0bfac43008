/* The five functions, in one shape so that every kernel is written once:
 *
 *   Value          what is combined          identity()     changes nothing when combined
 *   lift(x)        a Value from an input     combine(a, b)  the operation itself
 *   finish(v, n)   the answer, given the Value of n inputs */
#pragma once

#include <math.h>

#include "cuda_try.h"
#include "reduce.h"

struct OnFloats {
    using Value = float;
    static __device__ float lift(float x) { return x; }
    static __device__ float finish(float value, size_t /*count*/) { return value; }
};

struct Sum : OnFloats {
    static __device__ float identity() { return 0.0f; }
    static __device__ float combine(float a, float b) { return a + b; }
};

struct Mean : Sum {
    static __device__ float finish(float sum, size_t count) { return sum / (float)count; }
};

/* Starting from 0 would make the maximum of negative numbers 0. */
struct Max : OnFloats {
    static __device__ float identity() { return -INFINITY; }
    static __device__ float combine(float a, float b) { return fmaxf(a, b); }
};

struct Min : OnFloats {
    static __device__ float identity() { return INFINITY; }
    static __device__ float combine(float a, float b) { return fminf(a, b); }
};

struct Mul {
    using Value = scaled;
    static __device__ scaled identity() { return {0.5f, 1}; }
    static __device__ scaled lift(scaled partial) { return partial; }
    static __device__ scaled lift(float x) {
        int exponent;
        float mantissa = frexpf(x, &exponent);
        return {mantissa, exponent};
    }
    /* Two mantissas multiply to at least 0.25, so one doubling restores the form. */
    static __device__ scaled combine(scaled a, scaled b) {
        float mantissa = a.mantissa * b.mantissa;
        bool is_small = fabsf(mantissa) < 0.5f;
        return {is_small ? 2 * mantissa : mantissa, a.exponent + b.exponent - is_small};
    }
    static __device__ scaled finish(scaled value, size_t /*count*/) {
        return value.mantissa == 0 ? scaled{0, 0} : value;
    }
};

/* Element i, or the identity past the end. */
template <class F, class In>
__device__ typename F::Value load_or_identity(const In *in, size_t i, size_t count) {
    return i < count ? F::lift(in[i]) : F::identity();
}

/* Calls Launcher::run<F> for the call's function. */
template <class Launcher> int dispatch(const reduce_call *call) {
    switch (call->function) {
    case SUM: return Launcher::template run<Sum>(*call);
    case MUL: return Launcher::template run<Mul>(*call);
    case MAX: return Launcher::template run<Max>(*call);
    case MIN: return Launcher::template run<Min>(*call);
    default: return Launcher::template run<Mean>(*call);
    }
}

template <class T> void swap_buffers(T *&a, T *&b) {
    T *was_a = a;
    a = b;
    b = was_a;
}
