#include "work.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <pthread.h>
#include <vector>

#include "capturer.h"
#include "observer.h"
#include "separation.h"

namespace cuemu {
namespace {

/* A card's queue is about as long. */
constexpr size_t MOST_QUEUED = 1024;

struct Queued {
    WorkId id;
    Time issued;
    std::function<void()> action;
};

struct Device {
    std::recursive_mutex lock;
    std::list<Queued> queue;
    std::vector<uint64_t> finished{0}; /* by stream */
    CUstream_st legacy{0, true};
    Moment everything, blocking_streams;
    uint64_t issued = 0;
    size_t most_queued = MOST_QUEUED;
    Time time, last_issue;
};

Device &device() {
    static Device *only = new Device; /* outlives the program's static destructors */
    return *only;
}

thread_local int holds;

struct Hold : std::lock_guard<std::recursive_mutex> {
    explicit Hold(std::recursive_mutex &lock) : lock_guard(lock) { holds++; }
    ~Hold() { holds--; }
};

thread_local bool is_running;

Time now() { return std::chrono::steady_clock::now(); }

/* In the order of issue, which is one that every stream agrees with. */
void run_until(const Moment &moment) {
    Device &d = device();
    for (auto next = d.queue.begin(); next != d.queue.end();) {
        if (!moment.includes(next->id)) {
            ++next;
            continue;
        }
        Queued work = std::move(*next);
        next = d.queue.erase(next);
        Time began = now();
        d.time = std::max(d.time, work.issued);
        is_running = true;
        if (!kernel_has_failed()) work.action();
        is_running = false;
        d.time += now() - began;
    }
    close_device_memory();
}

/* A kernel that nothing waited for can still crash or hang. It gets a thread of its own, since by
 * now the one that is ending has lost the storage that running a kernel takes. */
struct LastCatchUp {
    ~LastCatchUp() {
        pthread_t thread;
        auto run = [](void *unused) { return catch_up(), unused; };
        /* An exit from inside a call, as for want of memory, keeps the lock for good. */
        if (!is_running && !holds && pthread_create(&thread, nullptr, run, nullptr) == 0)
            pthread_join(thread, nullptr);
    }
};

} // namespace

Capturer *capturer;

bool is_finished(WorkId work) {
    Hold hold(device().lock);
    return work.number <= device().finished[work.stream];
}

bool Moment::includes(WorkId work) const {
    auto last = last_by_stream.find(work.stream);
    return (last != last_by_stream.end() && work.number <= last->second) || is_finished(work);
}

bool Moment::has_passed() const {
    return std::all_of(last_by_stream.begin(), last_by_stream.end(), [](const auto &last) {
        return is_finished({last.first, last.second});
    });
}

void Moment::add(WorkId work) {
    uint64_t &last = last_by_stream[work.stream];
    last = std::max(last, work.number);
}

void Moment::add(const Moment &other) {
    for (auto [stream, number] : other.last_by_stream) add({stream, number});
    /* A program may make streams without end, so what is over is forgotten. */
    for (auto last = last_by_stream.begin(); last != last_by_stream.end();)
        last = is_finished({last->first, last->second}) ? last_by_stream.erase(last) : ++last;
}

CUstream_st new_stream(bool is_blocking) {
    Hold hold(device().lock);
    device().finished.push_back(0);
    return {(unsigned)device().finished.size() - 1, is_blocking};
}

CUstream_st &stream_of(cudaStream_t stream) {
    if (stream != cudaStreamPerThread)
        return stream && stream != cudaStreamLegacy ? *stream : device().legacy;
    static thread_local auto *own = new CUstream_st(new_stream(true));
    return *own;
}

Moment end_of(cudaStream_t stream) {
    Hold hold(device().lock);
    Moment end = stream_of(stream).tail;
    if (stream_of(stream).number == 0) end.add(device().blocking_streams);
    return end;
}

Moment start_of_next(cudaStream_t stream) {
    Hold hold(device().lock);
    Moment start = end_of(stream);
    if (stream_of(stream).is_blocking) start.add(device().legacy.tail);
    return start;
}

void hold_until(cudaStream_t stream, const Moment &moment) {
    Hold hold(device().lock);
    stream_of(stream).tail.add(moment);
    if (stream_of(stream).is_blocking) device().blocking_streams.add(moment);
}

cudaError_t issue(Work work, cudaStream_t stream, Pace pace, std::function<void()> action) {
    Device &d = device();
    Hold hold(d.lock);
    if (cudaError_t error = sticky_error()) return error;
    if (is_captured(stream))
        return capturer->add(
            stream,
            work.kind == Work::Kind::copy   ? cudaGraphNodeTypeMemcpy
            : work.kind == Work::Kind::fill ? cudaGraphNodeTypeMemset
                                            : cudaGraphNodeTypeKernel,
            [=](cudaStream_t later) { return issue(work, later, Pace::queued, action); });
    if (cudaError_t error = refuse_during_capture(Capturer::WORK, stream)) return error;
    work.id = {stream_of(stream).number, ++d.issued};
    work.host_waits = pace == Pace::host_waits;
    Moment done = work.after = start_of_next(stream);
    done.add(work.id);
    hold_until(stream, done);
    d.everything.add(done);
    d.queue.push_back({work.id, now(), std::move(action)});
    if (observer) observer->work_begins(work);
    if (observer || pace != Pace::queued || d.queue.size() > d.most_queued) run_until(done);
    else [[maybe_unused]] static thread_local LastCatchUp at_the_end;
    d.last_issue = now();
    return work.host_waits ? wait_for(done) : cudaSuccess;
}

cudaError_t wait_for(const Moment &moment) {
    Hold hold(device().lock);
    run_until(moment);
    for (auto [stream, number] : moment.last_by_stream)
        device().finished[stream] = std::max(device().finished[stream], number);
    if (observer) observer->host_waited();
    show_device_output();
    return sticky_error();
}

cudaError_t wait_for_device() {
    Hold hold(device().lock);
    return wait_for(device().everything);
}

void catch_up() {
    Hold hold(device().lock);
    run_until(device().everything);
}

void run_work_at_once() {
    Hold hold(device().lock);
    device().most_queued = 0;
    catch_up();
}

Time device_time() { return device().time; }

Time last_issue_time() {
    Hold hold(device().lock);
    return device().last_issue;
}

} // namespace cuemu
