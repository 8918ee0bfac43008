/* Combining across the 32 threads of a warp, and then across a block. A shuffle hands a register
 * to another thread of the warp, with no shared memory and no barrier. */
#pragma once

#include "functions.cuh"

constexpr unsigned WARP = 32, WHOLE_WARP = 0xFFFFFFFF;

inline __device__ float from_lane(float value, unsigned lane) {
    return __shfl_sync(WHOLE_WARP, value, (int)lane);
}

inline __device__ scaled from_lane(scaled value, unsigned lane) {
    return {from_lane(value.mantissa, lane), __shfl_sync(WHOLE_WARP, value.exponent, (int)lane)};
}

/* Every lane gets the result. */
template <class F> __device__ typename F::Value warp_reduce(typename F::Value value) {
    unsigned lane = threadIdx.x % WARP;
    for (unsigned gap = WARP / 2; gap > 0; gap /= 2)
        value = F::combine(value, from_lane(value, lane ^ gap));
    return value;
}

/* Lane i gets the result of lanes 0 to i: the course's `part` scheme, in five steps. */
template <class F> __device__ typename F::Value warp_scan(typename F::Value value) {
    unsigned lane = threadIdx.x % WARP;
    for (unsigned gap = 1; gap < WARP; gap *= 2) {
        typename F::Value earlier = from_lane(value, lane - gap);
        if (lane >= gap) value = F::combine(earlier, value);
    }
    return value;
}

/* The first warp gets the result. A second call needs a barrier before it. */
template <class F, unsigned THREADS>
__device__ typename F::Value block_reduce(typename F::Value value) {
    static_assert(THREADS % WARP == 0 && THREADS <= WARP * WARP);
    __shared__ typename F::Value of_warp[THREADS / WARP];
    value = warp_reduce<F>(value);
    if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = value;
    __syncthreads(); /* every warp has reported */
    if (threadIdx.x >= WARP) return value;
    return warp_reduce<F>(threadIdx.x < THREADS / WARP ? of_warp[threadIdx.x] : F::identity());
}
