/* The tuned Life against the lab's own lower rungs: no library plays it. */
#include <omp.h>

#include "bench.h"

extern "C" {
#include "../lab6_life/driver/check/verdict.h"
#include "../lab6_life/driver/rungs.h"
#include "host.h"
}

constexpr double LIFE_TARGET = 35000; /* in 10^9 cells a second */
constexpr double CONE_SECONDS = 1;
constexpr double CELLS_AN_INSTRUCTION = 32.0 / 8; /* the least logic known for Life's rule */

static bool has_room(const life_problem *problem, const void * /*context*/, lab_error *error) {
    return host_has_room(3.0 * (double)count_cells(problem->start.size), "the field", error);
}

static life_problem make_problem(int variant, bool torus, life_size size, int64_t generations) {
    life_choices choices = {};
    choices.variant = variant;
    choices.torus = torus;
    choices.size = size;
    choices.seed = 1;
    choices.density = 0.3;
    choices.generations = generations;
    life_problem problem;
    lab_error error;
    if (!problem_make(&choices, has_room, nullptr, &problem, &error)) die_of(&error);
    return problem;
}

/* Returns our rate. Each run starts from a copy of the start, made outside the timer. */
static double bench_problem(Contest contest, life_problem &problem, life_answer answer) {
    life_simulation start, ours, theirs;
    auto open = [&](life_simulation &simulation, const char *rung) {
        simulation_open(&simulation, &problem, (const life_rung *)rung_named(rung)->code,
                        problem.start.size, device_describe(0).multiprocessors);
    };
    open(start, "tuned");
    open(ours, "tuned");
    open(theirs, contest.peer);
    simulation_load(&start, &problem.start);
    life_field result = {};
    auto side = [&](life_simulation &simulation) {
        return Side{
            [&] { simulation_run(&simulation, problem.generations); },
            [&] {
                simulation_store(&simulation, &result);
                return check_result(&answer, &result, {simulation.generation, STOP_LIMIT, 0});
            }};
    };
    contest.work = 1e-6 * count_updates(&problem, problem.generations);
    contest.prepare = [&] {
        for (life_simulation *simulation : {&ours, &theirs}) {
            simulation_adopt(simulation, &start);
            device_poison(simulation->call.d_next, gpu_field_bytes(simulation->call.cells));
        }
    };
    contest.prepare_every_run = true;
    contest.ours = side(ours);
    contest.theirs = side(theirs);
    double rate = compare(contest);
    for (life_simulation *simulation : {&start, &ours, &theirs}) simulation_close(simulation);
    field_free(&result);
    answer_free(&answer);
    field_free(&problem.start);
    return rate;
}

static double bench_large(const char *job, int variant, bool torus, double least_rate) {
    life_problem problem = make_problem(variant, torus, {65536, 65536, 1}, 1024);
    Contest contest = {job, "65536", "bits", "Gcells/s", 0, 0, {}, {}, {}};
    contest.least_rate = least_rate;
    if (variant == 0) contest.ceiling = logic_ceiling() * CELLS_AN_INSTRUCTION;
    return bench_problem(
        contest, problem,
        answer_by_cones(&problem, device_describe(0).multiprocessors, CONE_SECONDS));
}

void bench_life() {
    double rate = bench_large("life", 0, true, LIFE_TARGET);
    bench_large("life, dead", 0, false, LIFE_TARGET);
    bench_large("B34/S345", 4, true, rate / 3);
}

void bench_life_variants() {
    for (int variant = 1; variant <= LIFE_VARIANTS; variant++) {
        life_size size =
            rule_of_variant(variant).solid ? life_size{512, 512, 256} : life_size{8192, 8192, 1};
        life_problem problem = make_problem(variant, !life_variants[variant].bounded, size, 8);
        short_text job = format_short("life %d", variant);
        bench_problem({job.text, "2^26", "textbook", "Gcells/s", 0, 2, {}, {}, {}}, problem,
                      answer_on_cpu(&problem, omp_get_max_threads()));
    }
}
