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
    bool is_launch = false, replaces_all = false;
    double uploaded = 0;

    Traffic loads, stores, shared_loads, shared_stores;
    double shuffles = 0, atomics = 0, global_atomics = 0;
    double threads = 0, busiest_thread = 0, busiest_block = 0, busiest_address = 0, total = 0;
    double serial = 0;                     /* words loaded in long runs */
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
};

struct Thread {
    size_t block = SIZE_MAX;
    uintptr_t last_address = 0, last_store = 0;
    Kind last_kind = Kind::read;
    double words = 0, run = 0;
    bool has_ended_a_run = false;
};

struct Record {
    std::deque<Step> steps;
    Step *launch = nullptr;
    double downloaded = 0;

    /* Of the running launch. */
    Thread threads[MAX_THREADS];
    std::unordered_map<size_t, double> words_by_block;
    std::unordered_map<uintptr_t, double> atomics_by_address;
    double *block_words = nullptr;
    size_t block = SIZE_MAX;
    Place last_read = HOST, last_written = HOST;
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

void count_load(Step &launch, Thread &thread, bool is_shared, double words) {
    (is_shared ? launch.shared_loads : launch.loads).add(words);
    bool was_long = thread.run >= LONG_RUN;
    thread.run += words;
    if (thread.run >= LONG_RUN) launch.serial += was_long ? words : thread.run;
}

void count_store(Step &launch, Thread &thread, uintptr_t address, double words) {
    launch.stores.add(words);
    if (thread.run >= LONG_RUN) launch.long_runs++, thread.has_ended_a_run = true;
    if (thread.has_ended_a_run && (thread.run >= LONG_RUN || address != thread.last_store))
        launch.their_words += std::max(words, 1.0);
    thread.last_store = address;
}

void count_atomic(Step &launch, bool is_shared, uintptr_t address) {
    /* Each block has a shared variable of its own, though all lie at one address here. */
    uintptr_t key = is_shared ? address ^ (record->block + 1) << 40 : address;
    launch.atomics++;
    launch.global_atomics += !is_shared;
    launch.busiest_address = std::max(launch.busiest_address, ++record->atomics_by_address[key]);
}

/* Goes back from the result, and keeps each step that wrote what a kept step reads. */
std::vector<const Step *> steps_leading_to(Place result) {
    std::set<Place> needed = {result};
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
    record->last_read = record->last_written = HOST;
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
    if (!changes(kind)) count_load(launch, thread, is_shared, words);
    else if (!is_store(kind)) count_atomic(launch, is_shared, address);
    else if (is_shared) launch.shared_stores.add(words);
    else count_store(launch, thread, address, words);
    if (changes(kind)) thread.run = 0;

    if (is_shared) return;
    if (!is_store(kind) && std::exchange(record->last_read, &region) != &region)
        launch.reads.insert(place_of(&region));
    if (changes(kind) && std::exchange(record->last_written, &region) != &region)
        launch.writes.insert(place_of(&region));
}

void measure_wait() { running_thread().run = 0; }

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
    if (source != HOST && target == HOST) record->downloaded += (double)bytes / 4;
}

} // namespace cuemu

using namespace cuemu;

void cuemu_begin_measuring(void) {
    record = new Record;
    is_measuring = true;
}

void cuemu_end_measuring(const void *d_result, size_t result_bytes, size_t input_bytes,
                         double *measures) {
    is_measuring = false;
    std::vector<const Step *> steps = steps_leading_to(locate((uintptr_t)d_result).region);
    double sums[MEASURES] = {}, total = 0, busiest_blocks = 0;
    sums[MEASURE_DOWNLOADED] = record->downloaded;
    for (const Step *step : steps) sums[MEASURE_UPLOADED] += step->uploaded;
    for (const Step *step : steps) {
        if (!step->is_launch) continue;
        /* A kernel that copies what the host sent has computed nothing. */
        if (!sums[MEASURE_UPLOADED] || !step->only_moves())
            sums[MEASURE_WORK] +=
                input_bytes ? step->loads.words + step->shared_loads.words : step->stores.words;
        sums[MEASURE_LONGEST] += step->longest();
        sums[MEASURE_ATOMICS] += step->busiest_address;
        sums[MEASURE_SERIAL] += step->serial;
        if (step->loads.words && step->reuse() < LEAST_REUSE)
            sums[MEASURE_UNSHARED] += step->loads.words;
        total += step->total;
        busiest_blocks += step->busiest_block;
    }
    for (int i = 0; i < MEASURES; i++)
        measures[i] = sums[i] / ((double)std::max(result_bytes, input_bytes) / 4);
    measures[MEASURE_THREADS] = total ? total / sums[MEASURE_LONGEST] : 0;
    measures[MEASURE_BLOCKS] = total ? total / busiest_blocks : 0;
    delete std::exchange(record, nullptr);
}
