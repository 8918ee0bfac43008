#include "measures.h"

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_map>
#include <utility>

#include "measuring.h"

namespace cuemu {

bool is_measuring;

namespace {

/* A thread that loads this many words before it next stores is folding them into a register. */
constexpr double LONG_RUN = 12;
constexpr double LEAST_REUSE = 1.5;
constexpr int LONGEST_FOLD = 64;

/* Where data lies: a region, or null for whatever the host can reach. */
using Place = const Region *;
constexpr Place HOST = nullptr;

Place place_of(const Region *region) {
    return region && !region->is_for_host_too() ? region : HOST;
}

struct Traffic {
    double accesses = 0, words = 0;
    void add(double more) { accesses++, words += more; }
};

/* A launch or a copy. */
struct Step {
    std::set<Place> reads, writes;
    bool is_launch = false, replaces_all = false, meets_host_memory = false;
    double uploaded = 0, downloaded = 0;

    Traffic loads, stores, shared_loads, shared_stores;
    double shuffles = 0, atomics = 0, global_atomics = 0;
    double threads = 0, busiest_thread = 0, busiest_block = 0, busiest_address = 0, total = 0;
    double folded[LONGEST_FOLD + 1] = {};  /* [n]: how often a fold reached n loads */
    double long_runs = 0, their_words = 0; /* those that end in a store, and what is stored then */

    /* What a thread must do one after another. Here the first thread empties a queue of work that
     * on a GPU all would share, so a launch with atomics is taken to be even. */
    double longest() const { return global_atomics ? total / threads : busiest_thread; }

    bool only_moves() const {
        return !shared_loads.accesses && !shuffles && !atomics &&
               (loads.accesses == stores.accesses || loads.words == stores.words);
    }

    /* How often a word that was loaded is used: by other threads, and for other results. */
    double reuse() const {
        double passed_on = std::max(0.0, shared_loads.words - shared_stores.words) + shuffles;
        return (1 + passed_on / loads.words) * (long_runs ? their_words / long_runs : 1);
    }

    double loaded() const { return loads.words; }
    double unshared() const { return loads.words && reuse() < LEAST_REUSE ? loads.words : 0; }
};

struct Thread {
    size_t block = SIZE_MAX;
    uintptr_t last_address = 0, last_store = 0;
    Kind last_kind = Kind::read;
    double words = 0, run = 0;
    int fold = 0; /* loads since it last waited, or stored anything but a running total */
    bool has_ended_a_run = false;
};

struct Record {
    std::deque<Step> steps;
    Step *launch = nullptr;

