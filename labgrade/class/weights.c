/* A student's total: the weighted mean of their labs' percents, less the dropped ones. */
#include <math.h>

#include "totals.h"

const char *const grade_state_names[] = {"graded", "missing", "excused", "not yet graded"};

grade_state state_of(const submission *work) {
    if (work->status == STATUS_EXCUSED) return IS_EXCUSED;
    if (work->is_pending) return IS_NOT_GRADED;
    return work->status == STATUS_MISSING ? IS_MISSING : HAS_POINTS;
}

double weight_of(const grading *lab) { return isnan(lab->rules.weight) ? 1 : lab->rules.weight; }

typedef struct {
    size_t count;
    double percent[MOST_LABS], weight[MOST_LABS]; /* the weight is 0 in a lab that does not count */
} marks;

static double mean_without(const marks *all, uint64_t dropped) {
    double sum = 0, weights = 0;
    for (size_t i = 0; i < all->count; i++)
        if (!(dropped >> i & 1)) sum += all->weight[i] * all->percent[i], weights += all->weight[i];
    return weights > 0 ? sum / weights : NAN;
}

/* The `most` labs that pull hardest below that mean. */
static uint64_t heaviest_below(const marks *all, double mean, int most) {
    uint64_t dropped = 0;
    for (; most > 0; most--) {
        size_t worst = 0;
        double least = INFINITY;
        for (size_t i = 0; i < all->count; i++) {
            double pull = all->weight[i] * (all->percent[i] - mean);
            if (all->weight[i] > 0 && !(dropped >> i & 1) && pull < least) worst = i, least = pull;
        }
        dropped |= UINT64_C(1) << worst;
    }
    return dropped;
}

/* With unequal weights, the lowest percent is not always the one that costs most. Choosing again
 * against the new mean until it stops rising finds the best set (Dinkelbach's method). */
static uint64_t best_to_drop(const marks *all, int most) {
    uint64_t dropped = heaviest_below(all, mean_without(all, 0), most);
    for (;;) {
        uint64_t next = heaviest_below(all, mean_without(all, dropped), most);
        if (!(mean_without(all, next) > mean_without(all, dropped))) return dropped;
        dropped = next;
    }
}

student_total total_of(const term *whole, size_t who) {
    student_total total = {.is_final = true, .letter = ""};
    marks all = {.count = whole->lab_count};
    int counted = 0;
    for (size_t i = 0; i < whole->lab_count; i++) {
        const grading *lab = &whole->labs[i];
        const submission *work = &lab->submissions[who];
        total.is_shown |= is_shown(work);
        total.is_final &= state_of(work) != IS_NOT_GRADED || weight_of(lab) == 0;
        if (state_of(work) > IS_MISSING) continue;
        all.percent[i] = isnan(work->points) ? 0 : 100 * work->points / full_points(&lab->rules);
        all.weight[i] = weight_of(lab);
        counted += all.weight[i] > 0;
    }
    total.dropped = best_to_drop(&all, (int)fmin(whole->rules.drop, counted - 1));
    total.percent = round(100 * mean_without(&all, total.dropped)) / 100;
    const grade_scale *scale = &whole->rules.scale;
    for (int i = scale->count - 1; i >= 0 && total.is_final; i--)
        if (total.percent >= scale->steps[i].least) total.letter = scale->steps[i].name;
    return total;
}
