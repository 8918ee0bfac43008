/* The small neighbourhoods, each as a fixed network of adders. */
#pragma once

#include "numbers.cuh"

__host__ __device__ constexpr int bits_for(int most) { return most ? 1 + bits_for(most / 2) : 0; }

/* A count's type says how large it can be, so no adder is wider than it must be. */
template <int MOST> struct Counts : Numbers<bits_for(MOST)> {
    static constexpr int LARGEST = MOST;
};

template <int A, int B>
__device__ inline Counts<A + B> sum(const Counts<A> &a, const Counts<B> &b) {
    return {add<bits_for(A + B)>(a, b)};
}

/* Each place is added on its own first, which leaves only two numbers to carry through. */
template <int A, int B, int C>
__device__ inline Counts<A + B + C> sum(const Counts<A> &a, const Counts<B> &b,
                                        const Counts<C> &c) {
    static_assert(A >= B && B >= C, "the largest comes first");
    constexpr int BITS = bits_for(A + B + C), PLACES = bits_for(A);
    if constexpr (C == 1) {
        return {add<BITS>(a, b, c)};
    } else {
        Counts<A + B + C> total;
        Numbers<PLACES - 1> digits;
        Numbers<PLACES> carries;
#pragma unroll
        for (int i = 0; i < PLACES; i++) {
            carries.bit[i] = c.at(i);
            (i ? digits.bit[i - 1] : total.bit[0]) =
                add_place(a.at(i), b.at(i), carries.bit[i], i >= bits_for(C));
        }
        Numbers<BITS - 1> halves = add<BITS - 1>(carries, digits);
#pragma unroll
        for (int i = 1; i < BITS; i++) total.bit[i] = halves.bit[i - 1];
        return total;
    }
}

/* `row(dy, dz)` says which cells count in the row that lies dy below, in the layer dz deeper. The
 * sums are separable: each column is added up once, and the columns beside it use that too. */
template <int RADIUS, bool DIAMOND, bool SOLID, class Rows>
__device__ __forceinline__ auto count_in_shape(Rows row) {
    Counts<1> up = row(-1, 0), own = row(0, 0), down = row(1, 0);
    if constexpr (SOLID && DIAMOND) {
        return sum(sum(move_right(own), move_left(own), up), sum(down, row(0, -1), row(0, 1)));
    } else if constexpr (SOLID) {
        auto ring = sum(sum(row(-1, -1), up, row(-1, 1)), sum(row(1, -1), down, row(1, 1)),
                        sum(row(0, -1), row(0, 1)));
        auto slice = sum(ring, own);
        return sum(move_right(slice), move_left(slice), ring);
    } else if constexpr (RADIUS == 1 && DIAMOND) {
        return sum(sum(move_right(own), move_left(own), up), down);
    } else if constexpr (RADIUS == 1) {
        auto column = sum(up, own, down);
        return sum(move_right(column), move_left(column), sum(up, down));
    } else if constexpr (DIAMOND) {
        auto column = sum(up, own, down);
        auto tips = sum(move_right(move_right(own)), move_left(move_left(own)), row(-2, 0));
        return sum(sum(move_right(column), move_left(column), tips), sum(up, down, row(2, 0)));
    } else {
        auto three = sum(up, down, row(-2, 0));
        auto column = sum(three, row(2, 0), own), left = move_right(column),
             right = move_left(column);
        return sum(sum(left, right, move_right(left)), move_left(right), sum(three, row(2, 0)));
    }
}
