/* CUB's primitives for a block. As with NVIDIA's, a barrier must come before their storage is used
 * again, and the checker finds one that is missing. */
#pragma once

#include <algorithm>

#include "operators.cuh"

namespace cub {

enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
    BLOCK_REDUCE_RAKING,
    BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

namespace emulated {

/* A primitive that is given no storage has its own. */
template <class Primitive, class Storage> struct Collective {
    using TempStorage = Storage;
    __device__ Collective() : storage(own_storage()) {}
    explicit Collective(Storage &given) : storage(given) {}

    __device__ static Storage &own_storage() {
        __shared__ Storage cub_storage;
        return cub_storage;
    }
    Storage &storage;
    int rank = thread_rank();
};

/* Where a thread's item lies in the block's tile. */
template <int THREADS, int ITEMS> int place_of(int rank, int item, bool is_striped) {
    return is_striped ? item * THREADS + rank : rank * ITEMS + item;
}

} // namespace emulated

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1>
struct BlockReduce : emulated::Collective<BlockReduce<T, X>, emulated::Room<T, X * Y * Z>> {
    using BlockReduce::Collective::Collective;

    /* Only thread 0 gets the result. */
    template <class Operator> T Reduce(T value, Operator op, int valid = X * Y * Z) {
        this->storage[this->rank] = value;
        __syncthreads();
        if (this->rank || valid < 1) return value;
        return emulated::fold<T>([&](size_t i) { return this->storage[(int)i]; }, 0,
                                 (size_t)(valid < X * Y * Z ? valid : X * Y * Z), op);
    }
    template <int ITEMS, class Operator> T Reduce(T (&values)[ITEMS], Operator op) {
        return Reduce(emulated::fold<T>([&](size_t i) { return values[i]; }, 0, ITEMS, op), op);
    }
    T Sum(T value, int valid = X * Y * Z) { return Reduce(value, cub::Sum(), valid); }
    template <int ITEMS> T Sum(T (&values)[ITEMS]) { return Reduce(values, cub::Sum()); }
};

/* Each scan takes a value or an array. It may end with a T for the block's total, or with a
 * function that warp 0 calls on the total to get what precedes the block. */
template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1>
struct BlockScan : emulated::Collective<BlockScan<T, X>, emulated::Room<T, X * Y * Z + 1>> {
    using BlockScan::Collective::Collective;

    template <class In, class Out, class... Last>
    void InclusiveSum(In &&in, Out &out, Last &...last) {
        InclusiveScan(in, out, Sum(), last...);
    }
    template <class In, class Out, class... Last>
    void ExclusiveSum(In &&in, Out &out, Last &...last) {
        if constexpr ((std::is_same_v<Last, T> && ...)) ExclusiveScan(in, out, T{}, Sum(), last...);
        else ExclusiveScan(in, out, Sum(), last...);
    }
    template <class In, class Out, class Operator, class... Last>
    void InclusiveScan(In &&in, Out &out, Operator op, Last &...last) {
        scan<true>(in, out, nullptr, op, last...);
    }
    template <class In, class Out, class Third, class Fourth, class... Last>
    void ExclusiveScan(In &&in, Out &out, Third third, Fourth &&fourth, Last &...last) {
        if constexpr (std::is_convertible_v<Third, T>) {
            T initial = third;
            scan<false>(in, out, &initial, fourth, last...);
        } else scan<false>(in, out, nullptr, third, fourth);
    }

private:
    static constexpr int THREADS = X * Y * Z;

    template <class Array> static auto &item(Array &values, [[maybe_unused]] int index) {
        if constexpr (std::is_array_v<Array>) return values[index];
        else return values;
    }

    /* Each is true if it has left a prefix in the last place of the storage. */
    bool conclude() { return false; }
    bool conclude(T &total) { return total = this->storage[THREADS - 1], false; }
    template <class Callback> bool conclude(Callback &callback) {
        if (this->rank < 32)
            if (T prefix = callback(T(this->storage[THREADS - 1])); this->rank == 0)
                this->storage[THREADS] = prefix;
        __syncthreads();
        return true;
    }

    template <bool IS_INCLUSIVE, class In, class Out, class Operator, class... Last>
    void scan(In &in, Out &out, const T *initial, Operator op, Last &...last) {
        constexpr int ITEMS = sizeof(Out) / sizeof(T);
        auto &totals = this->storage;
        totals[this->rank] =
            emulated::fold<T>([&](size_t i) { return item(in, (int)i); }, 0, ITEMS, op);
        __syncthreads();
        for (int i = 1; i < THREADS && this->rank == 0; i++)
            totals[i] = op(totals[i - 1], totals[i]);
        __syncthreads();
        if (conclude(last...)) initial = &totals[THREADS];
        bool is_first = !initial;
        T running = initial ? *initial : totals[0];
        auto take = [&](T value) {
            running = is_first ? value : T(op(running, value)), is_first = false;
        };
        if (this->rank) take(totals[this->rank - 1]);
        for (int i = 0; i < ITEMS; i++) {
            T before = running;
            take(item(in, i));
            item(out, i) = IS_INCLUSIVE ? running : before;
        }
    }
};

template <class T, int X, int ITEMS, BlockLoadAlgorithm ALGORITHM = BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1>
struct BlockLoad : emulated::Collective<void, NullType> {
    using BlockLoad::Collective::Collective;

