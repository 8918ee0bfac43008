/* --profile, --estimate and --report, as the checker sees them. */
#pragma once

#include "../checker/findings.h"
#include "../checker/regions.h"
#include "../runtime/work.h"
#include "request.h"
#include "settings.h"

namespace cuemu {

void start_profile(bool wants_table, const cuemu_profile_settings &settings);

/* Whether the running block's accesses and branches are wanted. */
extern bool is_tracing;

/* The card that a program should see in place of the emulator's own, or null. */
const card_description *estimated_card();
bool is_sampling();
/* Blocks that are left out write nothing. So that later kernels do their usual work all the same,
 * new memory gets ordinary numbers. */
void fill_plausibly(char *memory, size_t bytes);

void profile_work(const Work &work);
void profile_copy(const void *to, const void *from, size_t bytes);
void profile_host_waited();

void profile_launch(const Kernel &kernel, const Launch &launch);
/* The first block from `number` on that has to run. */
size_t profile_next_block(size_t number);
void profile_launch_ended(bool was_finished);

void profile_block_began(size_t index, size_t number);
void profile_resume(size_t index);

/* `frame` is that of the hook which the program called. */
void profile_access(const Site *site, const Region &region, uintptr_t address, size_t bytes,
                    Use use, bool is_volatile, const void *frame);
void profile_branch(const Site *site, bool taken, const void *frame);
void profile_waits_at_barrier();
void profile_barrier();
void profile_warp(unsigned warp);
void profile_exit();

/* For the picture of a finding. Null if none is wanted. */
const Scene *profile_finding(const Finding &finding);

struct Profile {
    std::string text;
    std::string json; /* members of an object */
    std::string html; /* sections of a page */
    const char *limit;
};

/* All since the last call. */
Profile take_profile(const std::list<Finding> &findings, bool is_for_a_lab);
double estimated_clock_ms();

} // namespace cuemu
