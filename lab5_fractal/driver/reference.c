#include "reference.h"

#include <math.h>
#include <stdlib.h>

#include "host.h"
#include "precise.h"
#include "progress.h"

enum { SAMPLES = 200, ROUNDINGS = 4 };

static const double one_thread_steps = 3e8;

typedef struct {
    double re, im;
} number;

static number times(number a, number b) {
    return (number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static double squared(number z) { return z.re * z.re + z.im * z.im; }

static number power_of(number z, int n) {
    number result = z;
    while (--n > 0) result = times(result, z);
    return result;
}

typedef struct {
    unsigned trial;
    uint64_t draws;
    double size; /* relative */
} noise;

static double jitter(noise *n) {
    return random_uniform(n->trial, 0, n->draws++, (lab_range){-1, 1});
}

/* `scale` is the size of the terms that z was rounded from. */
static inline number disturbed(number z, number scale, noise *n) {
    if (!n->trial) return z;
    double reach = n->size * (fabs(scale.re) + fabs(scale.im));
    return (number){z.re + reach * jitter(n), z.im + reach * jitter(n)};
}

static inline uint32_t count_escape(const fractal_view *view, number p, noise *n) {
    number c = view->kind == JULIA ? disturbed((number){view->c_re, view->c_im},
                                               (number){view->c_re, view->c_im}, n)
                                   : p;
    number z = view->kind == JULIA ? p : (number){0, 0};
    for (uint32_t count = 1; count <= view->iterations; count++) {
        if (squared(z) > 4) return count;
        number raised = power_of(disturbed(z, z, n), view->power);
        z = (number){raised.re + c.re, raised.im + c.im};
        z = disturbed(z, z, n);
    }
    return 0;
}

static inline uint32_t count_newton(const fractal_view *view, number z, noise *n) {
    double power = view->power, far = pow(2, 200 / power);
    for (uint32_t count = 1; count <= view->iterations; count++) {
        z = disturbed(z, z, n);
        /* This far out the 1 is lost beside z^n, which might not fit in a double. */
        if (squared(z) > far) {
            z = (number){z.re - z.re / power, z.im - z.im / power};
            continue;
        }
        number below = power_of(z, view->power - 1), miss = times(below, z);
        miss.re -= 1;
        if (squared(miss) < 1e-8) return count;
        double size = hypot(below.re, below.im);
        number step = times(miss, (number){below.re / size, -below.im / size});
        z = disturbed((number){z.re - step.re / (power * size), z.im - step.im / (power * size)}, z,
                      n);
        /* A point thrown past the range of float32 cannot come back in it. */
        if (n->trial && view->precision == F32 && squared(z) > 0x1p240) return 0;
    }
    return 0;
}

static inline uint32_t count_at(const fractal_view *view, number center, double x, double y,
                                unsigned trial) {
    noise n = {trial, 0, ROUNDINGS * (view->precision == F32 ? 0x1p-24 : 0x1p-53)};
    number offset = {x * view->span / view->width, y * view->span / view->width};
    number p = {center.re + offset.re, center.im + offset.im};
    p = disturbed(disturbed(p, center, &n), offset, &n);
    return view->kind == NEWTON ? count_newton(view, p, &n) : count_escape(view, p, &n);
}

static number center_of(const fractal_view *view) {
    return (number){strtod(view->center_re.text, NULL), strtod(view->center_im.text, NULL)};
}

uint32_t reference_count(const fractal_view *view, double x, double y, unsigned trial) {
    if (view->precision != DEEP) return count_at(view, center_of(view), x, y, trial);
    /* A deep pixel's offset is a double, and each step rounds it anew. So is the z that it tests.
     */
    noise n = {trial, 0, ROUNDINGS * 0x1p-53 * view->iterations};
    number offset = disturbed((number){x, y}, (number){view->width, view->height}, &n);
    return count_precisely(view, offset.re, offset.im,
                           4 + (trial ? 8 * ROUNDINGS * 0x1p-53 * jitter(&n) : 0));
}

uint32_t pixel_count(const fractal_view *view, size_t index, unsigned trial) {
    return reference_count(view, offset_x(view, index), offset_y(view, index), trial);
}

bool is_unstable(const fractal_view *view, size_t index, uint32_t count, unsigned trials) {
    for (unsigned trial = 1; trial <= trials; trial++)
        if (pixel_count(view, index, trial) != count) return true;
    return false;
}

double estimate_steps(const fractal_view *view) {
    size_t pixels = count_pixels(view), samples = pixels < SAMPLES ? pixels : SAMPLES;
    if (view->precision == DEEP || view->iterations > 100000) samples = (samples + 9) / 10;
    double steps = 0;
    for (size_t i = 0; i < samples; i++) {
        size_t index = scattered(i, pixels);
        steps += 1 + steps_taken(view, pixel_count(view, index, 0));
    }
    return steps * (double)pixels / (double)samples;
}

uint32_t *reference_counts(const fractal_view *view, lab_record *record) {
    uint32_t *counts = host_alloc(count_pixels(view), sizeof *counts);
    bool one_thread = estimate_steps(view) * (view->power - 1) <= one_thread_steps;
    number center = center_of(view);
    size_t width = (size_t)view->width;
    progress_begin("CPU reference");
    double start = host_clock_ms();
#pragma omp parallel for schedule(dynamic) if (!one_thread)
    for (size_t y = 0; y < (size_t)view->height; y++) {
        double up = offset_y(view, y * width), left = offset_x(view, 0);
        for (size_t x = 0; x < width; x++)
            counts[y * width + x] = count_at(view, center, left + (double)x, up, 0);
        progress_set((double)y / view->height);
    }
    record->cpu_ms = host_clock_ms() - start;
    record->baseline = one_thread ? "one plain C thread" : "plain C on every core";
    progress_end();
    return counts;
}
