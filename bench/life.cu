/* The tuned Life against the lab's own rung below it: no library plays it. */
#include "bench.h"

extern "C" {
#include "../lab6_life/driver/check/verdict.h"
#include "../lab6_life/driver/rungs.h"
#include "host.h"
}

constexpr double CONE_SECONDS = 0.05;
constexpr double CELLS_AN_INSTRUCTION = 32.0 / 8; /* the least logic known for Life's rule */

static bool has_room(const life_problem *problem, const void * /*context*/, lab_error *error) {
    return host_has_room(3.0 * (double)count_cells(problem->start.size), "the field", error);
}

static life_problem make_problem(int variant, const char *rule, life_size size,
                                 int64_t generations) {
    life_choices choices = {};
    choices.variant = variant;
    choices.rule = rule;
    choices.torus = NOT_CHOSEN;
    choices.size = size;
    choices.seed = 1;
    choices.density = 0.3;
    choices.generations = generations;
    life_problem problem;
    lab_error error;
    if (!problem_make(&choices, has_room, nullptr, &problem, &error)) die_of(&error);
    return problem;
}

/* Each run starts from a copy of the start, made outside the timer. */
static void bench_problem(const char *job, const char *size, life_problem &problem, double target,
                          double ceiling) {
    int multiprocessors = device_describe(0).multiprocessors;
    life_answer answer = answer_by_cones(&problem, multiprocessors, CONE_SECONDS);
    Contest contest = {job, size, "bits", "Gcells/s", 0, 0, {}, {}, {}};
    contest.least_rate = target;
    contest.ceiling = ceiling;
    contest.budget_ms = 50;
    life_simulation start, ours, theirs;
    auto open = [&](life_simulation &simulation, const char *rung) {
        simulation_open(&simulation, &problem, (const life_rung *)rung_named(rung)->code,
                        problem.start.size, multiprocessors);
    };
    open(start, "tuned");
    open(ours, "tuned");
    open(theirs, contest.peer);
    simulation_load(&start, &problem.start);
    simulation_adopt(&ours, &start); /* for the ground, which no run changes */
    simulation_adopt(&theirs, &start);
    size_t bytes = gpu_field_bytes(start.call.cells);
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
            device_copy(simulation->call.cells.d_bytes, start.call.cells.d_bytes, bytes);
            simulation->generation = 0;
            device_poison(simulation->call.d_next, bytes);
        }
    };
    contest.prepare_every_run = true;
    contest.ours = side(ours);
    contest.theirs = side(theirs);
    compare(contest);
    for (life_simulation *simulation : {&start, &ours, &theirs}) simulation_close(simulation);
    field_free(&result);
    answer_free(&answer);
    field_free(&problem.start);
}

void bench_life() {
    life_problem problem = make_problem(0, nullptr, {65536, 65536, 1}, 1024);
    bench_problem("life", "65536", problem, 48000, logic_ceiling() * CELLS_AN_INSTRUCTION);
}

/* In 10^9 cells a second. Each stands for the variants like it. */
static double target_of(int variant) {
    switch (variant) {
    case 4: return 20000;
    case 12:
    case 25: return 6000;
    case 14: return 4000;
    case 17: return 2500;
    case 22: return 1800;
    default: return 0;
    }
}

void bench_life_variants() {
    constexpr life_size FLAT = {16384, 16384, 1}, SOLID = {1024, 512, 512};
    constexpr int GENERATIONS = 32;
    for (int variant = 1; variant <= LIFE_VARIANTS; variant++) {
        life_size size = rule_of_variant(variant).shape.solid ? SOLID : FLAT;
        life_problem problem = make_problem(variant, nullptr, size, GENERATIONS);
        bench_problem(format_short("life %d", variant).text, "2^28", problem, target_of(variant),
                      0);
    }
    for (auto [job, rule] :
         {std::pair{"32 states", "345/2/32"}, {"radius 5", "R5,C2,S33-57,B34-45"}}) {
        life_problem problem = make_problem(LIFE_VARIANTS, rule, FLAT, GENERATIONS);
        bench_problem(job, "2^28", problem, 0, 0);
    }
}
