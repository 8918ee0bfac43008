#include "precise.h"

#include <math.h>
#include <stdlib.h>

static int decimals_for(double pixel) { return (int)fmax(0, ceil(-log10(pixel))) + 4; }

#ifdef HAVE_GMP

#include <gmp.h>

bool has_gmp(void) { return true; }

static mp_bitcnt_t bits_for(double pixel) { return (mp_bitcnt_t)fmax(0, -log2(pixel)) + 128; }

static void init_shifted(mpf_t sum, const decimal *number, double by, mp_bitcnt_t bits) {
    mpf_t shift;
    mpf_init2(sum, bits);
    mpf_init_set_d(shift, by);
    if (mpf_set_str(sum, number->text, 10) != 0)
        die(EXIT_BAD_INPUT, "cannot read the number %s.", number->text);
    mpf_add(sum, sum, shift);
    mpf_clear(shift);
}

void shift_decimal(decimal *number, double by, double pixel) {
    mpf_t sum;
    init_shifted(sum, number, by, bits_for(pixel));
    gmp_snprintf(number->text, sizeof number->text, "%.*Ff", decimals_for(pixel), sum);
    mpf_clear(sum);
}

/* Takes up to `steps` steps, and returns how many it took to escape, or 0. `orbit` may be NULL. */
static uint32_t iterate(const fractal_view *view, double x, double y, double limit, uint32_t steps,
                        double *orbit) {
    double pixel = view->span / view->width;
    mp_bitcnt_t bits = bits_for(pixel);
    mpf_t c_re, c_im, re, im, re2, im2;
    init_shifted(c_re, &view->center_re, x * pixel, bits);
    init_shifted(c_im, &view->center_im, y * pixel, bits);
    mpf_init2(re, bits), mpf_init2(im, bits), mpf_init2(re2, bits), mpf_init2(im2, bits);
    uint32_t escaped = 0;
    for (size_t step = 1; step <= steps && !escaped; step++) {
        mpf_mul(im, im, re);
        mpf_mul_2exp(im, im, 1);
        mpf_add(im, im, c_im);
        mpf_sub(re, re2, im2);
        mpf_add(re, re, c_re);
        if (orbit) orbit[2 * step] = mpf_get_d(re), orbit[2 * step + 1] = mpf_get_d(im);
        mpf_mul(re2, re, re);
        mpf_mul(im2, im, im);
        if (mpf_get_d(re2) + mpf_get_d(im2) > limit) escaped = (uint32_t)step;
    }
    mpf_clears(c_re, c_im, re, im, re2, im2, NULL);
    return escaped;
}

uint32_t compute_orbit(const fractal_view *view, double *orbit) {
    orbit[0] = orbit[1] = 0;
    uint32_t escaped = iterate(view, 0, 0, 4, view->iterations, orbit);
    return (escaped ? escaped : view->iterations) + 1;
}

uint32_t count_precisely(const fractal_view *view, double x, double y, double limit) {
    uint32_t escaped = iterate(view, x, y, limit, view->iterations - 1, NULL);
    return escaped ? escaped + 1 : 0;
}

#else

bool has_gmp(void) { return false; }

void shift_decimal(decimal *number, double by, double pixel) {
    snprintf(number->text, sizeof number->text, "%.*Lf", (int)fmin(20, decimals_for(pixel)),
             strtold(number->text, NULL) + by);
}

uint32_t compute_orbit(const fractal_view *view, double *orbit) {
    (void)view, (void)orbit;
    abort();
}

uint32_t count_precisely(const fractal_view *view, double x, double y, double limit) {
    (void)view, (void)x, (void)y, (void)limit;
    abort();
}

#endif
