/* What is known of each source line of each kernel, and the table of --profile. */
#pragma once

#include <array>
#include <map>
#include <string>
#include <tuple>

#include "request.h"

namespace cuemu {

/* The parts of a card that a kernel keeps busy. The first seven are a multiprocessor's own, and
 * are counted in its cycles. The others are counted in nanoseconds of the whole card, but for
 * WAITING, which is cycles that warps spend on their own. */
enum Resource {
    ISSUE,
    FLOATS,
    DOUBLES,
    INTEGERS,
    SPECIALS,
    L1,
    SHARED,
    CACHE,
    MEMORY,
    HOST_LINK,
    ATOMICS,
    WAITING,
    RESOURCES
};
using Load = std::array<double, RESOURCES>;

/* `cost` is sectors, bank conflicts or divergent executions. */
struct Tally {
    uint64_t requests = 0, cost = 0;
    uint64_t lanes = 0, bytes = 0;
    Request worst; /* the first with the highest cost */
    unsigned worst_cost = 0;
    std::string array; /* that `worst` used */
    uint64_t array_start = 0;

    double average() const { return requests ? (double)cost / (double)requests : 0; }
};

enum Counted { LOAD, STORE, SHARED_LOAD, SHARED_STORE, BRANCH, COUNTED };

struct Line {
    std::array<Tally, COUNTED> tallies;
    Load load = {};  /* in the running launch */
    Load spent = {}; /* its share of the estimates so far, in ms, by what it was spent on */
    double instructions = 0, lane_instructions = 0; /* of arithmetic */
    bool has_atomics = false;

    double ms() const;
};

using LineKey = std::tuple<std::string, std::string, int>; /* kernel, file and line */
std::map<LineKey, Line> &all_lines();

struct Region;
void count_request(Line &line, const Request &request, const Footprint &footprint,
                   const Region &region);
void count_branch(Line &line, const Request &branch);

struct Rendering {
    std::string text, json; /* `json` is a list */
};
Rendering profile_table();

} // namespace cuemu
