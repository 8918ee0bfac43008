/* Cooperative groups: the grid, the block, and parts of a block. collectives.h has what they can
 * work out together. */
#pragma once

#include <cuda_runtime.h>

namespace cuemu {

/* These only wait. Each thread of a tile brings a pointer, and gets those of all. */
const void *const *meet_tile(unsigned threads, const void *own);
void meet_grid(); /* one thread of each block calls it */
bool is_cooperative_launch();

/* The checker learns what a meeting orders from a fence and a flag on each side of it, which is
 * also how a card does it. A group takes two flags in turn, so that its next meeting vouches for
 * nothing at this one. `threads` is 0 for the grid. */
unsigned meeting_flag(unsigned threads);
#ifdef __CUEMU_CHECK__
static __device__ unsigned meeting_flags[64];
#endif
inline void meet_in_order(unsigned threads) {
#ifdef __CUEMU_CHECK__
    unsigned *flag = meeting_flags + meeting_flag(threads);
    fence(threads == 0), atomicAdd(flag, 1);
#endif
    threads ? (void)meet_tile(threads, nullptr) : meet_grid();
#ifdef __CUEMU_CHECK__
    atomicAdd(flag, 1), fence(threads == 0);
#endif
}

inline unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
inline unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }

} // namespace cuemu

namespace cooperative_groups {

/* Some lanes of one warp, or else several whole warps, the block or the grid. */
class thread_group {
public:
    enum Span : unsigned { BLOCK = 0, GRID = 1 }; /* any other is a number of threads */
    explicit thread_group(unsigned members = 0, unsigned extent = BLOCK)
        : lanes(members), span(extent) {}

    void sync() const {
        if (lanes) return __syncwarp(lanes);
        if (span == BLOCK) return __syncthreads();
        if (span != GRID) return cuemu::meet_in_order(span);
        __syncthreads();
        if (cuemu::rank_in_block() == 0) cuemu::meet_in_order(0);
        __syncthreads();
    }
    unsigned long long num_threads() const {
        if (lanes) return __popc(lanes);
        return span == GRID    ? all_blocks() * cuemu::block_threads()
               : span == BLOCK ? cuemu::block_threads()
                               : span;
    }
    unsigned long long size() const { return num_threads(); }
    unsigned long long thread_rank() const {
        if (lanes) return __popc(lanes & ((1U << cuemu::lane()) - 1));
        if (span == GRID) return own_block() * cuemu::block_threads() + cuemu::rank_in_block();
        return cuemu::rank_in_block() & (span - 1);
    }

    /* The part of `threads` that holds the caller. It has at most 32. */
    unsigned lanes_of_part(unsigned threads) const {
        if (threads == 0 || threads > 32 || (threads & (threads - 1))) __trap();
        if (!lanes) return ~0U >> (32 - threads) << (cuemu::lane() & -threads);
        unsigned part = 0, rank = 0, own = (unsigned)thread_rank() / threads;
        for (unsigned rest = lanes; rest; rest &= rest - 1)
            if (rank++ / threads == own) part |= rest & -rest;
        return part;
    }

