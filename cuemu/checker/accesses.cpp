#include "accesses.h"

#include <utility>

#include "../include/cuemu/atomics.h"
#include "../profile/profile.h"
#include "../runtime/block.h"
#include "../runtime/format.h"
#include "arrays.h"
#include "barriers.h"
#include "embedding.h"
#include "findings.h"
#include "host.h"
#include "locals.h"
#include "measuring.h"
#include "order.h"
#include "overlaps.h"
#include "races.h"
#include "spins.h"

namespace cuemu {

namespace {

/* An instruction nearly always uses the region that it used last time. */
struct Instruction {
    const void *address;
    Region *region;
    Site *site; /* null in a library's header, where the caller's line is wanted */
};
Instruction instructions[1 << 13];

/* For the rest of a launch, all that an instruction needs where there are only races to look for.
 * In shared memory it can outlive its block, but no old stamp equals the new one. */
struct alignas(64) Shortcut {
    const void *instruction;
    uintptr_t start;
    size_t places; /* the offsets below this are within the region */
    uint16_t *states;
    const Epoch *epoch;
    const Region *region;
    Site *site;
    uint32_t rest;   /* of its Access, but for the thread and the bytes */
    bool has_rivals; /* in other streams, with which the first access to each word is compared */
};
Shortcut shortcuts[std::size(instructions)];
uint16_t open_shortcuts[std::size(shortcuts)];
size_t open_count;

inline size_t index_of(const void *instruction) {
    return (uintptr_t)instruction / 4 % std::size(instructions);
}

/* For telling which read prepared an atomic. */
struct {
    uintptr_t address;
    Site *site;
} last_reads[16];

struct LastAtomic {
    Region *region;
    Site *site;
    uint32_t ticket_before;
    uintptr_t lock; /* the last word that it took with atomicCAS or atomicExch */
} last_atomics[MAX_THREADS];
bool has_atomics;

void (*watcher)(const cuemu_access *);

void show_to_watcher(const Region &region, size_t offset, size_t bytes, Kind kind,
                     const Site *site) {
    cuemu_access access = {region.at(offset),
                           site,
                           bytes,
                           changes(kind),
                           kind == Kind::atomic,
                           region.is_shared(),
                           site->file.c_str(),
                           site->line,
                           {blockIdx.x, blockIdx.y, blockIdx.z},
                           {threadIdx.x, threadIdx.y, threadIdx.z}};
    watcher(&access);
}

/* gcc's checks of an index or a conversion load a const value two or three times. */
bool repeats_the_last_read(uintptr_t address, Kind kind, Site *site) {
    static struct {
        uintptr_t address;
        const Site *site;
        unsigned thread;
    } last;
    site->always_repeats &= kind == Kind::read && address == last.address && site != last.site &&
                            place.thread == last.thread && site->line == last.site->line;
    last = {kind == Kind::read ? address : 0, site, place.thread};
    return site->always_repeats;
}

void open_shortcut(const void *instruction, const Region &region, size_t bytes, Kind kind,
                   Site *site) {
    size_t index = index_of(instruction);
    if (!shortcuts[index].instruction) open_shortcuts[open_count++] = (uint16_t)index;
    shortcuts[index] = {instruction,
                        region.start,
                        region.usable - bytes + 1,
                        region.shadow.states,
                        region.epoch,
                        &region,
                        site,
                        Access::of(0, number_of(site), 0, 0, kind).rest,
                        can_overlap(region) && has_rivals()};
}

bool atomic_is_float;

Use use_of(Kind kind) {
    if (kind == Kind::atomic) return atomic_is_float ? Use::float_atomic : Use::atomic;
    return changes(kind) ? Use::store : Use::load;
}

[[noreturn]] void report_constant(const Region &region, size_t offset, size_t bytes, Kind kind,
                                  const Site *site) {
    end_launch_with({Cause::constant_store,
                     "a kernel writes to __constant__ memory",
                     describe_bytes(region, (ptrdiff_t)offset, bytes),
                     "Only the host can set it, with cudaMemcpyToSymbol. If kernels must write it, "
                     "declare it __device__.",
                     {mention_here(kind, site)}},
                    cudaErrorLaunchFailure);
}

/* Returns the instruction, whose region has no shadow if the access needs no checking. */
__attribute__((noinline)) Instruction &kernel_access(uintptr_t address, size_t bytes, Kind kind,
                                                     bool reads, bool is_aligned,
                                                     const void *frame) {
    if (is_volatile(kind)) yield(); /* as in lockstep.cpp */
    const void *caller = static_cast<const void *const *>(frame)[1];
    Instruction &from = instructions[index_of(caller)];
    if (from.address != caller) {
        static Region &nowhere = *new Region;
        Site *site = site_at(caller);
        from = {caller, &nowhere, site->is_users ? site : nullptr};
    }
    Site *site = from.site;
    Region *region = from.region;
    if (address - region->start >= region->usable ||
        address - region->start + bytes > region->usable)
        region = from.region =
            find_region(address, bytes, kind, site ? site : users_site(frame), region);
    if (!region->shadow.states) return from;

    size_t offset = address - region->start;
    if (!site) site = users_site(frame);
    /* This is for C++ that gcc's own check of alignment does not reach. */
    if (is_aligned && address & (std::min<size_t>(bytes, 8) - 1))
        report_misaligned(as_pointer(address), bytes, kind, site);
    if (changes(kind) && region->space == Space::constant)
        report_constant(*region, offset, bytes, kind, site);
    if ((watcher || is_measuring || is_tracing) && !repeats_the_last_read(address, kind, site)) {
        if (watcher) show_to_watcher(*region, offset, bytes, kind, site);
        if (is_measuring) measure_access(*region, address, bytes, kind);
        if (is_tracing)
            profile_access(site, *region, address, bytes, use_of(kind), is_volatile(kind), frame);
    }
    if (modes.sanitize) {
        if (offset % (4 * Shadow::WORDS_AHEAD) == 0 && region->shadow.first[offset / 4].time == 0)
            touch_ahead(region->shadow, offset / 4);
        /* Giving back a lock, after a fence. */
        if (kind == Kind::write && last_atomics[place.thread].lock == address && has_fenced())
            kind = Kind::volatile_write;
        if (can_overlap(*region)) check_overlap(*region, offset, bytes, kind, site);
        if (!modes.profile && !is_measuring && !watcher && from.site && kind <= Kind::write &&
            is_aligned && region->start % 4 == 0 && region->space != Space::heap)
            open_shortcut(caller, *region, bytes, kind, site);
        if (kind != Kind::read || offset % 4 + bytes > 4 ||
            region->shadow.states[offset / 4] != region->epoch->stamp)
            check_access(*region, offset, bytes, kind, reads, site);
    }
    if (kind == Kind::read) last_reads[index_of(caller) % std::size(last_reads)] = {address, site};
    if (is_store(kind)) note_progress();
    else if (kind != Kind::read || --reads_until_watch < 0)
        watch_for_spin(index_of(caller), *region, offset, bytes, kind, site, frame);
    return from;
}

/* The shortcuts. Each is true if the access was of its sort, and has been dealt with. */

inline bool covers(const Shortcut &known, uintptr_t address, size_t bytes, const void *caller) {
    return known.instruction == caller && (address & (bytes - 1)) == 0 &&
           address - known.start < known.places;
}

inline __attribute__((always_inline)) bool reads_crowded_word(uintptr_t address, size_t bytes,
                                                              const void *caller) {
    const Shortcut &known = shortcuts[index_of(caller)];
    if (!covers(known, address, bytes, caller)) return false;
    for (size_t part = 0; part < bytes; part += 4)
        if (known.states[(address - known.start + part) / 4] != known.epoch->stamp) return false;
    if (--reads_until_watch < 0) return false;
    last_reads[index_of(caller) % std::size(last_reads)] = {address, known.site};
    return true;
}

/* Since the launch began, or in shared memory since the last barrier. */
template <bool IS_WRITE>
inline __attribute__((always_inline)) bool is_first_to_word(uintptr_t address, size_t bytes,
                                                            const void *caller) {
    const Shortcut &known = shortcuts[index_of(caller)];
    if (!covers(known, address, bytes, caller) || !known.region->usable || known.has_rivals)
        return false;
    const Region &region = *known.region;
    const Shadow &shadow = region.shadow;
    size_t offset = address - region.start, first = offset / 4, end = (offset + bytes + 3) / 4;
    if (offset % (4 * Shadow::WORDS_AHEAD) == 0) return false;
    for (size_t word = first; word < end; word++)
        if (shadow.first[word].time >= region.epoch->since ||
            (IS_WRITE ? shadow.states[word] > Shadow::WRITTEN
                      : shadow.states[word] != Shadow::WRITTEN))
            return false;
    if (IS_WRITE ? has_unsettled_write || last_atomics[place.thread].lock == address
                 : --reads_until_watch < 0)
        return false;
    unsigned mask = bytes < 4 ? ((1U << bytes) - 1) << offset % 4 : unsigned{Shadow::WRITTEN};
    Access access = {order.clock,
                     known.rest | Access::of(0, 0, place.thread, mask, Kind::read).rest};
    Access *last_users = region.last_users[IS_WRITE ? WRITER : READER];
    for (size_t word = first; word < end; word++) {
        shadow.first[word] = access;
        if (last_users) last_users[word] = access;
        if (IS_WRITE) shadow.states[word] |= mask;
    }
    if (IS_WRITE) note_progress();
    else last_reads[index_of(caller) % std::size(last_reads)] = {address, known.site};
    return true;
}

/* In the frame of the hook's caller, or of a function that called that. */
inline bool is_local(const void *address, const void *frame) {
    return address >= static_cast<const void *const *>(frame) + 2 && address < place.stack_top;
}

} // namespace

void reset_hooks() {
    while (open_count) shortcuts[open_shortcuts[--open_count]].instruction = nullptr;
    if (std::exchange(has_atomics, false)) std::fill_n(last_atomics, MAX_THREADS, LastAtomic{});
    note_progress();
}

void report_misaligned(const void *address, size_t needed, Kind kind, const Site *site) {
    const Region *region = region_near((uintptr_t)address);
    end_launch_with(
        {Cause::misaligned,
         formatted("a %s of %zu bytes is not at a multiple of its size", action_of(kind), needed),
         region
             ? describe_bytes(*region, static_cast<const char *>(address) - region->at(0), needed)
             : "",
         "Cast a pointer to a wider type only where its offset is a multiple of that type's size. "
         "For the rows of a\n"
         "matrix, that must hold for the width too.",
         {mention_here(kind, site)}},
        cudaErrorMisalignedAddress);
}

void check_range(const void *address, size_t bytes, bool is_write, const void *frame) {
    Kind kind = is_write ? Kind::write : Kind::read;
    if (bytes == 0) return;
    if (!is_in_kernel()) host_range((uintptr_t)address, bytes, kind, frame);
    else if (!is_local(address, frame))
        kernel_access((uintptr_t)address, bytes, kind, !is_write, false, frame);
    else if (is_write && has_unset_locals) note_local_write(address, bytes);
}

void note_read(const void *address, size_t bytes) {
    check_range(address, bytes, false, __builtin_frame_address(0));
    asm volatile(""); /* no tail call, which would give up the frame */
}

void note_callers_read(const void *address, size_t bytes, const void *frame) {
    check_range(address, bytes, false, frame);
}

void atomic_begins(const void *address, unsigned bytes, Atomic sort, bool is_float) {
    atomic_is_float = is_float;
    const void *frame = __builtin_frame_address(0);
    if (!is_in_kernel() && is_in_library(frame))
        return host_range((uintptr_t)address, bytes, Kind::write, frame);
    Block::running(); /* which refuses a call from the host */
    for (const auto &read : last_reads)
        if (sort == Atomic::compares && read.address == (uintptr_t)address)
            read.site->is_a_peek = true;
    has_atomics = true;
    LastAtomic &last = last_atomics[place.thread];
    last = {nullptr, users_site(frame), order.block->last_ticket,
            sort == Atomic::accumulates ? last.lock : (uintptr_t)address};
    if (is_local(address, frame)) return;
    last.region = kernel_access((uintptr_t)address, bytes, Kind::atomic, sort != Atomic::overwrites,
                                true, frame)
                      .region;
    if (!last.site->is_unheeded) order.block->last_ticket = order.clock;
}

void atomic_ends(const void *address, bool changed) {
    Region *region = last_atomics[place.thread].region;
    if (!changed || !region || !is_in_kernel()) return;
    note_progress();
    order_release(*region, (uintptr_t)address - region->start);
}

void atomic_is_unheeded() {
    const LastAtomic &last = last_atomics[place.thread];
    if (!is_in_kernel() || !last.site || last.site->is_unheeded) return;
    last.site->is_unheeded = true;
    order.block->last_ticket = last.ticket_before;
}

void note_branch(bool taken) {
    if (is_tracing && is_in_kernel())
        profile_branch(site_at(__builtin_return_address(0)), taken, __builtin_frame_address(0));
    asm volatile(""); /* no tail call, which would give up the frame */
}

void reached_end() { thread_reaches_end(__builtin_return_address(0)); }

} // namespace cuemu