    /* Of the running launch. */
    Thread threads[MAX_THREADS];
    std::unordered_map<size_t, double> words_by_block;
    std::unordered_map<uintptr_t, double> atomics_by_address;
    double *block_words = nullptr;
    size_t block = SIZE_MAX;
    Place last_read = HOST, last_written = HOST, last_atomic = HOST;
} * record;

Thread &running_thread() {
    size_t block = ((size_t)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    if (block != record->block)
        record->block_words = &record->words_by_block[record->block = block];
    Thread &thread = record->threads[place.thread];
    if (thread.block != block) thread = {block};
    return thread;
}

void count_work(Step &launch, Thread &thread, double words) {
    launch.threads += thread.words == 0;
    launch.total += words;
    launch.busiest_thread = std::max(launch.busiest_thread, thread.words += words);
    launch.busiest_block = std::max(launch.busiest_block, *record->block_words += words);
}

void count_load(Step &launch, Thread &thread, uintptr_t address, double words) {
    thread.run += words;
    for (double left = words; left > 0 && address != thread.last_store; left--)
        launch.folded[thread.fold = std::min(thread.fold + 1, LONGEST_FOLD)]++;
}

/* A result leaves a thread by a store to global memory, or by an atomic operation there. */
void count_result(Step &launch, Thread &thread, uintptr_t address, double words) {
    if (thread.run >= LONG_RUN) launch.long_runs++, thread.has_ended_a_run = true;
    if (thread.has_ended_a_run && (thread.run >= LONG_RUN || address != thread.last_store))
        launch.their_words += std::max(words, 1.0);
}

void count_atomic(Step &launch, const Region &region, uintptr_t address) {
    /* Each block has a shared variable of its own, though all lie at one address here. */
    uintptr_t key = region.is_shared() ? address ^ (record->block + 1) << 40 : address;
    launch.atomics++;
    launch.global_atomics += !region.is_shared();
    launch.busiest_address = std::max(launch.busiest_address, ++record->atomics_by_address[key]);
    record->last_atomic = &region;
}

/* A loop around atomicCAS may look first, and seldom swap. Each look goes through the address. */
void count_look(Step &launch, uintptr_t address) {
    auto known = record->atomics_by_address.find(address);
    if (known != record->atomics_by_address.end())
        launch.busiest_address = std::max(launch.busiest_address, ++known->second);
}

/* The longest fold such that those at least as long take in half the problem. */
double typical_fold(const std::vector<const Step *> &steps, double values) {
    double words = 0;
    for (int length = LONGEST_FOLD; length > 0; length--) {
        double reached = 0;
        for (const Step *step : steps) reached += step->folded[length];
        words += reached;
        if (length < LONGEST_FOLD && words + reached * (length - 1) >= values / 2) return length;
    }
    return 0;
}

/* Launches in a row on the same arrays are parts of one job. */
double most_in_one_job(const std::vector<const Step *> &steps, double (Step::*count)() const) {
    double most = 0, job = 0;
    const Step *before = nullptr;
    for (const Step *step : steps) {
        if (!before || step->reads != before->reads || step->writes != before->writes) job = 0;
        most = std::max(most, job += (step->*count)());
        before = step;
    }
    return most;
}

/* Goes back from the results, and keeps each step that wrote what a kept step reads. */
std::vector<const Step *> steps_leading_to(std::set<Place> needed) {
    std::vector<const Step *> kept;
    for (auto step = record->steps.rbegin(); step != record->steps.rend(); ++step) {
        if (std::none_of(step->writes.begin(), step->writes.end(),
                         [&](Place written) { return needed.count(written); }))
            continue;
        if (step->replaces_all) needed.erase(*step->writes.begin());
        needed.insert(step->reads.begin(), step->reads.end());
        kept.push_back(&*step);
    }
    return kept;
}

} // namespace

void measure_launch() {
    record->launch = &record->steps.emplace_back();
    record->launch->is_launch = true;
    record->launch->reads = {HOST}; /* its parameters */
    std::fill_n(record->threads, MAX_THREADS, Thread{});
    record->words_by_block.clear();
    record->atomics_by_address.clear();
    record->block = SIZE_MAX;
    record->last_read = record->last_written = record->last_atomic = HOST;
}

void measure_access(const Region &region, uintptr_t address, size_t bytes, Kind kind) {
    Step &launch = *record->launch;
    Thread &thread = running_thread();
    /* Asking the same place again and again is waiting, and no work. */
    if (address == thread.last_address && kind == thread.last_kind) return;
    thread.last_address = address, thread.last_kind = kind;

    double words = (double)bytes / 4;
    bool is_shared = region.is_shared();
    count_work(launch, thread, words);
    if (changes(kind)) {
        if (is_store(kind)) (is_shared ? launch.shared_stores : launch.stores).add(words);
        else count_atomic(launch, region, address);
        if (!is_shared) count_result(launch, thread, address, words);
        if (address != thread.last_store) thread.fold = 0;
        thread.run = 0, thread.last_store = address;
    } else {
        (is_shared ? launch.shared_loads : launch.loads).add(words);
        count_load(launch, thread, address, words);
        if (&region == record->last_atomic) count_look(launch, address);
    }

    if (is_shared) return;
    launch.meets_host_memory |= region.is_for_host_too();
    if (!is_store(kind) && std::exchange(record->last_read, &region) != &region)
        launch.reads.insert(place_of(&region));
    if (changes(kind) && std::exchange(record->last_written, &region) != &region)
        launch.writes.insert(place_of(&region));
}

void measure_wait() { running_thread().fold = 0; }

void measure_shuffle(unsigned lanes) { record->launch->shuffles += __builtin_popcount(lanes); }

void measure_copy(const void *to, const void *from, size_t bytes) {
    Place target = place_of(locate((uintptr_t)to).region),
          source = place_of(locate((uintptr_t)from).region);
    Step &copy = record->steps.emplace_back();
    copy.writes = {target};
    copy.replaces_all = target != HOST && bytes >= target->bytes;
    if (!from) return;
    copy.reads = {source};
    if (source == HOST && target != HOST) copy.uploaded = (double)bytes / 4;
    if (source != HOST && target == HOST) copy.downloaded = (double)bytes / 4;
}

} // namespace cuemu

using namespace cuemu;

void cuemu_begin_measuring(void) {
    record = new Record;
    is_measuring = true;
}

void cuemu_end_measuring(const void *const *d_results, int results, size_t result_bytes,
                         size_t input_bytes, double *measures) {
    is_measuring = false;
    std::set<Place> places;
    for (int i = 0; i < results; i++) places.insert(locate((uintptr_t)d_results[i]).region);
    std::vector<const Step *> steps = steps_leading_to(places);
    double sums[MEASURES] = {}, total = 0, busiest_blocks = 0;
    for (const Step *step : steps)
        sums[MEASURE_UPLOADED] += step->uploaded, sums[MEASURE_DOWNLOADED] += step->downloaded;
    for (const Step *step : steps) {
        if (!step->is_launch) continue;
        if (step->meets_host_memory && step->only_moves())
            sums[MEASURE_DOWNLOADED] += step->stores.words;
        /* A kernel that copies what the host sent has computed nothing. */
        if (!(sums[MEASURE_UPLOADED] || step->meets_host_memory) || !step->only_moves())
            sums[MEASURE_WORK] +=
                input_bytes ? step->loads.words + step->shared_loads.words : step->stores.words;
        sums[MEASURE_LONGEST] += step->longest();
        sums[MEASURE_ATOMICS] += step->atomics;
        sums[MEASURE_GLOBAL_ATOMICS] += step->global_atomics;
        sums[MEASURE_CONTENDED] += step->busiest_address;
        total += step->total;
        busiest_blocks += step->busiest_block;
    }
    sums[MEASURE_LOADS] = most_in_one_job(steps, &Step::loaded);
    sums[MEASURE_UNSHARED] = most_in_one_job(steps, &Step::unshared);
    double values = (double)std::max(result_bytes, input_bytes) / 4;
    for (int i = 0; i < MEASURES; i++) measures[i] = sums[i] / values;
    measures[MEASURE_FOLD] = typical_fold(steps, values);
    measures[MEASURE_THREADS] = total ? total / sums[MEASURE_LONGEST] : 0;
    measures[MEASURE_BLOCKS] = total ? total / busiest_blocks : 0;
    delete std::exchange(record, nullptr);
}
