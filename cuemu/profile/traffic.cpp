#include "traffic.h"

#include <algorithm>
#include <cmath>

namespace cuemu {

void Traffic::first_touch(const Region &region, Line &by, bool is_write, uint64_t line,
                          unsigned sectors, double weight) {
    Flow &flow = flows[{region.start, is_write}];
    flow.array_bytes = (double)region.bytes;
    flow.lowest = std::min(flow.lowest, line);
    flow.highest = std::max(flow.highest, line);
    auto &page = flow.pages[2 * line / PAGE_PIECES];
    for (unsigned half = 0; half < 2; half++) {
        if (!(sectors >> 2 * half & 3)) continue;
        size_t at = (2 * line + half) % PAGE_PIECES;
        flow.distinct += !page[at];
        page[at] = true;
        flow.sampled++;
        flow.weighted += weight;
    }
    flow.by_line[&by] += weight;
}

void Traffic::scattered(const Region &region, Line &by, bool is_write, double sectors) {
    Flow &flow = flows[{region.start, is_write}];
    flow.scattered += sectors;
    flow.by_line[&by] += sectors;
}

/* Only a place that a second block uses too is likely to be used by those left out. */
void Traffic::atomic(Line &by, uint64_t line, uint32_t block, double passes, double weight) {
    Queue &queue = queues.try_emplace(line, Queue{block, 0, &by}).first->second;
    queue.passes += passes * (block == queue.first_block ? 1 : weight);
}

/* The more the sampled blocks overlap, the smaller is the whole from which they draw. */
double Traffic::Flow::bytes() const {
    double low = distinct, high = weighted;
    for (int round = 0; round < 50 && weighted > sampled && distinct < sampled; round++) {
        double whole = std::sqrt(low * high), uses = weighted / whole;
        double found = whole * (1 - std::pow(1 - sampled / weighted, uses));
        (found < distinct ? low : high) = whole;
    }
    /* The sample may have missed the ends, and a thread's trace may have been cut short. */
    double reach = is_cut ? array_bytes : 1.25 * CACHE_LINE * (double)(highest - lowest + 1);
    return std::min({PIECE * (weighted > sampled ? high : distinct), reach, array_bytes});
}

void Traffic::finish(const card_description &card, double times, Load &total) {
    std::map<uintptr_t, double> by_array;
    for (auto &[key, flow] : flows) {
        flow.is_cut = times > 1;
        flow.weighted *= times;
        flow.scattered *= times;
        footprint_bytes += flow.bytes();
        by_array[key.first] = std::min(by_array[key.first] + flow.bytes(), flow.array_bytes);
    }
    double held = 0, cache = card.cache_mib * 0x1p20;
    for (const auto &[start, bytes] : by_array) held += bytes;
    /* Data that fits is still there from the copy or the launch before. A pass through more finds
     * next to nothing, and random places find the share that fits. */
    miss_share = std::clamp(2 * held / cache - 1, 0.0, 1.0);
    double scattered_misses = std::max(0.0, 1 - cache / 2 / std::max(held, 1.0));
    for (const auto &[key, flow] : flows) {
        /* A sector that is written in part is first read. */
        double again = std::max(0.0, flow.scattered * scattered_misses) * (key.second ? 2 : 1);
        double ns = std::max(miss_share * flow.bytes() / card.memory_gb_s,
                             again / card.scattered_memory_g_s);
        memory_bytes += std::max(miss_share * flow.bytes(), again * PIECE);
        total[MEMORY] += ns;
        double all = 0;
        for (const auto &[line, share] : flow.by_line) all += share;
        for (const auto &[line, share] : flow.by_line) line->load[MEMORY] += ns * share / all;
    }
    auto longest = std::max_element(queues.begin(), queues.end(), [](auto &a, auto &b) {
        return a.second.passes < b.second.passes;
    });
    if (longest == queues.end()) return;
    total[ATOMICS] = times * longest->second.passes * card.atomic_ns;
    longest->second.line->load[ATOMICS] += total[ATOMICS];
}

} // namespace cuemu
