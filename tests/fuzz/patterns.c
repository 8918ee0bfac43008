/* Any bytes as a pattern file. The field that it gives must come back the same from RLE. */
#include "../../lab6_life/driver/pattern/pattern.h"
#include "../../lab6_life/driver/problem.h"
#include "fuzz.h"

static bool is_small(const life_problem *problem, const void *context, lab_error *error) {
    (void)context;
    return count_cells(problem->start.size) < 1 << 18 || fail(error, EXIT_CANNOT, "too large");
}

static bool read_problem(const char *bytes, size_t size, life_problem *problem) {
    life_choices choices = {
        .variant = NOT_CHOSEN, .torus = NOT_CHOSEN, .input = as_file("pattern", bytes, size)};
    lab_error error;
    return problem_make(&choices, is_small, NULL, problem, &error);
}

void try_input(char *text, size_t size) {
    life_problem problem, again;
    lab_error error;
    if (!read_problem(text, size, &problem)) return;
    expect_no_refusal();
    if (pattern_can_hold("a.rle", &problem.rule, &error)) {
        char *bytes;
        FILE *out = text_open(&bytes, &size);
        pattern_write(out, "a.rle", problem.variant, &problem.rule, problem.torus, &problem.start);
        text_close(out);
        REQUIRE(read_problem(bytes, size, &again));
        REQUIRE(same_size(again.start.size, problem.start.size) && again.torus == problem.torus);
        REQUIRE(memcmp(again.start.cells, problem.start.cells, count_cells(again.start.size)) == 0);
        field_free(&again.start);
        free(bytes);
    }
    field_free(&problem.start);
}
