/* Streams and events. Work runs when it is issued, which is one of the orders a GPU may choose. */
#include <chrono>
#include <mutex>
#include <set>

#include "runtime.h"

using namespace cuemu;

struct CUstream_st {};

struct CUevent_st {
    bool timed, recorded;
    std::chrono::steady_clock::time_point when;
};

namespace {

template <class T> class Handles {
public:
    static Handles &all() {
        static Handles *handles = new Handles; /* outlives the program's static destructors */
        return *handles;
    }

    cudaError_t create(T **handle, const T &value) {
        if (!handle) return fail(cudaErrorInvalidValue);
        std::lock_guard<std::mutex> hold(lock);
        *handle = *live.insert(new T(value)).first;
        return cudaSuccess;
    }

    cudaError_t destroy(T *handle) {
        std::lock_guard<std::mutex> hold(lock);
        if (!live.erase(handle)) return fail(cudaErrorInvalidResourceHandle);
        delete handle;
        return cudaSuccess;
    }

    bool has(T *handle) {
        std::lock_guard<std::mutex> hold(lock);
        return live.count(handle) != 0;
    }

private:
    std::mutex lock;
    std::set<T *> live;
};

using Streams = Handles<CUstream_st>;
using Events = Handles<CUevent_st>;

bool is_event(cudaEvent_t event) { return Events::all().has(event); }

cudaError_t require(bool handles_are_valid) {
    return handles_are_valid ? sticky_error() : fail(cudaErrorInvalidResourceHandle);
}

cudaError_t wait_if(bool handles_are_valid) {
    return handles_are_valid ? wait_for_device() : fail(cudaErrorInvalidResourceHandle);
}

} // namespace

bool cuemu::is_stream(cudaStream_t stream) { return !stream || Streams::all().has(stream); }

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return Streams::all().create(stream, {}); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return Streams::all().destroy(stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return wait_if(is_stream(stream)); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return wait_if(is_stream(stream)); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return flags > cudaStreamNonBlocking ? fail(cudaErrorInvalidValue) : cudaStreamCreate(stream);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int /*priority*/) {
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = 0;
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    if (cudaError_t error = wait_if(is_stream(stream))) return error;
    function(data);
    return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void *data,
                                  unsigned /*flags*/) {
    if (!is_stream(stream)) return fail(cudaErrorInvalidResourceHandle);
    function(stream, wait_for_device(), data);
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return require(is_stream(stream) && is_event(event));
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return Events::all().destroy(event); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_if(is_event(event)); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return wait_if(is_event(event)); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    return Events::all().create(event, {!(flags & cudaEventDisableTiming), false, {}});
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    if (cudaError_t error = require(is_event(event) && is_stream(stream))) return error;
    event->recorded = true;
    event->when = std::chrono::steady_clock::now();
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    if (!ms) return fail(cudaErrorInvalidValue);
    auto has_time = [](cudaEvent_t e) { return is_event(e) && e->timed && e->recorded; };
    if (cudaError_t error = require(has_time(start) && has_time(stop))) return error;
    *ms = std::chrono::duration<float, std::milli>(stop->when - start->when).count();
    return cudaSuccess;
}
