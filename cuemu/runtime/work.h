/* The device's work, and the order that CUDA promises for it.
 *
 * Every launch, copy and fill passes through issue(). A plain run queues it until the host waits,
 * so a program that forgets to wait sees what it would see on a card. Under the checker it runs at
 * once, and the checker compares it with whatever it is not sure to come after. */
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>

#include "runtime.h"

namespace cuemu {

/* Streams are numbered as they are made, after the default stream's 0. Work is numbered from 1. */
struct WorkId {
    unsigned stream;
    uint64_t number;
};

/* Whether the host has waited for it. */
bool is_finished(WorkId work);

/* A point in the device's progress: the work that is sure to be done by then. */
class Moment {
public:
    bool includes(WorkId work) const;
    bool has_passed() const;
    void add(WorkId work);
    void add(const Moment &other);

    std::map<unsigned, uint64_t> last_by_stream;
};

struct Work {
    enum class Kind { launch, copy, fill, other } kind;
    const char *name;           /* of the kernel, or of the call */
    const void *site = nullptr; /* of a launch: the instruction that made it */
    WorkId id = {};
    Moment after = {};
    bool host_waits = false;
};

enum class Pace {
    queued,
    at_once,   /* it needs something of the host's now, but the host may not count on its end */
    host_waits /* for it, and so for all that it comes after */
};

/* The stream must be valid. Returns the error of a kernel that is known to have failed. */
cudaError_t issue(Work work, cudaStream_t stream, Pace pace, std::function<void()> action);

/* What new work in the stream would come after, and what waiting for the stream waits for. */
Moment start_of_next(cudaStream_t stream);
Moment end_of(cudaStream_t stream);
void hold_until(cudaStream_t stream, const Moment &moment);

/* These show what kernels have printed, too. */
cudaError_t wait_for(const Moment &moment);
cudaError_t wait_for_device();

/* Runs what is queued, as a card would have by now, though the host has not waited for it. */
void catch_up();

/* From now on nothing is left in the queue. */
void run_work_at_once();

using Time = std::chrono::steady_clock::time_point;

/* For queued work: the time that it would be if the device had begun each piece when it could. */
Time device_time();
Time last_issue_time();

} // namespace cuemu

struct CUstream_st {
    unsigned number;
    bool is_blocking; /* it takes turns with the default stream */
    cuemu::Moment tail = {};
    cuemu::Moment last_polled = {};
    int priority = 0;
};

namespace cuemu {

CUstream_st new_stream(bool is_blocking);
/* Also for the handles that name a default stream. */
CUstream_st &stream_of(cudaStream_t stream);

} // namespace cuemu
