#include "canvas.h"

#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "picture.h"
#include "precise.h"
#include "reference.h"

double orbit_bytes(const fractal_view *view) {
    return view->precision == DEEP ? 2 * sizeof(double) * (view->iterations + 1.0) : 0;
}

/* Deep in the set every count is high, and they differ by little. The lowest lies on the view's
 * edge. */
static uint32_t find_count_floor(fractal_view view) {
    enum { MARGIN = 5, MOST_STEPS = 50000 };
    if (view.iterations > MOST_STEPS) view.iterations = MOST_STEPS;
    uint32_t lowest = 0;
    for (int across = -2; across <= 2; across++) {
        for (int up = -2; up <= 2; up += abs(across) == 2 ? 1 : 4) {
            uint32_t count =
                reference_count(&view, across * view.width / 4.0, up * view.height / 4.0, 0);
            if (count) lowest = view.iterations = count;
        }
    }
    return lowest > MARGIN ? lowest - MARGIN : 0;
}

void canvas_aim(fractal_call *call, const fractal_view *view) {
    device_free((void *)call->d_orbit);
    *call = (fractal_call){.kind = view->kind,
                           .precision = view->precision,
                           .power = view->power,
                           .iterations = view->iterations,
                           .c_re = view->c_re,
                           .c_im = view->c_im,
                           .center_re = strtod(view->center_re.text, NULL),
                           .center_im = strtod(view->center_im.text, NULL),
                           .pixel = view->span / view->width,
                           .columns = view->width,
                           .rows = view->height,
                           .stride = 1,
                           .half_width = view->width / 2,
                           .half_height = view->height / 2,
                           .d_counts = call->d_counts,
                           .d_ends = call->d_ends,
                           .d_ticket = call->d_ticket};
    if (view->kind != NEWTON) call->count_floor = find_count_floor(*view);
    if (view->precision != DEEP) return;
    double *orbit = host_alloc((size_t)orbit_bytes(view), 1);
    call->orbit_length = compute_orbit(view, orbit);
    size_t bytes = 2 * sizeof(double) * call->orbit_length;
    double *d_orbit = device_alloc(bytes);
    device_upload(d_orbit, orbit, bytes);
    call->d_orbit = d_orbit;
    free(orbit);
}

fractal_call canvas_open(const fractal_view *view, bool coloured) {
    size_t pixels = count_pixels(view);
    fractal_call call = {.d_counts = device_alloc(pixels * sizeof(uint32_t)),
                         .d_ends = coloured ? device_alloc(2 * pixels * sizeof(float)) : NULL,
                         .d_ticket = device_alloc(sizeof(unsigned))};
    device_zero(call.d_ticket, sizeof(unsigned));
    canvas_aim(&call, view);
    return call;
}

void canvas_close(fractal_call *call) {
    device_free(call->d_counts);
    device_free(call->d_ends);
    device_free(call->d_ticket);
    device_free((void *)call->d_orbit);
    *call = (fractal_call){0};
}

void write_image(FILE *out, uint32_t *image, int width, int height) {
    size_t columns = (size_t)width, rows = (size_t)height;
    for (size_t i = 0; i < rows / 2 * columns; i++) {
        uint32_t *mirrored = &image[(rows - 1 - i / columns) * columns + i % columns],
                 pixel = image[i];
        image[i] = *mirrored;
        *mirrored = pixel;
    }
    unsigned char *rgb = (unsigned char *)image;
    for (size_t i = 0; i < rows * columns; i++) memmove(rgb + 3 * i, rgb + 4 * i, 3);
    picture_write(out, rgb, (unsigned)width, (unsigned)height);
}
