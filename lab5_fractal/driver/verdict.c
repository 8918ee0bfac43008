#include "verdict.h"

#include <math.h>
#include <stdlib.h>

#include "hints.h"
#include "host.h"
#include "progress.h"

enum {
    DEEP_SAMPLES = 1024,
    LEAST_DEEP_SAMPLES = 32,
    TRIALS = 64,
    HASTY_TRIALS = 3,
    SURELY_WRONG = 100
};

static const double deep_step_budget = 2e7;

fractal_reference make_reference(const fractal_view *view, lab_record *record) {
    size_t pixels = count_pixels(view);
    if (view->precision != DEEP)
        return (fractal_reference){view, pixels, NULL, reference_counts(view, record)};
    size_t size =
        (size_t)fmax(LEAST_DEEP_SAMPLES, fmin(DEEP_SAMPLES, deep_step_budget / view->iterations));
    if (size > pixels) size = pixels;
    fractal_reference r = {view, size, host_alloc(size, sizeof(size_t)),
                           host_alloc(size, sizeof(uint32_t))};
    progress_begin("GMP reference");
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < size; i++) {
        size_t first = pixels * i / size; /* one from each equal share */
        r.indices[i] = first + scattered(i, pixels * (i + 1) / size - first);
        r.counts[i] = pixel_count(view, r.indices[i], 0);
    }
    progress_end();
    return r;
}

void free_reference(fractal_reference *reference) {
    free(reference->indices);
    free(reference->counts);
}

static size_t index_of(const fractal_reference *r, size_t i) {
    return r->indices ? r->indices[i] : i;
}

static bool is_count(const fractal_view *view, double value) {
    return value >= 0 && value <= view->iterations && value == floor(value);
}

lab_verdict check_counts(const fractal_reference *r, const lab_array *counts, size_t *excused) {
    const fractal_view *view = r->view;
    lab_check check = check_begin(counts->rows, counts->cols, (array_digits){0});
    size_t wrong[HINT_SAMPLES] = {0};
    *excused = 0;
    for (size_t i = 0; i < r->size; i++) {
        size_t index = index_of(r, i);
        double actual = array_get(counts, index);
        if (actual == r->counts[i]) continue;
        /* Once the verdict is certain, the rest matters only for the tally. */
        if (is_count(view, actual) &&
            is_unstable(view, index, r->counts[i],
                        check.wrong < SURELY_WRONG ? TRIALS : HASTY_TRIALS)) {
            ++*excused;
            continue;
        }
        size_t slot = check.wrong < HINT_SAMPLES ? check.wrong : scattered(index, check.wrong + 1);
        if (slot < HINT_SAMPLES) wrong[slot] = index; /* an even sample of all of them */
        check_value(&check, index, actual, r->counts[i], 0);
    }
    check.seen = r->size;
    /* Between samples, at least every pixel must hold a count. */
    for (size_t index = 0; r->indices && !check.wrong && index < count_pixels(view); index++)
        if (!is_count(view, array_get(counts, index)))
            return verdict_failure("Pixel [%zu][%zu] holds no count. Was it never written?",
                                   index / counts->cols, index % counts->cols);

    bool wants_hint = check.wrong && check.unwritten < check.wrong;
    char *hint = wants_hint ? find_hint(view, counts, wrong,
                                        check.wrong < HINT_SAMPLES ? check.wrong : HINT_SAMPLES)
                            : NULL;
    lab_verdict verdict = check_end(&check, hint);
    verdict.error = (double)check.wrong;
    free(hint);
    return verdict;
}

void describe_check(const fractal_reference *reference, size_t excused, lab_record *record) {
    fact_whole(&record->result, "checked", NULL, (int64_t)reference->size);
    fact_show_as(fact_whole(&record->result, "excused", "excused", (int64_t)excused),
                 "%zu of %zu pixels%s, where rounding decides the count", excused, reference->size,
                 reference->indices ? " sampled with GMP" : "");
    if (excused > reference->size / 20)
        fact_text(&record->result, "weak_check", "warning",
                  "with so many excused, the check is weak");
}
