/* Stream capture. Other streams join one by waiting for an event that was recorded in it. */
#include <algorithm>
#include <thread>

#include "../work.h"
#include "graph.h"

using namespace cuemu;

namespace {

struct Capture {
    CUstream_st *origin;
    cudaStreamCaptureMode mode;
    std::thread::id thread = std::this_thread::get_id();
    Nodes nodes = {};
    bool is_spoilt = false;
};

/* Where a stream or an event stands in a capture: just after these nodes. */
struct Place {
    std::shared_ptr<Capture> capture;
    std::set<size_t> after;
};

cudaError_t spoil(Capture &capture, cudaError_t error) {
    capture.is_spoilt = true;
    return fail(error);
}

template <class Key> void forget(std::map<Key, Place> &places, const Capture *capture) {
    for (auto entry = places.begin(); entry != places.end();)
        entry = entry->second.capture.get() == capture ? places.erase(entry) : ++entry;
}

class Captures final : public Capturer {
public:
    cudaError_t begin(cudaStream_t stream, cudaStreamCaptureMode mode) {
        Hold hold(lock);
        if (stream_of(stream).number == 0) return fail(cudaErrorStreamCaptureUnsupported);
        if (find(stream)) return fail(cudaErrorIllegalState);
        streams[&stream_of(stream)] = {std::make_shared<Capture>(Capture{&stream_of(stream), mode}),
                                       {}};
        capturer = this;
        return cudaSuccess;
    }

    cudaError_t end(cudaStream_t stream, Nodes *nodes) {
        Hold hold(lock);
        if (!find(stream)) return fail(cudaErrorIllegalState);
        Place last = *find(stream);
        if (last.capture->origin != &stream_of(stream))
            return spoil(*last.capture, cudaErrorStreamCaptureUnmatched);
        forget(streams, last.capture.get());
        forget(events, last.capture.get());
        if (last.capture->is_spoilt) return fail(cudaErrorStreamCaptureInvalidated);
        *nodes = std::move(last.capture->nodes);
        for (const Node &node : *nodes) last.after.insert(node.after.begin(), node.after.end());
        return last.after.size() == nodes->size() ? cudaSuccess
                                                  : fail(cudaErrorStreamCaptureUnjoined);
    }

    cudaStreamCaptureStatus status(cudaStream_t stream) {
        Hold hold(lock);
        const Place *place = find(stream);
        return !place                      ? cudaStreamCaptureStatusNone
               : place->capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                           : cudaStreamCaptureStatusActive;
    }

    bool has_stream(cudaStream_t stream) override {
        return status(stream) != cudaStreamCaptureStatusNone;
    }

    cudaError_t add(cudaStream_t stream, cudaGraphNodeType type, Replay replay) override {
        Hold hold(lock);
        Place &place = *find(stream);
        if (place.capture->is_spoilt) return fail(cudaErrorStreamCaptureInvalidated);
        place.capture->nodes.push_back(
            {type, std::move(replay), {place.after.begin(), place.after.end()}});
        place.after = {place.capture->nodes.size() - 1};
        return cudaSuccess;
    }

    cudaError_t refuse(Act act, cudaStream_t stream) override {
        Hold hold(lock);
        for (auto &[captured, place] : streams) {
            Capture &capture = *place.capture;
            bool is_guarded = capture.mode == cudaStreamCaptureModeGlobal ||
                              (capture.mode == cudaStreamCaptureModeThreadLocal &&
                               capture.thread == std::this_thread::get_id());
            if (act == WAIT_FOR_DEVICE ||
                (act == ALLOCATE ? is_guarded : captured == &stream_of(stream)))
                return spoil(capture, cudaErrorStreamCaptureUnsupported);
            if (act != ALLOCATE && stream_of(stream).number == 0 && captured->is_blocking)
                return spoil(capture, cudaErrorStreamCaptureImplicit);
        }
        return cudaSuccess;
    }

    bool record_event(cudaEvent_t event, cudaStream_t stream) override {
        Hold hold(lock);
        const Place *place = find(stream);
        if (place) events[event] = *place;
        else events.erase(event);
        return place != nullptr;
    }

    bool has_event(cudaEvent_t event) override {
        Hold hold(lock);
        return events.count(event) != 0;
    }

    void forget_event(cudaEvent_t event) override {
        Hold hold(lock);
        events.erase(event);
    }

    cudaError_t wait_for_event(cudaStream_t stream, cudaEvent_t event) override {
        Hold hold(lock);
        const Place &awaited = events.at(event);
        if (stream_of(stream).number == 0)
            return spoil(*awaited.capture, cudaErrorStreamCaptureImplicit);
        Place &place = streams.try_emplace(&stream_of(stream), awaited).first->second;
        if (place.capture != awaited.capture)
            return spoil(*place.capture, cudaErrorStreamCaptureMerge);
        place.after.insert(awaited.after.begin(), awaited.after.end());
        return cudaSuccess;
    }

private:
    using Hold = std::lock_guard<std::mutex>;

    Place *find(cudaStream_t stream) {
        auto found = streams.find(&stream_of(stream));
        return found == streams.end() ? nullptr : &found->second;
    }

    std::mutex lock;
    std::map<CUstream_st *, Place> streams;
    std::map<cudaEvent_t, Place> events;
};

Captures &captures() {
    static Captures *only = new Captures; /* outlives the program's static destructors */
    return *only;
}

} // namespace

cudaError_t cuemu::capture_node(const Replay &call, Node *node) {
    cudaStream_t stream;
    if (cudaError_t error = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)) return error;
    Nodes nodes;
    captures().begin(stream, cudaStreamCaptureModeRelaxed);
    cudaError_t error = call(stream);
    captures().end(stream, &nodes);
    cudaStreamDestroy(stream);
    if (!error) *node = nodes.empty() ? Node{cudaGraphNodeTypeEmpty, {}, {}} : nodes[0];
    return error;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    if (cudaError_t error = require_stream(stream)) return error;
    if (cudaError_t error = require((unsigned)mode <= cudaStreamCaptureModeRelaxed)) return error;
    return captures().begin(stream, mode);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    if (cudaError_t error = require_stream(stream)) return error;
    if (graph) *graph = nullptr;
    Nodes nodes;
    if (cudaError_t error = captures().end(stream, &nodes)) return error;
    return Graphs::all().create(graph, {nodes});
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
    if (cudaError_t error = require_stream(stream)) return error;
    return give(status, captures().status(stream));
}
