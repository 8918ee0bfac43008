#include "timing.h"

#include <cstring>
#include <ctime>
#include <map>
#include <mutex>
#include <omp.h>
#include <sys/time.h>

#include "../runtime/format.h"
#include "accesses.h"
#include "findings.h"

namespace cuemu {
namespace {

struct Issued {
    Work work;
    const Site *site;
};

struct Stopwatch {
    std::mutex lock;
    bool has_started = false;
    std::map<unsigned, Issued> last_by_stream; /* since the clock was last read */
};

Stopwatch &stopwatch() {
    static Stopwatch *only = new Stopwatch;
    return *only;
}

void note_clock_reading() {
    if (is_in_kernel() || !modes.sanitize) return;
    std::map<unsigned, Issued> timed;
    {
        std::lock_guard<std::mutex> hold(stopwatch().lock);
        stopwatch().has_started = true;
        timed.swap(stopwatch().last_by_stream);
    }
    for (const auto &[stream, issued] : timed) {
        if (is_finished(issued.work.id)) continue;
        bool is_launch = issued.work.kind == Work::Kind::launch;
        return add_finding(
            {Cause::early_clock,
             formatted("the clock is read while %s has not been waited for",
                       is_launch ? "a launch" : issued.work.name),
             "",
             "The host goes on at once, so this times only the call. Put cudaDeviceSynchronize() "
             "before each reading of the\n"
             "clock, or time with cudaEventRecord.",
             {mention_here("the clock is read", users_site()),
              {formatted("%s%s", is_launch ? "launch of " : "", issued.work.name), issued.site}}});
    }
}

} // namespace

void note_timed_work(const Work &work, const Site *site) {
    std::lock_guard<std::mutex> hold(stopwatch().lock);
    if (stopwatch().has_started && (work.kind == Work::Kind::launch ||
                                    (work.kind == Work::Kind::copy && strstr(work.name, "Async"))))
        stopwatch().last_by_stream.insert_or_assign(work.id.stream, Issued{work, site});
}

void report_early_event() {
    add_finding({Cause::early_clock,
                 "an event's time is asked for before the device has reached it",
                 "",
                 "The call returns cudaErrorNotReady, and sets no time. Call cudaEventSynchronize "
                 "on the later event first.",
                 {mention_here("cudaEventElapsedTime", users_site())}});
}

} // namespace cuemu

/* include/cuemu/redirect.h sends a program's calls here. */
#define CLOCK(name, parameters, call)                                                              \
    auto checked_##name parameters->decltype(call) __asm__("cuemu_" #name);                        \
    auto checked_##name parameters->decltype(call) {                                               \
        cuemu::note_clock_reading();                                                               \
        return call;                                                                               \
    }
CLOCK(clock, (), clock())
CLOCK(clock_gettime, (clockid_t which, timespec *time), clock_gettime(which, time))
CLOCK(gettimeofday, (timeval * time, void *zone), gettimeofday(time, zone))
CLOCK(timespec_get, (timespec * time, int base), timespec_get(time, base))
CLOCK(omp_get_wtime, (), omp_get_wtime())
CLOCK(steady_now, (), std::chrono::steady_clock::now())
CLOCK(system_now, (), std::chrono::system_clock::now())
