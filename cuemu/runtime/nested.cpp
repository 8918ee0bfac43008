#include "nested.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "../include/cuemu/nested.h"
#include "block.h"

namespace cuemu {
namespace {

struct Child {
    bool is_tail;
    size_t block;
    std::function<void()> action;
};

struct Family {
    std::mutex lock;
    std::vector<Child> children;
    std::map<std::tuple<size_t, unsigned, unsigned, unsigned>, cudaError_t> last_errors;
};

Family &family() {
    static Family *only = new Family;
    return *only;
}

/* Returns the running thread's last error, and replaces it unless `next` is null. */
cudaError_t last_error(const cudaError_t *next) {
    std::lock_guard<std::mutex> hold(family().lock);
    auto &errors = family().last_errors;
    auto own =
        errors.try_emplace({Block::running().number, threadIdx.x, threadIdx.y, threadIdx.z}).first;
    cudaError_t error = std::exchange(own->second, next ? *next : own->second);
    if (!own->second) errors.erase(own);
    return error;
}

/* One order serves every stream and every event, so one handle does too. */
template <class Handle> cudaError_t make(Handle *handle, bool has_needed_flag) {

    if (!has_needed_flag) return fail_in_kernel(cudaErrorInvalidValue);
    *handle = reinterpret_cast<Handle>(16);
    return cudaSuccess;
}

/* `from` is null for a fill. */
cudaError_t add_copy(void *to, const void *from, int byte, size_t bytes, cudaStream_t stream) {
    add_child(stream, [=] {
        if (observer) observer->copied(to, from, bytes);
        from ? memmove(to, from, bytes) : memset(to, byte, bytes);
    });
    return cudaSuccess;
}

} // namespace

void add_child(cudaStream_t stream, std::function<void()> action) {
    std::lock_guard<std::mutex> hold(family().lock);
    family().children.push_back(
        {stream == cudaStreamTailLaunch, Block::running().number, std::move(action)});
}

cudaError_t fail_in_kernel(cudaError_t error) { return last_error(&error), error; }

void run_children() {
    family().last_errors.clear();
    std::vector<Child> children = std::exchange(family().children, {});
    std::stable_sort(children.begin(), children.end(), [](const Child &a, const Child &b) {
        return std::tie(a.is_tail, a.block) < std::tie(b.is_tail, b.block);
    });
    for (const Child &child : children)
        if (!kernel_has_failed()) child.action();
}

cudaError_t nested_cudaGetLastError() {
    const cudaError_t none = cudaSuccess;
    return runs_a_kernel() ? last_error(&none) : ::cudaGetLastError();
}
cudaError_t nested_cudaPeekAtLastError() {
    return runs_a_kernel() ? last_error(nullptr) : ::cudaPeekAtLastError();
}

cudaError_t nested_cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return runs_a_kernel() ? make(stream, flags == cudaStreamNonBlocking)
                           : ::cudaStreamCreateWithFlags(stream, flags);
}
cudaError_t nested_cudaStreamDestroy(cudaStream_t stream) {
    return runs_a_kernel() ? cudaSuccess : ::cudaStreamDestroy(stream);
}
cudaError_t nested_cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return runs_a_kernel() ? cudaSuccess : ::cudaStreamWaitEvent(stream, event, flags);
}
cudaError_t nested_cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    return runs_a_kernel() ? make(event, flags == cudaEventDisableTiming)
                           : ::cudaEventCreateWithFlags(event, flags);
}
cudaError_t nested_cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return runs_a_kernel() ? cudaSuccess : ::cudaEventRecord(event, stream);
}
cudaError_t nested_cudaEventDestroy(cudaEvent_t event) {
    return runs_a_kernel() ? cudaSuccess : ::cudaEventDestroy(event);
}

cudaError_t nested_cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
    if (!runs_a_kernel()) return ::cudaMemcpyAsync(to, from, bytes, kind, stream);
    return kind < cudaMemcpyDeviceToDevice ? fail_in_kernel(cudaErrorInvalidMemcpyDirection)
                                           : add_copy(to, from, 0, bytes, stream);
}
cudaError_t nested_cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream) {
    return runs_a_kernel() ? add_copy(to, nullptr, byte, bytes, stream)
                           : ::cudaMemsetAsync(to, byte, bytes, stream);
}

} // namespace cuemu
