/* In instrumented code gcc also turns C++'s own atomics into calls. In a kernel those are
 * libcu++'s, so other threads get a turn, and the checker is told as it is of atomicAdd and the
 * rest. */
#include <cstdint>

#include "../include/cuemu/atomics.h"
#include "observer.h"

namespace cuemu {

/* They are the checker's. */
[[gnu::weak]] void atomic_begins(const void *address, unsigned bytes, Atomic sort, bool is_float);
[[gnu::weak]] void atomic_ends(const void *address, bool changed);

namespace {

void release_if(int order) {
    if (is_in_kernel() && (order & 7) >= __ATOMIC_RELEASE) fence(true);
}

/* A single byte is the guard of a static variable. */
template <class T, class Operation>
auto perform(const T *address, Atomic sort, int order, Operation operation) {
    if (!is_in_kernel() || sizeof(T) == 1) return operation();
    yield();
    release_if(order);
    if (observer) atomic_begins(address, sizeof(T), sort, false);
    T before = __atomic_load_n(address, __ATOMIC_RELAXED);
    auto result = operation();
    if (observer) atomic_ends(address, __atomic_load_n(address, __ATOMIC_RELAXED) != before);
    return result;
}

} // namespace
} // namespace cuemu

using cuemu::Atomic;

#define CHANGE(bits, name, sort, builtin)                                                          \
    extern "C" uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *address,                \
                                                           uint##bits##_t value, int order) {      \
        return cuemu::perform(address, Atomic::sort, order,                                        \
                              [=] { return builtin(address, value, __ATOMIC_SEQ_CST); });          \
    }
#define COMPARE(bits, strength)                                                                    \
    extern "C" bool __tsan_atomic##bits##_compare_exchange_##strength(                             \
        uint##bits##_t *address, uint##bits##_t *expected, uint##bits##_t value, int order, int) { \
        return cuemu::perform(address, Atomic::compares, order, [=] {                              \
            return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST,  \
                                               __ATOMIC_SEQ_CST);                                  \
        });                                                                                        \
    }
#define ATOMICS(bits)                                                                              \
    extern "C" uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *address, int) {     \
        return cuemu::perform(address, Atomic::accumulates, __ATOMIC_RELAXED,                      \
                              [=] { return __atomic_load_n(address, __ATOMIC_SEQ_CST); });         \
    }                                                                                              \
    CHANGE(bits, store, overwrites, __atomic_exchange_n)                                           \
    CHANGE(bits, exchange, overwrites, __atomic_exchange_n)                                        \
    CHANGE(bits, fetch_add, accumulates, __atomic_fetch_add)                                       \
    CHANGE(bits, fetch_sub, accumulates, __atomic_fetch_sub)                                       \
    CHANGE(bits, fetch_and, accumulates, __atomic_fetch_and)                                       \
    CHANGE(bits, fetch_or, accumulates, __atomic_fetch_or)                                         \
    CHANGE(bits, fetch_xor, accumulates, __atomic_fetch_xor)                                       \
    CHANGE(bits, fetch_nand, accumulates, __atomic_fetch_nand)                                     \
    COMPARE(bits, strong)                                                                          \
    COMPARE(bits, weak)
ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

extern "C" void __tsan_atomic_thread_fence(int order) {
    cuemu::release_if(order);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
extern "C" void __tsan_atomic_signal_fence(int) {}
