/* A launch as the host sees it: its configuration, its place in a stream, and its errors. */
#include <algorithm>
#include <map>
#include <mutex>
#include <unwind.h>

#include "../checker/embedding.h"
#include "allocations.h"

namespace cuemu {
namespace {

thread_local Launch *pending_launch;

std::mutex device_lock; /* one launch at a time; also guards dynamic_limits() */
bool (*watcher)(const cuemu_launch *);

std::map<const void *, size_t> &dynamic_limits() {
    static std::map<const void *, size_t> limits;
    return limits;
}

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
    return is_stream(launch.stream) ? sticky_error() : cudaErrorInvalidResourceHandle;
}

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
    /* The caller is the kernel function, whose address is what cudaFuncSetAttribute was given. */
    auto limit = dynamic_limits().end();
    if (!dynamic_limits().empty())
        limit = dynamic_limits().find(_Unwind_FindEnclosingFunction(__builtin_return_address(0)));
    bool opted_in = limit != dynamic_limits().end();
    cudaError_t refusal =
        fail(check_configuration(kernel, *pending_launch, opted_in ? limit->second : SHARED_BYTES));
    if (watcher && !show_to_watcher(kernel, *pending_launch, refusal)) return;
    if (observer && !observer->launch_begins(kernel, *pending_launch, refusal)) return;
    if (refusal) return;

    running_kernel = kernel.name;
    cudaError_t error =
        run_blocks(kernel, *pending_launch, opted_in ? SHARED_BYTES_OPT_IN : SHARED_BYTES);
    running_kernel = nullptr;
    gather_device_output();
    if (observer) error = observer->launch_ended(error);
    /* A GPU would have refused too much shared memory at the launch, and stayed usable. */
    if (error == cudaErrorInvalidValue) fail(error);
    else if (error != cudaSuccess) set_sticky_error(error);
    if (Overrun overrun; !observer && find_overrun(&overrun)) {
        report_fault("kernel %s wrote %s an array of %zu bytes. Is a bounds check missing?",
                     kernel.name, overrun.past_end ? "past the end of" : "before the start of",
                     overrun.allocation_bytes);
        set_sticky_error(cudaErrorIllegalAddress);
    }
}

} // namespace cuemu

void cuemu_watch_launches(bool (*watch)(const cuemu_launch *)) { cuemu::watcher = watch; }

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    using namespace cuemu;
    if (!kernel) return fail(cudaErrorInvalidDeviceFunction);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    if (value < 0 || (size_t)value > SHARED_BYTES_OPT_IN) return fail(cudaErrorInvalidValue);
    std::lock_guard<std::mutex> hold(device_lock);
    dynamic_limits()[kernel] = (size_t)value;
    return cudaSuccess;
}
