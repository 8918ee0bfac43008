#include "block.h"

#include <numeric>

__thread uint3 threadIdx, blockIdx;
__thread dim3 blockDim, gridDim;

namespace cuemu {

__thread int patience;
__thread ThreadPlace place;
Observer *observer;

static __thread Block *running_block;

Block *Block::running_or_null() { return running_block; }

Block &Block::running() {
    if (!running_block) give_up("a device function was called outside a kernel.");
    return *running_block;
}

void Block::start(const Kernel &body, size_t block_number, std::mt19937_64 *shuffle) {
    kernel = &body;
    number = block_number;
    random = shuffle;
    threads = alive = volume(blockDim);
    started = ready_begin = ready_end = agreeing = 0;
    fibers_taken = 0;
    at_barrier.clear();
    for (unsigned first = 0; first < threads; first += 32) {
        warps[first / 32].alive = threads - first >= 32 ? ~0U : (1U << (threads - first)) - 1;
        warps[first / 32].waiting = 0;
    }
    if (shape.x != blockDim.x || shape.y != blockDim.y || shape.z != blockDim.z) {
        shape = blockDim;
        coordinates.resize(threads);
        for (unsigned t = 0; t < threads; t++) coordinates[t] = position_in(shape, t);
    }
    start_order.resize(random ? threads : 0);
    if (random) {
        std::iota(start_order.begin(), start_order.end(), 0);
        std::shuffle(start_order.begin(), start_order.end(), *random);
    }
}

Block::State Block::run() {
    running_block = this;
    blockIdx = position_in(gridDim, number);
    state = State::paused;
    idle_turns = 0;
    current = choose_next(false);
    switch_context(host, current->context);
    running_block = nullptr;
    place.stack_top = nullptr;
    return state;
}

void Block::abandon(cudaError_t code, const char *why) {
    error = code;
    reason = why;
    state = State::failed;
    switch_context(current->context, host);
    __builtin_unreachable();
}

/* Choosing who runs. */

Block::Fiber *Block::spare_fiber() {
    if (fibers_taken == fibers.size()) fibers.push_back(std::make_unique<Fiber>(fibers.size()));
    Fiber *fiber = fibers[fibers_taken++].get();
    fiber->gathering_at = 0;
    fiber->stack.prepare(fiber->context, fiber_main);
    return fiber;
}

Block::Fiber *Block::choose_next(bool new_thread_first) {
    unsigned ready_count = ready_end - ready_begin;
    if (random) new_thread_first = (*random)() % 2;
    if (started < threads && (new_thread_first || ready_count == 0)) return spare_fiber();
    if (random) {
        unsigned pick = ready_begin + (unsigned)((*random)() % ready_count);
        std::swap(ready[ready_begin % MAX_THREADS], ready[pick % MAX_THREADS]);
    }
    return ready[ready_begin++ % MAX_THREADS];
}

void Block::renew_patience() { patience = random ? 1 + (int)((*random)() % 2) : 256; }

/* Hands the processor on. Returns once this fiber has been made ready and chosen again. */
void Block::suspend(bool new_thread_first) {
    Fiber *self = current;
    if (alive == 0) {
        state = State::finished;
        switch_context(self->context, host);
    } else if (started == threads && ready_begin == ready_end) {
        if (observer) observer->deadlocked();
        abandon(cudaErrorLaunchFailure, "deadlock: every thread waits at a barrier or a warp "
                                        "function that the others will never reach");
    } else if (idle_turns > 256 + 16 * threads || (random && (*random)() % 64 == 0)) {
        switch_context(self->context, host);
    } else {
        current = choose_next(new_thread_first);
        if (current != self) switch_context(self->context, current->context);
    }
    enter(*self);
}

void Block::enter(const Fiber &fiber) {
    threadIdx = coordinates[fiber.thread];
    place = {fiber.thread, fiber.stack.top()};
}

void Block::yield() {
    idle_turns++;
    make_ready(current);
    suspend(true);
    renew_patience();
}

/* A thread's life. */

void Block::fiber_main() {
    running_block->run_threads();
    running_block->suspend(); /* it is in no queue, so this never returns */
    __builtin_unreachable();
}

void Block::run_threads() {
    Fiber *self = current;
    while (started < threads) {
        self->thread = random ? start_order[started] : started;
        started++;
        enter(*self);
        renew_patience();
        kernel->thread_main(kernel->body);
        thread_exited(self->thread);
    }
}

/* As on a GPU, no barrier or warp function waits for a thread that has returned. */
void Block::thread_exited(unsigned thread) {
    if (observer) observer->thread_exited();
    idle_turns = 0;
    Warp &warp = warps[thread / 32];
    warp.alive &= ~(1U << thread % 32);
    for (unsigned rest = warp.waiting; rest; rest &= (rest - 1) & warp.waiting)
        release_lanes(warp, warp.lanes[__builtin_ctz(rest)]->mask);
    alive--;
    if (alive > 0 && at_barrier.size() == alive) release_barrier();
}

/* Meeting other threads. */

void Block::release_barrier() {
    if (observer) observer->barrier_opened();
    /* One copy serves all: the next barrier cannot open until each of them has read it. */
    barrier_count = {alive, agreeing};
    agreeing = 0;
    for (Fiber *fiber : at_barrier) make_ready(fiber);
    at_barrier.clear();
}

BarrierCount Block::barrier(bool predicate) {
    if (observer) observer->waits_at_barrier();
    agreeing += predicate;
    at_barrier.push_back(current);
    if (at_barrier.size() == alive) release_barrier();
    suspend();
    return barrier_count;
}

/* Completes the warp function for `mask`, if all its living lanes wait with that same mask. */
void Block::release_lanes(Warp &warp, unsigned mask) {
    unsigned members = mask & warp.alive, ballot = 0;
    if (members & ~warp.waiting) return;
    for (unsigned rest = members; rest; rest &= rest - 1) {
        const Fiber *fiber = warp.lanes[__builtin_ctz(rest)];
        if (fiber->mask != mask) return;
        if (fiber->value) ballot |= rest & -rest;
    }
    if (observer) {
        const Fiber *first = warp.lanes[__builtin_ctz(members)];
        observer->warp_met(first->thread / 32, mask, members, first->orders_memory);
    }
    for (unsigned rest = members; rest; rest &= rest - 1) {
        Fiber *fiber = warp.lanes[__builtin_ctz(rest)];
        /* Reading an absent lane is undefined on a GPU. All ones is NaN, which gets noticed. */
        bool present = members >> fiber->source_lane & 1;
        fiber->warp_result = {present ? warp.lanes[fiber->source_lane]->value : ~0ULL, ballot,
                              members};
        make_ready(fiber);
    }
    warp.waiting &= ~members;
}

WarpResult Block::warp_meet(unsigned mask, unsigned long long value, int source_lane,
                            bool orders_memory) {
    Fiber *self = current;
    if (observer) observer->waits_for_warp(mask, source_lane & 31);
    if (!(mask >> lane() & 1))
        abandon(cudaErrorLaunchFailure, "a warp function's mask leaves out the calling lane");
    self->mask = mask;
    self->value = value;
    self->orders_memory = orders_memory;
    self->source_lane = source_lane & 31;
    Warp &warp = warps[self->thread / 32];
    warp.lanes[lane()] = self;
    warp.waiting |= 1U << lane();
    release_lanes(warp, mask);
    suspend();
    return self->warp_result;
}

/* Every other thread gets one turn, so the lanes that were on their way here have arrived. */
unsigned Block::active_lanes(int line) {
    Fiber *self = current;
    self->gathering_at = line;
    yield();
    if (!self->gathering_at) return self->mask;
    auto is_here = [&](const Fiber &other) {
        return other.gathering_at == line && other.thread / 32 == self->thread / 32;
    };
    unsigned lanes = 0;
    for (size_t i = 0; i < fibers_taken; i++)
        if (is_here(*fibers[i])) lanes |= 1U << fibers[i]->thread % 32;
    for (size_t i = 0; i < fibers_taken; i++)
        if (is_here(*fibers[i])) fibers[i]->mask = lanes, fibers[i]->gathering_at = 0;
    return lanes;
}

BarrierCount barrier(bool predicate) { return Block::running().barrier(predicate); }
WarpResult warp_meet(unsigned mask, unsigned long long value, int source_lane) {
    return Block::running().warp_meet(mask, value, source_lane, false);
}
void warp_sync(unsigned mask) { Block::running().warp_meet(mask, 0, lane(), true); }
unsigned active_lanes(int line) { return Block::running().active_lanes(line); }
void fence(bool whole_device) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (observer) observer->fenced(whole_device);
    may_be_spinning();
}
int lane() { return Block::running().lane(); }
void yield() { Block::running().yield(); }
void trap() { Block::running().abandon(cudaErrorLaunchFailure, "a thread called __trap()"); }

} // namespace cuemu
