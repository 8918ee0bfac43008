/* The runtime's calls on streams and events. */
#include <algorithm>
#include <memory>
#include <utility>

#include "capturer.h"
#include "handles.h"
#include "observer.h"
#include "work.h"

using namespace cuemu;

struct CUevent_st {
    bool is_timed;
    Moment moment = {}, last_polled = {};
    std::shared_ptr<Time> when =
        {}; /* null until it is recorded; the queue may outlive the event */
};

namespace {

constexpr int GREATEST_PRIORITY = -5;

/* A host that has been busy or asleep for this long finds the device idle. */
constexpr std::chrono::milliseconds LONG_ABSENCE(200);

using Streams = Handles<CUstream_st>;
using Events = Handles<CUevent_st>;

cudaError_t require_event(cudaEvent_t event) {
    return require(Events::all().has(event), cudaErrorInvalidResourceHandle);
}

/* "Not ready" is an answer and no failure, so cudaGetLastError does not repeat it. */
cudaError_t look_at(const Moment &moment) {
    bool is_ready =
        moment.has_passed() || std::chrono::steady_clock::now() - last_issue_time() > LONG_ABSENCE;
    return is_ready ? wait_for(moment) : cudaErrorNotReady;
}

/* Work is unfinished the first time that the host asks about it, and finished the second. */
cudaError_t poll(const Moment &moment, Moment &last_polled) {
    return std::exchange(last_polled, moment).last_by_stream == moment.last_by_stream
               ? wait_for(moment)
               : look_at(moment);
}

/* The host may be waiting for the function itself, so it cannot be left in the queue. The checker
 * does not follow the host's own locks, and so must take it that the host does wait. */
cudaError_t prepare_host_function(const char *call, cudaStream_t stream) {
    return issue({Work::Kind::other, call}, stream, observer ? Pace::host_waits : Pace::at_once,
                 [] {});
}

} // namespace

bool cuemu::is_stream(cudaStream_t stream) {
    return !stream || stream == cudaStreamLegacy || stream == cudaStreamPerThread ||
           Streams::all().has(stream);
}

cudaError_t cuemu::require_stream(cudaStream_t stream) {
    return require(is_stream(stream), cudaErrorInvalidResourceHandle);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, 0); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return Streams::all().destroy(stream); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    if (cudaError_t error = require(flags <= cudaStreamNonBlocking)) return error;
    return Streams::all().create(stream, new_stream(flags == cudaStreamDefault));
}

/* A priority promises no order, on a card either. So it is only remembered. */
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    if (cudaError_t error = cudaStreamCreateWithFlags(stream, flags)) return error;
    (*stream)->priority = std::clamp(priority, GREATEST_PRIORITY, 0);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = GREATEST_PRIORITY;
    return sticky_error();
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    if (cudaError_t error = require_stream(stream)) return error;
    return give(flags, stream_of(stream).is_blocking ? cudaStreamDefault : cudaStreamNonBlocking);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    if (cudaError_t error = require_stream(stream)) return error;
    return give(priority, stream_of(stream).priority);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    if (cudaError_t error = require_stream(stream)) return error;
    if (cudaError_t error = refuse_during_capture(Capturer::WAIT_FOR_STREAM, stream)) return error;
    return wait_for(end_of(stream));
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    if (cudaError_t error = require_stream(stream)) return error;
    if (cudaError_t error = refuse_during_capture(Capturer::WAIT_FOR_STREAM, stream)) return error;
    return poll(end_of(stream), stream_of(stream).last_polled);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    if (cudaError_t error = require_stream(stream)) return error;
    if (cudaError_t error = require_event(event)) return error;
    if (cudaError_t error = require(flags <= 1)) return error;
    if (capturer && capturer->has_event(event)) return capturer->wait_for_event(stream, event);
    hold_until(stream, event->moment);
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    if (cudaError_t error = require_stream(stream)) return error;
    if (!function) return fail(cudaErrorInvalidValue);
    if (is_captured(stream))
        return capturer->add(stream, cudaGraphNodeTypeHost, [=](cudaStream_t later) {
            return cudaLaunchHostFunc(later, function, data);
        });
    prepare_host_function("cudaLaunchHostFunc", stream);
    if (!kernel_has_failed()) function(data);
    return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void *data,
                                  unsigned flags) {
    if (!is_stream(stream)) return fail(cudaErrorInvalidResourceHandle);
    if (!function || flags) return fail(cudaErrorInvalidValue);
    if (cudaError_t error = refuse_during_capture(Capturer::WAIT_FOR_STREAM, stream)) return error;
    prepare_host_function("cudaStreamAddCallback", stream);
    function(stream, sticky_error(), data);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    if (capturer) capturer->forget_event(event);
    return Events::all().destroy(event);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    if (cudaError_t error = require(flags < 2 * cudaEventInterprocess)) return error;
    return Events::all().create(event, {!(flags & cudaEventDisableTiming)});
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    if (cudaError_t error = require_event(event)) return error;
    if (cudaError_t error = require_stream(stream)) return error;
    if (capturer && capturer->record_event(event, stream)) return cudaSuccess;
    event->when = std::make_shared<Time>(std::chrono::steady_clock::now());
    event->moment = {};
    if (start_of_next(stream).has_passed()) return cudaSuccess;
    issue({Work::Kind::other, "cudaEventRecord"}, stream, Pace::queued,
          [when = event->when] { *when = device_time(); });
    event->moment = end_of(stream);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    if (cudaError_t error = require_event(event)) return error;
    return wait_for(event->moment);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    if (cudaError_t error = require_event(event)) return error;
    return poll(event->moment, event->last_polled);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    if (cudaError_t error = require(ms)) return error;
    for (cudaEvent_t event : {start, stop})
        if (!Events::all().has(event) || !event->is_timed || !event->when)
            return fail(cudaErrorInvalidResourceHandle);
    Moment both = start->moment;
    both.add(stop->moment);
    cudaError_t error = look_at(both);
    if (error == cudaErrorNotReady && observer) observer->event_read_early();
    if (!error) *ms = std::chrono::duration<float, std::milli>(*stop->when - *start->when).count();
    return error;
}
