/* Barriers, fences, warp shuffles and warp votes. */
#pragma once

namespace cuemu {

struct BarrierCount {
    unsigned arrived, agreed;
};
BarrierCount barrier(bool predicate);

struct WarpResult {
    unsigned long long value; /* what the source lane brought */
    unsigned ballot;          /* the lanes that brought something other than zero */
    unsigned members;         /* the lanes of the mask that have not exited */
};
WarpResult warp_meet(unsigned mask, unsigned long long value, int source_lane);
int lane();

/* Lets other threads run. A thread that keeps touching atomics may be waiting for one of them. */
void yield();
extern __thread int patience;
inline void may_be_spinning() {
    if (--patience <= 0) yield();
}

[[noreturn]] void trap();

template <class T> T shuffle(unsigned mask, T value, int source_lane) {
    static_assert(sizeof(T) <= 8, "a shuffle moves at most 8 bytes");
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    bits = warp_meet(mask, bits, source_lane).value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

} // namespace cuemu

inline void __syncthreads() { cuemu::barrier(false); }
inline int __syncthreads_count(int predicate) { return (int)cuemu::barrier(predicate).agreed; }
inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) > 0; }
inline int __syncthreads_and(int predicate) {
    cuemu::BarrierCount count = cuemu::barrier(predicate);
    return count.agreed == count.arrived;
}

inline void __threadfence() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    cuemu::may_be_spinning();
}
inline void __threadfence_block() { __threadfence(); }
inline void __threadfence_system() { __threadfence(); }
inline void __nanosleep(unsigned /*ns*/) { cuemu::yield(); }
[[noreturn]] inline void __trap() { cuemu::trap(); }

inline void __syncwarp(unsigned mask = ~0U) { cuemu::warp_meet(mask, 0, 0); }
inline unsigned __ballot_sync(unsigned mask, int predicate) {
    return cuemu::warp_meet(mask, predicate != 0, 0).ballot;
}
inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
inline int __all_sync(unsigned mask, int predicate) {
    cuemu::WarpResult vote = cuemu::warp_meet(mask, predicate != 0, 0);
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
