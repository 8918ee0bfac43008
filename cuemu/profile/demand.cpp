#include "demand.h"

#include <algorithm>
#include <cmath>

namespace cuemu {
namespace {

/* What holds for every card since 2018. */
constexpr double SCHEDULERS = 4, L1_BEYOND_SHARED = 28 << 10, RESERVED_SHARED = 1 << 10;
constexpr double LINK_BYTES_A_CYCLE = 64; /* between a multiprocessor and the cache */
constexpr unsigned UNROLLED = 4;          /* rounds of a loop whose loads nvcc sends together */

/* Fitted to bench/estimates/fitted.cu. */
constexpr double BLOCK_CYCLES = 500, WARP_INSTRUCTIONS = 4, ADDRESS_INSTRUCTIONS = 0.5;
constexpr double LINES_A_TURN = 2, BARRIER_TURNS = 1;
constexpr double FLOAT_ATOMIC_TURNS = 12, JOINED_PASSES = 0.5, WHOLE_PASSES = 0.4;

/* The lines that the sampled blocks have touched. One may push out another, as in a cache. */
struct Touch {
    uint64_t line;
    uint32_t block;
    float when; /* the lines that the warp had touched by then */
    uint8_t warp, read, written;
};
Touch touches[1 << 18];
uint32_t blocks_so_far;
uint64_t batches_so_far;

Touch &touch_of(uint64_t line) { return touches[line * 0x9E3779B97F4A7C15 >> 46]; }

uint64_t hash_of(const Request &request, uint64_t unit) {
    uint64_t hash = request.lanes;
    request.each_address([&](uint64_t address) { hash = hash * 1000003 + address / unit; });
    return hash * 0x9E3779B97F4A7C15;
}

/* The mask of words that the warp has lately had from this place. It then has `words` too. */
unsigned recall(Recent &recent, uint64_t hash, unsigned words) {
    Recent::Entry &entry = recent.entries[hash >> 58];
    bool is_held = entry.hash == hash && entry.time >= recent.valid_from &&
                   recent.time - entry.time < 4 * std::size(recent.entries);
    unsigned had = is_held ? entry.words : 0;
    entry = {hash, is_held ? entry.time : recent.time + 1, had | words};
    recent.time += !is_held;
    return had;
}

void forget(Recent &recent) { recent.valid_from = recent.time + 1; }

bool has_one_offset(const Request &request) {
    uint64_t differences = 0;
    request.each_address(
        [&](uint64_t address) { differences |= address ^ request.first_address(); });
    return differences % WIDEST_ACCESS == 0;
}

/* Even a word that all lanes share takes a turn for each 8 bytes. */
unsigned turns_at_width(Request request, unsigned bytes) {
    for (uint64_t &address : request.address) address -= address % bytes;
    request.bytes = bytes;
    return std::max(Footprint(request).turns(), bytes / 8);
}

} // namespace

Demand::Demand(const card_description &described, const Launch &launch)
    : card(described), blocks((double)volume(launch.grid)),
      warps(std::ceil((double)volume(launch.block) / LANES)),
      shared_bytes((double)launch.dynamic_shared) {}

double Demand::resident_blocks() const {
    double by_shared = card.shared_kib * 1024 / (shared_bytes + RESERVED_SHARED);
    return std::max(1.0, std::floor(std::min({card.blocks_per_multiprocessor, by_shared,
                                              card.threads_per_multiprocessor / LANES / warps})));
}

double Demand::miss_cycles() const {
    return card.cache_cycles + traffic.miss_share * (card.memory_cycles - card.cache_cycles);
}

void Demand::charge(BlockState &block, Line &line, Resource resource, double amount) {
    block.load[resource] += amount;
    line.load[resource] += amount * block.weight;
}

void Demand::stall(BlockState &block, WarpState &warp, Line &line, double cycles) {
    warp.cycles += cycles;
    line.load[WAITING] += cycles * block.weight;
}

void Demand::begin_block(BlockState &block, double weight) {
    block.number = ++blocks_so_far;
    block.weight = weight;
    block.lines = 0;
    block.load = {};
    block.load[ISSUE] = warps * WARP_INSTRUCTIONS / SCHEDULERS;
    for (WarpState *warp = block.warps; warp < block.warps + (int)warps; warp++) {
        warp->cycles = BLOCK_CYCLES;
        warp->misses = warp->lines_touched = 0;
        for (Batch &batch : warp->batches) batch = {++batches_so_far};
        for (Recent &recent : warp->recent) forget(recent);
    }
}

void Demand::add_arithmetic(BlockState &block, unsigned warp, Line &line,
                            const arithmetic_cost &cost, unsigned lanes) {
    charge(block, line, ISSUE, cost.instructions / SCHEDULERS);
    charge(block, line, FLOATS, cost.floats * LANES / card.float_lanes);
    charge(block, line, DOUBLES, cost.doubles * LANES / card.double_lanes);
    charge(block, line, INTEGERS, cost.integers * LANES / card.integer_lanes);
    charge(block, line, SPECIALS, cost.specials * LANES / card.special_lanes);
    charge(block, line, SHARED, cost.shuffles * LANES / card.shared_lanes);
    stall(block, block.warps[warp], line, cost.cycles);
    double count = block.weight * cost.instructions;
    flops += block.weight * cost.flops * lanes;
    instructions += count;
    lane_instructions += count * lanes;
    line.instructions += count;
    line.lane_instructions += count * lanes;
}

void Demand::wait_for(BlockState &block, WarpState &warp, Batch &batch) {
    if (batch.left_l1) {
        warp.misses++;
        batch.line->load[WAITING] += card.memory_cycles * block.weight;
    } else if (batch.line) {
        stall(block, warp, *batch.line, card.l1_cycles);
    }
    batch = {++batches_so_far};
}

/* A load goes off with those before it, unless its address seems to come from one of them. */
void Demand::join_batch(BlockState &block, WarpState &warp, Line &line, Habit &habit,
                        const Request &request, bool left_l1) {
    Batch &batch = warp.batches[request.where == Where::shared];
    uint64_t stride = request.first_address() - habit.address;
    bool is_again = habit.batch == batch.number;
    if ((is_again && (stride != habit.stride || habit.repeats >= UNROLLED)) ||
        request.is_volatile || (left_l1 && is_irregular(request)))
        wait_for(block, warp, batch);
    habit = {request.first_address(), is_again ? stride : habit.stride, batch.number,
             habit.batch == batch.number ? habit.repeats + 1 : 1};
    if (!batch.left_l1) batch.line = &line;
    batch.left_l1 |= left_l1;
}

/* nvcc reads no word twice, and reads neighbouring words in one instruction. */
double Demand::shared_turns(WarpState &warp, const Request &request, const Footprint &footprint) {
    if (request.is_atomic()) {
        if (request.use == Use::float_atomic)
            return FLOAT_ATOMIC_TURNS * most_at_one_address(request);
        return footprint.words == 1 ? 1 : most_in_one_bank(request);
    }
    unsigned alone = std::max(footprint.turns(), request.bytes / 8);
    if (request.use != Use::load || request.is_volatile) return alone;
    if (request.bytes != 4 || !has_one_offset(request))
        return recall(warp.recent[1], hash_of(request, 1), 1) ? 0 : alone;
    unsigned word = 1 << request.first_address() % WIDEST_ACCESS / 4,
             had = recall(warp.recent[1], hash_of(request, WIDEST_ACCESS), word);
    if (had == 0) return alone;
    if (had & word || had & (had - 1)) return 0;
    return std::min(alone, turns_at_width(request, WIDEST_ACCESS) - alone);
}

/* True if the warp has to wait for the cache. */
bool Demand::use_global(BlockState &block, unsigned number, Line &line, const Request &request,
                        const Footprint &footprint, const Region &region) {
    WarpState &warp = block.warps[number];
    double together = std::min(resident_blocks(), std::ceil(blocks / card.multiprocessors));
    double room = (card.shared_kib * 1024 + L1_BEYOND_SHARED - together * shared_bytes) /
                  CACHE_LINE / together;
    bool is_write = request.use != Use::load, waits = false;
    double lines = 0, sectors = 0;
    for (const Footprint::Line *at = footprint.lines; at < footprint.lines + footprint.count;
         at++) {
        Touch &touch = touch_of(at->number);
        if (touch.line != at->number || touch.block != block.number) {
            touch = {at->number, block.number, 0, 0, 0, 0};
            block.lines++;
        }
        uint8_t &had = is_write ? touch.written : touch.read;
        unsigned wanted = at->sectors(), fresh = wanted & ~had;
        unsigned fresh_pieces = fresh & ~((had & 5) << 1 | (had & 10) >> 1);
        if (fresh_pieces && request.where != Where::host)
            traffic.first_touch(region, line, is_write, at->number, fresh_pieces, block.weight);
        /* A block's warps run side by side, so a line is lost if many came in between. */
        double between = std::min(std::abs(warp.lines_touched - touch.when) * warps, block.lines);
        double lost =
            is_write || request.is_volatile ? 1 : std::clamp(2 * between / room - 1.5, 0.0, 1.0);
        lines += fresh ? 1 : lost;
        sectors += __builtin_popcount(fresh) + lost * __builtin_popcount(wanted & had);
        waits |= fresh || lost > 0.5 || (touch.warp != number && between < warps * UNROLLED);
        had |= wanted;
        touch.when = (float)warp.lines_touched;
        touch.warp = (uint8_t)number;
    }
    warp.lines_touched += footprint.count;

    double turns = std::max((double)footprint.turns(), footprint.count / LINES_A_TURN);
    turns = std::max(turns * LANES / card.shared_lanes, sectors * SECTOR / LINK_BYTES_A_CYCLE);
    charge(block, line, L1, turns);
    stall(block, warp, line, turns);
    if (request.where == Where::host) {
        charge(block, line, HOST_LINK, sectors * SECTOR / card.pinned_gb_s);
    } else if (request.is_atomic()) {
        /* nvcc adds up the whole numbers of a warp that all go to one address. */
        bool is_joined = request.use == Use::atomic && footprint.words * 4 <= request.bytes;
        tickets += is_joined;
        double each = request.use == Use::atomic ? WHOLE_PASSES : 1;
        double passes = is_joined ? JOINED_PASSES : 1 + each * (most_at_one_address(request) - 1),
               crowding = std::max(1.0, passes / footprint.count);
        charge(block, line, CACHE, sectors * crowding / card.scattered_atomic_g_s);
        for (unsigned i = 0; i < footprint.count; i++)
            traffic.atomic(line, footprint.lines[i].number, block.number,
                           __builtin_popcount(footprint.lines[i].sectors()) * passes, block.weight);
    } else {
        double rate = is_write ? card.scattered_write_g_s : card.scattered_read_g_s;
        charge(block, line, CACHE, std::max(sectors * SECTOR / card.cache_gb_s, lines / rate));
    }
    if (request.where != Where::host && footprint.count > 4 && is_irregular(request))
        traffic.scattered(region, line, is_write, lines * block.weight);
    useful_bytes += block.weight * 4 * footprint.words;
    sector_bytes += block.weight * SECTOR * footprint.sectors;
    return waits;
}

void Demand::add_request(BlockState &block, unsigned number, Line &line, Habit &habit,
                         const Request &request, const Footprint &footprint, const Region &region) {
    WarpState &warp = block.warps[number];
    bool is_shared = request.where == Where::shared, is_load = request.use == Use::load;
    bool left_l1 = false;
    if (request.where == Where::constant) {
        /* A word that all lanes share is part of the instruction. Others take turns. */
        double turns = std::ceil(footprint.words * 4.0 / request.bytes) - 1;
        charge(block, line, L1, turns);
        return stall(block, warp, line, turns);
    }
    if (is_shared) {
        if (region.space == Space::shared &&
            std::find(shared_arrays.begin(), shared_arrays.end(), &region) == shared_arrays.end()) {
            shared_arrays.push_back(&region);
            shared_bytes += (double)region.bytes;
        }
        double turns = shared_turns(warp, request, footprint) * LANES / card.shared_lanes;
        if (turns == 0) return;
        charge(block, line, SHARED, turns);
        stall(block, warp, line, turns);
        if (request.is_atomic()) shared_atomic_cycles += block.weight * turns;
        else conflict_cycles += block.weight * std::min<double>(turns, footprint.conflicts());
    } else {
        if (is_load && !request.is_volatile && recall(warp.recent[0], hash_of(request, 1), 1))
            return;
        left_l1 = use_global(block, number, line, request, footprint, region);
    }
    charge(block, line, ISSUE, (1 + (is_shared ? 0 : ADDRESS_INSTRUCTIONS)) / SCHEDULERS);
    if (is_load) return join_batch(block, warp, line, habit, request, left_l1);

    /* No load may pass a store that might change its value. */
    wait_for(block, warp, warp.batches[is_shared]);
    forget(warp.recent[is_shared]);
    if (request.use == Use::store && !is_shared) recall(warp.recent[0], hash_of(request, 1), 1);
}

void Demand::add_barrier(BlockState &block) {
    WarpState *end = block.warps + (int)warps, *last = block.warps;
    double lines_touched = 0;
    for (WarpState *warp = block.warps; warp < end; warp++) {
        for (Batch &batch : warp->batches) wait_for(block, *warp, batch);
        for (Recent &recent : warp->recent) forget(recent);
        if (warp->cycles - last->cycles > (last->misses - warp->misses) * card.memory_cycles)
            last = warp;
        lines_touched = std::max(lines_touched, warp->lines_touched);
    }
    double cycles = last->cycles + card.barrier_cycles, most_misses = last->misses;
    for (WarpState *warp = block.warps; warp < end; warp++) {
        warp->cycles = cycles;
        warp->misses = most_misses;
        warp->lines_touched = lines_touched;
    }
    block.load[ISSUE] += warps * BARRIER_TURNS / SCHEDULERS;
}

void Demand::end_block(BlockState &block, double times) {
    add_barrier(block);
    WarpState &warp = block.warps[0];
    warp.cycles *= times;
    warp.misses *= times;
    unseen = std::max(unseen, times);
    for (int r = 0; r < WAITING; r++) {
        block.load[r] *= times;
        total[r] += block.weight * block.load[r];
        heaviest[r] = std::max(heaviest[r], block.load[r]);
    }
    total[WAITING] += block.weight * warp.cycles;
    misses += block.weight * warp.misses;
    if (warp.cycles - heaviest[WAITING] > (heaviest_misses - warp.misses) * card.memory_cycles) {
        heaviest[WAITING] = warp.cycles;
        heaviest_misses = warp.misses;
    }
}

void Demand::finish(double times) {
    /* Here the first block empties a queue, which on a card all of them would share. */
    if (may_share_a_queue() && blocks > 1 && heaviest[ISSUE] > 0.5 * total[ISSUE])
        heaviest = {}, heaviest_misses = 0;
    for (double &amount : total) amount *= times;
    misses *= times;
    for (double *amount : {&flops, &instructions, &lane_instructions, &conflict_cycles,
                           &shared_atomic_cycles, &useful_bytes, &sector_bytes})
        *amount *= times * unseen;
    traffic.finish(card, times * unseen, total);
    total[WAITING] += misses * miss_cycles();
    heaviest[WAITING] += heaviest_misses * miss_cycles();
}

} // namespace cuemu
