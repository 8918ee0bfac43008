#include "barriers.h"

#include <deque>

#include "../runtime/format.h"
#include "findings.h"
#include "order.h"

namespace cuemu {
namespace {

/* A thread that returns early is excused from later barriers, as on a GPU. One that comes to the
 * kernel's end has passed them by in a branch. */
enum class State : unsigned char { running, at_barrier, in_warp_function, returned, ended };

struct Arrival {
    const Site *site;
    unsigned mask;
    unsigned char source_lane;
};

struct BlockThreads {
    State states[MAX_THREADS];
    Arrival arrivals[MAX_THREADS];
    unsigned count;
};

BlockThreads *block;

BlockThreads &threads_on(size_t seat) {
    static auto *seats = new std::deque<BlockThreads>;
    if (seat >= seats->size()) seats->resize(seat + 1);
    return (*seats)[seat];
}

Mention mention(unsigned thread, std::string action) {
    return mention_of(std::move(action), block->arrivals[thread].site, order.block->number, thread);
}

Mention mention_waiting(unsigned thread) {
    if (block->states[thread] == State::at_barrier)
        return mention(thread, "waits at __syncthreads()");
    return mention(thread, formatted("calls a warp function with the mask 0x%08x",
                                     block->arrivals[thread].mask));
}

bool is_new(Cause cause, unsigned first, unsigned second) {
    return !count_again(cause, block->arrivals[first].site, block->arrivals[second].site);
}

void report(Cause cause, const char *summary, const char *fix, const Mention &first,
            const Mention &second) {
    add_finding({cause, summary, "", fix, {first, second}});
}

const char all_or_none[] = "Every thread of a block must reach the same __syncthreads(), the same "
                           "number of times. Move it out of\n"
                           "the branch, and guard only the work.";
const char exact_mask[] = "The mask must name exactly the lanes that make the call. Call it "
                          "outside the branch, or get the mask\n"
                          "before the branch with __ballot_sync(0xffffffff, condition).";

} // namespace

void barriers_begin_block(size_t seat) {
    BlockThreads &fresh = threads_on(seat);
    fresh.count = volume(blockDim);
    std::fill_n(fresh.states, MAX_THREADS, State::running);
}

void barriers_resume_block(size_t seat) { block = &threads_on(seat); }

void arrive_at_barrier() {
    block->states[place.thread] = State::at_barrier;
    block->arrivals[place.thread].site = users_site();
}

void arrive_at_warp_function(unsigned mask, int source_lane) {
    block->states[place.thread] = State::in_warp_function;
    block->arrivals[place.thread] = {users_site(), mask, (unsigned char)source_lane};
    if (!(mask >> place.thread % 32 & 1))
        end_launch_with({Cause::barrier,
                         "a warp function's mask leaves out a lane that calls it",
                         "",
                         exact_mask,
                         {mention_waiting(place.thread)}},
                        cudaErrorLaunchFailure);
}

void thread_reaches_end(const void *instruction) {
    block->states[place.thread] = State::ended;
    block->arrivals[place.thread].site = site_at(instruction);
}

void thread_exits() {
    if (block->states[place.thread] != State::ended) block->states[place.thread] = State::returned;
}

void check_barrier() {
    unsigned first = 0;
    while (block->states[first] != State::at_barrier) first++;
    const Site *site = block->arrivals[first].site;
    unsigned elsewhere = first, ended = first, returned = first;
    for (unsigned t = block->count; t-- > 0;) {
        if (block->states[t] == State::ended) ended = t;
        else if (block->states[t] == State::returned) returned = t;
        else if (block->arrivals[t].site != site) elsewhere = t;
    }
    if (elsewhere != first && is_new(Cause::barrier, first, elsewhere)) {
        report(Cause::barrier, "threads of a block wait at different barriers", all_or_none,
               mention_waiting(first), mention_waiting(elsewhere));
    } else if (ended != first && is_new(Cause::barrier, first, ended)) {
        report(Cause::barrier, "some threads of a block pass a barrier by", all_or_none,
               mention_waiting(first), mention(ended, "ends without it"));
    } else if (returned != first && !count_again(Cause::early_return, site, site)) {
        report(Cause::early_return, "some threads of a block return before a barrier",
               "Today's cards do not wait for them, but they also load nothing into shared memory. "
               "Let them stay, and\n"
               "guard only the work.",
               mention_waiting(first),
               mention_of("has returned", site, order.block->number, returned));
    }
    for (unsigned t = first; t < block->count; t++)
        if (block->states[t] == State::at_barrier) block->states[t] = State::running;
}

void check_warp_function(unsigned warp, unsigned mask, unsigned members) {
    unsigned first = 32 * warp + __builtin_ctz(members);
    for (unsigned rest = mask & ~members; rest; rest &= rest - 1) {
        unsigned absent = 32 * warp + __builtin_ctz(rest);
        if (block->states[absent] != State::ended) continue;
        if (is_new(Cause::barrier, first, absent))
            report(Cause::barrier, "a warp function's mask names lanes that never call it",
                   exact_mask, mention_waiting(first), mention(absent, "ends without it"));
        break;
    }
    for (unsigned rest = members; rest; rest &= rest - 1) {
        unsigned thread = 32 * warp + __builtin_ctz(rest);
        const Arrival &arrival = block->arrivals[thread];
        if (!(members >> arrival.source_lane & 1) && !count_again(Cause::absent_lane, arrival.site))
            add_finding({Cause::absent_lane,
                         "a shuffle reads a lane that takes no part, and gets an undefined value",
                         "",
                         "That is harmless only if the value is not used. Keep whole warps in the "
                         "call, with 0 in the lanes that have no data.",
                         {mention(thread, formatted("reads lane %d", arrival.source_lane))}});
        block->states[thread] = State::running;
    }
}

/* Barriers alone always open, so some warp function waits for a lane that is stuck elsewhere. */
void report_deadlock() {
    unsigned waiting = 0;
    while (block->states[waiting] != State::in_warp_function) waiting++;
    unsigned mask = block->arrivals[waiting].mask, other = waiting;
    for (unsigned rest = mask; rest && other == waiting; rest &= rest - 1) {
        unsigned t = waiting / 32 * 32 + __builtin_ctz(rest);
        if (block->states[t] == State::at_barrier ||
            (block->states[t] == State::in_warp_function && block->arrivals[t].mask != mask))
            other = t;
    }
    end_launch_with({Cause::barrier,
                     "a deadlock: a warp function's mask names lanes that wait somewhere else",
                     "",
                     exact_mask,
                     {mention_waiting(waiting), mention_waiting(other)}},
                    cudaErrorLaunchFailure);
}

} // namespace cuemu
