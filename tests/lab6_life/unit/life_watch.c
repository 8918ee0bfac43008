/* A hash match is confirmed on the cells: with every hash equal, a stop is still the true one. */
#include "../../../lab6_life/driver/rungs.h"
#include "../../unit.h"

static life_outcome follow_glider(const char *rung, uint64_t ignored_bits) {
    uint8_t cells[6 * 6] = {[1] = 1, [8] = 1, [12] = 1, [13] = 1, [14] = 1};
    life_problem problem = {.rule = rule_of_variant(0),
                            .torus = true,
                            .until_stable = true,
                            .start = {{6, 6, 1}, cells, NULL}};
    life_simulation simulation;
    simulation_open(&simulation, &problem, rung_named(rung)->code, problem.start.size, 1);
    simulation_load(&simulation, &problem.start);
    simulation.history.ignored_bits = ignored_bits;
    life_outcome outcome = simulation_run(&simulation, 100);
    simulation_close(&simulation);
    return outcome;
}

static void false_matches_are_seen_through(void **state) {
    (void)state;
    for (int packed = 0; packed < 2; packed++) {
        life_outcome outcome = follow_glider(packed ? "bits" : "textbook", UINT64_MAX);
        assert_int_equal(outcome.stop, STOP_PERIODIC);
        assert_int_equal(outcome.generation, 24);
        assert_int_equal(outcome.period, 24);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(false_matches_are_seen_through)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
