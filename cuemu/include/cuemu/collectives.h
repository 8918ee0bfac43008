/* What the threads of a cooperative group do together: reductions, scans and copies. */
#pragma once

#include "groups.h"

namespace cooperative_groups {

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

template <unsigned TileSize, class Value, class Operation>
Value reduce(const tile_of_warps<TileSize> &tile, Value value, Operation combine) {
    Value totals[TileSize / 32];
    tile.collect(reduce(coalesced_group(~0U), value, combine), 0, totals);
    for (unsigned warp = 1; warp < TileSize / 32; warp++) *totals = combine(*totals, totals[warp]);
    return *totals;
}

template <class Value, class Operation = plus<Value>>
Value inclusive_scan(const coalesced_group &group, Value value, Operation combine = {}) {
    for (unsigned gap = 1; gap < group.size(); gap *= 2) {
        Value earlier = group.shfl_up(value, gap);
        if (group.thread_rank() >= gap) value = combine(earlier, value);
    }
    return value;
}

template <unsigned TileSize, class Value, class Operation = plus<Value>>
Value inclusive_scan(const tile_of_warps<TileSize> &tile, Value value, Operation combine = {}) {
    Value totals[TileSize / 32];
    tile.collect(value = inclusive_scan(coalesced_group(~0U), value, combine), 31, totals);
    for (unsigned warp = tile.thread_rank() / 32; warp-- > 0;) value = combine(totals[warp], value);
    return value;
}

template <class Value, class Operation = plus<Value>>
Value exclusive_scan(const coalesced_group &group, Value value, Operation combine = {}) {
    value = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() ? value : Value{};
}

template <unsigned TileSize, class Value, class Operation = plus<Value>>
Value exclusive_scan(const tile_of_warps<TileSize> &tile, Value value, Operation combine = {}) {
    value = tile.shfl(inclusive_scan(tile, value, combine), tile.thread_rank() - 1);
    return tile.thread_rank() ? value : Value{};
}

template <class Group, class Function, class... Arguments>
void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
    if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments) {
    auto call = [&] { return function(static_cast<Arguments &&>(arguments)...); };
    return group.shfl(group.thread_rank() == 0 ? call() : decltype(call()){}, 0);
}

/* Each thread copies its share at once. Until wait(), it cannot count on the others' shares. */
template <class Group, class Element, class Size>
void memcpy_async(const Group &group, Element *to, const Element *from, const Size &size) {
    size_t bytes = size, step = (bytes | (size_t)to | (size_t)from) % 4 ? 1 : 4;
    for (size_t at = group.thread_rank() * step; at < bytes; at += group.size() * step) {
        if (step == 4) ((unsigned *)to)[at / 4] = ((const unsigned *)from)[at / 4];
        else ((char *)to)[at] = ((const char *)from)[at];
    }
}
template <class Group, class Element>
void memcpy_async(const Group &group, Element *to, size_t room, const Element *from, size_t count) {
    memcpy_async(group, to, from, (room < count ? room : count) * sizeof(Element));
}
template <class Group> void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> void wait_prior(const Group &group) { group.sync(); }

} // namespace cooperative_groups
