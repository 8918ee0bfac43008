/* Noticing that a world is extinct, still or periodic, without keeping its generations.
 * The device hashes each one. When a hash comes again, the earlier generation is made once more
 * from a copy of the first, and the two are compared cell for cell. */
#include "device.h"
#include "world.h"

/* The host reads the hashes in batches, since each reading stalls the device. */
enum { LONGEST_BATCH = 64 };

static void clear_surveys(life_world *world) {
    if (!world->d_surveys) world->d_surveys = device_alloc(LONGEST_BATCH * sizeof(life_survey));
    device_zero(world->d_surveys, LONGEST_BATCH * sizeof(life_survey));
}

static life_survey survey_now(life_world *world, const uint8_t *d_other) {
    life_survey survey;
    clear_surveys(world);
    device_must(plane_survey(world->call.cells, d_other, world->d_surveys));
    device_download(&survey, world->d_surveys, sizeof survey);
    return survey;
}

int64_t world_population(life_world *world) { return (int64_t)survey_now(world, NULL).population; }

static void keep_cells(const life_world *world, uint8_t **d_copy) {
    if (!*d_copy) *d_copy = device_alloc(plane_bytes(world->call.cells));
    device_copy(*d_copy, world->call.cells.d_bytes, plane_bytes(world->call.cells));
}

static void go_to(life_world *world, int64_t generation) {
    if (generation < world->generation) {
        device_copy(world->call.cells.d_bytes, world->d_origin, plane_bytes(world->call.cells));
        world->generation = world->origin_generation;
    }
    world_advance(world, generation - world->generation);
}

static bool are_equal(life_world *world, int64_t earlier, int64_t later) {
    go_to(world, earlier);
    keep_cells(world, &world->d_candidate);
    go_to(world, later);
    return survey_now(world, world->d_candidate).population == 0;
}

/* After a stop, the world is at that generation. */
static life_outcome judge(life_world *world, int64_t generation, life_survey survey) {
    if (survey.population == 0) {
        go_to(world, generation);
        return (life_outcome){generation, STOP_EXTINCT, 0};
    }
    int64_t earlier;
    for (int n = 0; (earlier = history_find(&world->history, survey.hash, n)) >= 0; n++)
        if (are_equal(world, earlier, generation)) return outcome_of_repeat(earlier, generation);
    history_add(&world->history, survey.hash, generation);
    return (life_outcome){generation, STOP_LIMIT, 0};
}

static life_outcome watch_batch(life_world *world, int count) {
    life_survey surveys[LONGEST_BATCH];
    life_outcome outcome = {world->generation, STOP_LIMIT, 0};
    clear_surveys(world);
    for (int i = 0; i < count; i++) {
        world_advance(world, 1);
        device_must(plane_survey(world->call.cells, NULL, world->d_surveys + i));
    }
    device_download(surveys, world->d_surveys, (size_t)count * sizeof *surveys);
    for (int i = 0; i < count && outcome.stop == STOP_LIMIT; i++)
        outcome = judge(world, outcome.generation + 1, surveys[i]);
    go_to(world, outcome.generation);
    return outcome;
}

life_outcome world_watch(life_world *world, int64_t until) {
    life_outcome outcome = {world->generation, STOP_LIMIT, 0};
    if (world->history.count == 0) {
        keep_cells(world, &world->d_origin);
        world->origin_generation = world->generation;
        outcome = judge(world, world->generation, survey_now(world, NULL));
    }
    while (outcome.stop == STOP_LIMIT && world->generation < until) {
        /* Early batches are short, so that little is done past an early stop. */
        int64_t count = (int64_t)world->history.count < LONGEST_BATCH
                            ? (int64_t)world->history.count
                            : LONGEST_BATCH;
        outcome = watch_batch(
            world, (int)(count < until - world->generation ? count : until - world->generation));
    }
    return outcome;
}

void world_stop_watching(life_world *world) {
    history_forget(&world->history);
    device_free(world->d_origin);
    device_free(world->d_candidate);
    world->d_origin = world->d_candidate = NULL;
}
