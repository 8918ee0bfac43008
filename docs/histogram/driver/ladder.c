#include "../rungs/histogram.h"
#include "lab.h"

static histogram *const textbook = textbook_histogram, *const tuned = tuned_histogram;

const lab_rung histogram_ladder[] = {{"textbook", "atomics in global memory", &textbook, 10, false},
                                     {"tuned", "private bins in shared memory", &tuned, 10, false},
                                     {0}};
