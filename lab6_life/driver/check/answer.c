#include "answer.h"

#include <omp.h>

#include "../rule/legend.h"
#include "../rungs.h"
#include "progress.h"
#include "reference.h"

double count_updates(const life_problem *problem, int64_t generations) {
    double updates = 0, cells = (double)count_cells(problem->start.size);
    int64_t from = 0;
    for (int i = 0; i < problem->resize_count && problem->resizes[i].generation < generations;
         i++) {
        updates += cells * (double)(problem->resizes[i].generation - from);
        from = problem->resizes[i].generation;
        cells = (double)count_cells(problem->resizes[i].size);
    }
    return updates + cells * (double)(generations - from);
}

double cpu_seconds(const life_problem *problem, int64_t generations) {
    return count_updates(problem, generations) * reference_seconds_a_cell(&problem->rule);
}

life_answer answer_on_cpu(const life_problem *problem, int threads) {
    life_answer answer = {.problem = problem};
    progress_begin("CPU");
    answer.outcome = reference_run(problem, threads, &answer.field);
    progress_end();
    return answer;
}

static const lab_rung *witness_for(const life_problem *problem) {
    return rung_named(is_life_like(&problem->rule) ? "bits" : "tiles");
}

static life_outcome run_witness(life_simulation *simulation, const life_problem *problem,
                                int multiprocessors) {
    progress_begin(witness_for(problem)->name);
    simulation_open(simulation, problem, witness_for(problem)->code, problem->start.size,
                    multiprocessors);
    simulation_load(simulation, &problem->start);
    return simulation_run(simulation, problem->generations);
}

int64_t generations_on_device(const life_problem *problem, int multiprocessors) {
    life_simulation simulation;
    life_outcome outcome = run_witness(&simulation, problem, multiprocessors);
    simulation_close(&simulation);
    return outcome.generation;
}

/* The cones reach back to the start if they can, and otherwise to a generation of the witness's. */
life_answer answer_by_cones(const life_problem *problem, int multiprocessors, double seconds) {
    life_answer answer = {.problem = problem, .witness = witness_for(problem)->name};
    life_simulation simulation;
    answer.outcome = run_witness(&simulation, problem, multiprocessors);
    simulation_store(&simulation, &answer.field);

    int64_t last = answer.outcome.generation, last_resize = -1;
    for (int i = 0; i < problem->resize_count && problem->resizes[i].generation <= last; i++)
        last_resize = problem->resizes[i].generation;
    answer.cone_generations = affordable_generations(problem, answer.field.size,
                                                     last - (last_resize > 0 ? last_resize : 0),
                                                     seconds * omp_get_max_threads());
    int64_t first = last - answer.cone_generations;
    life_field base = {0};
    if (first > 0 || last_resize == 0) {
        simulation_load(&simulation, &problem->start);
        simulation_run(&simulation, first);
        simulation_store(&simulation, &base);
    }
    simulation_close(&simulation);
    progress_begin("light cones");
    follow_cones(problem, base.cells ? &base : &problem->start, first, answer.cone_generations,
                 answer.patches);
    progress_end();
    field_free(&base);
    return answer;
}

void answer_free(life_answer *answer) {
    field_free(&answer->field);
    for (int i = 0; i < CONES; i++) field_free(&answer->patches[i].cells);
}
