/* A launch as the host sees it: its configuration, its place in a stream, and its errors. */
#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <unwind.h>

#include "../checker/embedding.h"
#include "capturer.h"
#include "nested.h"
#include "progress.h"
#include "separation.h"

namespace cuemu {
namespace {

thread_local Launch *pending_launch;

/* Whether this much fits beside a kernel's own shared memory shows only when it runs. A card says
 * so at the launch, so such a launch is not queued. */
constexpr size_t MUCH_SHARED = 8 << 10;

std::mutex launch_lock; /* one launch at a time; also guards dynamic_limits() */
bool (*watcher)(const cuemu_launch *);

std::map<const void *, size_t> &dynamic_limits() {
    static std::map<const void *, size_t> limits;
    return limits;
}

bool within(dim3 size, unsigned x, unsigned y, unsigned z) {
    return size.x && size.y && size.z && size.x <= x && size.y <= y && size.z <= z;
}

cudaError_t check_configuration(const Kernel &kernel, const Launch &launch, size_t dynamic_limit) {
    bool is_valid = is_possible_shape(launch) && volume(launch.block) <= kernel.max_threads &&
                    launch.dynamic_shared <= dynamic_limit;
    return is_valid ? require_stream(launch.stream) : fail(cudaErrorInvalidValue);
}

/* A launch as it waits in the queue, with its own copy of the parameters. */
struct QueuedLaunch {
    struct alignas(256) Piece {
        char bytes[256];
    };

    QueuedLaunch(const Kernel &original, const Launch &launch, size_t limit)
        : kernel(original), shape(launch), shared_limit(limit),
          parameters(original.body_bytes / sizeof(Piece) + 1) {
        kernel.body = memcpy(parameters.data(), original.body, original.body_bytes);
    }

    void run() const {
        running_kernel = kernel.name;
        note_launch_begins(volume(shape.grid));
        cudaError_t error = (observer ? run_blocks : run_and_inspect)(kernel, shape, shared_limit);
        note_launch_ends();
        running_kernel = nullptr;
        gather_device_output();
        if (observer) error = observer->launch_ended(error);
        /* A GPU would have refused too much shared memory at the launch, and stayed usable. */
        if (error == cudaErrorInvalidValue) fail(error);
        else if (error != cudaSuccess) set_sticky_error(error);
        run_children();
    }

