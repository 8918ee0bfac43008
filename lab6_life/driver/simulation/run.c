/* Running a simulation: its resizes, and noticing that it is extinct, still or periodic.
 * No generation is kept. The device hashes each one. When a hash comes again, the earlier
 * generation is made once more from a copy of the first, and the two are compared cell for cell. */
#include "device.h"
#include "simulation.h"

/* The host reads the hashes in batches, since each reading stalls the device. */
enum { LONGEST_BATCH = 64 };

static void clear_surveys(life_simulation *sim) {
    if (!sim->d_surveys) sim->d_surveys = device_alloc(LONGEST_BATCH * sizeof(life_survey));
    device_zero(sim->d_surveys, LONGEST_BATCH * sizeof(life_survey));
}

static life_survey survey_now(life_simulation *sim, uint8_t *d_other) {
    life_survey survey;
    clear_surveys(sim);
    device_must(gpu_field_survey(sim->call.cells, d_other, sim->d_surveys));
    device_download(&survey, sim->d_surveys, sizeof survey);
    return survey;
}

int64_t simulation_population(life_simulation *sim) {
    return (int64_t)survey_now(sim, NULL).population;
}

static void keep_cells(const life_simulation *sim, uint8_t **d_copy) {
    if (!*d_copy) *d_copy = device_alloc(gpu_field_bytes(sim->call.cells));
    device_copy(*d_copy, sim->call.cells.d_bytes, gpu_field_bytes(sim->call.cells));
}

static void go_to(life_simulation *sim, int64_t generation) {
    if (generation < sim->generation) {
        device_copy(sim->call.cells.d_bytes, sim->d_origin, gpu_field_bytes(sim->call.cells));
        sim->generation = sim->origin_generation;
    }
    simulation_advance(sim, generation - sim->generation);
}

static bool are_equal(life_simulation *sim, int64_t earlier, int64_t later) {
    go_to(sim, earlier);
    keep_cells(sim, &sim->d_candidate);
    go_to(sim, later);
    return survey_now(sim, sim->d_candidate).population == 0;
}

/* After a stop, the simulation is at that generation. */
static life_outcome judge(life_simulation *sim, int64_t generation, life_survey survey) {
    if (survey.population == 0) {
        go_to(sim, generation);
        return (life_outcome){generation, STOP_EXTINCT, 0};
    }
    int64_t earlier;
    for (int n = 0; (earlier = history_find(&sim->history, survey.hash, n)) >= 0; n++)
        if (are_equal(sim, earlier, generation)) return outcome_of_repeat(earlier, generation);
    history_add(&sim->history, survey.hash, generation);
    return (life_outcome){generation, STOP_LIMIT, 0};
}

static life_outcome watch_batch(life_simulation *sim, int count) {
    life_survey surveys[LONGEST_BATCH];
    life_outcome outcome = {sim->generation, STOP_LIMIT, 0};
    clear_surveys(sim);
    for (int i = 0; i < count; i++) {
        simulation_advance(sim, 1);
        device_must(gpu_field_survey(sim->call.cells, NULL, sim->d_surveys + i));
    }
    device_download(surveys, sim->d_surveys, (size_t)count * sizeof *surveys);
    for (int i = 0; i < count && outcome.stop == STOP_LIMIT; i++)
        outcome = judge(sim, outcome.generation + 1, surveys[i]);
    go_to(sim, outcome.generation);
    return outcome;
}

static life_outcome watch(life_simulation *sim, int64_t until) {
    life_outcome outcome = {sim->generation, STOP_LIMIT, 0};
    if (sim->history.count == 0) {
        keep_cells(sim, &sim->d_origin);
        sim->origin_generation = sim->generation;
        outcome = judge(sim, sim->generation, survey_now(sim, NULL));
    }
    while (outcome.stop == STOP_LIMIT && sim->generation < until) {
        /* Early batches are short, so that little is done past an early stop. */
        int64_t count = (int64_t)sim->history.count < LONGEST_BATCH ? (int64_t)sim->history.count
                                                                    : LONGEST_BATCH;
        outcome = watch_batch(
            sim, (int)(count < until - sim->generation ? count : until - sim->generation));
    }
    return outcome;
}

static life_outcome run_between_resizes(life_simulation *sim, int64_t until) {
    if (watches_for_stops(sim->problem)) return watch(sim, until);
    history_forget(&sim->history);
    simulation_advance(sim, until - sim->generation);
    return (life_outcome){until, STOP_LIMIT, 0};
}

/* A resize belongs to the generation that it follows, which is judged only after it. */
life_outcome simulation_run(life_simulation *sim, int64_t until) {
    const life_resize *resize =
        next_resize(sim->problem, sim->generation ? sim->generation + 1 : 0);
    for (; resize && resize->generation <= until;
         resize = next_resize(sim->problem, resize->generation + 1)) {
        if (resize->generation > 0) {
            life_outcome outcome = run_between_resizes(sim, resize->generation - 1);
            if (outcome.stop != STOP_LIMIT) return outcome;
            simulation_advance(sim, 1);
        }
        simulation_resize(sim, resize->size);
    }
    return run_between_resizes(sim, until);
}
