/* CUB's small types. */
#pragma once

#include <cuda_runtime.h>
#include <type_traits>

namespace cub {

struct NullType {};

template <class Key, class Value> struct KeyValuePair {
    Key key;
    Value value;
};

template <class T> struct DoubleBuffer {
    DoubleBuffer(T *current = nullptr, T *alternate = nullptr) : d_buffers{current, alternate} {}
    T *Current() { return d_buffers[selector]; }
    T *Alternate() { return d_buffers[selector ^ 1]; }

    T *d_buffers[2];
    int selector = 0;
};

#define CUEMU_OPERATOR(Name, result)                                                               \
    struct Name {                                                                                  \
        template <class A, class B> auto operator()(const A &a, const B &b) const {                \
            return result;                                                                         \
        }                                                                                          \
    };
CUEMU_OPERATOR(Sum, (a + b))
CUEMU_OPERATOR(Max, (b > a ? b : a))
CUEMU_OPERATOR(Min, (b < a ? b : a))
CUEMU_OPERATOR(Equality, (a == b))
CUEMU_OPERATOR(ArgMax, (b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a))
CUEMU_OPERATOR(ArgMin, (b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a))
#undef CUEMU_OPERATOR

namespace emulated {

/* Room for values in shared memory, where no constructor may run. */
template <class T, int COUNT> struct Room {
    T &operator[](int index) { return reinterpret_cast<T *>(bytes)[index]; }
    alignas(T) char bytes[COUNT * sizeof(T)];
};

inline int thread_rank() {
    return (int)((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}

/* In a tree, which rounds about as little as a card does. */
template <class T, class Values, class Operator>
T fold(Values &&values, size_t first, size_t count, Operator &op) {
    if (count == 1) return values(first);
    T left = fold<T>(values, first, count / 2, op);
    return op(left, fold<T>(values, first + count / 2, count - count / 2, op));
}

/* The bits that a radix sort orders a key by. */
template <class Key>
unsigned long long digits_of(Key key, int first_bit, int end_bit, bool is_descending) {
    unsigned long long bits = 0, sign = 1ULL << (8 * sizeof key - 1);
    __builtin_memcpy(&bits, &key, sizeof key);
    if (!std::is_integral_v<Key>) bits = bits > sign ? ~bits : bits | sign;
    else if (std::is_signed_v<Key>) bits ^= sign;
    return end_bit > first_bit
               ? (is_descending ? ~bits : bits) << (64 - end_bit) >> (64 - end_bit + first_bit)
               : 0;
}

} // namespace emulated
} // namespace cub
