/* Cooperative groups within one block. */
#pragma once

#include <cuda_runtime.h>

namespace cooperative_groups {

/* The whole block, or some lanes of one warp. */
class thread_group {
public:
    explicit thread_group(unsigned members = 0) : lanes(members) {}
    void sync() const { lanes ? __syncwarp(lanes) : __syncthreads(); }
    unsigned num_threads() const {
        return lanes ? __popc(lanes) : blockDim.x * blockDim.y * blockDim.z;
    }
    unsigned size() const { return num_threads(); }
    unsigned thread_rank() const {
        return lanes ? __popc(lanes & ((1U << cuemu::lane()) - 1)) : rank_in_block();
    }

protected:
    static unsigned rank_in_block() {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    unsigned lanes;
};

class thread_block : public thread_group {
public:
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
};

class coalesced_group : public thread_group {
public:
    using thread_group::thread_group;
    template <class Value> Value shfl(Value value, unsigned rank) const {
        unsigned rest = lanes;
        for (rank %= size(); rank > 0; rank--) rest &= rest - 1;
        return in_pieces(
            value, [&](auto piece) { return __shfl_sync(lanes, piece, __builtin_ctz(rest)); });
    }
    template <class Value> Value shfl_down(Value value, unsigned by) const {
        return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0));
    }
    template <class Value> Value shfl_up(Value value, unsigned by) const {
        return shfl(value, thread_rank() - (thread_rank() >= by ? by : 0));
    }
    int any(int predicate) const { return __any_sync(lanes, predicate); }
    int all(int predicate) const { return __all_sync(lanes, predicate); }
    unsigned ballot(int predicate) const { return by_rank(__ballot_sync(lanes, predicate)); }
    template <class Value> unsigned match_any(Value value) const {
        return by_rank(__match_any_sync(lanes, value));
    }

    static unsigned tile_of(unsigned threads) {
        return ~0U >> (32 - threads) << (cuemu::lane() & -threads);
    }

protected:
    template <class Value, class Shuffle> static Value in_pieces(Value value, Shuffle shuffle) {
        static_assert(sizeof value <= 32, "a group's shuffle moves at most 32 bytes");
        unsigned long long pieces[(sizeof value + 7) / 8] = {};
        __builtin_memcpy(pieces, (const void *)&value, sizeof value);
        for (unsigned long long &piece : pieces) piece = shuffle(piece);
        __builtin_memcpy((void *)&value, pieces, sizeof value);
        return value;
    }

private:
    unsigned by_rank(unsigned by_lane) const {
        unsigned ranks = 0, rank = 0;
        for (unsigned rest = lanes; rest; rest &= rest - 1)
            ranks |= (by_lane >> __builtin_ctz(rest) & 1) << rank++;
        return ranks;
    }
};

template <unsigned TileSize, class Parent = void> class thread_block_tile : public coalesced_group {
    static_assert(TileSize <= 32 && (TileSize & (TileSize - 1)) == 0,
                  "cuemu supports tiles of 1, 2, 4, 8, 16 and 32 threads");

public:
    explicit thread_block_tile(const thread_group &group)
        : coalesced_group(tile_of(TileSize)), tile(group.thread_rank() / TileSize),
          tiles((group.size() + TileSize - 1) / TileSize) {}
    static constexpr unsigned num_threads() { return TileSize; }
    static constexpr unsigned size() { return TileSize; }
    template <class Value> Value shfl_down(Value value, unsigned by) const {
        return in_pieces(value,
                         [&](auto piece) { return __shfl_down_sync(lanes, piece, by, TileSize); });
    }
    template <class Value> Value shfl_xor(Value value, unsigned flip) const {
        return in_pieces(
            value, [&](auto piece) { return __shfl_xor_sync(lanes, piece, (int)flip, TileSize); });
    }
    unsigned meta_group_rank() const { return tile; }
    unsigned meta_group_size() const { return tiles; }

private:
    unsigned tile, tiles;
};

inline thread_block this_thread_block() { return {}; }
inline coalesced_group coalesced_threads(int line = __builtin_LINE()) {
    return coalesced_group(__activemask(line));
}
template <unsigned TileSize>
thread_block_tile<TileSize> tiled_partition(const thread_group &group) {
    return thread_block_tile<TileSize>(group);
}
inline thread_group tiled_partition(const thread_group & /*group*/, unsigned threads) {
    if (threads == 0 || threads > 32 || (threads & (threads - 1))) __trap();
    return thread_group(coalesced_group::tile_of(threads));
}
inline void sync(const thread_group &group) { group.sync(); }

#define CUEMU_OPERATION(name, result)                                                              \
    template <class Value> struct name {                                                           \
        Value operator()(Value first, Value second) const { return result; }                       \
    };
CUEMU_OPERATION(plus, (first + second))
CUEMU_OPERATION(less, (second < first ? second : first))
CUEMU_OPERATION(greater, (first < second ? second : first))
CUEMU_OPERATION(bit_and, (first & second))
CUEMU_OPERATION(bit_or, (first | second))
CUEMU_OPERATION(bit_xor, (first ^ second))
#undef CUEMU_OPERATION

template <class Value, class Operation>
Value reduce(const coalesced_group &group, Value value, Operation combine) {
    for (unsigned gap = 16; gap > 0; gap /= 2) {
        Value other = group.shfl_down(value, gap);
        if (group.thread_rank() < gap && group.thread_rank() + gap < group.size())
            value = combine(value, other);
    }
    return group.shfl(value, 0);
}

} // namespace cooperative_groups
