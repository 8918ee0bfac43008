#include "profile.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <tuple>

#include "../runtime/format.h"
#include "source.h"

namespace cuemu {
namespace {

constexpr unsigned SECTOR = 32, BANKS = 32, WIDEST_ACCESS = 16;
constexpr size_t LONGEST_QUOTE = 60;

enum Use { LOAD, STORE, SHARED_LOAD, SHARED_STORE, BRANCH, USES };

struct Pass {
    uint64_t address : 56, bytes : 8; /* of a branch, the address is whether it was taken */
};

struct WarpTrace {
    std::map<std::pair<const Site *, Use>, std::array<std::vector<Pass>, 32>> passes;
    unsigned exited = 0;
};

/* `cost` is sectors, bank conflicts or divergent executions. */
struct Tally {
    uint64_t requests = 0, cost = 0;
};

struct Tables {
    std::deque<std::array<WarpTrace, MAX_THREADS / 32>> by_seat;
    WarpTrace *warps = nullptr;
    /* By kernel, file and line. */
    std::map<std::tuple<std::string, std::string, int>, std::array<Tally, USES>> by_line;
};

Tables &tables() {
    static Tables *only = new Tables;
    return *only;
}

std::vector<uint64_t> &distinct_units(const std::vector<Pass> &lanes, unsigned unit) {
    static auto &units = *new std::vector<uint64_t>;
    units.clear();
    for (Pass pass : lanes)
        for (uint64_t at = pass.address / unit; at <= (pass.address + pass.bytes - 1U) / unit; at++)
            units.push_back(at);
    std::sort(units.begin(), units.end());
    units.erase(std::unique(units.begin(), units.end()), units.end());
    return units;
}

uint64_t cost_of(Use use, const std::vector<Pass> &lanes) {
    if (use == BRANCH)
        return std::any_of(lanes.begin(), lanes.end(),
                           [&](Pass pass) { return pass.address != lanes[0].address; });
    if (use == LOAD || use == STORE) return distinct_units(lanes, SECTOR).size();
    /* A bank gives one word a turn. Turns that wide accesses need anyway are no conflict. */
    const std::vector<uint64_t> &words = distinct_units(lanes, 4);
    unsigned in_bank[BANKS] = {}, turns = 0;
    for (uint64_t word : words) turns = std::max(turns, ++in_bank[word % BANKS]);
    return turns - (words.size() + BANKS - 1) / BANKS;
}

void note(const Site *site, Use use, Pass pass) {
    tables().warps[place.thread / 32].passes[{site, use}][place.thread % 32].push_back(pass);
}

std::string ratio(Tally tally) {
    return tally.requests ? formatted("%.2f", (double)tally.cost / (double)tally.requests) : "-";
}

} // namespace

void profile_resume(size_t seat) {
    if (seat >= tables().by_seat.size()) tables().by_seat.resize(seat + 1);
    tables().warps = tables().by_seat[seat].data();
}

void profile_access(const Site *site, const Region &region, uintptr_t address, size_t bytes,
                    bool is_write) {
    if (region.space == Space::constant) return;
    Use use = Use((region.is_shared() ? SHARED_LOAD : LOAD) + is_write);
    for (size_t done = 0; done < bytes; done += WIDEST_ACCESS)
        note(site, use, {address + done, std::min<size_t>(bytes - done, WIDEST_ACCESS)});
}

void profile_branch(const Site *site, bool taken) { note(site, BRANCH, {taken, 0}); }

void profile_warp(unsigned warp) {
    std::vector<Pass> together;
    for (auto &[key, lanes] : tables().warps[warp].passes) {
        Tally *tally = nullptr;
        for (size_t n = 0;; n++) {
            together.clear();
            for (const std::vector<Pass> &lane : lanes)
                if (n < lane.size()) together.push_back(lane[n]);
            if (together.empty()) break;
            if (!tally)
                tally =
                    &tables()
                         .by_line[{running_kernel, key.first->file, key.first->line}][key.second];
            tally->requests++;
            tally->cost += cost_of(key.second, together);
        }
        for (std::vector<Pass> &lane : lanes) lane.clear();
    }
}

void profile_exit() {
    WarpTrace &warp = tables().warps[place.thread / 32];
    if (++warp.exited < std::min<size_t>(32, volume(blockDim) - place.thread / 32 * 32)) return;
    profile_warp(place.thread / 32);
    warp.exited = 0;
}

void profile_block() {
    for (unsigned warp = 0; 32 * warp < volume(blockDim); warp++) profile_warp(warp);
}

void profile_abandon() { tables().by_seat.clear(); }

Profile take_profile() {
    Profile profile;
    std::string kernel;
    size_t width = 4;
    for (const auto &[key, tallies] : tables().by_line)
        width = std::max(width, std::get<1>(key).size() + 5);
    for (const auto &[key, t] : tables().by_line) {
        const auto &[name, file, line] = key;
        Tally shared = {t[SHARED_LOAD].requests + t[SHARED_STORE].requests,
                        t[SHARED_LOAD].cost + t[SHARED_STORE].cost};
        profile.json += formatted(R"(%s{"kernel": %s, "file": %s, "line": %d)",
                                  profile.json.empty() ? "" : ", ", json_string(name).c_str(),
                                  json_string(file).c_str(), line);
        profile.json += formatted(
            R"(, "load_requests": %lu, "load_sectors": %lu, "store_requests": %lu, "store_sectors": %lu)",
            t[LOAD].requests, t[LOAD].cost, t[STORE].requests, t[STORE].cost);
        profile.json += formatted(
            R"(, "shared_requests": %lu, "bank_conflicts": %lu, "branches": %lu, "divergent_branches": %lu})",
            shared.requests, shared.cost, t[BRANCH].requests, t[BRANCH].cost);
        uint64_t global = t[LOAD].requests + t[STORE].requests;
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
    tables().by_line.clear();
    return profile;
}

} // namespace cuemu
