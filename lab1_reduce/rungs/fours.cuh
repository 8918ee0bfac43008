/* Moving four neighbours at once, as one 16-byte access. With WHOLE, all four are known to lie
 * before the end; without a check in the way, a thread's loads are all in flight together. */
#pragma once

#include "functions.cuh"

template <class F> struct Four {
    using Value = typename F::Value;
    Value v[4];

    /* With LAST_USE the cache is told that it may drop these first. */
    template <bool WHOLE, bool LAST_USE>
    __device__ void load(const float *in, size_t i, size_t count) {
        if constexpr (WHOLE) {
            const float4 *at = (const float4 *)&in[i];
            float4 x = LAST_USE ? __ldcs(at) : *at;
            v[0] = F::lift(x.x), v[1] = F::lift(x.y), v[2] = F::lift(x.z), v[3] = F::lift(x.w);
        } else {
            for (int j = 0; j < 4; j++) v[j] = load_or_identity<F>(in, i + j, count);
        }
    }

    template <bool WHOLE> __device__ void store(Value *out, size_t i, size_t count) const {
        if constexpr (WHOLE && sizeof(Value) == sizeof(float)) {
            __stcs((float4 *)&out[i], make_float4(v[0], v[1], v[2], v[3]));
        } else {
            for (int j = 0; j < 4; j++)
                if (i + j < count) out[i + j] = v[j];
        }
    }

    __device__ Value total() const {
        return F::combine(F::combine(v[0], v[1]), F::combine(v[2], v[3]));
    }
};
