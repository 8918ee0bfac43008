/* The variants' five functions. Every rung calls these, and so serves all five.
 * A value is a `scaled`, which is mantissa * 2^exponent. Only `mul` uses the exponent. */
#pragma once

#include <math.h>

#include "cuda_try.h"
#include "reduce.h"

/* The value that changes nothing. Starting from 0 would make the maximum of negative numbers 0. */
inline __device__ scaled identity(reduce_function function) {
    switch (function) {
    case MUL: return {0.5f, 1};
    case MAX: return {-INFINITY, 0};
    case MIN: return {INFINITY, 0};
    default: return {0, 0};
    }
}

inline __device__ scaled from_float(reduce_function function, float x) {
    int exponent = 0;
    if (function == MUL) x = frexpf(x, &exponent);
    return {x, exponent};
}

inline __device__ scaled combine(reduce_function function, scaled a, scaled b) {
    if (function == SUM || function == MEAN) return {a.mantissa + b.mantissa, 0};
    if (function == MAX) return {fmaxf(a.mantissa, b.mantissa), 0};
    if (function == MIN) return {fminf(a.mantissa, b.mantissa), 0};
    /* Two mantissas multiply to at least 0.25, so one doubling brings that back to 0.5. */
    float product = a.mantissa * b.mantissa;
    bool is_small = fabsf(product) < 0.5f;
    return {is_small ? 2 * product : product, a.exponent + b.exponent - is_small};
}

/* The result, given the combination of `terms` inputs. */
inline __device__ scaled finish(reduce_function function, scaled value, size_t terms) {
    if (function == MEAN) return {value.mantissa / (float)terms, 0};
    if (function == MUL && value.mantissa == 0) return {0, 0};
    return value;
}

/* An array on the device. It holds floats, unless it holds products that a kernel has made. */
typedef struct {
    void *data;
    size_t count;
    bool is_input;
} value_array;

inline value_array input_of(const reduce_call *call) {
    return {(void *)call->d_in, call->count, true};
}

/* Room for `count` values in the scratch, straight after `before` unless that is the input. */
inline value_array scratch_after(const reduce_call *call, value_array before, size_t count) {
    if (before.is_input) return {call->scratch->d_memory, count, false};
    return {(char *)before.data + before.count * value_bytes(call->function), count, false};
}

/* Element i, or the identity past the end. */
inline __device__ scaled load(reduce_function function, value_array array, size_t i) {
    if (i >= array.count) return identity(function);
    if (function == MUL && !array.is_input) return ((const scaled *)array.data)[i];
    return from_float(function, ((const float *)array.data)[i]);
}

/* Does nothing past the end. */
inline __device__ void store(reduce_function function, value_array array, size_t i, scaled value) {
    if (i >= array.count) return;
    if (function == MUL) ((scaled *)array.data)[i] = value;
    else ((float *)array.data)[i] = value.mantissa;
}

/* From rung 3 on, a kernel is a template with a version for each function. This picks one. */
#define VERSION_OF(name, function)                                                                 \
    ((function) == SUM   ? &name<SUM>                                                              \
     : (function) == MUL ? &name<MUL>                                                              \
     : (function) == MAX ? &name<MAX>                                                              \
     : (function) == MIN ? &name<MIN>                                                              \
                         : &name<MEAN>)
