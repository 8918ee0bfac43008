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
    enum class State { paused, finished, failed };

    /* run() pauses when its threads seem to wait for another block. With `shuffle`, they run in a
     * random order, and it also pauses at random moments. */
    void start(const Kernel &body, size_t block_number, std::mt19937_64 *shuffle);
    State run();

    cudaError_t error = cudaSuccess; /* with `reason`, why run() failed */
    const char *reason = nullptr;
    size_t number = 0;

    /* For the running CUDA thread. */
    static Block *running_or_null();
    static Block &running();
    BarrierCount barrier(bool predicate);
    WarpResult warp_meet(unsigned mask, unsigned long long value, int source_lane,
                         bool orders_memory);
    unsigned active_lanes(int line);
    bool is_guard_page(const void *address) const { return current->stack.is_guard(address); }
    int lane() const { return (int)(current->thread % 32); }
    void yield();
    [[noreturn]] void abandon(cudaError_t code, const char *why);

private:
    struct Fiber {
        explicit Fiber(size_t number) : stack(number) {}
        Stack stack;
        Context context{};
        unsigned thread = 0;
        unsigned mask = 0; /* what it brought to a warp function */
        int source_lane = 0;
        unsigned long long value = 0;
        WarpResult warp_result{};
        bool orders_memory = false;
        int gathering_at = 0; /* the line of its __activemask, until that has an answer */
    };

    struct Warp {
        unsigned alive, waiting;
        Fiber *lanes[32];
    };

    [[noreturn]] static void fiber_main();
    void run_threads();
    void thread_exited(unsigned thread);
    void release_barrier();
    void release_lanes(Warp &warp, unsigned mask);

    void make_ready(Fiber *fiber) { ready[ready_end++ % MAX_THREADS] = fiber; }
    Fiber *spare_fiber();
    Fiber *choose_next(bool new_thread_first);
    void suspend(bool new_thread_first = false);
    void renew_patience();
    void enter(const Fiber &fiber);

    const Kernel *kernel = nullptr;
    std::mt19937_64 *random = nullptr;
    State state = State::finished;
    Context host{};
    Fiber *current = nullptr;

    std::vector<std::unique_ptr<Fiber>> fibers;
    size_t fibers_taken = 0;
    Fiber *ready[MAX_THREADS] = {};
    unsigned ready_begin = 0, ready_end = 0;

    uint3 shape{};
    std::vector<uint3> coordinates;
    std::vector<unsigned> start_order; /* empty means increasing */
    unsigned threads = 0, started = 0, alive = 0;
    unsigned idle_turns = 0; /* yields since a thread ended or the block was resumed */

    std::vector<Fiber *> at_barrier;
    unsigned agreeing = 0;
    BarrierCount barrier_count{};
    Warp warps[MAX_THREADS / 32] = {};
};

} // namespace cuemu
