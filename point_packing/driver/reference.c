#include "reference.h"

#include <math.h>

double least_distance(const double *xy, int points) {
    double least = INFINITY;
    for (int i = 0; i < 2 * points; i += 2) {
        for (int j = 0; j < i; j += 2) {
            double dx = xy[i] - xy[j], dy = xy[i + 1] - xy[j + 1], square = dx * dx + dy * dy;
            if (square < least) least = square;
        }
    }
    return sqrt(least);
}

int first_outside(const double *xy, int points) {
    for (int i = 0; i < 2 * points; i++)
        if (!(xy[i] >= 0 && xy[i] <= 1)) return i / 2;
    return -1;
}

static double score_of(const float *xy, int points, int config) {
    double wide[2 * MOST_POINTS];
    xy += (size_t)config * 2 * (size_t)points;
    for (int i = 0; i < 2 * points; i += 2) wide[i] = xy[i], wide[i + 1] = xy[i + 1];
    return least_distance(wide, points);
}

lab_verdict check_scores(const float *scores, const float *xy, int points, int configs) {
    lab_check check = check_begin((size_t)configs, 1, (array_digits){0, 0});
    for (int k = 0; k < configs; k++) {
        double expected = score_of(xy, points, k);
        /* Below 2^-63 a distance's square is not a normal float. */
        check_value(&check, (size_t)k, scores[k], expected, 4 * 0x1p-24 * expected + 0x1p-63);
    }
    return check_end(&check, NULL);
}

int cpu_scores(float *scores, const float *xy, int points, int configs) {
    for (int k = 0; k < configs; k++) scores[k] = (float)score_of(xy, points, k);
    return 0;
}
