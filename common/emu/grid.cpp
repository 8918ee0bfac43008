/* A launch: checks its configuration, then deals its blocks out to workers. */
#include <atomic>
#include <cstdio>
#include <map>
#include <mutex>
#include <omp.h>
#include <unwind.h>

#include "block.h"
#include "shared_memory.h"

namespace cuemu {
namespace {

/* Each stack takes two memory mappings, and Linux allows a process 65,530 by default. */
constexpr int MAX_WORKERS = 16;
constexpr size_t SHUFFLED_BLOCKS = 8;

thread_local Launch *pending_launch;

std::mutex device_lock; /* one launch at a time; also guards dynamic_limits() */

std::map<const void *, size_t> &dynamic_limits() {
    static std::map<const void *, size_t> limits;
    return limits;
}

class Grid {
public:
    Grid(const Kernel &body, const Launch &configuration, size_t shared_limit)
        : kernel(body), launch(configuration), shared_bytes(shared_limit),
          blocks((size_t)launch.grid.x * launch.grid.y * launch.grid.z) {}

    /* Blocks start in increasing order, so one may wait for an earlier one, as scans do. */
    void run_in_parallel() {
        [[maybe_unused]] int workers =
            blocks == 1 ? 1 : std::min(omp_get_max_threads(), MAX_WORKERS);
#pragma omp parallel num_threads(workers)
        {
            static thread_local Block block;
            prepare_worker();
            while (start_next(block, nullptr)) {
                shared_begin_block();
                if (block.run() == Block::State::failed) report(block);
            }
        }
    }

    /* One host thread takes random turns among several unfinished blocks. */
    void run_shuffled(std::mt19937_64 &random) {
        struct Seat {
            Block block;
            std::vector<char> shared;
        };
        static thread_local std::vector<Seat> seats(SHUFFLED_BLOCKS);
        prepare_worker();
        std::vector<Seat *> taken;
        for (Seat &seat : seats) {
            seat.shared.clear();
            if (start_next(seat.block, &random)) taken.push_back(&seat);
        }
        while (!taken.empty() && error == cudaSuccess) {
            /* Favouring the newest blocks makes them overtake the ones they depend on. */
            size_t pick = std::max(random() % taken.size(), random() % taken.size());
            Seat *seat = taken[pick];
            shared_restore(seat->shared);
            Block::State state = seat->block.run();
            if (state == Block::State::paused) {
                shared_save(seat->shared);
                continue;
            }
            if (state == Block::State::failed) report(seat->block);
            taken.erase(taken.begin() + (ptrdiff_t)pick);
            seat->shared.clear();
            if (start_next(seat->block, &random)) taken.push_back(seat);
        }
    }

    std::atomic<cudaError_t> error{cudaSuccess};

private:
    void prepare_worker() const {
        gridDim = launch.grid;
        blockDim = launch.block;
        shared_begin_launch(launch.dynamic_shared, shared_bytes);
    }

    bool start_next(Block &block, std::mt19937_64 *random) {
        size_t n = next_block++, columns = launch.grid.x, rows = launch.grid.y;
        if (n >= blocks || error != cudaSuccess) return false;
        uint3 index = {unsigned(n % columns), unsigned(n / columns % rows),
                       unsigned(n / columns / rows)};
        block.start(kernel, index, random);
        return true;
    }

    void report(const Block &block) {
        if (error.exchange(block.error) != cudaSuccess) return;
        fprintf(stderr, "emulator: kernel %s stopped in block (%u, %u, %u): %s.\n", kernel.name,
                block.position.x, block.position.y, block.position.z, block.reason);
    }

    const Kernel &kernel;
    const Launch &launch;
    size_t shared_bytes, blocks;
    std::atomic<size_t> next_block{0};
};

bool within(dim3 size, unsigned x, unsigned y, unsigned z) {
    return size.x && size.y && size.z && size.x <= x && size.y <= y && size.z <= z;
}

cudaError_t check_configuration(const Kernel &kernel, const Launch &launch, size_t dynamic_limit) {
    unsigned threads = launch.block.x * launch.block.y * launch.block.z;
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

Launch::Launch(dim3 grid_size, dim3 block_size, size_t shared_size, cudaStream_t on)
    : grid(grid_size), block(block_size), dynamic_shared(shared_size), stream(on),
      outer(pending_launch) {
    pending_launch = this;
}

Launch::~Launch() { pending_launch = outer; }

void run_grid(const Kernel &kernel) {
    if (!pending_launch) {
        fail(cudaErrorMissingConfiguration);
        return;
    }
    std::lock_guard<std::mutex> hold(device_lock);
    /* The caller is the kernel function, whose address is what cudaFuncSetAttribute was given. */
    auto limit = dynamic_limits().end();
    if (!dynamic_limits().empty())
        limit = dynamic_limits().find(_Unwind_FindEnclosingFunction(__builtin_return_address(0)));
    bool opted_in = limit != dynamic_limits().end();
    if (fail(check_configuration(kernel, *pending_launch, opted_in ? limit->second : SHARED_BYTES)))
        return;

    Grid grid(kernel, *pending_launch, opted_in ? SHARED_BYTES_OPT_IN : SHARED_BYTES);
    if (schedule()) grid.run_shuffled(*schedule());
    else grid.run_in_parallel();
    /* A GPU would have refused too much shared memory at the launch, and stayed usable. */
    if (grid.error == cudaErrorInvalidValue) fail(grid.error);
    else if (grid.error != cudaSuccess) break_device(grid.error);
    if (Overrun overrun; find_overrun(&overrun)) {
        fprintf(stderr,
                "emulator: kernel %s wrote %s an array of %zu bytes. Is a bounds check missing?\n",
                kernel.name, overrun.past_end ? "past the end of" : "before the start of",
                overrun.allocation_bytes);
        break_device(cudaErrorIllegalAddress);
    }
}

} // namespace cuemu

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    using namespace cuemu;
    if (!kernel) return fail(cudaErrorInvalidDeviceFunction);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    if (value < 0 || (size_t)value > SHARED_BYTES_OPT_IN) return fail(cudaErrorInvalidValue);
    std::lock_guard<std::mutex> hold(device_lock);
    dynamic_limits()[kernel] = (size_t)value;
    return cudaSuccess;
}