    Kernel kernel;
    Launch shape;
    size_t shared_limit;
    std::vector<Piece> parameters;
};

bool show_to_watcher(const Kernel &kernel, const Launch &launch, cudaError_t refusal) {
    dim3 grid = launch.grid, block = launch.block;
    cuemu_launch seen = {"",
                         "",
                         launch.site,
                         {grid.x, grid.y, grid.z},
                         {block.x, block.y, block.z},
                         std::min(kernel.max_threads, MAX_THREADS),
                         refusal && !sticky_error(),
                         launch.dynamic_shared};
    snprintf(seen.kernel, sizeof seen.kernel, "%s", kernel.name);
    if (observer)
        snprintf(seen.place, sizeof seen.place, "%s",
                 observer->where(static_cast<const char *>(launch.site) - 1, nullptr));
    return watcher(&seen);
}

cudaError_t submit(const std::shared_ptr<QueuedLaunch> &queued, cudaStream_t stream,
                   cudaError_t refusal) {
    const Kernel &kernel = queued->kernel;
    const Launch &shape = queued->shape;
    if (watcher && !show_to_watcher(kernel, shape, refusal)) return refusal;
    if (observer && !observer->launch_begins(kernel, shape, refusal)) return refusal;
    if (refusal) return refusal;
    progress.launches_issued++;
    return issue({Work::Kind::launch, kernel.name, shape.site}, stream,
                 shape.dynamic_shared > MUCH_SHARED ? Pace::at_once : Pace::queued,
                 [queued] { queued->run(); });
}

void launch_from_kernel(const Kernel &kernel, const Launch &launch) {
    if (!is_possible_shape(launch) || volume(launch.block) > kernel.max_threads ||
        launch.dynamic_shared > SHARED_BYTES) {
        fail_in_kernel(cudaErrorInvalidConfiguration);
        return;
    }
    add_child(
        launch.stream, [child = std::make_shared<QueuedLaunch>(kernel, launch, SHARED_BYTES)] {
            if (watcher && !show_to_watcher(child->kernel, child->shape, cudaSuccess)) return;
            if (!observer || observer->launch_begins(child->kernel, child->shape, cudaSuccess))
                child->run();
        });
}

} // namespace

const char *volatile running_kernel;
const char *kernel_name() { return running_kernel; }

bool is_possible_shape(const Launch &launch) {
    return within(launch.grid, MAX_GRID_X, MAX_GRID_YZ, MAX_GRID_YZ) &&
           within(launch.block, MAX_THREADS, MAX_THREADS, MAX_BLOCK_Z) &&
           volume(launch.block) <= MAX_THREADS;
}

Launch::Launch(dim3 grid_size, dim3 block_size, size_t shared_size, cudaStream_t on)
    : grid(grid_size), block(block_size), dynamic_shared(shared_size), stream(on),
      site(__builtin_return_address(0)), outer(pending_launch) {
    pending_launch = this;
}

Launch::~Launch() {
    if (pending_launch == this) pending_launch = outer;
}

void run_grid(const Kernel &kernel) {
    if (!pending_launch) {
        report_fault("kernel %s was called without <<<blocks, threads>>>.", kernel.name);
        fail(cudaErrorMissingConfiguration);
        return;
    }
    if (runs_a_kernel()) return launch_from_kernel(kernel, *pending_launch);
    std::lock_guard<std::mutex> hold(launch_lock);
    /* The caller is the kernel function, whose address is what cudaFuncSetAttribute was given. */
    auto limit = dynamic_limits().end();
    if (!dynamic_limits().empty())
        limit = dynamic_limits().find(_Unwind_FindEnclosingFunction(__builtin_return_address(0)));
    bool opted_in = limit != dynamic_limits().end();
    cudaError_t refusal =
        check_configuration(kernel, *pending_launch, opted_in ? limit->second : SHARED_BYTES);
    auto queued = std::make_shared<QueuedLaunch>(kernel, *pending_launch,
                                                 opted_in ? SHARED_BYTES_OPT_IN : SHARED_BYTES);
    if (refusal || !is_captured(pending_launch->stream)) {
        submit(queued, pending_launch->stream, refusal);
        return;
    }
    if (observer) observer->launch_captured();
    capturer->add(pending_launch->stream, cudaGraphNodeTypeKernel, [queued](cudaStream_t stream) {
        std::lock_guard<std::mutex> hold_again(launch_lock);
        return submit(queued, stream, cudaSuccess);
    });
}

size_t dynamic_shared_limit(const void *kernel) {
    std::lock_guard<std::mutex> hold(launch_lock);
    auto limit = dynamic_limits().find(kernel);
    return limit == dynamic_limits().end() ? SHARED_BYTES : limit->second;
}

} // namespace cuemu

void cuemu_watch_launches(bool (*watch)(const cuemu_launch *)) { cuemu::watcher = watch; }

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    using namespace cuemu;
    if (cudaError_t error = require(kernel, cudaErrorInvalidDeviceFunction)) return error;
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
        return require(value >= cudaSharedmemCarveoutDefault &&
                       value <= cudaSharedmemCarveoutMaxShared);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize ||
        (size_t)value > SHARED_BYTES_OPT_IN)
        return fail(cudaErrorInvalidValue);
    std::lock_guard<std::mutex> hold(launch_lock);
    dynamic_limits()[kernel] = (size_t)value;
    return cudaSuccess;
}
