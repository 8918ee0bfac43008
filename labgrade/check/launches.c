#include "launches.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define EACH_LAUNCH(name, trial)                                                                   \
    for (const cuemu_launch *name = (trial)->report.launches;                                      \
         name < (trial)->report.launches + (trial)->report.launch_count; name++)

/* The solution's process filled these in, and may have left out their ends. */
#define TEXT_OF(member) printable(textf("%.*s", (int)sizeof(member), member))

static uint64_t volume(const unsigned *sides) { return (uint64_t)sides[0] * sides[1] * sides[2]; }

/* Of a kernel that is launched from several lines, the first that fits is named. */
static const char *blame(outcome *result, const solution *source, const cuemu_launch *launch,
                         const trial_result *checked, const char *fault) {
    const char *kernel = TEXT_OF(launch->kernel), *place = TEXT_OF(launch->place);
    if (checked) {
        EACH_LAUNCH(known, checked) {
            if (strcmp(TEXT_OF(known->kernel), kernel) != 0) continue;
            if (!*place || (known->is_refused && launch->is_refused)) place = TEXT_OF(known->place);
        }
    }
    const char *colon = strrchr(place, ':');
    line_finding found = {.is_fault = true, .text = textf("the launch of %s %s", kernel, fault)};
    if (colon)
        found.file = student_s_name(&source->placed, trimmed(place, (size_t)(colon - place)));
    if (!found.file) return found.text;
    found.line = (int)strtol(colon + 1, NULL, 10);
    add_finding(result, found);
    return textf("the launch of %s at %s:%d %s", kernel, found.file, found.line, fault);
}

static const char *why_refused(const cuemu_launch *launch) {
    const unsigned *grid = launch->grid, *block = launch->block;
    if (volume(block) > launch->most_threads)
        return textf("its block of %" PRIu64 " threads is over the limit of %u", volume(block),
                     launch->most_threads);
    if (!volume(block)) return "its block has no thread";
    if (!volume(grid)) return "its grid was rounded down to 0 blocks";
    if (grid[1] > UINT16_MAX || grid[2] > UINT16_MAX || grid[0] > INT32_MAX)
        return textf("its grid of (%u, %u, %u) blocks is over the limit of (%d, %d, %d)", grid[0],
                     grid[1], grid[2], INT32_MAX, UINT16_MAX, UINT16_MAX);
    if (block[2] > 64) return textf("its block is %u threads deep, over the limit of 64", block[2]);
    if (!launch->shared_bytes) return "its stream is not one that exists";
    return textf("its %zu bytes of shared memory are over the limit", launch->shared_bytes);
}

bool has_refusal(const trial_result *trial) {
    EACH_LAUNCH(launch, trial) if (launch->is_refused) return true;
    return false;
}

const char *describe_refusal(outcome *result, const solution *source, const trial_result *failed,
                             const trial_result *checked) {
    EACH_LAUNCH(launch, failed) {
        if (launch->is_refused)
            return blame(result, source, launch, checked,
                         textf("was refused, as %s", why_refused(launch)));
    }
    return NULL;
}

/* A side of the problem, or all of it, that the launch covers but for a last part of a block. */
static uint64_t extent_missed(const solution_shape *shape, unsigned blocks, unsigned threads) {
    const int64_t *whole = shape->whole;
    const uint64_t extents[] = {(uint64_t)whole[0], (uint64_t)whole[1], (uint64_t)whole[2],
                                shape->out_bytes, shape->out_bytes / sizeof(float)};
    for (size_t i = 0; threads && i < sizeof extents / sizeof *extents; i++)
        if (extents[i] % threads && extents[i] / threads == blocks) return extents[i];
    return 0;
}

const char *describe_short_grid(outcome *result, const solution *source, const trial_result *failed,
                                const trial_result *checked) {
    EACH_LAUNCH(launch, failed) {
        for (int axis = 0; axis < 3; axis++) {
            unsigned blocks = launch->grid[axis], threads = launch->block[axis];
            uint64_t extent = extent_missed(&failed->shape, blocks, threads);
            if (extent)
                return blame(result, source, launch, checked,
                             textf("has a grid that was rounded down: along %c its %u x %u threads "
                                   "stop short of %" PRIu64,
                                   "xyz"[axis], blocks, threads, extent));
        }
    }
    return NULL;
}

static bool has_namesake(const trial_result *trial, const cuemu_launch *launch) {
    EACH_LAUNCH(other, trial) {
        if (strncmp(other->kernel, launch->kernel, sizeof other->kernel) == 0 &&
            memcmp(other->grid, launch->grid, sizeof other->grid) == 0 &&
            memcmp(other->block, launch->block, sizeof other->block) == 0)
            return true;
    }
    return false;
}

const char *describe_fixed_grid(outcome *result, const solution *source, const trial_result *failed,
                                const trial_result *smaller) {
    uint64_t side = (uint64_t)failed->shape.whole[0],
             small_side = (uint64_t)smaller->shape.whole[0];
    EACH_LAUNCH(launch, failed) {
        uint64_t reach = (uint64_t)launch->grid[0] * launch->block[0];
        if (reach >= small_side && reach < side && has_namesake(smaller, launch))
            return blame(result, source, launch, smaller,
                         textf("has a grid that does not grow: along x its %u x %u threads stop "
                               "short of %" PRIu64,
                               launch->grid[0], launch->block[0], side));
    }
    return NULL;
}
