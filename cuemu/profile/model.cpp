#include "model.h"

#include <algorithm>
#include <cmath>

#include "figure.h"

namespace cuemu {
namespace {

/* The parts of a card work side by side, but not perfectly: two that are equally busy take a
 * quarter longer than one. */
constexpr double OVERLAP = 3;

struct Times {
    Load ns;
    double starts_ns; /* for handing out the blocks */

    Resource busiest(Resource first, Resource last) const {
        return Resource(std::max_element(&ns[first], &ns[last] + 1) - ns.data());
    }
};

Times times_of(const Demand &d) {
    const card_description &card = d.card;
    Times times = {d.total, d.blocks * card.block_start_ns};
    double on_each = std::ceil(d.blocks / card.multiprocessors);
    for (int r = ISSUE; r <= SHARED; r++)
        times.ns[r] = std::max(d.total[r] / d.blocks * on_each, d.heaviest[r]) / card.clock_ghz;
    double waves = std::ceil(on_each / d.resident_blocks());
    times.ns[WAITING] =
        std::max(d.total[WAITING] / d.blocks * waves, d.heaviest[WAITING]) / card.clock_ghz;
    return times;
}

void explain_memory(const Demand &d, Resource busiest, Estimate &e) {
    e.limit = Limit::memory;
    double used = d.useful_bytes / std::max(d.sector_bytes, 1.0);
    if (busiest == HOST_LINK) e.why = "it reaches across the bus into the host's pinned memory";
    else if (used < 0.6)
        e.why = formatted("its warps use %.0f%% of the bytes that they fetch or store", 100 * used);
    else if (busiest == MEMORY)
        e.why = formatted("it moves %s MB at up to %.0f GB/s",
                          figure(d.traffic.memory_bytes / 1e6).c_str(), d.card.memory_gb_s);
    else
        e.why = formatted("it asks the caches for %s MB, to use %s MB of data",
                          figure(d.sector_bytes / 1e6).c_str(),
                          figure(d.traffic.footprint_bytes / 1e6).c_str());
}

void explain_shared(const Demand &d, Estimate &e) {
    double share = d.conflict_cycles / d.total[SHARED];
    e.limit = d.shared_atomic_cycles > d.total[SHARED] / 2 ? Limit::atomics
              : share > 0.4                                ? Limit::conflicts
                                                           : Limit::shared;
    e.why = e.limit == Limit::atomics ? "its atomics take turns at shared memory"
            : e.limit == Limit::conflicts
                ? formatted("conflicts take %.0f%% of its turns at shared memory", 100 * share)
                : "shared memory is busy all the time";
}

void explain_arithmetic(const Demand &d, Resource busiest, Estimate &e) {
    double active = d.lane_instructions / std::max(d.instructions, 1.0);
    e.limit = active < 0.6 * LANES && d.instructions > 0 ? Limit::divergence : Limit::arithmetic;
    e.why = e.limit == Limit::divergence
                ? formatted("on average %.1f of a warp's 32 lanes are at work", active)
            : busiest == DOUBLES  ? "the units for doubles are busy all the time"
            : busiest == SPECIALS ? "the few units for roots, logarithms and conversions are busy"
                                  : formatted("its warps run about %s million instructions",
                                              figure(d.total[ISSUE] * 4 / 1e6).c_str());
}

/* True if the card is mostly empty, which then matters more than what the busy part does. */
bool explain_emptiness(const Demand &d, bool is_waiting, Estimate &e) {
    double places = d.card.multiprocessors * d.resident_blocks();
    if (d.blocks < (is_waiting ? 0.3 * places : 0.5 * d.card.multiprocessors)) {
        e.limit = Limit::few_blocks;
        e.why = formatted("it has %.0f block%s, and the card holds %.0f of them at once", d.blocks,
                          d.blocks == 1 ? "" : "s", places);
        return true;
    }
    double held = d.resident_blocks() * d.warps * LANES / d.card.threads_per_multiprocessor;
    if (!is_waiting || held > 0.55) return false;
    e.limit = Limit::occupancy;
    e.why = formatted("with %.0f warp%s and %.0f bytes of shared memory a block, the card holds "
                      "%.0f%% of the warps that it could",
                      d.warps, d.warps == 1 ? "" : "s", d.shared_bytes, 100 * held);
    return true;
}

void explain(const Demand &d, const Times &times, Estimate &e) {
    Resource busiest = times.busiest(ISSUE, WAITING);
    if (times.starts_ns > times.ns[busiest]) {
        e.limit = Limit::small_blocks;
        e.why = formatted("starting its %.0f blocks takes longer than their work", d.blocks);
    } else if ((busiest <= SHARED || busiest == WAITING) &&
               explain_emptiness(d, busiest == WAITING, e)) {
    } else if (busiest == WAITING) {
        e.limit = Limit::waiting;
        e.why = "each thread does little between its waits for memory and barriers";
    } else if (busiest == ATOMICS) {
        e.limit = Limit::atomics;
        e.why = formatted("about %s of them queue at one place in memory",
                          figure(d.total[ATOMICS] / d.card.atomic_ns).c_str());
    } else if (busiest == SHARED) {
        explain_shared(d, e);
    } else if (busiest >= L1) {
        explain_memory(d, busiest, e);
    } else {
        explain_arithmetic(d, busiest, e);
    }
}

/* Each resource has a share of the time, and each line a share of that resource. */
void share_out(double ms, const Load &weights, const std::vector<Line *> &lines) {
    Load sums = {};
    for (const Line *line : lines)
        for (int r = 0; r < RESOURCES; r++) sums[r] += line->load[r];
    double all = 0;
    for (int r = 0; r < RESOURCES; r++) all += sums[r] > 0 ? weights[r] : 0;
    for (Line *line : lines)
        for (int r = 0; r < RESOURCES; r++)
            if (sums[r] > 0) line->load[r] *= all > 0 ? ms * weights[r] / all / sums[r] : 0;
}

} // namespace

const char *name_of(Limit limit) {
#define CUEMU_TEXT(name, text) text,
    static const char *const names[] = {CUEMU_LIMITS(CUEMU_TEXT)};
#undef CUEMU_TEXT
    return names[(int)limit];
}

Estimate estimate_launch(const Demand &d, const std::vector<Line *> &lines) {
    Times times = times_of(d);
    const Load &ns = times.ns;
    /* L1 and shared memory are one unit, and every instruction passes the schedulers. */
    double on_chip = ns[L1] + ns[SHARED];
    Resource pipe = times.busiest(ISSUE, SPECIALS);
    Load weights = {};
    weights[pipe] = std::pow(ns[pipe], OVERLAP);
    for (Resource r : {L1, SHARED}) weights[r] = std::pow(on_chip, OVERLAP - 1) * ns[r];
    for (int r = CACHE; r < RESOURCES; r++) weights[r] = std::pow(ns[r], OVERLAP);
    double sum = std::pow(times.starts_ns, OVERLAP);
    for (double weight : weights) sum += weight;

    Estimate e;
    e.ms = std::pow(sum, 1 / OVERLAP) / 1e6;
    e.flops = d.flops;
    e.bytes = d.traffic.footprint_bytes;
    e.is_in_double = d.total[DOUBLES] * d.card.double_lanes > d.total[FLOATS] * d.card.float_lanes;
    explain(d, times, e);
    share_out(e.ms, weights, lines);
    return e;
}

} // namespace cuemu