    template <class In, class... Filler>
    void Load(In in, T (&items)[ITEMS], int valid = X * Y * Z * ITEMS, Filler... filler) {
        for (int i = 0; i < ITEMS; i++) {
            int place =
                emulated::place_of<X * Y * Z, ITEMS>(rank, i, ALGORITHM == BLOCK_LOAD_STRIPED);
            if (place < valid) items[i] = in[place];
            else ((items[i] = filler), ...);
        }
    }
};

template <class T, int X, int ITEMS, BlockStoreAlgorithm ALGORITHM = BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1>
struct BlockStore : emulated::Collective<void, NullType> {
    using BlockStore::Collective::Collective;

    template <class Out> void Store(Out out, T (&items)[ITEMS], int valid = X * Y * Z * ITEMS) {
        for (int i = 0; i < ITEMS; i++)
            if (int place =
                    emulated::place_of<X * Y * Z, ITEMS>(rank, i, ALGORITHM == BLOCK_STORE_STRIPED);
                place < valid)
                out[place] = items[i];
    }
};

template <int THREADS, class In, class T, int ITEMS>
void LoadDirectStriped(int rank, In in, T (&items)[ITEMS], int valid = THREADS * ITEMS) {
    for (int i = 0; i < ITEMS && i * THREADS + rank < valid; i++) items[i] = in[i * THREADS + rank];
}

template <int THREADS, class Out, class T, int ITEMS>
void StoreDirectStriped(int rank, Out out, T (&items)[ITEMS], int valid = THREADS * ITEMS) {
    for (int i = 0; i < ITEMS && i * THREADS + rank < valid; i++)
        out[i * THREADS + rank] = items[i];
}

template <class T, int X, int ITEMS, bool = false, int Y = 1, int Z = 1>
struct BlockExchange
    : emulated::Collective<BlockExchange<T, X, ITEMS>, emulated::Room<T, X * Y * Z * ITEMS>> {
    using BlockExchange::Collective::Collective;

    void BlockedToStriped(const T (&in)[ITEMS], T (&out)[ITEMS]) { exchange(in, out, true); }
    void StripedToBlocked(const T (&in)[ITEMS], T (&out)[ITEMS]) { exchange(in, out, false); }
    void BlockedToStriped(T (&items)[ITEMS]) { exchange(items, items, true); }
    void StripedToBlocked(T (&items)[ITEMS]) { exchange(items, items, false); }

private:
    void exchange(const T *in, T *out, bool to_striped) {
        for (int i = 0; i < ITEMS; i++)
            this->storage[emulated::place_of<X * Y * Z, ITEMS>(this->rank, i, !to_striped)] = in[i];
        __syncthreads();
        for (int i = 0; i < ITEMS; i++)
            out[i] = this->storage[emulated::place_of<X * Y * Z, ITEMS>(this->rank, i, to_striped)];
    }
};

namespace emulated {

template <class Key, class Value, int COUNT> struct SortStorage {
    Room<Key, COUNT> keys;
    Room<Value, std::is_same_v<Value, NullType> ? 1 : COUNT> values;
    unsigned short order[COUNT];
};

} // namespace emulated

template <class Key, int X, int ITEMS, class Value = NullType, int = 4, bool = true,
          BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig = cudaSharedMemBankSizeFourByte, int Y = 1, int Z = 1>
struct BlockRadixSort
    : emulated::Collective<void, emulated::SortStorage<Key, Value, X * Y * Z * ITEMS>> {
    using BlockRadixSort::Collective::Collective;

#define CUEMU_SORT(name, is_descending, to_striped)                                                \
    void name(Key(&keys)[ITEMS], int first_bit = 0, int end_bit = 8 * sizeof(Key)) {               \
        sort(keys, nullptr, first_bit, end_bit, is_descending, to_striped);                        \
    }                                                                                              \
    void name(Key(&keys)[ITEMS], Value(&values)[ITEMS], int first_bit = 0,                         \
              int end_bit = 8 * sizeof(Key)) {                                                     \
        sort(keys, values, first_bit, end_bit, is_descending, to_striped);                         \
    }
    CUEMU_SORT(Sort, false, false)
    CUEMU_SORT(SortDescending, true, false)
    CUEMU_SORT(SortBlockedToStriped, false, true)
    CUEMU_SORT(SortDescendingBlockedToStriped, true, true)
#undef CUEMU_SORT

private:
    void sort(Key *keys, Value *values, int first_bit, int end_bit, bool is_descending,
              bool to_striped) {
        auto &tile = this->storage;
        for (int i = 0, place = this->rank * ITEMS; i < ITEMS; i++, place++) {
            tile.keys[place] = keys[i], tile.order[place] = (unsigned short)place;
            if (values) tile.values[place] = values[i];
        }
        __syncthreads();
        auto digits = [&](int place) {
            return std::pair(
                emulated::digits_of(tile.keys[place], first_bit, end_bit, is_descending), place);
        };
        if (this->rank == 0)
            std::sort(tile.order, tile.order + X * Y * Z * ITEMS,
                      [&](int a, int b) { return digits(a) < digits(b); });
        __syncthreads();
        for (int i = 0; i < ITEMS; i++) {
            int place = tile.order[emulated::place_of<X * Y * Z, ITEMS>(this->rank, i, to_striped)];
            keys[i] = tile.keys[place];
            if (values) values[i] = tile.values[place];
        }
    }
};

} // namespace cub
