#include "verdict.h"

#include <math.h>
#include <stdlib.h>

#include "host.h"
#include "progress.h"
#include "text.h"

enum {
    DEEP_SAMPLES = 1024,
    LEAST_DEEP_SAMPLES = 32,
    TRIALS = 64,
    HASTY_TRIALS = 3,
    SURELY_WRONG = 100,
    HINT_SAMPLES = 500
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
        r.counts[i] =
            reference_count(view, offset_x(view, r.indices[i]), offset_y(view, r.indices[i]), 0);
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

static bool is_unstable(const fractal_view *view, size_t index, uint32_t count, unsigned trials) {
    for (unsigned trial = 1; trial <= trials; trial++)
        if (reference_count(view, offset_x(view, index), offset_y(view, index), trial) != count)
            return true;
    return false;
}

/* A way in which a program may differ from the lab's rules. */
typedef struct {
    double shift;  /* of the sample within its pixel */
    int flip_rows; /* row y holds what is this many rows below row -y; or -1 */
    int plus, power;
    bool never_is_limit;
    const char *hint;
} misreading;

static double count_under(fractal_view view, const misreading *m, size_t index) {
    double y = offset_y(&view, index);
    if (m->power) view.power = m->power;
    uint32_t count = reference_count(&view, offset_x(&view, index) + m->shift,
                                     (m->flip_rows < 0 ? y : -y - m->flip_rows) + m->shift, 0);
    return count ? (double)count + m->plus : m->never_is_limit ? view.iterations : 0;
}

/* It has to account for most of the wrong pixels, and for nearly all of the picture. */
static bool explains(const fractal_view *view, const lab_array *counts, const misreading *m,
                     const size_t *wrong, size_t wrong_count) {
    size_t explained = 0, fitting = 0;
    for (size_t i = 0; i < wrong_count; i++)
        explained += count_under(*view, m, wrong[i]) == array_get(counts, wrong[i]);
    if (explained < 0.8 * (double)wrong_count) return false;
    for (size_t i = 0; i < HINT_SAMPLES; i++) {
        size_t index = scattered(i, count_pixels(view));
        fitting += count_under(*view, m, index) == array_get(counts, index);
    }
    return fitting >= 0.95 * HINT_SAMPLES;
}

static char *find_hint(const fractal_view *view, const lab_array *counts, const size_t *wrong,
                       size_t wrong_count) {
    const char *upside_down = "the picture is upside down. Row 0 has the lowest imaginary part.";
    const char *too_low = "the counts are one too low. A starting z that stops has count 1.";
    const misreading known[] = {
        {0, 1 - view->height % 2, 0, 0, false, upside_down},
        {0, 0, 0, 0, false, upside_down},
        {0, -1, -1, 0, false, too_low},
        {0, -1, -1, 0, true, too_low},
        {0, -1, 1, 0, false, "the counts are one too high. A starting z that stops has count 1."},
        {0, -1, 0, 0, true,
         "a point that never stops has the limit as its count. It should have 0."},
        {0.5, -1, 0, 0, false,
         "it samples pixel centres. Pixel x stands for x - W/2, with no half added."}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (explains(view, counts, &known[i], wrong, wrong_count))
            return text_format("Pattern: %s", known[i].hint);
    for (int power = 2; power <= fmin(MOST_POWER, view->power + 10); power++)
        if (power != view->power &&
            explains(view, counts, &(misreading){.flip_rows = -1, .power = power}, wrong,
                     wrong_count))
            return text_format("Pattern: this is the fractal of power %d, not %d.", power,
                               view->power);
    return NULL;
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

    bool wants_hint = check.wrong && !r->indices && check.unwritten < check.wrong;
    char *hint = wants_hint ? find_hint(view, counts, wrong,
                                        check.wrong < HINT_SAMPLES ? check.wrong : HINT_SAMPLES)
                            : NULL;
    lab_verdict verdict = check_end(&check, hint);
    verdict.error = (double)check.wrong;
    free(hint);
    return verdict;
}
