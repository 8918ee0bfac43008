/* CUB's primitives for a warp, or for a part of one that has LANES threads. */
#pragma once

#include "operators.cuh"

namespace cub {
namespace emulated {

template <class T, int LANES> struct Lanes {
    int lane = cuemu::lane() % LANES, first = cuemu::lane() - lane;

    T from(T value, int source) const {
        unsigned mask = ~0U >> (32 - LANES) << first, words[(sizeof(T) + 3) / 4] = {};
        __builtin_memcpy(words, &value, sizeof value);
        for (unsigned &word : words) word = cuemu::shuffle(mask, word, first + source);
        __builtin_memcpy((void *)&value, words, sizeof value);
        return value;
    }
};

} // namespace emulated

template <class T, int LANES = 32> class WarpReduce : emulated::Lanes<T, LANES> {
public:
    struct TempStorage {};
    explicit WarpReduce(TempStorage &) {}

    template <class Operator> T Reduce(T value, Operator op, int valid = LANES) {
        for (int step = 1; step < LANES; step *= 2) {
            bool has_partner = this->lane + step < (valid < LANES ? valid : LANES);
            T other = this->from(value, has_partner ? this->lane + step : this->lane);
            if (has_partner) value = op(value, other);
        }
        return value;
    }
    T Sum(T value, int valid = LANES) { return Reduce(value, cub::Sum(), valid); }
};

template <class T, int LANES = 32> class WarpScan : emulated::Lanes<T, LANES> {
public:
    struct TempStorage {};
    explicit WarpScan(TempStorage &) {}

    template <class Operator, class... Total>
    void InclusiveScan(T value, T &result, Operator op, Total &...total) {
        for (int step = 1; step < LANES; step *= 2) {
            T other = this->from(value, this->lane >= step ? this->lane - step : this->lane);
            if (this->lane >= step) value = op(other, value);
        }
        result = value;
        ((total = Broadcast(value, LANES - 1)), ...);
    }
    template <class Operator, class... Total>
    void ExclusiveScan(T value, T &result, T initial, Operator op, Total &...total) {
        InclusiveScan(value, value, op, total...);
        value = this->from(value, this->lane ? this->lane - 1 : 0);
        result = this->lane ? op(initial, value) : initial;
    }
    template <class... Total> void InclusiveSum(T value, T &result, Total &...total) {
        InclusiveScan(value, result, Sum(), total...);
    }
    template <class... Total> void ExclusiveSum(T value, T &result, Total &...total) {
        ExclusiveScan(value, result, T{}, Sum(), total...);
    }
    T Broadcast(T value, unsigned source) { return this->from(value, (int)source); }
};

} // namespace cub
