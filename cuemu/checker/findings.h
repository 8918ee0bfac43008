/* What the checker has found. One bug is one finding, however often it happens. */
#pragma once

#include <set>
#include <vector>

#include "../runtime/runtime.h"
#include "sites.h"

namespace cuemu {

enum class Topic {
    race,
    out_of_bounds,
    misaligned,
    uninitialised,
    barrier,
    host_pointer,
    device_pointer,
    /* The rest are warnings. */
    same_value,
    volatile_race,
    unset_copy,
    early_return,
    absent_lane,
    failed_launch,
    leak
};

struct Mention {
    std::string action;
    const Site *site;
    bool in_kernel = false;
    uint3 block = {}, thread = {};
};

/* By the running thread, or else by the host. */
Mention mention_here(std::string action, const Site *site);
Mention mention_of(std::string action, const Site *site, size_t block, unsigned thread);

struct Finding {
    Topic topic;
    std::string summary, memory;
    std::string fix; /* with a newline wherever a terminal should break it */
    std::vector<Mention> mentions;

    std::string kernel = {};
    int reach = 0; /* of a race: 0 within a warp, 1 within a block, 2 across blocks */
    size_t count = 1;
    std::set<std::string> lines = {}; /* of all the findings that it stands for */
};

/* If these sites have a finding already, counts it once more. That is quick, and wording one is
 * not. A finding of less reach does not count, as it needs another fix. */
bool count_again(Topic topic, const Site *first, const Site *second = nullptr, int reach = 0);

/* It joins one of the same topic and kernel that shares a line with it. Its first two mentions are
 * the sites for count_again. */
void add_finding(Finding finding);

/* As add_finding, but the running launch then ends: a hook cannot cancel the access it precedes. */
[[noreturn]] void end_launch_with(Finding finding, cudaError_t error);

struct Findings {
    std::string text, json; /* `json` is a list */
    int faults = 0, warnings = 0;
};

/* Those since the last call, less any that another explains. */
Findings take_findings();

/* Whether a call, a launch or a write by the host has failed, so that memory which it should have
 * filled is unset. */
extern bool a_call_failed;

} // namespace cuemu
