/* Four neighbours at a time. A float4 is four floats, which move in one 16-byte access. */
#pragma once

#include "functions.cuh"

struct scaled4 {
    scaled v[4];
};

template <reduce_function F> __device__ scaled4 from_float4(float4 x) {
    return {{from_float(F, x.x), from_float(F, x.y), from_float(F, x.z), from_float(F, x.w)}};
}

/* For the end of the input, where a float4 would reach too far. The identity fills the rest. */
template <reduce_function F> __device__ float4 load4_checked(value_array in, size_t i) {
    float x[4];
    for (int j = 0; j < 4; j++)
        x[j] = i + j < in.count ? ((const float *)in.data)[i + j]
               : F == MUL       ? 1
                                : identity(F).mantissa;
    return make_float4(x[0], x[1], x[2], x[3]);
}

/* __stcs tells the cache that it need not keep what is stored. A product is stored in one piece,
 * padding and all, because the memory is slow to write around a gap. */
template <reduce_function F> __device__ void store4(value_array out, size_t i, const scaled4 &x) {
    const scaled *v = x.v;
    if (i + 4 > out.count)
        for (int j = 0; j < 4; j++) store(F, out, i + j, v[j]);
    else if (F == MUL)
        for (int j = 0; j < 4; j++)
            ((longlong2 *)out.data)[i + j] = {__float_as_uint(v[j].mantissa), v[j].exponent};
    else
        __stcs((float4 *)out.data + i / 4,
               make_float4(v[0].mantissa, v[1].mantissa, v[2].mantissa, v[3].mantissa));
}

template <reduce_function F> __device__ scaled total_of(const scaled4 &x) {
    return combine(F, combine(F, x.v[0], x.v[1]), combine(F, x.v[2], x.v[3]));
}
