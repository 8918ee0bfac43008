#include "profile.h"

#include <cstring>
#include <deque>
#include <optional>
#include <utility>

#include "page.h"
#include "sample.h"
#include "timeline.h"
#include "touches.h"
#include "warps.h"

namespace cuemu {

bool is_tracing;

namespace {

/* Events for a kernel's first launch. Its later ones get less and less. */
constexpr double EVENTS_A_LAUNCH = 1e7;
/* A thread that runs longer between two barriers, or a block that does in all, is taken to go on as
 * it began. */
constexpr size_t LONGEST_TRACE = 1 << 16;
constexpr double LONGEST_BLOCK = 1e7;
/* When sampling, a launch that is like so many before it is mostly not run at all. */
constexpr size_t ALWAYS_RUN = 16;

struct Seat {
    WarpTrace warps[MAX_THREADS / LANES];
    BlockState block;
    bool is_sampled = false, is_cut = false;
    unsigned barriers = 0, threads_left = 0;
    double events = 0, dropped = 0;
};

struct Repeats {
    size_t count = 0, next_to_run = 0;
    Estimate last;
    std::vector<std::pair<Line *, Load>> spent; /* in that launch */
};

struct State {
    bool wants_table = false;
    cuemu_profile_settings settings = {};
    Timeline timeline{settings.card};
    std::deque<Seat> seats;
    Seat *seat = nullptr;
    std::map<const void *, size_t> launches_of;
    std::map<std::tuple<const void *, size_t, size_t>, Repeats> repeats_of;

    /* Of the running launch. */
    uint64_t number = 0;
    std::pair<dim3, dim3> launch; /* its grid and block */
    Repeats *repeats = nullptr;
    std::optional<Demand> demand;
    std::optional<Sample> sample;
    std::vector<Line *> lines;

