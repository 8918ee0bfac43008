#include "spins.h"

#include "../runtime/format.h"
#include "findings.h"

namespace cuemu {

int reads_until_watch;
uint64_t idle_reads;

namespace {

constexpr uint64_t ENDLESS_READS = 1 << 26, READS_A_TURN = 1 << 12, WEIGHT_OF_A_POLL = 32;
constexpr uint64_t COUNTING_READS = 32 * ENDLESS_READS; /* for a loop whose locals change */
/* After this many new addresses, the thread is taken to be working. */
constexpr unsigned FRESH_READS = 64;

uintptr_t recent_reads[MAX_THREADS][16];
unsigned fresh_reads;

/* One of the threads that seem to wait, and its locals as they were on its last turn. */
struct Suspect {
    const char *stack_top = nullptr;
    size_t instruction = 0;
    std::string locals;
} &suspect = *new Suspect;

bool stands_still(size_t instruction, const void *frame) {
    if (!suspect.stack_top) suspect = {place.stack_top, instruction, ""};
    if (suspect.stack_top != place.stack_top || suspect.instruction != instruction) return false;
    const char *lowest = static_cast<const char *>(frame) + 2 * sizeof(void *);
    std::string_view locals(lowest, (size_t)(place.stack_top - lowest));
    if (suspect.locals == locals) return true;
    suspect.locals = locals;
    return false;
}

[[noreturn]] void report_spin(const Region &region, size_t offset, size_t bytes, Kind kind,
                              const Site *site) {
    Mention spin = mention_here(kind, site);
    spin.action += ", again and again";
    end_launch_with(
        {Cause::barrier,
         "an endless spin: a thread waits for a value that nothing changes",
         describe_bytes(region, (ptrdiff_t)offset, bytes),
         "The thread that should write it may be waiting too, or be in a block that cannot start "
         "until this one\n"
         "ends. Use __syncthreads() within a block, and a second launch between blocks.",
         {spin}},
        cudaErrorLaunchFailure);
}

} // namespace

void watch_for_spin(size_t instruction, const Region &region, size_t offset, size_t bytes,
                    Kind kind, const Site *site, const void *frame) {
    uintptr_t &recent = recent_reads[place.thread][instruction % std::size(*recent_reads)];
    reads_until_watch = ++fresh_reads % FRESH_READS ? 0 : UNWATCHED_READS;
    if (recent != region.start + offset) {
        recent = region.start + offset;
        idle_reads = 0;
        return;
    }
    fresh_reads--, reads_until_watch = 0;
    idle_reads += kind == Kind::read ? 1 : WEIGHT_OF_A_POLL;
    if (kind == Kind::read && idle_reads % READS_A_TURN != 0) return;
    if (idle_reads < ENDLESS_READS) suspect.stack_top = nullptr;
    else if (stands_still(instruction, frame) || idle_reads >= COUNTING_READS)
        report_spin(region, offset, bytes, kind, site);
    if (kind == Kind::read) yield();
}

} // namespace cuemu
