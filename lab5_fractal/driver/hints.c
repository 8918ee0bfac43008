#include "hints.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "reference.h"
#include "text.h"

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
    size_t samples = view->precision == DEEP ? wrong_count : HINT_SAMPLES;
    for (size_t i = 0; i < samples; i++) {
        size_t index = scattered(i, count_pixels(view));
        fitting += count_under(*view, m, index) == array_get(counts, index);
    }
    return fitting >= 0.95 * (double)samples;
}

static char *find_misreading(const fractal_view *view, const lab_array *counts, const size_t *wrong,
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
    for (int power = 2; view->precision != DEEP && power <= fmin(MOST_POWER, view->power + 10);
         power++)
        if (power != view->power &&
            explains(view, counts, &(misreading){.flip_rows = -1, .power = power}, wrong,
                     wrong_count))
            return text_format("Pattern: this is the fractal of power %d, not %d.", power,
                               view->power);
    return NULL;
}

/* Whether the square of Newton's divisor leaves the range of a float on this pixel's way. */
static bool overflows_float(const fractal_view *view, size_t index) {
    double complex z =
        strtod(view->center_re.text, NULL) + I * strtod(view->center_im.text, NULL) +
        (offset_x(view, index) + I * offset_y(view, index)) * view->span / view->width;
    for (uint32_t steps = pixel_count(view, index, 0); steps > 1; steps--) {
        double complex below = cpow(z, view->power - 1);
        if (!(pow(view->power * cabs(below), 2) * cabs(z) < FLT_MAX)) return true;
        z -= (below * z - 1) / (view->power * below);
    }
    return false;
}

char *find_hint(const fractal_view *view, const lab_array *counts, const size_t *wrong,
                size_t wrong_count) {
    double highest = 0;
    for (size_t i = 0; i < array_count(counts); i++) highest = fmax(highest, array_get(counts, i));
    if (highest == 0) return NULL;
    char *misread = find_misreading(view, counts, wrong, wrong_count);
    if (misread) return misread;

    fractal_view in_float = *view;
    in_float.precision = F32;
    size_t cut_off = 0, overflowed = 0, rounded = 0;
    for (size_t i = 0; i < wrong_count; i++) {
        uint32_t count = pixel_count(view, wrong[i], 0);
        bool never_stopped = array_get(counts, wrong[i]) == 0;
        cut_off += never_stopped && count > highest;
        if (view->kind == NEWTON && overflows_float(view, wrong[i])) overflowed++;
        else rounded += view->precision == F64 && is_unstable(&in_float, wrong[i], count, 8);
    }
    double most = 0.9 * (double)wrong_count;
    if (cut_off == wrong_count && highest < view->iterations / 2.0 + 1)
        return text_format("Pattern: no count is above %.0f. If the program has a lower limit, "
                           "give it with --iterations.",
                           highest);
    if (overflowed > rounded && (double)(overflowed + rounded) >= most)
        return text_format(
            "Pattern: these points are thrown so far that their powers overflow a float.\nWrite "
            "the step as ((n - 1) z + (1/z)^(n-1)) / n, or use double.");
    if (rounded > 0 && (double)(overflowed + rounded) >= most)
        return text_format("Pattern: float rounding would do this. If the program uses float, add "
                           "--precision f32.");
    return NULL;
}
