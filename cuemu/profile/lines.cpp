#include "lines.h"

#include <algorithm>
#include <numeric>

#include "../checker/regions.h"
#include "../checker/source.h"
#include "../runtime/format.h"

namespace cuemu {
namespace {

constexpr size_t LONGEST_QUOTE = 60;

/* True if this is the worst so far. */
bool add_to(Tally &tally, const Request &request, unsigned cost, unsigned badness) {
    tally.cost += cost;
    tally.lanes += __builtin_popcount(request.lanes);
    if (tally.requests++ > 0 && badness <= tally.worst_cost) return false;
    tally.worst = request;
    tally.worst_cost = badness;
    return true;
}

std::string ratio(const Tally &tally) {
    return tally.requests ? formatted("%.2f", tally.average()) : "-";
}

} // namespace

double Line::ms() const { return std::accumulate(spent.begin(), spent.end(), 0.0); }

std::map<LineKey, Line> &all_lines() {
    static auto &lines = *new std::map<LineKey, Line>; /* needed until the very end */
    return lines;
}

void count_request(Line &line, const Request &request, const Footprint &footprint,
                   const Region &region) {
    if (request.where == Where::constant) return;
    bool is_shared = request.where == Where::shared;
    Tally &tally = line.tallies[(is_shared ? SHARED_LOAD : LOAD) + (request.use != Use::load)];
    unsigned cost = is_shared ? footprint.conflicts() : footprint.sectors;
    tally.bytes += uint64_t{4} * footprint.words;
    line.has_atomics |= request.is_atomic();
    if (!add_to(tally, request, cost, cost)) return;
    /* The name of an allocation is the host's, and a kernel's line does not know it. */
    tally.array = is_shared || is_declared(region.space) ? region.name : region.parameter;
    tally.array_start = region.start;
}

void count_branch(Line &line, const Request &branch) {
    uint32_t took = lanes_that_took(branch);
    unsigned fewer = std::min(__builtin_popcount(took), __builtin_popcount(branch.lanes & ~took));
    add_to(line.tallies[BRANCH], branch, fewer > 0, fewer);
}

Rendering profile_table() {
    Rendering profile;
    std::string kernel;
    size_t width = 4;
    for (const auto &[key, line] : all_lines())
        width = std::max(width, std::get<1>(key).size() + 5);
    for (const auto &[key, counts] : all_lines()) {
        const auto &[name, file, line] = key;
        const auto &t = counts.tallies;
        Tally shared;
        shared.requests = t[SHARED_LOAD].requests + t[SHARED_STORE].requests;
        shared.cost = t[SHARED_LOAD].cost + t[SHARED_STORE].cost;
        uint64_t global = t[LOAD].requests + t[STORE].requests;
        if (!global && !shared.requests && !t[BRANCH].requests) continue;
        profile.json += formatted(R"(%s{"kernel": %s, "file": %s, "line": %d)",
                                  profile.json.empty() ? "" : ", ", json_string(name).c_str(),
                                  json_string(file).c_str(), line);
        profile.json += formatted(
            R"(, "load_requests": %lu, "load_sectors": %lu, "store_requests": %lu, "store_sectors": %lu)",
            t[LOAD].requests, t[LOAD].cost, t[STORE].requests, t[STORE].cost);
        profile.json += formatted(
            R"(, "shared_requests": %lu, "bank_conflicts": %lu, "branches": %lu, "divergent_branches": %lu})",
            shared.requests, shared.cost, t[BRANCH].requests, t[BRANCH].cost);
        if (!global && !shared.requests && !t[BRANCH].cost) continue;
        if (name != kernel)
            profile.text +=
                formatted("profile of kernel %s\n  %-*s %9s %17s %9s %14s %10s\n  %-*s %9s %8s %8s "
                          "%9s %14s %10s\n",
                          name.c_str(), (int)width, "", "global", "sectors a request", "shared",
                          "bank conflicts", "divergent", (int)width, "line", "requests", "load",
                          "store", "requests", "a request", "branches");
        kernel = name;
        auto count = [](uint64_t n) { return n ? std::to_string(n) : "-"; };
        profile.text += formatted(
            "  %-*s %9s %8s %8s %9s %14s %10s  %s\n", (int)width,
            printable(formatted("%s:%d", file.c_str(), line)).c_str(), count(global).c_str(),
            ratio(t[LOAD]).c_str(), ratio(t[STORE]).c_str(), count(shared.requests).c_str(),
            ratio(shared).c_str(), count(t[BRANCH].cost).c_str(),
            printable(source_line(file, line).substr(0, LONGEST_QUOTE)).c_str());
    }
    profile.text += kernel.empty() ? "profile: no kernel used memory.\n"
                                   : "A request is one warp's access. 32 floats side by side are 4 "
                                     "sectors, and scattered ones up to 32.\n"
                                     "Each bank conflict is one more turn for the request.\n";
    profile.json = "[" + profile.json + "]";
    return profile;
}

} // namespace cuemu
