/* The one rung that only scores, as a solution. */
#include "packing.h"

extern "C" int solve(float *d_scores, const float *d_points, int points, int configs) {
    return RUNG(d_scores, d_points, points, configs);
}
