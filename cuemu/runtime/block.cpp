#include "block.h"

#include <numeric>
#include <utility>

__thread uint3 threadIdx, blockIdx;
__thread dim3 blockDim, gridDim;

namespace cuemu {

/* Outside a kernel a barrier finds no next thread, and so reaches Block::running(). */
static Context outside_any_kernel;

__thread Worker worker{&outside_any_kernel, nullptr, 0, 0};
__thread ThreadPlace place;
Observer *observer;

static __thread Block *running_block;

constexpr int PATIENCE = 256;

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
    started = ready_begin = ready_end = arrived = agreeing = 0;
    fibers_taken = grid_round = 0;
    if (std::exchange(at_tiles, 0))
        std::fill(tile_meetings, std::end(tile_meetings), TileMeeting{});
    takes_shortcuts = !random && !observer;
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
    shortcut = takes_shortcuts && started == 0 ? Shortcut::one_stack : Shortcut::none;
    worker = {&host, kernel->body, shortcut == Shortcut::one_stack ? shape.x : 0, PATIENCE};
    switch_to(choose_next(false));
    running_block = nullptr;
    worker.running = &outside_any_kernel;
    place.stack_top = nullptr;
    return state;
}

void Block::abandon(cudaError_t code, const char *why) {
    error = code;
    reason = why;
    state = State::failed;
    switch_to(back_to_host());
    __builtin_unreachable();
}

/* Shortcuts. */

void Block::form_ring() {
    for (unsigned i = 0; i < arrived; i++) {
        at_barrier[i]->next = i + 1 < arrived ? at_barrier[i + 1] : nullptr;
        at_barrier[i]->place_in_ring = i;
    }
    shortcut = Shortcut::ring;
}

/* Works out what the threads have done without telling the runtime. */
void Block::leave_shortcut() {
    Fiber *self = current();
    if (std::exchange(shortcut, Shortcut::none) == Shortcut::ring) {
        for (unsigned i = 0; i < arrived; i++) at_barrier[i]->next = nullptr;
        for (unsigned i = self->place_in_ring + 1; i < arrived; i++) make_ready(at_barrier[i]);
        arrived = self->place_in_ring;
    } else {
        worker.row_end = 0;
        self->thread += threadIdx.x, self->index = threadIdx;
        started = self->thread + 1;
        alive = threads - self->thread;
        for (unsigned warp = 0; warp < self->thread / 32; warp++) warps[warp].alive = 0;
        warps[self->thread / 32].alive &= ~0U << self->thread % 32;
    }
    enter(self);
}

/* Choosing who runs. */

inline Block::Fiber *Block::enter(Fiber *fiber) {
    place = {fiber->thread, fiber->stack.top()};
    return fiber;
}

/* The switch sets threadIdx, and a message about the block may still name its last thread. */
Context *Block::back_to_host() {
    host.index = threadIdx;
    return &host;
}

inline void Block::renew_patience() {
    worker.patience = random ? 1 + (int)((*random)() % 2) : PATIENCE;
}

inline Block::Fiber *Block::start_thread(Fiber *fiber) {
    fiber->thread = random ? start_order[started] : started;
    fiber->index = coordinates[fiber->thread];
    started++;
    renew_patience();
    return enter(fiber);
}

inline Block::Fiber *Block::spare_fiber() {
    if (fibers_taken == fibers.size()) fibers.push_back(std::make_unique<Fiber>(fibers.size()));
    Fiber *fiber = fibers[fibers_taken++].get();
    fiber->gathering_at = 0;
    fiber->next = nullptr;
    fiber->stack.prepare(*fiber, kernel->run_threads);
    return fiber;
}

inline Block::Fiber *Block::choose_next(bool new_thread_first) {
    unsigned ready_count = ready_end - ready_begin;
    if (random) new_thread_first = (*random)() % 2;
    if (started < threads && (new_thread_first || ready_count == 0))
        return start_thread(spare_fiber());
    if (random) {
        unsigned pick = ready_begin + (unsigned)((*random)() % ready_count);
        std::swap(ready[ready_begin % MAX_THREADS], ready[pick % MAX_THREADS]);
    }
    return enter(ready[ready_begin++ % MAX_THREADS]);
}

