#include "verdict.h"

#include <math.h>

#include "best_known.h"
#include "reference.h"
#include "search.h"
#include "text.h"

static const double USUAL_BAR = 0.9;

lab_verdict judge_packing(const lab_array *xy, double target, lab_record *record) {
    const double *values = xy->data;
    int points = (int)xy->rows, outside = first_outside(values, points);
    if (outside >= 0)
        return verdict_failure("Point %d, counted from 0, is at (%s, %s), outside the unit square.",
                               outside, format_exact(values[2 * outside]).text,
                               format_exact(values[2 * outside + 1]).text);
    double distance = least_distance(values, points),
           bar = isnan(target) ? USUAL_BAR * best_known(points) : target;
    fact *shown = fact_number(&record->result, "bar", "must reach", bar);
    if (isnan(bar)) fact_show_as(shown, "more than 0; give a --target");
    else fact_show_as(shown, "%.15g%s", bar, isnan(target) ? ", 90% of the best known" : "");
    if (distance > 0 && (isnan(bar) || reaches(distance, bar)))
        return (lab_verdict){true, NAN, NAN, NULL};
    if (distance == 0) return verdict_failure("Two points coincide.");
    return verdict_failure(
        "The least distance is %.15g, which is %.2g below %.15g.%s", distance, bar - distance, bar,
        bar - distance <= 3 * rounding_allowance(0.5, xy->digits)
            ? "\nThe file's rounding may be the cause. Print with %.17g, or write .npy."
            : "");
}