    unsigned lanes, span;

protected:
    static unsigned long long all_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long own_block() {
        return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
};

class grid_group : public thread_group {
public:
    grid_group() : thread_group(0, GRID) {}
    static bool is_valid() { return cuemu::is_cooperative_launch(); }
    static unsigned long long num_blocks() { return all_blocks(); }
    static unsigned long long block_rank() { return own_block(); }
    static dim3 dim_blocks() { return gridDim; }
    static dim3 group_dim() { return gridDim; }
    static dim3 block_index() { return blockIdx; }
};

class thread_block : public thread_group {
public:
    static void sync() { __syncthreads(); }
    static unsigned num_threads() { return cuemu::block_threads(); }
    static unsigned size() { return num_threads(); }
    static unsigned thread_rank() { return cuemu::rank_in_block(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
};

class coalesced_group : public thread_group {
public:
    explicit coalesced_group(unsigned members, unsigned number = 0, unsigned count = 1)
        : thread_group(members), part(number), parts(count) {}
    unsigned num_threads() const { return (unsigned)thread_group::num_threads(); }
    unsigned size() const { return num_threads(); }
    unsigned thread_rank() const { return (unsigned)thread_group::thread_rank(); }
    unsigned meta_group_rank() const { return part; }
    unsigned meta_group_size() const { return parts; }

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
    template <class Value> unsigned match_all(Value value, int &are_same) const {
        return by_rank(__match_all_sync(lanes, value, &are_same));
    }

protected:
    template <class Value, class Shuffle> static Value in_pieces(Value value, Shuffle shuffle) {
        static_assert(sizeof value <= 32, "cuemu: a group's shuffle moves at most 32 bytes");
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

    unsigned part, parts;
};

template <unsigned TileSize> class tile_of_lanes : public coalesced_group {
public:
    explicit tile_of_lanes(const thread_group &group)
        : coalesced_group(thread_group().lanes_of_part(TileSize),
                          (unsigned)group.thread_rank() / TileSize,
                          ((unsigned)group.size() + TileSize - 1) / TileSize) {}
    template <class Value> Value shfl_down(Value value, unsigned by) const {
        return in_pieces(value,
                         [&](auto piece) { return __shfl_down_sync(lanes, piece, by, TileSize); });
    }
    template <class Value> Value shfl_xor(Value value, unsigned flip) const {
        return in_pieces(
            value, [&](auto piece) { return __shfl_xor_sync(lanes, piece, (int)flip, TileSize); });
    }
};

template <unsigned TileSize> class tile_of_warps : public thread_group {
public:
    explicit tile_of_warps(const thread_group &group)
        : thread_group(0, TileSize), part((unsigned)group.thread_rank() / TileSize),
          parts((unsigned)group.size() / TileSize) {}
    static unsigned thread_rank() { return cuemu::rank_in_block() % TileSize; }
    unsigned meta_group_rank() const { return part; }
    unsigned meta_group_size() const { return parts; }

    /* Gets what the threads `first`, `first + 32` and so on have brought. */
    template <class Value>
    CUEMU_UNWATCHED static void collect(Value value, unsigned first, Value *each) {
        const void *const *brought = cuemu::meet_tile(TileSize, &value);
        for (unsigned warp = 0; warp < TileSize / 32; warp++)
            for (unsigned byte = 0; byte < sizeof value; byte++)
                ((char *)(each + warp))[byte] = ((const char *)brought[32 * warp + first])[byte];
        cuemu::meet_tile(TileSize, &value);
    }
    template <class Value> Value shfl(Value value, unsigned rank) const {
        Value each[TileSize / 32];
        collect(value, rank % 32, each);
        return each[rank % TileSize / 32];
    }
    int any(int predicate) const {
        int each[TileSize / 32], is_any = 0;
        collect(__any_sync(~0U, predicate), 0, each);
        for (int one : each) is_any |= one;
        return is_any;
    }
    int all(int predicate) const { return !any(!predicate); }

private:
    unsigned part, parts;
};

template <unsigned TileSize, bool = (TileSize > 32)> struct tile_kind {
    using type = tile_of_lanes<TileSize>;
};
template <unsigned TileSize> struct tile_kind<TileSize, true> {
    using type = tile_of_warps<TileSize>;
};

template <unsigned TileSize, class Parent = void>
class thread_block_tile : public tile_kind<TileSize>::type {
    static_assert(TileSize && TileSize <= 512 && (TileSize & (TileSize - 1)) == 0,
                  "cuemu: a tile's size is a power of two, up to 512");
    using Kind = typename tile_kind<TileSize>::type;

public:
    explicit thread_block_tile(const thread_group &group) : Kind(group) {}
    template <class Other>
    thread_block_tile(const thread_block_tile<TileSize, Other> &same) : Kind((const Kind &)same) {}
    static constexpr unsigned num_threads() { return TileSize; }
    static constexpr unsigned size() { return TileSize; }
};

/* Older cards need it for tiles of several warps. */
template <unsigned MostThreads = 1024> struct block_tile_memory {};

inline grid_group this_grid() { return {}; }
inline thread_block this_thread_block() { return {}; }
template <unsigned MostThreads> thread_block this_thread_block(block_tile_memory<MostThreads> &) {
    return {};
}
inline thread_block_tile<1> this_thread() { return thread_block_tile<1>(thread_block()); }
inline coalesced_group coalesced_threads(int line = __builtin_LINE()) {
    return coalesced_group(__activemask(line));
}

template <unsigned TileSize, class Parent>
thread_block_tile<TileSize, Parent> tiled_partition(const Parent &group) {
    return thread_block_tile<TileSize, Parent>(group);
}
inline coalesced_group tiled_partition(const thread_group &group, unsigned threads) {
    unsigned lanes = group.lanes_of_part(threads);
    return coalesced_group(lanes, (unsigned)group.thread_rank() / threads,
                           ((unsigned)group.size() + threads - 1) / threads);
}
template <class Label>
coalesced_group labeled_partition(const coalesced_group &group, Label label) {
    return coalesced_group(__match_any_sync(group.lanes, label));
}
inline coalesced_group binary_partition(const coalesced_group &group, bool side) {
    return coalesced_group(__match_any_sync(group.lanes, (int)side), side, 2);
}

template <class Group> void sync(const Group &group) { group.sync(); }
template <class Group> void synchronize(const Group &group) { group.sync(); }
template <class Group> auto group_size(const Group &group) { return group.size(); }
template <class Group> auto thread_rank(const Group &group) { return group.thread_rank(); }

} // namespace cooperative_groups
