/* While a stream is captured, its work becomes the nodes of a graph and is not done. This is all
 * that the rest of the runtime knows of graphs/, which is linked only into programs that use it. */
#pragma once

#include <functional>

#include "../include/cuemu/graphs.h"
#include "runtime.h"

namespace cuemu {

/* Issues a node's work in the stream that it is given. */
using Replay = std::function<cudaError_t(cudaStream_t)>;

struct Capturer {
    enum Act { WORK, WAIT_FOR_STREAM, WAIT_FOR_DEVICE, ALLOCATE };

    virtual bool has_stream(cudaStream_t stream) = 0;
    virtual cudaError_t add(cudaStream_t stream, cudaGraphNodeType type, Replay replay) = 0;
    /* An act that cannot be captured fails, and spoils the capture. */
    virtual cudaError_t refuse(Act act, cudaStream_t stream) = 0;

    /* False if the stream is not captured. */
    virtual bool record_event(cudaEvent_t event, cudaStream_t stream) = 0;
    virtual bool has_event(cudaEvent_t event) = 0;
    virtual void forget_event(cudaEvent_t event) = 0;
    virtual cudaError_t wait_for_event(cudaStream_t stream, cudaEvent_t event) = 0;

protected:
    ~Capturer() = default;
};

extern Capturer *capturer; /* null until the first capture */

inline bool is_captured(cudaStream_t stream) { return capturer && capturer->has_stream(stream); }

inline cudaError_t refuse_during_capture(Capturer::Act act, cudaStream_t stream = nullptr) {
    return capturer ? capturer->refuse(act, stream) : cudaSuccess;
}

} // namespace cuemu
