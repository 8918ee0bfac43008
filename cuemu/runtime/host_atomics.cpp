/* In instrumented code gcc also turns C++'s own atomics into calls. These just do them. */
#include <cstdint>

#define CHANGE(bits, name, builtin)                                                                \
    extern "C" uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *address,                \
                                                           uint##bits##_t value, int) {            \
        return builtin(address, value, __ATOMIC_SEQ_CST);                                          \
    }
#define COMPARE(bits, strength)                                                                    \
    extern "C" bool __tsan_atomic##bits##_compare_exchange_##strength(                             \
        uint##bits##_t *address, uint##bits##_t *expected, uint##bits##_t value, int, int) {       \
        return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST,      \
                                           __ATOMIC_SEQ_CST);                                      \
    }
#define ATOMICS(bits)                                                                              \
    extern "C" uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *address, int) {     \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                         \
    }                                                                                              \
    CHANGE(bits, store, __atomic_exchange_n)                                                       \
    CHANGE(bits, exchange, __atomic_exchange_n)                                                    \
    CHANGE(bits, fetch_add, __atomic_fetch_add)                                                    \
    CHANGE(bits, fetch_sub, __atomic_fetch_sub)                                                    \
    CHANGE(bits, fetch_and, __atomic_fetch_and)                                                    \
    CHANGE(bits, fetch_or, __atomic_fetch_or)                                                      \
    CHANGE(bits, fetch_xor, __atomic_fetch_xor)                                                    \
    CHANGE(bits, fetch_nand, __atomic_fetch_nand)                                                  \
    COMPARE(bits, strong)                                                                          \
    COMPARE(bits, weak)
ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

extern "C" void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
extern "C" void __tsan_atomic_signal_fence(int) {}
