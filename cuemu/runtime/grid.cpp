/* Deals a launch's blocks out to workers. */
#include <atomic>
#include <deque>
#include <omp.h>
#include <sched.h>
#include <utility>

#include "block.h"
#include "debugger.h"
#include "progress.h"
#include "shared_memory.h"

namespace cuemu {
namespace {

constexpr int MAX_WORKERS = 16;
constexpr size_t MAX_RESIDENT = 64, SHUFFLED_BLOCKS = 8;

bool is_cooperative;

/* A block that is resident on a worker. */
struct Seat {
    Block block;
    std::vector<char> shared; /* its shared memory, while another block has the worker */
    size_t index = 0;
};

class Grid {
public:
    Grid(const Kernel &body, const Launch &configuration, size_t shared_limit,
         std::mt19937_64 *shuffle)
        : kernel(body), launch(configuration), shared_bytes(shared_limit),
          blocks(volume(launch.grid)), random(shuffle) {}

    /* The checker, the debugger and a shuffled schedule have one worker, so that a run repeats
     * exactly. */
    void run() {
        is_cooperative = launch.is_cooperative;
        if (is_cooperative) return work(blocks);
        int workers = blocks == 1 || random || observer || is_debugged()
                          ? 1
                          : std::min(omp_get_max_threads(), MAX_WORKERS);

        size_t seats = std::clamp<size_t>(MAX_FIBERS / volume(launch.block) / workers, 1,
                                          random ? SHUFFLED_BLOCKS : MAX_RESIDENT);
        if (workers == 1) return work(seats);
#pragma omp parallel num_threads(workers)
        work(seats);
    }

    std::atomic<cudaError_t> error{cudaSuccess};

private:
    /* Blocks start in increasing order, so one may wait for an earlier one, as scans do. A worker
     * takes a further block only when the one it has seems to wait, perhaps for a later one. */
    void work(size_t most_resident) {
        static thread_local std::deque<Seat> seats;
        std::vector<Seat *> taken, vacant;
        size_t unreported = 0;
        gridDim = launch.grid;
        blockDim = launch.block;
        shared_begin_launch(launch.dynamic_shared, shared_bytes);
        install_signal_stack();
        auto admit = [&] {
            if (taken.size() == most_resident || error != cudaSuccess || next_block >= blocks)
                return false;
            if (observer && !is_cooperative)
                next_block = std::min(observer->next_block(next_block), blocks);
            size_t number = next_block++;
            if (number >= blocks) return false;
            if (seats.size() == taken.size()) seats.emplace_back().index = taken.size();
            Seat *seat = vacant.empty() ? &seats[taken.size()] : vacant.back();
            if (!vacant.empty()) vacant.pop_back();
            seat->shared.clear();
            seat->block.start(kernel, number, random);
            if (observer) observer->block_began(seat->index, number);
            taken.push_back(seat);
            return true;
        };
        while (admit() && (random || is_cooperative)) continue;
        if (is_cooperative) std::reverse(taken.begin(), taken.end());
        while (!taken.empty() && error == cudaSuccess) {
            /* Favouring the newest blocks makes them overtake the ones they depend on. */
            size_t pick = random ? std::max((*random)() % taken.size(), (*random)() % taken.size())
                                 : taken.size() - 1;
            Seat *seat = taken[pick];
            if (!take_turn(*seat)) {
                taken.erase(taken.begin() + (ptrdiff_t)pick);
                vacant.push_back(seat);
                if (++unreported > blocks / 4096)
                    progress.blocks_done += std::exchange(unreported, 0);
                if (random || taken.empty()) admit();
            } else if (!random) {
                std::rotate(taken.begin(), taken.end() - 1, taken.end());
                if (!admit() && !is_cooperative) sched_yield();
            }
        }
        if (!random && seats.size() > 1) seats.resize(1);
    }

    /* True if the block has more to do. */
    bool take_turn(Seat &seat) {
        if (seat.block.grid_round > round) return true;
        shared_restore(seat.shared);
        if (observer) observer->block_resumed(seat.index);
        Block::State state = seat.block.run();
        if (observer) observer->block_left();
        bool goes_on = state == Block::State::paused || state == Block::State::at_grid_barrier;
        if (goes_on) shared_save(seat.shared);
        if (is_cooperative && state != Block::State::failed) count_for_the_barrier(state);
        if (state == Block::State::failed && error.exchange(seat.block.error) == cudaSuccess &&
            seat.block.reason)
            report_fault("kernel %s stopped in block (%u, %u, %u): %s.", kernel.name, blockIdx.x,
                         blockIdx.y, blockIdx.z, seat.block.reason);
        return goes_on;
    }

    void count_for_the_barrier(Block::State state) {
        waiting += state == Block::State::at_grid_barrier;
        ended += state == Block::State::finished;
        if (waiting == blocks) round++, waiting = 0;
        if (!waiting || waiting + ended < blocks) return;
        error = cudaErrorLaunchFailure;
        report_fault("kernel %s stopped: deadlock: some blocks end without the grid's sync() that "
                     "the others wait at.",
                     kernel.name);
    }

    const Kernel &kernel;
    const Launch &launch;
    size_t shared_bytes, blocks;
    std::mt19937_64 *random;
    std::atomic<size_t> next_block{0};
    size_t round = 0, waiting = 0, ended = 0; /* for the grid's barrier */
};

std::mt19937_64 *schedule() {
    static unsigned long long seed;
    static const bool shuffled = setting("CUEMU_SHUFFLE", &seed);
    static std::mt19937_64 random(seed);
    return shuffled ? &random : nullptr;
}

} // namespace

bool is_cooperative_launch() { return is_cooperative; }

cudaError_t run_blocks(const Kernel &kernel, const Launch &launch, size_t shared_limit) {
    Grid grid(kernel, launch, shared_limit, schedule());
    grid.run();
    return grid.error;
}

} // namespace cuemu
