/* A launch: checks its configuration, then deals its blocks out to workers. */
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <omp.h>
#include <sched.h>
#include <unwind.h>

#include "../checker/embedding.h"
#include "allocations.h"
#include "block.h"
#include "shared_memory.h"

namespace cuemu {
namespace {

/* Each stack takes two memory mappings, and Linux allows a process 65,530 by default. */
constexpr int MAX_WORKERS = 16;
constexpr size_t MAX_FIBERS = 16384, MAX_RESIDENT = 64, SHUFFLED_BLOCKS = 8;

thread_local Launch *pending_launch;

std::mutex device_lock; /* one launch at a time; also guards dynamic_limits() */
std::atomic<unsigned long> launches;

std::map<const void *, size_t> &dynamic_limits() {
    static std::map<const void *, size_t> limits;
    return limits;
}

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

    /* The checker and a shuffled schedule have one worker, so that a run repeats exactly. */
    void run() {
        int workers =
            blocks == 1 || random || observer ? 1 : std::min(omp_get_max_threads(), MAX_WORKERS);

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
        gridDim = launch.grid;
        blockDim = launch.block;
        shared_begin_launch(launch.dynamic_shared, shared_bytes);
        install_signal_stack();
        auto admit = [&] {
            if (taken.size() == most_resident || error != cudaSuccess || next_block >= blocks)
                return false;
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
        while (admit() && random) continue;
        while (!taken.empty() && error == cudaSuccess) {
            /* Favouring the newest blocks makes them overtake the ones they depend on. */
            size_t pick = random ? std::max((*random)() % taken.size(), (*random)() % taken.size())
                                 : taken.size() - 1;
            Seat *seat = taken[pick];
            if (!take_turn(*seat)) {
                taken.erase(taken.begin() + (ptrdiff_t)pick);
                vacant.push_back(seat);
                if (random || taken.empty()) admit();
            } else if (!random) {
                std::rotate(taken.begin(), taken.end() - 1, taken.end());
                if (!admit()) sched_yield();
            }
        }
        if (!random && seats.size() > 1) seats.resize(1);
    }

    /* True if the block has more to do. */
    bool take_turn(Seat &seat) {
        shared_restore(seat.shared);
        if (observer) observer->block_resumed(seat.index);
        Block::State state = seat.block.run();
        if (observer) observer->block_left();
        if (state == Block::State::paused) shared_save(seat.shared);
        if (state == Block::State::failed && error.exchange(seat.block.error) == cudaSuccess &&
            seat.block.reason)
            report_fault("kernel %s stopped in block (%u, %u, %u): %s.", kernel.name, blockIdx.x,
                         blockIdx.y, blockIdx.z, seat.block.reason);
        return state == Block::State::paused;
    }

    const Kernel &kernel;
    const Launch &launch;
    size_t shared_bytes, blocks;
    std::mt19937_64 *random;
    std::atomic<size_t> next_block{0};
};

bool within(dim3 size, unsigned x, unsigned y, unsigned z) {
    return size.x && size.y && size.z && size.x <= x && size.y <= y && size.z <= z;
}

cudaError_t check_configuration(const Kernel &kernel, const Launch &launch, size_t dynamic_limit) {
    size_t threads = volume(launch.block);
    if (!within(launch.grid, MAX_GRID_X, MAX_GRID_YZ, MAX_GRID_YZ) ||
        !within(launch.block, MAX_THREADS, MAX_THREADS, MAX_BLOCK_Z) || threads > MAX_THREADS)
        return cudaErrorInvalidConfiguration;
    if (threads > kernel.max_threads || launch.dynamic_shared > dynamic_limit)
        return cudaErrorInvalidValue;
    return is_stream(launch.stream) ? device_state() : cudaErrorInvalidResourceHandle;
}

std::mt19937_64 *schedule() {
    static unsigned long long seed;
    static const bool shuffled = setting("CUEMU_SHUFFLE", &seed);
    static std::mt19937_64 random(seed);
    return shuffled ? &random : nullptr;
}

} // namespace

const char *volatile running_kernel;
const char *kernel_name() { return running_kernel; }

Launch::Launch(dim3 grid_size, dim3 block_size, size_t shared_size, cudaStream_t on)
    : grid(grid_size), block(block_size), dynamic_shared(shared_size), stream(on),
      site(__builtin_return_address(0)), outer(pending_launch) {
    pending_launch = this;
}

Launch::~Launch() { pending_launch = outer; }

void run_grid(const Kernel &kernel) {
    if (!pending_launch) {
        report_fault("kernel %s was called without <<<blocks, threads>>>.", kernel.name);
        fail(cudaErrorMissingConfiguration);
        return;
    }
    std::lock_guard<std::mutex> hold(device_lock);
    launches++;
    /* The caller is the kernel function, whose address is what cudaFuncSetAttribute was given. */
    auto limit = dynamic_limits().end();
    if (!dynamic_limits().empty())
        limit = dynamic_limits().find(_Unwind_FindEnclosingFunction(__builtin_return_address(0)));
    bool opted_in = limit != dynamic_limits().end();
    cudaError_t refusal =
        fail(check_configuration(kernel, *pending_launch, opted_in ? limit->second : SHARED_BYTES));
    if (observer && !observer->launch_begins(kernel, *pending_launch, refusal)) return;
    if (refusal) return;

    Grid grid(kernel, *pending_launch, opted_in ? SHARED_BYTES_OPT_IN : SHARED_BYTES, schedule());
    running_kernel = kernel.name;
    grid.run();
    running_kernel = nullptr;
    gather_device_output();
    cudaError_t error = observer ? observer->launch_ended(grid.error) : grid.error.load();
    /* A GPU would have refused too much shared memory at the launch, and stayed usable. */
    if (error == cudaErrorInvalidValue) fail(error);
    else if (error != cudaSuccess) break_device(error);
    if (Overrun overrun; !observer && find_overrun(&overrun)) {
        report_fault("kernel %s wrote %s an array of %zu bytes. Is a bounds check missing?",
                     kernel.name, overrun.past_end ? "past the end of" : "before the start of",
                     overrun.allocation_bytes);
        break_device(cudaErrorIllegalAddress);
    }
}

} // namespace cuemu

unsigned long cuemu_launches(void) { return cuemu::launches; }

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    using namespace cuemu;
    if (!kernel) return fail(cudaErrorInvalidDeviceFunction);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    if (value < 0 || (size_t)value > SHARED_BYTES_OPT_IN) return fail(cudaErrorInvalidValue);
    std::lock_guard<std::mutex> hold(device_lock);
    dynamic_limits()[kernel] = (size_t)value;
    return cudaSuccess;
}
