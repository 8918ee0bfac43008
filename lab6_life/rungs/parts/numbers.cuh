/* Arithmetic on 128 cells at once, with nothing but logic on whole words. A Group holds one truth
 * value for each of its cells, and several Groups hold a binary number for each. */
#pragma once

#include "bands.cuh"

/* The four words are written out. As a loop they would take nvcc many times longer to compile. */
#define EACH_WORD(op)                                                                              \
    a.word[0] op b.word[0], a.word[1] op b.word[1], a.word[2] op b.word[2], a.word[3] op b.word[3]

__device__ inline Group operator&(const Group &a, const Group &b) { return {{EACH_WORD(&)}}; }
__device__ inline Group operator|(const Group &a, const Group &b) { return {{EACH_WORD(|)}}; }
__device__ inline Group operator^(const Group &a, const Group &b) { return {{EACH_WORD(^)}}; }
__device__ inline Group everywhere(bool truth) {
    return {{0U - truth, 0U - truth, 0U - truth, 0U - truth}};
}
__device__ inline Group operator~(const Group &a) { return a ^ everywhere(true); }

template <int TABLE> __device__ inline Group logic(const Group &a, const Group &b, const Group &c) {
    return {{logic<TABLE>(a.word[0], b.word[0], c.word[0]),
             logic<TABLE>(a.word[1], b.word[1], c.word[1]),
             logic<TABLE>(a.word[2], b.word[2], c.word[2]),
             logic<TABLE>(a.word[3], b.word[3], c.word[3])}};
}

__device__ inline Group choose(const Group &condition, const Group &then, const Group &otherwise) {
    return logic<CHOOSE>(condition, then, otherwise);
}

__device__ inline Group majority(const Group &a, const Group &b, const Group &c) {
    return logic<MAJORITY>(a, b, c);
}

/* States and counts of neighbours are both kept like this. Sums wrap around, as in an unsigned. */
template <int BITS> struct Numbers {
    Group bit[BITS + (BITS == 0)];

    __device__ Group at(int i) const { return i < BITS ? bit[i] : Group{}; }
};

/* Adds one place, and returns its digit. `logic` hides its inputs from the compiler, so where one
 * is known to be zero we use plain operators, which the compiler can simplify. */
__device__ inline Group add_place(const Group &a, const Group &b, Group &carry, bool has_a_zero) {
    Group digit = has_a_zero ? a ^ b ^ carry : logic<ODD>(a, b, carry);
    carry = has_a_zero ? (a & b) | (carry & (a ^ b)) : majority(a, b, carry);
    return digit;
}

/* `c` has one bit or none. */
template <int BITS, int A, int B, int C = 0>
__device__ inline Numbers<BITS> add(const Numbers<A> &a, const Numbers<B> &b,
                                    const Numbers<C> &c = {}) {
    constexpr int SHARED = lesser(A, B); /* the places that both have */
    Numbers<BITS> total;
    Group carry = c.at(0);
#pragma unroll
    for (int i = 0; i < BITS; i++)
        total.bit[i] = add_place(a.at(i), b.at(i), carry, i >= SHARED || i + C == 0);
    return total;
}

template <int BITS, int OTHER>
__device__ inline Numbers<BITS> subtract(Numbers<BITS> a, const Numbers<OTHER> &b) {
    Group borrow = {};
#pragma unroll
    for (int i = 0; i < BITS; i++) {
        Group from = a.bit[i], taken = b.at(i);
        a.bit[i] = from ^ taken ^ borrow;
        borrow =
            i == 0 || i >= OTHER ? ~from & (taken | borrow) : logic<BORROW>(from, taken, borrow);
    }
    return a;
}

template <int BITS> __device__ inline Numbers<BITS> keep_where(const Group &kept, Numbers<BITS> a) {
#pragma unroll
    for (int i = 0; i < BITS; i++) a.bit[i] = a.bit[i] & kept;
    return a;
}

template <int BITS> __device__ inline Group equals(const Numbers<BITS> &a, int value) {
    Group same = everywhere(value >> BITS == 0);
#pragma unroll
    for (int i = 0; i < BITS; i++) same = same & ~(a.bit[i] ^ everywhere(value >> i & 1));
    return same;
}

/* True where subtracting the value would not borrow. */
template <int BITS> __device__ inline Group at_least(const Numbers<BITS> &a, int value) {
    Group enough = everywhere(true);
#pragma unroll
    for (int i = 0; i < BITS; i++) {
        Group one = everywhere(value >> i & 1);
        enough = (a.bit[i] & enough) | (~one & (a.bit[i] | enough));
    }
    return enough & everywhere(value >> BITS == 0);
}

template <int BITS> __device__ inline Group is_in(life_range range, const Numbers<BITS> &a) {
    return at_least(a, range.low) & ~at_least(a, range.high + 1);
}

/* Each cell takes the number of the cell to its left. The whole warp must call this. */
template <class AnyNumbers> __device__ inline AnyNumbers move_right(AnyNumbers a) {
#pragma unroll
    for (Group &bit : a.bit) {
        uint32_t *w = bit.word, before = __shfl_up_sync(WHOLE_WARP, w[3], 1);
        bit = {{__funnelshift_l(before, w[3], 1), w[0], w[1], w[2]}};
    }
    return a;
}

template <class AnyNumbers> __device__ inline AnyNumbers move_left(AnyNumbers a) {
#pragma unroll
    for (Group &bit : a.bit) {
        uint32_t *w = bit.word, after = __shfl_down_sync(WHOLE_WARP, w[0], 1);
        bit = {{w[1], w[2], w[3], __funnelshift_r(w[0], after, 1)}};
    }
    return a;
}
