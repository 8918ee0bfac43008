/* What the checker has found. One bug is one finding, however often it happens. */
#pragma once

#include <list>
#include <set>
#include <vector>

#include "regions.h"

namespace cuemu {

/* Each cause has a name for programs to read, and belongs to one of the kinds that people see. */
#define CUEMU_CAUSES(X)                                                                            \
    X(race, "race")                                                                                \
    X(stream_race, "race")                                                                         \
    X(host_race, "race")                                                                           \
    X(shared_alias, "race")                                                                        \
    X(index_overflow, "out of bounds")                                                             \
    X(dead_local, "out of bounds")                                                                 \
    X(out_of_bounds, "out of bounds")                                                              \
    X(misaligned, "misaligned")                                                                    \
    X(uninitialised, "uninitialised")                                                              \
    X(unset_local, "uninitialised")                                                                \
    X(constant_store, "read only")                                                                 \
    X(barrier, "barrier")                                                                          \
    X(host_pointer, "host pointer")                                                                \
    X(device_pointer, "device pointer")                                                            \
    /* The rest are warnings. */                                                                   \
    X(same_value, "race")                                                                          \
    X(volatile_race, "race")                                                                       \
    X(unset_copy, "uninitialised")                                                                 \
    X(early_return, "barrier")                                                                     \
    X(absent_lane, "barrier")                                                                      \
    X(failed_launch, "failed launch")                                                              \
    X(early_clock, "timing")                                                                       \
    X(pointer_size, "size")                                                                        \
    X(differs, "arithmetic")                                                                       \
    X(leak, "leak")

#define CUEMU_ENUMERATOR(name, kind) name,
enum class Cause { CUEMU_CAUSES(CUEMU_ENUMERATOR) };
#undef CUEMU_ENUMERATOR

struct Mention {
    std::string action;
    const Site *site;
    bool in_kernel = false;
    uint3 block = {}, thread = {};
    unsigned barriers = 0;  /* that its block had passed */
    Kind kind = Kind::read; /* if it is of an access */
};

/* By the running thread, or else by the host. */
Mention mention_here(std::string action, const Site *site);
Mention mention_here(Kind kind, const Site *site);
Mention mention_of(std::string action, const Site *site, size_t block, unsigned thread);
/* For an access in the latest launch. */
Mention mention_of(std::string action, const Site *site, Access access);

/* The memory that a finding is about. With a region, it has that place as numbers too. */
struct Memory {
    Memory(std::string words) : text(std::move(words)) {}
    Memory(const char *words) : text(words) {}

    std::string text;
    const Region *region = nullptr;
    std::string name;
    size_t size = 0; /* of the region, at the time */
    ptrdiff_t offset = 0;
    size_t bytes = 0;
};

/* Such as "bytes 8 to 11 (element 2)", and that "of the shared variable 'tile' of 64 bytes". */
std::string name_bytes(ptrdiff_t offset, size_t bytes);
Memory describe_bytes(const Region &region, ptrdiff_t offset, size_t bytes);

struct Scene;

struct Finding {
    Cause cause;
    std::string summary;
    Memory memory;
    std::string fix; /* with a newline wherever a terminal should break it */
    std::vector<Mention> mentions;

    std::string kernel = {};
    int reach = 0; /* of a race: 0 within a warp, 1 within a block, 2 across blocks */
    size_t count = 1;
    std::set<std::string> lines = {}; /* of all the findings that it stands for */
    const Scene *scene = nullptr;     /* for its picture */
};

/* Its first line, and what one of its mentions says after the place. */
std::string heading_of(const Finding &finding);
std::string words_of(const Mention &mention);

/* If these sites have a finding already, counts it once more. That is quick, and wording one is
 * not. A finding of less reach does not count, as it needs another fix. */
bool count_again(Cause cause, const Site *first, const Site *second = nullptr, int reach = 0);

/* It joins one of the same cause and kernel that shares a line with it. Its first two mentions are
 * the sites for count_again. */
void add_finding(Finding finding);

/* As add_finding, but the running launch then ends: a hook cannot cancel the access it precedes. */
[[noreturn]] void end_launch_with(Finding finding, cudaError_t error);

struct Findings {
    std::list<Finding> list;
    std::string text, json; /* `json` is a list */
    int faults = 0, warnings = 0;
};

/* Those since the last call, less any that another explains. */
Findings take_findings();

/* Whether a call, a launch or a write by the host has failed, so that memory which it should have
 * filled is unset. */
extern bool a_call_failed;

} // namespace cuemu
