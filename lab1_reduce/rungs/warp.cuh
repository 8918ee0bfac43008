/* Combining across the 32 threads of a warp, its lanes, and then across a block. A shuffle hands a
 * register to another lane, with no shared memory and no barrier. */
#pragma once

#include "functions.cuh"

constexpr unsigned WARP = 32, WHOLE_WARP = 0xFFFFFFFF;

/* Every lane calls this, and gets the value of the lane that it names. */
template <reduce_function F> __device__ scaled from_lane(scaled value, unsigned lane) {
    return {__shfl_sync(WHOLE_WARP, value.mantissa, (int)lane),
            F == MUL ? __shfl_sync(WHOLE_WARP, value.exponent, (int)lane) : 0};
}

/* Every lane gets the result. */
template <reduce_function F> __device__ scaled warp_reduce(scaled value) {
    unsigned lane = threadIdx.x % WARP;
    for (unsigned gap = WARP / 2; gap > 0; gap /= 2)
        value = combine(F, value, from_lane<F>(value, lane ^ gap));
    return value;
}

/* Lane i gets the result of lanes 0 to i: the course's `part` scheme, in five steps. */
template <reduce_function F> __device__ scaled warp_scan(scaled value) {
    unsigned lane = threadIdx.x % WARP;
    for (unsigned gap = 1; gap < WARP; gap *= 2) {
        scaled earlier = from_lane<F>(value, lane - gap);
        if (lane >= gap) value = combine(F, earlier, value);
    }
    return value;
}

/* The first warp gets the result. A second call needs a barrier before it. */
template <reduce_function F, unsigned BLOCK> __device__ scaled block_reduce(scaled value) {
    static_assert(BLOCK % WARP == 0 && BLOCK <= WARP * WARP);
    __shared__ scaled of_warp[BLOCK / WARP];
    value = warp_reduce<F>(value);
    if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = value;
    __syncthreads(); /* every warp has reported */
    if (threadIdx.x >= WARP) return value;
    return warp_reduce<F>(threadIdx.x < BLOCK / WARP ? of_warp[threadIdx.x] : identity(F));
}
