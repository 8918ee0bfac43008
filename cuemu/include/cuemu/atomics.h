/* CUDA's atomics. Blocks run on several host threads, so these are real atomics. */
#pragma once

#include "sync.h"

namespace cuemu {

/* The checker learns of an atomic from these, not from the compiler's hooks. */
enum class Atomic { overwrites, accumulates, compares };
void atomic_begins(const void *address, unsigned bytes, Atomic sort, bool is_float);
void atomic_ends(const void *address, bool changed);

template <class T, class Change>
__attribute__((no_sanitize("thread"))) T update(T *address, [[maybe_unused]] Atomic sort,
                                                Change change) {
#ifdef __CUEMU_CHECK__
    atomic_begins(address, sizeof(T), sort, (T)0.5 != 0);
#endif
    T old, changed;
    __atomic_load(address, &old, __ATOMIC_SEQ_CST);
    do changed = change(old);
    while (!__atomic_compare_exchange(address, &old, &changed, true, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST));
#ifdef __CUEMU_CHECK__
    atomic_ends(address, changed != old);
#endif
    if (changed == old) may_be_spinning();
    return old;
}

bool is_shared(const void *address); /* for one that is either that or global */
bool lies_in_shared_memory(const void *address);

/* In global memory, a card adds floats as if those too small to be normal were 0. */
inline float add_floats(const float *address, float a, float b) {
    auto is_tiny = [](float x) { return x != 0 && __builtin_fabsf(x) < __FLT_MIN__; };
    auto flushed = [=](float x) { return is_tiny(x) ? 0 * x : x; };
    bool is_plain = !(is_tiny(a) || is_tiny(b) || is_tiny(a + b)) || is_shared(address);
    return is_plain ? a + b : flushed(flushed(a) + flushed(b));
}

} // namespace cuemu

/* One overload a type, as in CUDA. */
#define CUEMU_ATOMIC(name, sort, T, result)                                                        \
    inline T name(T *address, T value) {                                                           \
        return cuemu::update(address, cuemu::Atomic::sort,                                         \
                             [=]([[maybe_unused]] T old) -> T { return result; });                 \
    }                                                                                              \
    inline T name##_block(T *address, T value) { return name(address, value); }                    \
    inline T name##_system(T *address, T value) { return name(address, value); }
#define CUEMU_INTEGER_ATOMICS(T)                                                                   \
    CUEMU_ATOMIC(atomicAdd, accumulates, T,                                                        \
                 (T)((unsigned long long)old + (unsigned long long)value))                         \
    CUEMU_ATOMIC(atomicExch, overwrites, T, value)                                                 \
    CUEMU_ATOMIC(atomicMin, compares, T, (value < old ? value : old))                              \
    CUEMU_ATOMIC(atomicMax, compares, T, (value > old ? value : old))                              \
    CUEMU_ATOMIC(atomicAnd, accumulates, T, (old & value))                                         \
    CUEMU_ATOMIC(atomicOr, accumulates, T, (old | value))                                          \
    CUEMU_ATOMIC(atomicXor, accumulates, T, (old ^ value))                                         \
    inline T atomicCAS(T *address, T expected, T value) {                                          \
        return cuemu::update(address, cuemu::Atomic::compares,                                     \
                             [=](T old) { return old == expected ? value : old; });                \
    }                                                                                              \
    inline T atomicCAS_block(T *address, T expected, T value) {                                    \
        return atomicCAS(address, expected, value);                                                \
    }                                                                                              \
    inline T atomicCAS_system(T *address, T expected, T value) {                                   \
        return atomicCAS(address, expected, value);                                                \
    }

CUEMU_INTEGER_ATOMICS(int)
CUEMU_INTEGER_ATOMICS(unsigned)
CUEMU_INTEGER_ATOMICS(unsigned long long)
CUEMU_ATOMIC(atomicMin, compares, long long, (value < old ? value : old))
CUEMU_ATOMIC(atomicMax, compares, long long, (value > old ? value : old))
CUEMU_ATOMIC(atomicSub, accumulates, int, (int)((unsigned)old - (unsigned)value))
CUEMU_ATOMIC(atomicSub, accumulates, unsigned, (old - value))
CUEMU_ATOMIC(atomicInc, accumulates, unsigned, (old >= value ? 0 : old + 1))
CUEMU_ATOMIC(atomicDec, accumulates, unsigned, (old == 0 || old > value ? value : old - 1))
CUEMU_ATOMIC(atomicAdd, accumulates, float, cuemu::add_floats(address, old, value))
CUEMU_ATOMIC(atomicAdd, accumulates, double, (old + value))
CUEMU_ATOMIC(atomicExch, overwrites, float, value)
inline unsigned short atomicCAS(unsigned short *address, unsigned short expected,
                                unsigned short value) {
    return cuemu::update(address, cuemu::Atomic::compares,
                         [=](unsigned short old) { return old == expected ? value : old; });
}
#undef CUEMU_INTEGER_ATOMICS
#undef CUEMU_ATOMIC
