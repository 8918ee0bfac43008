/* When the tensor cores' answer is as good as FP32's.
 *
 * The measure is S, the sum of the magnitudes of an element's terms. FP32's worst errors are a few
 * roundings of S, and a rounding is 2^-24. Halves do as well, but for three cases: a sum of very
 * few terms, a sum that rests on tiny values, and one near the ends of a float's range. */
#pragma once

#include "split.cuh"

namespace gemm {

/* A single term is up to 9 roundings off, where FP32 makes one. Among many terms those errors
 * cancel, while FP32's add up. An exact zero is no term, so a product of sparse matrices has few.
 *
 * A warp estimates the terms of 32 elements down the diagonal of C, and the majority decides. Every
 * warp of both kernels looks at the same ones, so they all agree without a word. */
inline __device__ bool has_few_terms(const Split &split) {
    constexpr float LEAST_TERMS = 20;
    int place = 2 * (int)(threadIdx.x % 32) + 1;
    Line row = split.row(split.call.m * place / 64),
         column = split.column(split.call.n * place / 64);
    float terms = (float)row.nonzeros * (float)column.nonzeros / (float)split.call.k;
    return __popc(__ballot_sync(~0U, terms > 0 && terms < LEAST_TERMS)) >=
           __popc(__ballot_sync(~0U, terms >= LEAST_TERMS));
}

/* Where two such lines meet there is nothing to doubt. */
inline __device__ bool is_ordinary(Line line) {
    return !line.has_tiny && line.unit >= 0x1p-28f && line.unit <= 0x1p48f && line.norm < INFINITY;
}

/* In both of these `least` is a lower bound on an element's S, in its row's unit times its
 * column's.
 *
 * Where FP32 may overflow or meet a subnormal, only FP32 itself gives the same result. A NaN fails
 * each comparison. */
inline __device__ bool is_in_range(Line row, Line column, float least) {
    float unit = row.unit * column.unit;
    return unit * (row.norm + column.norm) < 0x1p127f && unit >= 0x1p-126f &&
           (least == 0 || least * unit >= 0x1p-110f);
}

/* A tiny value is off by up to 2^-49 units, and the sum by that times the other line's norm. This
 * must stay under one rounding of S, unless there are no terms at all. */
inline __device__ bool rests_on_tiny_values(Line row, Line column, float least) {
    float norms = (row.has_tiny ? column.norm : 0) + (column.has_tiny ? row.norm : 0);
    return least < 0x1p-25f * norms && row.first <= column.last && column.first <= row.last;
}

/* Such an element is summed again from the floats, by a whole warp. */
inline __device__ float sum_terms(const gemm_call &p, int row, int col) {
    const float *a = (const float *)p.d_a + row * p.a_stride, *b = (const float *)p.d_b + col;
    float sum = 0;
#pragma unroll 16
    for (int k = (int)threadIdx.x % 32; k < p.k; k += 32) sum = fmaf(a[k], b[k * p.b_stride], sum);
    for (int apart = 16; apart > 0; apart /= 2) sum += __shfl_xor_sync(~0U, sum, apart);
    return sum;
}

} // namespace gemm
