#include "search.h"
#include "solution.h"

static int starter_scores(float *d_scores, const float *d_points, int points, int configs) {
    size_t bytes = (size_t)configs * sizeof(float);
    solution_shape shape = {
        .out_bytes = bytes, .in_bytes = {2 * (size_t)points * bytes}, .whole = {points, configs}};
    return solution_run(&(solution_call){shape, d_scores, .d_in = {d_points}});
}

static const packing_rung textbook = {climb_with_copies, textbook_scores, MOST_TABLE_POINTS, 8},
                          resident = {climb_on_device, NULL, MOST_POINTS, 8},
                          tuned = {optimise, NULL, MOST_POINTS, 24},
                          starter = {climb_with_copies, starter_scores, MOST_TABLE_POINTS, 8};

const lab_rung packing_ladder[] = {
    {"textbook", "a block scores a configuration, and the host moves the points", &textbook, 350,
     false},
    {"resident", "the same search, kept on the device", &resident, 5, false},
    {"tuned", "soft discs, basin hopping, and a polish in f64", &tuned, 3000, false},
    {"starter", "your own starter.cu; runs only when named", &starter, 350, true},
    {0}};
