#include "meetings.h"

#include <deque>

#include "../runtime/quoting.h"
#include "findings.h"
#include "order.h"

namespace cuemu {
namespace {

/* A thread that returns early is excused from later meetings, as on a GPU. One that comes to the
 * kernel's end has passed them by in a branch. */
enum class Doing : unsigned char { running, at_barrier, in_warp_function, returned, ended };

struct Member {
    const Site *site;
    unsigned mask;
    unsigned char source_lane;
};

struct Meetings {
    Doing doing[MAX_THREADS];
    Member members[MAX_THREADS];
    unsigned count;
};

Meetings *meetings;

Meetings &meetings_on(size_t seat) {
    static auto *seats = new std::deque<Meetings>;
    if (seat >= seats->size()) seats->resize(seat + 1);
    return (*seats)[seat];
}

Mention mention(unsigned thread, std::string action) {
    return mention_of(std::move(action), meetings->members[thread].site, order.block->number,
                      thread);
}

Mention mention_waiting(unsigned thread) {
    if (meetings->doing[thread] == Doing::at_barrier)
        return mention(thread, "waits at __syncthreads()");
    return mention(thread, formatted("calls a warp function with the mask 0x%08x",
                                     meetings->members[thread].mask));
}

bool is_new(Topic topic, unsigned first, unsigned second) {
    return !count_again(topic, meetings->members[first].site, meetings->members[second].site);
}

void report(Topic topic, const char *summary, const char *fix, const Mention &first,
            const Mention &second) {
    add_finding({topic, summary, "", fix, {first, second}});
}

const char all_or_none[] = "Every thread of a block must reach the same __syncthreads(), the same "
                           "number of times. Move it out of\n"
                           "the branch, and guard only the work.";
const char exact_mask[] = "The mask must name exactly the lanes that make the call. Call it "
                          "outside the branch, or get the mask\n"
                          "before the branch with __ballot_sync(0xffffffff, condition).";

} // namespace

void meetings_begin(size_t seat) {
    Meetings &fresh = meetings_on(seat);
    fresh.count = volume(blockDim);
    std::fill_n(fresh.doing, MAX_THREADS, Doing::running);
}

void meetings_resume(size_t seat) { meetings = &meetings_on(seat); }

void meet_at_barrier() {
    meetings->doing[place.thread] = Doing::at_barrier;
    meetings->members[place.thread].site = users_site();
}

void meet_in_warp(unsigned mask, int source_lane) {
    meetings->doing[place.thread] = Doing::in_warp_function;
    meetings->members[place.thread] = {users_site(), mask, (unsigned char)source_lane};
    if (!(mask >> place.thread % 32 & 1))
        end_launch_with({Topic::barrier,
                         "a warp function's mask leaves out a lane that calls it",
                         "",
                         exact_mask,
                         {mention_waiting(place.thread)}},
                        cudaErrorLaunchFailure);
}

void thread_reaches_end(const void *instruction) {
    meetings->doing[place.thread] = Doing::ended;
    meetings->members[place.thread].site = site_at(instruction);
}

void thread_leaves() {
    if (meetings->doing[place.thread] != Doing::ended)
        meetings->doing[place.thread] = Doing::returned;
}

void barrier_opens() {
    unsigned first = 0;
    while (meetings->doing[first] != Doing::at_barrier) first++;
    const Site *site = meetings->members[first].site;
    unsigned elsewhere = first, ended = first, returned = first;
    for (unsigned t = meetings->count; t-- > 0;) {
        if (meetings->doing[t] == Doing::ended) ended = t;
        else if (meetings->doing[t] == Doing::returned) returned = t;
        else if (meetings->members[t].site != site) elsewhere = t;
    }
    if (elsewhere != first && is_new(Topic::barrier, first, elsewhere)) {
        report(Topic::barrier, "threads of a block wait at different barriers", all_or_none,
               mention_waiting(first), mention_waiting(elsewhere));
    } else if (ended != first && is_new(Topic::barrier, first, ended)) {
        report(Topic::barrier, "some threads of a block pass a barrier by", all_or_none,
               mention_waiting(first), mention(ended, "ends without it"));
    } else if (returned != first && !count_again(Topic::early_return, site, site)) {
        report(Topic::early_return, "some threads of a block return before a barrier",
               "Today's cards do not wait for them, but they also load nothing into shared memory. "
               "Let them stay, and\n"
               "guard only the work.",
               mention_waiting(first),
               mention_of("has returned", site, order.block->number, returned));
    }
    for (unsigned t = first; t < meetings->count; t++)
        if (meetings->doing[t] == Doing::at_barrier) meetings->doing[t] = Doing::running;
}

void warp_opens(unsigned warp, unsigned mask, unsigned members) {
    unsigned first = 32 * warp + __builtin_ctz(members);
    for (unsigned rest = mask & ~members; rest; rest &= rest - 1) {
        unsigned absent = 32 * warp + __builtin_ctz(rest);
        if (meetings->doing[absent] != Doing::ended) continue;
        if (is_new(Topic::barrier, first, absent))
            report(Topic::barrier, "a warp function's mask names lanes that never call it",
                   exact_mask, mention_waiting(first), mention(absent, "ends without it"));
        break;
    }
    for (unsigned rest = members; rest; rest &= rest - 1) {
        unsigned thread = 32 * warp + __builtin_ctz(rest);
        const Member &member = meetings->members[thread];
        if (!(members >> member.source_lane & 1) && !count_again(Topic::absent_lane, member.site))
            add_finding({Topic::absent_lane,
                         "a shuffle reads a lane that takes no part, and gets an undefined value",
                         "",
                         "That is harmless only if the value is not used. Keep whole warps in the "
                         "call, with 0 in the lanes that have no data.",
                         {mention(thread, formatted("reads lane %d", member.source_lane))}});
        meetings->doing[thread] = Doing::running;
    }
}

/* Barriers alone always open, so some warp function waits for a lane that is stuck elsewhere. */
void report_deadlock() {
    unsigned waiting = 0;
    while (meetings->doing[waiting] != Doing::in_warp_function) waiting++;
    unsigned mask = meetings->members[waiting].mask, other = waiting;
    for (unsigned rest = mask; rest && other == waiting; rest &= rest - 1) {
        unsigned t = waiting / 32 * 32 + __builtin_ctz(rest);
        if (meetings->doing[t] == Doing::at_barrier ||
            (meetings->doing[t] == Doing::in_warp_function && meetings->members[t].mask != mask))
            other = t;
    }
    end_launch_with({Topic::barrier,
                     "a deadlock: a warp function's mask names lanes that wait somewhere else",
                     "",
                     exact_mask,
                     {mention_waiting(waiting), mention_waiting(other)}},
                    cudaErrorLaunchFailure);
}

} // namespace cuemu
