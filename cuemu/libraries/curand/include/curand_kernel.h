/* cuRAND's calls for kernels. XORWOW, Philox and MRG32k3a give the same bits as NVIDIA's. */
#pragma once

#include <math.h>

#include "cuemu/generators.h"
#include "curand.h"

typedef curandStateXORWOW curandStateXORWOW_t, curandState, curandState_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;
typedef curandStateMRG32k3a curandStateMRG32k3a_t;
typedef cuemu::Sobol<unsigned> curandStateSobol32, curandStateSobol32_t;
typedef cuemu::Sobol<unsigned long long> curandStateSobol64, curandStateSobol64_t;

template <class State>
__device__ void curand_init(unsigned long long seed, unsigned long long sequence,
                            unsigned long long offset, State *state) {
    *state = State(seed, sequence, offset);
}
template <class Word>
__device__ void curand_init(Word *directions, unsigned long long offset,
                            cuemu::Sobol<Word> *state) {
    *state = cuemu::Sobol<Word>(directions, (Word)offset);
}
template <class State> __device__ void skipahead(unsigned long long count, State *state) {
    state->skip(0, count);
}
template <class State> __device__ void skipahead_sequence(unsigned long long count, State *state) {
    state->skip(count, 0);
}

template <class State> __device__ auto curand(State *state) { return state->bits(); }
template <class State> __device__ float curand_uniform(State *state) { return state->uniform(); }
template <class State> __device__ double curand_uniform_double(State *state) {
    return state->uniform_double();
}
template <class State> __device__ float curand_normal(State *state) { return state->normal(); }
template <class State> __device__ double curand_normal_double(State *state) {
    return state->normal_double();
}
template <class State> __device__ float2 curand_normal2(State *state) {
    return state->normal_pair();
}
template <class State> __device__ double2 curand_normal2_double(State *state) {
    return state->normal_double_pair();
}
template <class State>
__device__ float curand_log_normal(State *state, float mean, float deviation) {
    return expf(mean + deviation * state->normal());
}
template <class State>
__device__ double curand_log_normal_double(State *state, double mean, double deviation) {
    return exp(mean + deviation * state->normal_double());
}
template <class State> __device__ unsigned curand_poisson(State *state, double lambda) {
    return cuemu::poisson(*state, lambda);
}

__device__ inline uint4 curand4(curandStatePhilox4_32_10 *state) {
    return {state->bits(), state->bits(), state->bits(), state->bits()};
}
__device__ inline float4 curand_uniform4(curandStatePhilox4_32_10 *state) {
    return {state->uniform(), state->uniform(), state->uniform(), state->uniform()};
}
__device__ inline double2 curand_uniform2_double(curandStatePhilox4_32_10 *state) {
    return {state->fine_uniform(), state->fine_uniform()};
}
__device__ inline float4 curand_normal4(curandStatePhilox4_32_10 *state) {
    float2 first = state->normal_pair(), second = state->normal_pair();
    return {first.x, first.y, second.x, second.y};
}