    bool estimates() const { return settings.estimate || settings.page; }
};

/* It is needed before any constructor has run, and until the very end. */
State *state;

Line *line_of(const Site *site, int number) {
    Line *line = &all_lines()[{running_kernel, site->file, number}];
    if (std::find(state->lines.begin(), state->lines.end(), line) == state->lines.end())
        state->lines.push_back(line);
    return line;
}

void look_up_lines(Point &point) {
    point.launch = state->number;
    point.lines.clear();
    for (const step_line *cost : point.costs)
        point.lines.push_back(line_of(point.site, (int)cost->line));
    if (point.costs.empty()) point.lines.push_back(line_of(point.site, point.site->line));
}

void count_instruction(unsigned warp, const Event &event, const Request &request) {
    Seat &seat = *state->seat;
    Point &point = *event.point;
    if (point.launch != state->number) look_up_lines(point);
    if (request.use == Use::branch) return count_branch(*point.lines[0], request);
    if (request.use == Use::step) {
        for (size_t i = 0; i < point.costs.size(); i++)
            state->demand->add_arithmetic(seat.block, warp, *point.lines[i], point.costs[i]->cost,
                                          __builtin_popcount(request.lanes));
        return;
    }
    Footprint footprint(request);
    count_request(*point.lines[0], request, footprint, *event.region);
    if (seat.is_sampled)
        state->demand->add_request(seat.block, warp, *point.lines[0], point.habit, request,
                                   footprint, *event.region);
}

/* False if the event is only to be counted. */
bool has_room() {
    Seat &seat = *state->seat;
    bool is_full = seat.is_cut ||
                   seat.warps[place.thread / LANES].length(place.thread % LANES) >= LONGEST_TRACE;
    if (!is_full || state->wants_table) return state->wants_table || seat.is_sampled;
    seat.dropped++;
    return false;
}

void note(Event event, const void *frame) {
    event.depth = uint32_t(place.stack_top - *static_cast<const char *const *>(frame));
    state->seat->warps[place.thread / LANES].add(place.thread % LANES, event);
}

const void *caller_of(const void *frame) { return static_cast<const void *const *>(frame)[1]; }

/* A warp's trace is read as soon as none of its lanes can add to it. */
void replay_if_still(unsigned number) {
    WarpTrace &warp = state->seat->warps[number];
    if (warp.waiting + warp.exited ==
        std::min<size_t>(LANES, volume(blockDim) - size_t{number} * LANES))
        profile_warp(number);
}

} // namespace

void start_profile(bool wants_table, const cuemu_profile_settings &settings) {
    if (!state) state = new State;
    state->wants_table = wants_table;
    state->settings = settings;
}

const card_description *estimated_card() {
    return state->settings.estimate || (state->settings.page && state->wants_table)
               ? &state->settings.card
               : nullptr;
}

bool is_sampling() { return state->settings.sample; }

void fill_plausibly(char *memory, size_t bytes) {
    uint32_t random = 1;
    for (size_t at = 0; at + sizeof(float) <= bytes; at += sizeof(float)) {
        random = random * 1664525 + 1013904223;
        float value = 1 + (float)(random >> 8) * 0x1p-24F;
        memcpy(memory + at, &value, sizeof value);
    }
}

double estimated_clock_ms() { return state->timeline.end_ms; }

void profile_work(const Work &work) {
    if (state->estimates()) state->timeline.begin(work);
}

void profile_host_waited() { state->timeline.host_waited(); }

void profile_copy(const void *to, const void *from, size_t bytes) {
    if (!state->estimates()) return;
    const Region *target = locate((uintptr_t)to).region,
                 *source = from ? locate((uintptr_t)from).region : target;
    auto is_pinned = [](const Region *region) {
        return region && (region->space == Space::pinned || region->space == Space::registered);
    };
    bool is_to_card = target && !is_pinned(target), is_from_card = source && !is_pinned(source);
    if (is_to_card && is_from_card)
        state->timeline.add_copy(Engine::within, (double)bytes * (from ? 2 : 1), false);
    else if (is_to_card || is_from_card)
        state->timeline.add_copy(is_to_card ? Engine::upload : Engine::download, (double)bytes,
                                 !target || !source);
}

void profile_launch(const Kernel &kernel, const Launch &launch) {
    state->number++;
    state->lines.clear();
    state->launch = {launch.grid, launch.block};
    if (state->settings.page) touches_begin_launch();
    if (!state->estimates()) return;
    const void *code = reinterpret_cast<const void *>(kernel.run_threads);
    Repeats &repeats = state->repeats_of[{code, volume(launch.grid), volume(launch.block)}];
    state->repeats = &repeats;
    if (++repeats.count < repeats.next_to_run && is_sampling()) return;
    double earlier = (double)state->launches_of[code]++;
    state->demand.emplace(state->settings.card, launch);
    state->sample.emplace(volume(launch.grid), EVENTS_A_LAUNCH / (1 + earlier * earlier));
}

size_t profile_next_block(size_t number) {
    if (!is_sampling()) return number;
    return state->sample ? state->sample->next(number) : SIZE_MAX;
}

void profile_launch_ended(bool was_finished) {
    is_tracing = false;
    if (!was_finished) state->seats.clear();
    if (!state->estimates()) return;
    Repeats &repeats = *state->repeats;
    if (state->demand) {
        state->demand->finish(state->sample->is_one_enough() ? state->demand->blocks : 1);
        size_t usual = repeats.count / ALWAYS_RUN * 4;
        repeats.next_to_run =
            repeats.count + (state->sample->was_costly() ? 4 * repeats.count : usual);
        repeats.last = estimate_launch(*state->demand, state->lines);
        repeats.spent.clear();
        for (Line *line : state->lines)
            repeats.spent.emplace_back(line, std::exchange(line->load, {}));
    }
    state->demand.reset();
    state->sample.reset();
    if (!was_finished) return;
    for (const auto &[line, spent] : repeats.spent)
        for (int r = 0; r < RESOURCES; r++) line->spent[r] += spent[r];
    state->timeline.add_launch(state->launch.first, state->launch.second, repeats.last);
}

void profile_block_began(size_t index, size_t number) {
    if (!state->wants_table && !state->estimates()) return;
    if (index >= state->seats.size()) state->seats.resize(index + 1);
    Seat &seat = state->seats[index];
    seat.is_sampled = state->sample && state->sample->next(number) == number;
    seat.is_cut = false;
    seat.barriers = 0;
    seat.events = seat.dropped = 0;
    seat.threads_left = (unsigned)volume(blockDim);
    for (unsigned warp = 0; warp * LANES < seat.threads_left; warp++)
        seat.warps[warp].waiting = seat.warps[warp].exited = 0;
    if (seat.is_sampled) state->demand->begin_block(seat.block, state->sample->take());
}

void profile_resume(size_t index) {
    if (index >= state->seats.size()) return;
    state->seat = &state->seats[index];
    is_tracing = state->wants_table || state->settings.page || state->seat->is_sampled;
}

void profile_access(const Site *site, const Region &region, uintptr_t address, size_t bytes,
                    Use use, bool is_volatile, const void *frame) {
    if (state->settings.page) note_touch(site, address, bytes, use, state->seat->barriers);
    if (!has_room()) return;
    Point *point = point_at(caller_of(frame), site);
    for (size_t done = 0; done < bytes; done += WIDEST_ACCESS)
        note({address + done, point, &region, 0,
              (uint8_t)std::min<size_t>(bytes - done, WIDEST_ACCESS), use, is_volatile},
             frame);
}

void profile_branch(const Site *site, bool taken, const void *frame) {
    if (has_room())
        note({taken, point_at(caller_of(frame), site), nullptr, 0, 0, Use::branch, false}, frame);
}

void profile_warp(unsigned warp) {
    state->seat->events +=
        (double)state->seat->warps[warp].replay([&](const Event &event, const Request &request) {
            count_instruction(warp, event, request);
        });
}

void profile_waits_at_barrier() {
    state->seat->warps[place.thread / LANES].waiting++;
    replay_if_still(place.thread / LANES);
}

void profile_barrier() {
    Seat &seat = *state->seat;
    for (unsigned warp = 0; warp * LANES < volume(blockDim); warp++) seat.warps[warp].waiting = 0;
    seat.barriers++;
    if (seat.is_sampled && !seat.is_cut) state->demand->add_barrier(seat.block);
    seat.is_cut = seat.events > LONGEST_BLOCK && !state->wants_table;
}

void profile_exit() {
    Seat &seat = *state->seat;
    seat.warps[place.thread / LANES].exited++;
    replay_if_still(place.thread / LANES);
    if (--seat.threads_left > 0 || !seat.is_sampled) return;
    state->demand->end_block(seat.block, 1 + seat.dropped / std::max(seat.events, 1.0));
    state->sample->spend(seat.events + seat.dropped + 4.0 * (double)volume(blockDim),
                         state->demand->may_share_a_queue());
}

const Scene *profile_finding(const Finding &finding) {
    return state->settings.page ? open_scene(finding) : nullptr;
}

Profile take_profile(const std::list<Finding> &findings, bool is_for_a_lab) {
    Rendering counts = state->wants_table ? profile_table() : Rendering{"", "null"};
    Profile profile = {counts.text, "\"profile\": " + counts.json, "", state->timeline.limit()};
    if (state->settings.estimate) {
        Rendering times = state->timeline.table(!is_for_a_lab);
        profile.text += times.text;
        if (!is_for_a_lab) profile.json += ", " + times.json;
    }
    if (state->settings.page) profile.html = page_sections(findings, state->timeline);
    all_lines().clear();
    state->timeline.clear();
    state->launches_of.clear();
    state->repeats_of.clear();
    return profile;
}

} // namespace cuemu

/* STEP_HOOK. */
extern "C" void __sanitizer_cov_trace_pc() {
    using namespace cuemu;
    if (!is_tracing || !is_in_kernel() || !state->seat->is_sampled || !has_room()) return;
    const void *frame = __builtin_frame_address(0);
    note({0, point_at(caller_of(frame), nullptr), nullptr, 0, 0, Use::step, false}, frame);
}
