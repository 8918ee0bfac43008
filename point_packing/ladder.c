#include "search.h"

static const packing_rung textbook = {climb_with_copies, textbook_scores, MOST_TABLE_POINTS, 8},
                          resident = {climb_on_device, NULL, MOST_POINTS, 8},
                          tuned = {optimise, NULL, MOST_POINTS, 24},
                          starter = {climb_with_copies, solve, MOST_TABLE_POINTS, 8};

const lab_rung packing_ladder[] = {
    {"textbook", "a block scores a configuration, and the host moves the points", &textbook, 350,
     false},
    {"resident", "the same search, kept on the device", &resident, 5, false},
    {"tuned", "soft discs, basin hopping, and a polish in f64", &tuned, 3000, false},
    {"starter", "your own starter.cu; runs only when named", &starter, 350, true},
    {0}};
