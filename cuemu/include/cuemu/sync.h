/* Barriers, fences, warp shuffles and warp votes. */
#pragma once

#include "threads.h"

namespace cuemu {

/* A function that joins something returns who runs next. */
Context *join_barrier();
CUEMU_INLINE void barrier() {
    Context *next = worker.running->next;
    switch_to(__builtin_expect(next != nullptr, true) ? next : join_barrier());
}

struct BarrierCount {
    unsigned arrived, agreed;
};
BarrierCount counting_barrier(bool predicate);

struct WarpResult {
    unsigned long long value; /* what the source lane brought */
    unsigned ballot;          /* the lanes that brought something other than zero */
    unsigned members;         /* the lanes of the mask that have not exited */
};
struct Lane : Context {
    WarpResult warp_result;
};
Context *join_warp(unsigned mask, unsigned long long value, int source_lane, bool orders_memory);
CUEMU_UNWATCHED WarpResult warp_meet(unsigned mask, unsigned long long value, int source_lane,
                                     bool orders_memory = false) {
    switch_to(join_warp(mask, value, source_lane, orders_memory));
    return static_cast<Lane *>(worker.running)->warp_result;
}
CUEMU_UNWATCHED int lane() {
    return (int)(((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32);
}

unsigned active_lanes(int line);
void fence(bool whole_device);

/* Lets other threads run. A thread whose atomics change nothing may be waiting for one of them. */
void yield();
CUEMU_UNWATCHED void may_be_spinning() {
    if (--worker.patience <= 0) yield();
}

[[noreturn]] void trap();

template <class T> CUEMU_UNWATCHED T shuffle(unsigned mask, T value, int source_lane) {
    static_assert(
        sizeof(T) <= 8 && !__is_class(T),
        "cuemu: __shfl_down_sync and its kin move one number. Shuffle each member by itself");
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    bits = warp_meet(mask, bits, source_lane).value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

/* Calls `visit` with each lane of the mask that has not exited, and with what it brought. */
template <class T, class Visit> void each_lane(unsigned mask, T value, Visit visit) {
    for (unsigned rest = warp_meet(mask, 0, lane()).members; rest; rest &= rest - 1)
        visit(__builtin_ctz(rest), shuffle(mask, value, __builtin_ctz(rest)));
}

} // namespace cuemu

CUEMU_UNWATCHED void __syncthreads() { cuemu::barrier(); }
inline int __syncthreads_count(int predicate) {
    return (int)cuemu::counting_barrier(predicate).agreed;
}
inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) > 0; }
inline int __syncthreads_and(int predicate) {
    cuemu::BarrierCount count = cuemu::counting_barrier(predicate);
    return count.agreed == count.arrived;
}

inline void __threadfence() { cuemu::fence(true); }
inline void __threadfence_block() { cuemu::fence(false); }
inline void __threadfence_system() { __threadfence(); }
inline void __nanosleep(unsigned /*ns*/) { cuemu::yield(); }
[[noreturn]] inline void __trap() { cuemu::trap(); }

inline void __syncwarp(unsigned mask = ~0U) { cuemu::warp_meet(mask, 0, cuemu::lane(), true); }
inline unsigned __activemask(int line = __builtin_LINE()) { return cuemu::active_lanes(line); }
inline unsigned __ballot_sync(unsigned mask, int predicate) {
    return cuemu::warp_meet(mask, predicate != 0, cuemu::lane()).ballot;
}
inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
inline int __all_sync(unsigned mask, int predicate) {
    cuemu::WarpResult vote = cuemu::warp_meet(mask, predicate != 0, cuemu::lane());
    return vote.ballot == vote.members;
}

/* `width` cuts the warp into segments. A lane whose source is out of reach keeps its own value. */
template <class T> T __shfl_sync(unsigned mask, T value, int source, int width = 32) {
    return cuemu::shuffle(mask, value, (cuemu::lane() & -width) | (source & (width - 1)));
}
template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {
    int self = cuemu::lane(), source = self - (int)(delta % 32);
    return cuemu::shuffle(mask, value, source >= (self & -width) ? source : self);
}
template <class T> T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {
    int self = cuemu::lane(), source = self + (int)(delta % 32);
    return cuemu::shuffle(mask, value, source < (self & -width) + width ? source : self);
}
template <class T> T __shfl_xor_sync(unsigned mask, T value, int flip, int width = 32) {
    int self = cuemu::lane(), source = self ^ (flip & 31);
    return cuemu::shuffle(mask, value, source < (self & -width) + width ? source : self);
}

template <class T> unsigned __match_any_sync(unsigned mask, T value) {
    unsigned same = 0;
    cuemu::each_lane(mask, value, [&](int lane, T other) {
        same |= (unsigned)(__builtin_memcmp(&other, &value, sizeof value) == 0) << lane;
    });
    return same;
}
template <class T> unsigned __match_all_sync(unsigned mask, T value, int *all_same) {
    *all_same = __match_any_sync(mask, value) == __ballot_sync(mask, 1);
    return *all_same ? mask : 0;
}

#define CUEMU_REDUCE(name, T, start, step)                                                         \
    inline T __reduce_##name##_sync(unsigned mask, T value) {                                      \
        T total = start;                                                                           \
        cuemu::each_lane(mask, value, [&](int, T other) { total = step; });                        \
        return total;                                                                              \
    }
#define CUEMU_ORDERED_REDUCES(T)                                                                   \
    CUEMU_REDUCE(add, T, 0, (T)((unsigned)total + (unsigned)other))                                \
    CUEMU_REDUCE(min, T, value, (other < total ? other : total))                                   \
    CUEMU_REDUCE(max, T, value, (other > total ? other : total))
CUEMU_ORDERED_REDUCES(int)
CUEMU_ORDERED_REDUCES(unsigned)
CUEMU_REDUCE(and, unsigned, value, (total & other))
CUEMU_REDUCE(or, unsigned, value, (total | other))
CUEMU_REDUCE(xor, unsigned, 0, (total ^ other))
#undef CUEMU_ORDERED_REDUCES
#undef CUEMU_REDUCE
