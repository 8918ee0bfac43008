/* How far the device has got, for telling someone who waits. */
#pragma once

#include <atomic>
#include <cstddef>

namespace cuemu {

struct Progress {
    std::atomic<size_t> launches_issued, launches_begun;
    std::atomic<size_t> blocks; /* of the launch that runs; 0 between launches */
    std::atomic<size_t> blocks_done;
};
extern Progress progress;

/* From the next launch on, a long run reports on stderr. */
void report_progress();
void note_launch_begins(size_t blocks);
void note_launch_ends();

} // namespace cuemu
