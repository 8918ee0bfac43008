#include "races.h"

#include <algorithm>
#include <cstring>

#include "../runtime/format.h"
#include "findings.h"
#include "order.h"

namespace cuemu {

bool has_unsettled_write;

namespace {

/* Two accesses that nothing orders. */
struct Conflict {
    const Region *region;
    size_t offset, bytes;
    Access earlier, later;
};

struct {
    Conflict conflict;
    char before[16];
} last_write;

bool is_volatile(Access access) { return cuemu::is_volatile(access.kind()); }
bool is_store(Access access) { return cuemu::is_store(access.kind()); }
bool is_atomic(Access access) { return access.kind() == Kind::atomic; }

bool are_in_one_warp(const Conflict &conflict) {
    return is_from_this_block(conflict.earlier) &&
           conflict.earlier.thread() / 32 == conflict.later.thread() / 32;
}

const char *fix_for(const Conflict &conflict) {
    bool on_one_line =
        numbered_site(conflict.earlier.site())->line == numbered_site(conflict.later.site())->line;
    if (!is_from_this_block(conflict.earlier))
        return "Blocks run in no fixed order, and __syncthreads() does not reach across them. "
               "Combine values with an atomic\n"
               "such as atomicAdd, write to a second array, or use two launches. A flag or "
               "a lock needs __threadfence().";
    if (are_in_one_warp(conflict) && !(is_store(conflict.earlier) && is_store(conflict.later)) &&
        on_one_line)
        return "A warp's lanes need not move in step. Read into a local variable, call "
               "__syncwarp(), write, and call\n"
               "__syncwarp() again before the next round. If the lanes all update one value, use "
               "an atomic such as atomicAdd.";
    if (on_one_line)
        return "If the threads combine values there, use an atomic such as atomicAdd. Otherwise "
               "give each its own element, or\n"
               "read into a local variable, call __syncthreads(), and then write. In a "
               "loop, each round needs one too.";
    return are_in_one_warp(conflict)
               ? "A warp's lanes need not move in step. Put __syncwarp() between the two, or "
                 "__syncthreads() if other\n"
                 "warps take part."
               : "Put __syncthreads() between the two. In a loop that takes two: one after the "
                 "data is written, and\n"
                 "one after it is read, before the next round overwrites it.";
}

void report(const Conflict &conflict, Cause cause) {
    const Site *first = numbered_site(conflict.earlier.site()),
               *second = numbered_site(conflict.later.site());
    int reach = are_in_one_warp(conflict) ? 0 : is_from_this_block(conflict.earlier) ? 1 : 2;
    if (count_again(cause, first, second, reach)) return;
    const char *const parties[] = {"two threads of a warp", "two threads of a block",
                                   "threads of different blocks"},
                      *who = parties[reach];
    const char *space = conflict.region->is_shared() ? "shared" : "global";
    Finding finding = {cause,
                       formatted("%s use the same %s memory in no fixed order", who, space),
                       describe_bytes(*conflict.region, (ptrdiff_t)conflict.offset, conflict.bytes),
                       fix_for(conflict),
                       {mention_of(action_of(conflict.earlier.kind()), first, conflict.earlier),
                        mention_of(action_of(conflict.later.kind()), second, conflict.later)},
                       running_kernel,
                       reach};
    if (cause == Cause::same_value) {
        finding.summary = formatted("%s write the same value to the same %s memory", who, space);
        finding.fix = "This is harmless while the values are equal. To be sure, let one thread "
                      "write, or use atomicExch.";
    } else if (cause == Cause::volatile_race) {
        finding.summary =
            formatted("%s count on volatile to order their use of %s memory", who, space);
        finding.fix =
            are_in_one_warp(conflict)
                ? "Since Volta a warp's lanes need not move in step. Use __syncwarp() between the "
                  "steps, or shuffles."
                : "If this is a flag that announces data, call __threadfence() before setting it.";
    }
    add_finding(finding);
}

/* Volatile and atomic accesses may meet on a flag, which an array of shared memory is not. True if
 * that settles the conflict. */
bool judge_as_flag(const Conflict &conflict) {
    Access a = conflict.earlier, b = conflict.later;
    if (!(is_volatile(a) || is_atomic(a)) || !(is_volatile(b) || is_atomic(b))) return false;
    /* Each holder of a lock stores to it in turn. */
    if (is_store(a) && is_store(b)) return has_taken_over(*conflict.region, conflict.offset, a);
    if (is_atomic(a) || is_atomic(b) ||
        (is_store(b) ? has_fenced() : is_flag(*conflict.region, conflict.offset)))
        return true;
    if (conflict.region->is_shared() && conflict.region->bytes > sizeof(double) &&
        !are_in_one_warp(conflict))
        return false;
    report(conflict, Cause::volatile_race);
    return true;
}

/* Atomics that hand out tickets take effect in one order, and each returns only after its turn. So
 * whoever draws the last may clear the counters, or read them if it has fenced. */
bool follows_a_ticket(Access earlier, Access later) {
    return is_atomic(earlier) && order.block->last_ticket >= earlier.time &&
           !numbered_site(earlier.site())->is_unheeded && !is_atomic(later) &&
           (is_store(later) || has_fenced());
}

/* `repeats`: the word holds another thread's write, so this one may be writing the same value. */
void judge(const Conflict &conflict, bool repeats) {
    /* The atomic that follows a peek looks again, so a stale value does no harm. */
    auto peeks_at = [](Access a, Access b) {
        return is_atomic(b) && numbered_site(a.site())->is_a_peek;
    };
    if (peeks_at(conflict.earlier, conflict.later) || peeks_at(conflict.later, conflict.earlier) ||
        judge_as_flag(conflict))
        return;
    if (are_in_one_warp(conflict) && is_volatile(conflict.earlier) != is_volatile(conflict.later))
        return report(conflict, Cause::volatile_race);
    if (!repeats || !is_store(conflict.later)) return report(conflict, Cause::race);
    if (has_unsettled_write) return;
    has_unsettled_write = true;
    last_write = {conflict, {}};
    last_write.conflict.bytes = std::min(conflict.bytes, sizeof last_write.before);
    memcpy(last_write.before, conflict.region->at(conflict.offset), last_write.conflict.bytes);
}

/* The first and the latest of a kind tell the most, so any between them is forgotten. */
Access *slot_for(Access *slots, Access access, uint32_t since) {
    Access *vacant = nullptr, *oldest_read = nullptr, *latest_alike = nullptr;
    int alike = 0;
    for (Access *slot = slots; slot < slots + Shadow::SLOTS; slot++) {
        if (slot->time < since) {
            if (!vacant) vacant = slot;
        } else if (slot->kind() == access.kind() && slot->bytes() == access.bytes()) {
            if (slot->thread() == access.thread() && slot->time >= order.block->resumed)
                return slot;
            alike++;
            if (!latest_alike || slot->time > latest_alike->time ||
                (slot->time == latest_alike->time && slot->thread() > latest_alike->thread()))
                latest_alike = slot;
        } else if (!is_store(*slot) && (!oldest_read || slot->time < oldest_read->time)) {
            oldest_read = slot;
        }
    }
    if (alike > 1 || (alike && (is_store(access) || !vacant))) return latest_alike;
    return vacant ? vacant : oldest_read ? oldest_read : is_store(access) ? slots : nullptr;
}

/* No barrier can put a later write after both of two such readers but before a third. */
bool are_far_apart(const Region &region, Access earlier, Access later) {
    if (!region.is_shared()) return earlier.time < order.block->began;
    return order.launch_syncs_warps ? earlier.thread() / 32 != later.thread() / 32
                                    : earlier.thread() != later.thread();
}

/* Nearly every access meets only reads, or only its own thread's. True if this one was such. */
inline bool record_quickly(Region &region, size_t word, Access access) {
    const Shadow &shadow = region.shadow;
    uint32_t since = region.epoch->since;
    int used = 0;
    bool all_read = true, all_own = true;
    for (int i = 0, count = shadow.slots_at(word); i < count; i++) {
        Access slot = shadow.slot(word, i);
        if (slot.time < since) continue;
        used = i + 1;
        all_read &= slot.kind() == Kind::read;
        all_own &= slot.thread() == access.thread() && slot.time >= order.block->resumed;
    }
    Access &first = shadow.first[word];
    uint16_t &state = shadow.states[word];
    bool is_whole = access.bytes() == Shadow::WRITTEN;
    if (used == 0 || (all_own && is_whole && access.kind() == Kind::write)) {
        for (int i = 1; i < used; i++) shadow.slot(word, i).time = 0;
        first = access;
        state = (state & Shadow::WRITTEN) | (changes(access.kind()) ? access.bytes() : 0);
        return true;
    }
    if (!all_read || access.kind() != Kind::read || first.time < since ||
        (all_own && first.bytes() == access.bytes()))
        return false;
    /* Whole words keep the first reader and the latest. Bytes keep the first four. */
    bool are_whole = is_whole && first.bytes() == Shadow::WRITTEN;
    shadow.slot(word, are_whole ? 1 : std::min(used, Shadow::SLOTS - 1)) = access;
    bool is_crowded = are_whole ? are_far_apart(region, first, access) : used >= Shadow::SLOTS - 1;
    if (is_crowded && (state & Shadow::WRITTEN) == Shadow::WRITTEN) state = region.epoch->stamp;
    else state |= Shadow::HAS_OTHERS;
    return true;
}

__attribute__((noinline)) void check_word(Conflict conflict, size_t word) {
    const Shadow &shadow = conflict.region->shadow;
    Access slots[Shadow::SLOTS] = {}, access = conflict.later, rivals[Shadow::SLOTS];
    uint32_t since = conflict.region->epoch->since;
    int count = shadow.slots_at(word), rival_count = 0;
    bool has_rival_write = false;
    for (int i = 0; i < count; i++) {
        Access &slot = slots[i] = shadow.slot(word, i);
        if (slot.time < since || !(slot.bytes() & access.bytes())) continue;
        if (comes_before(slot) || follows_a_ticket(slot, access)) {
            if (!(slot.bytes() & ~access.bytes()) &&
                (slot.kind() == access.kind() || access.kind() == Kind::write))
                slot.time = 0;
        } else if ((changes(slot.kind()) || changes(access.kind())) &&
                   !(is_atomic(slot) && is_atomic(access))) {
            rivals[rival_count++] = slot;
            has_rival_write |= is_store(slot);
        }
    }
    for (int i = 0; i < rival_count; i++) {
        conflict.earlier = rivals[i];
        judge(conflict, has_rival_write);
    }
    Access *slot = slot_for(slots, access, since);
    if (slot) *slot = access;
    if (slot != slots) count = Shadow::SLOTS;
    for (int i = 0; i < count; i++) shadow.slot(word, i) = slots[i];
    uint16_t &state = shadow.states[word];
    if (changes(access.kind())) state = (state & (Shadow::STAMP - 1)) | access.bytes();
    if (count > 1) state |= Shadow::HAS_OTHERS;
}

/* A struct may be copied while only some of its members are set, and its padding never is. */
bool is_partly_set(const Region &region, size_t offset, size_t bytes) {
    for (size_t at = offset; bytes > sizeof(double) && at < offset + bytes; at++)
        if (is_written(region, at)) return true;
    return false;
}

__attribute__((noinline)) void report_unset(const Region &region, size_t offset, size_t bytes,
                                            Kind kind, const Site *site) {
    if ((a_call_failed && !region.is_shared()) || count_again(Cause::uninitialised, site)) return;
    add_finding({Cause::uninitialised,
                 formatted("a read of %s memory that nothing wrote",
                           region.is_shared() ? "shared" : "device"),
                 describe_bytes(region, (ptrdiff_t)offset, bytes),
                 region.is_shared() ? "Shared memory starts with garbage. Write every element that "
                                      "is read: threads past the edge of the\n"
                                      "data must store 0, or whatever changes nothing."
                                    : "cudaMalloc does not clear memory. Fill it with cudaMemcpy "
                                      "or cudaMemset, whose sizes are in bytes.",
                 {mention_here(kind, site)}});
}

} // namespace

void settle_last_write() {
    if (!has_unsettled_write) return;
    has_unsettled_write = false;
    const Conflict &conflict = last_write.conflict;
    report(conflict,
           memcmp(last_write.before, conflict.region->at(conflict.offset), conflict.bytes) == 0
               ? Cause::same_value
               : Cause::race);
}

void check_access(Region &region, size_t offset, size_t bytes, Kind kind, bool reads, Site *site) {
    if (changes(kind) && has_unsettled_write) settle_last_write();
    if (reads && !is_written(region, offset) && !is_partly_set(region, offset, bytes))
        report_unset(region, offset, bytes, kind, site);
    if (kind == Kind::volatile_read || kind == Kind::atomic) order_acquire(region, offset);
    Access whole = Access::of(order.clock, site->number ? site->number : number_of(site),
                              place.thread, 0, kind);
    if (region.space == Space::dynamic_shared && is_store(kind)) {
        Access last = region.shadow.first[offset / 4];
        if (last.time >= region.epoch->since && is_store(last) && last.site() != whole.site() &&
            last.bytes() >> offset % 4 & 1 && region.shadow.slots_at(offset / 4) == 1)
            check_aliases(region, offset, bytes, last, whole);
    }
    each_word(offset, bytes, whole, [&](size_t word, Access access) {
        if (!record_quickly(region, word, access))
            check_word({&region, offset, bytes, {}, access}, word);
    });
    if (kind == Kind::volatile_write) order_release(region, offset);
}

} // namespace cuemu