void cuemu_watch_accesses(void (*watch)(const cuemu_access *)) { cuemu::watcher = watch; }

/* `frame` is the hook's. */
template <bool IS_WRITE, bool IS_VOLATILE>
__attribute__((noinline)) static void look_at_access(const void *address, size_t bytes,
                                                     bool is_aligned, const void *frame) {
    using namespace cuemu;
    constexpr Kind KIND = IS_VOLATILE ? (IS_WRITE ? Kind::volatile_write : Kind::volatile_read)
                                      : (IS_WRITE ? Kind::write : Kind::read);
    if (!is_in_kernel()) host_access((uintptr_t)address, bytes, KIND, frame);
    else if (is_local(address, frame)) check_local_access(address, bytes, KIND, frame);
    else if (IS_VOLATILE || !is_aligned ||
             !is_first_to_word<IS_WRITE>((uintptr_t)address, bytes,
                                         static_cast<const void *const *>(frame)[1]))
        kernel_access((uintptr_t)address, bytes, KIND, !IS_WRITE, is_aligned, frame);
}

template <bool IS_WRITE, bool IS_VOLATILE>
inline __attribute__((always_inline)) static void on_access(const void *address, size_t bytes,
                                                            bool is_aligned) {
    if (IS_WRITE || IS_VOLATILE || !is_aligned ||
        !cuemu::reads_crowded_word((uintptr_t)address, bytes, __builtin_return_address(0)))
        look_at_access<IS_WRITE, IS_VOLATILE>(address, bytes, is_aligned,
                                              __builtin_frame_address(0));
    asm volatile(""); /* no tail call, which would give up the frame */
}

#include "../runtime/hooks.h"
