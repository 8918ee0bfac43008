/* One block's threads, run as fibers on one host thread.
 * A fiber keeps taking new CUDA threads until one of them has to wait, so a kernel that never
 * synchronises never switches stacks. */
#pragma once

#include <algorithm>
#include <memory>
#include <random>
#include <vector>

#include "fiber.h"
#include "observer.h"
#include "runtime.h"

namespace cuemu {

class Block {
public:
    enum class State { paused, at_grid_barrier, finished, failed };

    /* run() pauses when its threads seem to wait for another block. With `shuffle`, they run in a
     * random order, and it also pauses at random moments. */
    void start(const Kernel &body, size_t block_number, std::mt19937_64 *shuffle);
    State run();

    cudaError_t error = cudaSuccess; /* with `reason`, why run() failed */
    const char *reason = nullptr;
    size_t number = 0;
    size_t grid_round = 0; /* how many of the grid's barriers it has come to */

    /* For the running CUDA thread. */
    static Block *running_or_null();
    static Block &running();
    Context *end_thread();
    Context *join_barrier();
    Context *join_counting_barrier(bool predicate);
    Context *join_warp(unsigned mask, unsigned long long value, int source_lane,
                       bool orders_memory);
    unsigned active_lanes(int line);
    const void *const *meet_tile(unsigned size, const void *own);
    void meet_grid();
    unsigned meeting_flag(unsigned size);
    void yield();
    [[noreturn]] void abandon(cudaError_t code, const char *why);
    static const Stack &stack() { return current()->stack; }

    BarrierCount barrier_count{}; /* of the last barrier that counted */

private:
    /* A barrier touches only its first cache line. */
    struct alignas(64) Fiber : Lane {
        explicit Fiber(size_t number) : Lane{}, stack(number) {}
        Stack stack;
        unsigned thread = 0, place_in_ring = 0;
        unsigned mask = 0; /* what it brought to a warp function */
        int source_lane = 0;
        unsigned long long value = 0;
        bool orders_memory = false;
        int gathering_at = 0; /* the line of its __activemask, until that has an answer */
    };

    struct Warp {
        unsigned alive, waiting;
        Fiber *lanes[32];
    };

    /* In a plain run the kernel's own code takes the two commonest steps, and the counts and queues
     * below fall behind until a thread does anything else. */
    enum class Shortcut {
        none,
        one_stack, /* no thread has had to wait, and each starts when the last one ends */
        ring       /* the threads of at_barrier take turns, each from one barrier to the next */
    };
    void form_ring();
    void leave_shortcut();
    Fiber *up_to_date() { /* returns the running fiber */
        if (shortcut != Shortcut::none) leave_shortcut();
        return current();
    }

    static Fiber *current() { return static_cast<Fiber *>(worker.running); }
    void release_barrier();
    void release_lanes(Warp &warp, unsigned mask);

    void make_ready(Fiber *fiber) { ready[ready_end++ % MAX_THREADS] = fiber; }
    Fiber *spare_fiber();
    Fiber *start_thread(Fiber *fiber);
    Fiber *choose_next(bool new_thread_first);
    Context *successor(bool new_thread_first = false);
    Context *back_to_host();
    void renew_patience();
    static Fiber *enter(Fiber *fiber);

    const Kernel *kernel = nullptr;
    std::mt19937_64 *random = nullptr;
    State state = State::finished;
    Context host{};
    bool takes_shortcuts = false;
    Shortcut shortcut = Shortcut::none;

    std::vector<std::unique_ptr<Fiber>> fibers;
    size_t fibers_taken = 0;
    Fiber *ready[MAX_THREADS] = {};
    unsigned ready_begin = 0, ready_end = 0;

    uint3 shape{};
    std::vector<uint3> coordinates;
    std::vector<unsigned> start_order; /* empty means increasing */
    unsigned threads = 0, started = 0, alive = 0;
    unsigned idle_turns = 0; /* yields since a thread ended or the block was resumed */

    Fiber *at_barrier[MAX_THREADS] = {};
    unsigned arrived = 0, agreeing = 0;
    Warp warps[MAX_THREADS / 32] = {};

    /* For tiles of several warps. */
    struct TileMeeting {
        unsigned arrived, round;
    };
    TileMeeting tile_meetings[MAX_THREADS / 32] = {};
    const void *brought[MAX_THREADS] = {};
    unsigned at_tiles = 0;
};

} // namespace cuemu
