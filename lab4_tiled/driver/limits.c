/* How large a tile and a matrix this device can take. */
#include <math.h>

#include "experiments.h"
#include "ladder.h"
#include "text.h"

static int tile_by_threads(const device_facts *device) {
    return (int)floor(sqrt(device->threads_per_block));
}

static int tile_by_shared_memory(const device_facts *device) {
    return (int)floor(sqrt((double)device->shared_per_block / (2 * sizeof(float))));
}

int largest_tile(const device_facts *device) {
    return (int)fmin(tile_by_threads(device), tile_by_shared_memory(device));
}

static double buffer_bytes(const mat_problem *problem) {
    return (double)problem->plan.buffers * sizeof(float) * pow((double)problem->width, 2);
}

static bool fits(const lab_session *lab, const mat_problem *problem, const lab_rung *rung) {
    lab_error error;
    if (!mat_fits(lab, problem, &error)) return false;
    double workspace = rung ? (double)mat_workspace_bytes(rung, problem) : 0;
    return lab_has_room(lab, 0, buffer_bytes(problem) + workspace, "", &error);
}

size_t largest_fitting_width(const lab_session *lab, mat_problem problem, const lab_rung *rung) {
    if (lab->estimating)
        return (size_t)fmin(MAT_MOST_WIDTH, sqrt(lab->card.memory_gib * 0x1p30 / sizeof(float) /
                                                 problem.plan.buffers));
    /* The reference needs less memory once it changes to probes, so sizes that fit have gaps
     * below that point. Stepping down from the top cannot fall into one. */
    size_t low = (size_t)sqrt(device_free_bytes() / sizeof(float)) + 1, high;
    do {
        high = low;
        problem.width = low = low - (low + 15) / 16;
    } while (low > 0 && !fits(lab, &problem, rung));
    while (high - low > 1) {
        problem.width = (low + high) / 2;
        *(fits(lab, &problem, rung) ? &low : &high) = problem.width;
    }
    return low;
}

static void add_tile_limit(const lab_session *lab, lab_record *record, fact *limits) {
    const device_facts *device = &lab->device;
    int tile = largest_tile(device);
    bool by_threads = tile_by_threads(device) <= tile_by_shared_memory(device);
    fact_whole(limits, "largest_tile", "largest tile", tile);
    fact_text(limits, "tile_limited_by", "limited by", by_threads ? "threads" : "shared memory");
    fact_show_as(fact_whole(limits, "tile_by_threads", "threads allow", tile_by_threads(device)),
                 "%d, as a block has up to %d", tile_by_threads(device), device->threads_per_block);
    fact_show_as(fact_whole(limits, "tile_by_shared_memory", "shared memory allows",
                            tile_by_shared_memory(device)),
                 "%d, as two tiles must fit in %zu bytes", tile_by_shared_memory(device),
                 device->shared_per_block);
    for (int tried = tile; tried <= tile + 1; tried++) {
        int status = mat_try_launch(ladder_find(lab->info->ladder, "textbook"), tried, tried);
        fact_text(limits, tried == tile ? "launch" : "next_launch",
                  format_short("launching tile %d", tried).text, "%s", device_error_name(status));
        if ((status == 0) != (tried == tile))
            record_add_run(record, "limit", "the largest tile")->verdict = verdict_failure(
                "The launch of tile %d contradicts the device's stated limits.", tried);
    }
}

static void add_memory_limit(const lab_session *lab, mat_problem problem, fact *limits) {
    size_t width = largest_fitting_width(lab, problem, NULL);
    lab_error error;
    problem.width = width + width / 100 + 1;
    bool by_host = lab_has_room(lab, 0, buffer_bytes(&problem), "", &error);
    /* Free memory drifts between this answer and the run that relies on it. */
    width -= width / 200;
    problem.width = width;
    double bytes = buffer_bytes(&problem);
    fact_show_as(
        fact_number(limits, "device_free_bytes", "free device memory", device_free_bytes()), "%s",
        format_bytes(device_free_bytes()).text);
    fact_whole(limits, "largest_size", "largest W", (int64_t)width);
    fact_text(limits, "size_limited_by", "limited by", by_host ? "host memory" : "device memory");
    device_free(device_alloc((size_t)bytes));
    fact_text(limits, NULL, "allocating its buffers", "works, and takes %s",
              format_bytes(bytes).text);
}

static void add_card_limit(const lab_session *lab, mat_problem problem, fact *limits) {
    size_t width = largest_fitting_width(lab, problem, NULL);
    fact_show_as(fact_whole(limits, "estimated_largest_size", "largest W", (int64_t)width),
                 "an estimated %zu, where %d buffers fill the %g GiB of %s", width,
                 problem.plan.buffers, lab->card.memory_gib, lab->card.name);
}

static void add_workspace_limit(const lab_session *lab, mat_problem problem, fact *limits) {
    const lab_rung *tuned = ladder_find(lab->info->ladder, "tuned");
    problem.width = largest_fitting_width(lab, problem, tuned);
    problem.width -= problem.width / 200;
    size_t workspace = mat_workspace_bytes(tuned, &problem);
    if (workspace == 0) return;
    fact_show_as(
        fact_whole(limits, "largest_tensor_size", "on tensor cores", (int64_t)problem.width),
        "%zu; past that, `tuned` uses the FP32 units", problem.width);

    fact_show_as(fact_whole(limits, "workspace_bytes", "their workspace", (int64_t)workspace),
                 "%s, beside %s of buffers", format_bytes((double)workspace).text,
                 format_bytes(buffer_bytes(&problem)).text);
}

lab_record *find_limits(lab_session *lab, mat_problem problem) {
    problem.width = 0;
    lab_record *record = mat_new_record(lab, &problem);
    snprintf(record->summary, sizeof record->summary, "limits");
    fact *limits = fact_group(&record->result, "limits", "Limits");
    add_tile_limit(lab, record, limits);
    if (lab->estimating) {
        add_card_limit(lab, problem, limits);
    } else {
        add_memory_limit(lab, problem, limits);
        add_workspace_limit(lab, problem, limits);
    }
    return record;
}
