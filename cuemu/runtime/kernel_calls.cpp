/* The runtime's calls that know a kernel only by its address. */
#include "../include/cuemu/kernel_calls.h"

#include <algorithm>
#include <utility>

#include "runtime.h"

using namespace cuemu;

namespace {

thread_local KernelFacts *question;

} // namespace

bool cuemu::is_asked() { return question != nullptr; }

void cuemu::tell(KernelFacts facts) { *std::exchange(question, nullptr) = facts; }

KernelFacts cuemu::facts_of(const void *kernel) {
    KernelFacts facts = {};
    question = &facts;
    if (kernel) reinterpret_cast<void (*)()>(const_cast<void *>(kernel))();
    question = nullptr;
    return facts;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
    KernelFacts facts = facts_of(kernel);
    if (!facts.call) return fail(cudaErrorInvalidDeviceFunction);
    cudaFuncAttributes known = {};
    known.maxThreadsPerBlock = (int)std::min(facts.max_threads, MAX_THREADS);
    known.ptxVersion = known.binaryVersion = 80;
    known.maxDynamicSharedSizeBytes = (int)dynamic_shared_limit(kernel);
    known.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    return give(attributes, known);
}

static cudaError_t call(const void *kernel, void **arguments) {
    KernelFacts facts = facts_of(kernel);
    if (!facts.call) return fail(cudaErrorInvalidDeviceFunction);
    if (cudaError_t error = require(arguments || !facts.parameters)) return error;
    cudaError_t earlier = swap_last_error(cudaSuccess);
    facts.call(kernel, arguments);
    return fail(swap_last_error(earlier));
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    Launch launch(grid, block, shared_bytes, stream);
    launch.site = __builtin_return_address(0);
    return call(kernel, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
    Launch launch(grid, block, shared_bytes, stream);
    launch.site = __builtin_return_address(0);
    launch.is_cooperative = true;
    if (is_possible_shape(launch) &&
        (volume(grid) > MAX_COOPERATING_BLOCKS || volume(grid) * volume(block) > MAX_FIBERS))
        return fail(cudaErrorCooperativeLaunchTooLarge);
    return call(kernel, arguments);
}