/* Who gets the processor, now that the running thread waits in some queue or has ended. */
inline Context *Block::successor(bool new_thread_first) {
    if (shortcut == Shortcut::ring) return at_barrier[0];
    if (alive == 0) {
        state = State::finished;
        return back_to_host();
    }
    if (started == threads && ready_begin == ready_end) {
        if (observer) observer->deadlocked();
        abandon(cudaErrorLaunchFailure, "deadlock: every thread waits at a barrier or a warp "
                                        "function that the others will never reach");
    }
    if (idle_turns > 256 + 16 * threads || (random && (*random)() % 64 == 0)) return back_to_host();
    return choose_next(new_thread_first);
}

void Block::yield() {
    make_ready(up_to_date());
    idle_turns++;
    switch_to(successor(true));
    renew_patience();
}

/* As on a GPU, no barrier or warp function waits for a thread that has returned. */
inline Context *Block::end_thread() {
    if (shortcut == Shortcut::one_stack && current()->thread + shape.x < threads) {
        started = current()->thread + shape.x;
        return start_thread(current());
    }
    Fiber *self = up_to_date();
    if (observer) observer->thread_exited();
    idle_turns = 0;
    Warp &warp = warps[self->thread / 32];
    warp.alive &= ~(1U << self->thread % 32);
    for (unsigned rest = warp.waiting; rest; rest &= (rest - 1) & warp.waiting)
        release_lanes(warp, warp.lanes[__builtin_ctz(rest)]->mask);
    alive--;
    if (alive > 0 && arrived == alive) release_barrier();
    return started < threads ? start_thread(self) : successor();
}

/* Meeting other threads. */

void Block::release_barrier() {
    if (observer) observer->barrier_opened();
    /* One copy serves all: the next barrier cannot open until each of them has read it. */
    barrier_count = {alive, agreeing};
    agreeing = 0;
    if (takes_shortcuts) return form_ring();
    for (unsigned i = 0; i < arrived; i++) make_ready(at_barrier[i]);
    arrived = 0;
}

inline Context *Block::join_barrier() {
    if (shortcut == Shortcut::ring) return at_barrier[0]; /* only the ring's last thread asks */
    return join_counting_barrier(false);
}

inline Context *Block::join_counting_barrier(bool predicate) {
    Fiber *self = up_to_date();
    if (observer) observer->waits_at_barrier();
    agreeing += predicate;
    at_barrier[arrived++] = self;
    if (arrived == alive) release_barrier();
    return successor();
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

inline Context *Block::join_warp(unsigned mask, unsigned long long value, int source_lane,
                                 bool orders_memory) {
    Fiber *self = up_to_date();
    unsigned lane = self->thread % 32;
    if (observer) observer->waits_for_warp(mask, source_lane & 31);
    if (!(mask >> lane & 1))
        abandon(cudaErrorLaunchFailure, "a warp function's mask leaves out the calling lane");
    self->mask = mask;
    self->value = value;
    self->orders_memory = orders_memory;
    self->source_lane = source_lane & 31;
    Warp &warp = warps[self->thread / 32];
    warp.lanes[lane] = self;
    warp.waiting |= 1U << lane;
    if (!(mask & warp.alive & ~warp.waiting)) release_lanes(warp, mask);
    return successor();
}

/* Every other thread gets one turn, so the lanes that were on their way here have arrived. */
unsigned Block::active_lanes(int line) {
    Fiber *self = up_to_date();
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

bool runs_a_kernel() { return running_block != nullptr; }
Context *end_thread() { return running_block->end_thread(); }
Context *join_barrier() { return Block::running().join_barrier(); }
BarrierCount counting_barrier(bool predicate) {
    switch_to(Block::running().join_counting_barrier(predicate));
    return running_block->barrier_count;
}
Context *join_warp(unsigned mask, unsigned long long value, int source_lane, bool orders_memory) {
    return Block::running().join_warp(mask, value, source_lane, orders_memory);
}
unsigned active_lanes(int line) { return Block::running().active_lanes(line); }
void fence(bool whole_device) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (observer) observer->fenced(whole_device);
    may_be_spinning();
}
void yield() { Block::running().yield(); }
void trap() { Block::running().abandon(cudaErrorLaunchFailure, "a thread called __trap()"); }

} // namespace cuemu
