#include "warps.h"

#include <map>
#include <unordered_map>

/* The linker defines these if the program has the section. */
extern "C" const step_line __start_cuemu_steps[] __attribute__((weak));
extern "C" const step_line __stop_cuemu_steps[] __attribute__((weak));

namespace cuemu {
namespace {

std::vector<const step_line *> costs_of_step(const void *instruction) {
    static auto &by_step = *new std::unordered_map<const void *, std::vector<const step_line *>>;
    if (by_step.empty())
        for (const step_line *line = __start_cuemu_steps; line < __stop_cuemu_steps; line++)
            by_step[line->step].push_back(line);
    return by_step[instruction];
}

/* Code that is not optimised lies in the order of its source. */
bool is_behind(const Event &a, const Event &b) {
    if (a.depth != b.depth) return a.depth > b.depth;
    if (a.point->instruction != b.point->instruction)
        return a.point->instruction < b.point->instruction;
    return a.point->site->line < b.point->site->line;
}

Where where_is(const Region *region) {
    if (!region) return Where::global;
    if (region->is_shared()) return Where::shared;
    if (region->space == Space::constant) return Where::constant;
    bool is_hosts = region->space == Space::pinned || region->space == Space::registered;
    return is_hosts ? Where::host : Where::global;
}

} // namespace

Point *point_at(const void *instruction, const Site *site) {
    static Point *recent[4096];
    Point *&point = recent[(uintptr_t)instruction / 4 % std::size(recent)];
    if (point && point->instruction == instruction && (!site || point->site == site)) return point;
    static auto &points = *new std::map<std::pair<const void *, const Site *>, Point>;
    auto [found, is_new] = points.try_emplace({instruction, site});
    if (is_new && site) found->second = {instruction, site, {}};
    else if (is_new)
        found->second = {instruction, site_at(instruction), costs_of_step(instruction)};
    return point = &found->second;
}

size_t WarpTrace::rewind() {
    size_t events = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        heads[lane] = lanes[lane].data();
        unfinished |= (uint32_t)!lanes[lane].empty() << lane;
        events += lanes[lane].size();
    }
    return events;
}

const Event *WarpTrace::next_request(Request &request) {
    if (!unfinished) return nullptr;
    const Event *first = heads[__builtin_ctz(unfinished)];
    request.lanes = 0;
    for (uint32_t rest = unfinished; rest; rest &= rest - 1) {
        const Event *head = heads[__builtin_ctz(rest)];
        if (head->point == first->point && head->depth == first->depth) {
            request.lanes |= rest & -rest;
        } else if (is_behind(*head, *first)) {
            first = head;
            request.lanes = rest & -rest;
        }
    }
    for (uint32_t rest = request.lanes; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        request.address[lane] = heads[lane]->address;
        if (++heads[lane] == lanes[lane].data() + lanes[lane].size()) unfinished &= ~(1U << lane);
    }
    request.bytes = first->bytes;
    request.use = first->use;
    request.where = where_is(first->region);
    request.is_volatile = first->is_volatile;
    return first;
}

} // namespace cuemu
