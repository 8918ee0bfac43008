/* Four neighbours at a time. A float4 is four floats, which move in one 16-byte access. */
#pragma once

#include "functions.cuh"

struct scaled4 {
    scaled v[4];
};

template <reduce_function F> __device__ scaled4 from_float4(float4 x) {
    return {{from_float(F, x.x), from_float(F, x.y), from_float(F, x.z), from_float(F, x.w)}};
}

inline __device__ float4 to_float4(const scaled4 &x) {
    return make_float4(x.v[0].mantissa, x.v[1].mantissa, x.v[2].mantissa, x.v[3].mantissa);
}

/* For the end of the input, where a float4 would reach too far. */
template <reduce_function F> __device__ scaled4 load4_checked(value_array in, size_t i) {
    return {{load(F, in, i), load(F, in, i + 1), load(F, in, i + 2), load(F, in, i + 3)}};
}

template <reduce_function F> __device__ scaled total_of(const scaled4 &x) {
    return combine(F, combine(F, x.v[0], x.v[1]), combine(F, x.v[2], x.v[3]));
}
