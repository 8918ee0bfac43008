#include "accesses.h"

#include "../include/cuemu/atomics.h"
#include "../runtime/block.h"
#include "../runtime/format.h"
#include "arrays.h"
#include "barriers.h"
#include "findings.h"
#include "host.h"
#include "measuring.h"
#include "order.h"
#include "profile.h"
#include "races.h"

namespace cuemu {

Modes modes;

namespace {

/* An instruction nearly always uses the region that it used last time. */
struct Instruction {
    const void *address;
    Site *site; /* null in a library's header, where the caller's line is wanted */
    Region *region;
};
Instruction instructions[1 << 13];

/* A thread that reads only what it has just read, while nothing is written, is waiting. */
constexpr uint64_t ENDLESS_READS = 1 << 26, READS_A_TURN = 1 << 12, WEIGHT_OF_A_POLL = 32;
struct RecentRead {
    uintptr_t address;
    Site *site;
} recent_reads[MAX_THREADS][16];
uint64_t idle_reads;

Region *atomic_region;

[[noreturn]] void report_spin(const Region &region, size_t offset, size_t bytes, Kind kind,
                              const Site *site) {
    end_launch_with(
        {Cause::barrier,
         "an endless spin: a thread waits for a value that nothing changes",
         describe_bytes(region, (ptrdiff_t)offset, bytes),
         "The thread that should write it may be waiting too, or be in a block that cannot start "
         "until this one\n"
         "ends. Use __syncthreads() within a block, and a second launch between blocks.",
         {mention_here(formatted("%s, again and again", action_of(kind)), site)}},
        cudaErrorLaunchFailure);
}

inline void watch_for_spin(const Instruction &from, uintptr_t address, size_t bytes, Kind kind,
                           Site *site) {
    RecentRead &recent =
        recent_reads[place.thread][(&from - instructions) % std::size(*recent_reads)];
    if (recent.address != address) {
        recent = {address, kind == Kind::read ? site : nullptr};
        idle_reads = 0;
        return;
    }
    idle_reads += kind == Kind::read ? 1 : WEIGHT_OF_A_POLL;
    if (kind == Kind::read && idle_reads % READS_A_TURN != 0) return;
    if (idle_reads >= ENDLESS_READS)
        report_spin(*from.region, address - from.region->start, bytes, kind, site);
    if (kind == Kind::read) yield();
}

[[noreturn]] void report_misaligned(const Region &region, size_t offset, size_t bytes, Kind kind,
                                    const Site *site) {
    end_launch_with(
        {Cause::misaligned,
         formatted("a %s of %zu bytes is not at a multiple of its size", action_of(kind), bytes),
         describe_bytes(region, (ptrdiff_t)offset, bytes),
         "Cast a pointer to a wider type only where its offset is a multiple of that type's size.",
         {mention_here(action_of(kind), site)}},
        cudaErrorMisalignedAddress);
}

inline __attribute__((always_inline)) Region *kernel_access(uintptr_t address, size_t bytes,
                                                            Kind kind, bool reads, bool is_aligned,
                                                            const void *frame) {
    if (is_volatile(kind)) yield(); /* as in lockstep.cpp */
    const void *caller = static_cast<const void *const *>(frame)[1];
    Instruction &from = instructions[(uintptr_t)caller / 4 % std::size(instructions)];
    if (from.address != caller) {
        static Region &nowhere = *new Region;
        Site *site = site_at(caller);
        from = {caller, site->is_users ? site : nullptr, &nowhere};
    }
    Site *site = from.site;
    Region *region = from.region;
    if (address - region->start >= region->usable ||
        address - region->start + bytes > region->usable)
        region = from.region =
            find_region(address, bytes, kind, site ? site : users_site(frame), region);
    if (!region->shadow.states) return nullptr;

    size_t offset = address - region->start;
    if (!site) site = users_site(frame);
    /* gcc also calls a pair of doubles aligned, so 8 is all that can be asked. */
    if (is_aligned && address % (bytes < 8 ? bytes : 8) != 0)
        report_misaligned(*region, offset, bytes, kind, site);
    if (is_measuring) measure_access(*region, address, bytes, kind);
    if (modes.profile) profile_access(site, *region, address, bytes, changes(kind));
    bool is_crowded = kind == Kind::read && offset % 4 + bytes <= 4 &&
                      region->shadow.states[offset / 4] == *region->stamp;
    if (!is_crowded && modes.sanitize) check_access(*region, offset, bytes, kind, reads, site);
    if (is_store(kind)) idle_reads = 0;
    else watch_for_spin(from, address, bytes, kind, site);
    return region;
}

inline bool is_local(const void *address, const void *frame) {
    return address >= frame && address < place.stack_top;
}

} // namespace

void note_progress() { idle_reads = 0; }

void check_range(const void *address, size_t bytes, bool is_write, const void *frame) {
    if (bytes == 0) return;
    if (!is_in_kernel()) host_range((uintptr_t)address, bytes, is_write, frame);
    else if (!is_local(address, frame))
        kernel_access((uintptr_t)address, bytes, is_write ? Kind::write : Kind::read, !is_write,
                      false, frame);
}

void atomic_begins(const void *address, unsigned bytes, Atomic sort) {
    const void *frame = __builtin_frame_address(0);
    Block::running(); /* which refuses a call from the host */
    for (const RecentRead &recent : recent_reads[place.thread])
        if (sort == Atomic::compares && recent.address == (uintptr_t)address && recent.site)
            recent.site->is_a_peek = true;
    atomic_region = is_local(address, frame)
                        ? nullptr
                        : kernel_access((uintptr_t)address, bytes, Kind::atomic,
                                        sort != Atomic::overwrites, true, frame);
}

void atomic_ends(const void *address, bool changed) {
    if (!changed || !atomic_region) return;
    idle_reads = 0;
    order_release(*atomic_region, (uintptr_t)address - atomic_region->start);
}

void note_branch(bool taken) {
    if (modes.profile && is_in_kernel())
        profile_branch(site_at(__builtin_return_address(0)), taken);
}

void reached_end() { thread_reaches_end(__builtin_return_address(0)); }

} // namespace cuemu

template <bool IS_WRITE, bool IS_VOLATILE>
inline __attribute__((always_inline)) static void on_access(const void *address, size_t bytes,
                                                            bool is_aligned) {
    using namespace cuemu;
    constexpr Kind KIND = IS_VOLATILE ? (IS_WRITE ? Kind::volatile_write : Kind::volatile_read)
                                      : (IS_WRITE ? Kind::write : Kind::read);
    const void *frame = __builtin_frame_address(0);
    if (!is_in_kernel()) host_access((uintptr_t)address, IS_WRITE, frame);
    else if (is_local(address, frame)) check_local_access(address, KIND, frame);
    else kernel_access((uintptr_t)address, bytes, KIND, !IS_WRITE, is_aligned, frame);
    asm volatile(""); /* no tail call, which would give up the frame */
}

#include "../runtime/hooks.h"
