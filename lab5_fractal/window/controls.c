#include "controls.h"

#include <math.h>
#include <stdlib.h>

#include "../driver/precise.h"

const char *const controls_help[] = {"drag, arrows  pan",
                                     "wheel         zoom at the cursor",
                                     "click         Julia set of this point",
                                     "n, b          next, previous variant",
                                     "+, -          more, fewer iterations",
                                     "p             precision",
                                     "c             palette",
                                     "k             kernel",
                                     "s             save a PNG",
                                     "r             reset",
                                     "h             this help",
                                     "q, Esc        quit",
                                     NULL};

static double pixel_of(const fractal_view *view) { return view->span / view->width; }

static void shift_center(decimal *number, double by, double pixel) {
    if (by != 0 && fabs(strtod(number->text, NULL) + by) < MOST_SPAN)
        shift_decimal(number, by, pixel);
}

void controls_pan(controls *c, double dx, double dy) {
    double pixel = pixel_of(&c->view);
    shift_center(&c->view.center_re, -dx * pixel, pixel);
    shift_center(&c->view.center_im, -dy * pixel, pixel);
}

static double within_limits(double span) { return fmax(LEAST_SPAN, fmin(MOST_SPAN, span)); }

/* The point under the cursor stays there. */
void controls_zoom(controls *c, double factor, int x, int y) {
    double before = c->view.span;
    c->view.span = within_limits(before / factor);
    double moved = 1 - before / c->view.span;
    controls_pan(c, moved * (x - (c->view.width >> 1)), moved * (y - (c->view.height >> 1)));
}

void controls_resize(controls *c, int width, int height) {
    if (width != c->view.width) c->view.span = within_limits(pixel_of(&c->view) * width);
    c->view.width = width;
    c->view.height = height;
}

static void show_whole(fractal_view *view) {
    view->center_re = view->center_im = (decimal){"0"};
    view->span = 4 * fmax(1, (double)view->width / view->height);
}

void controls_pick_julia(controls *c, int x, int y) {
    fractal_view *view = &c->view;
    if (view->kind == NEWTON) return;
    view->c_re = strtod(view->center_re.text, NULL) + (x - (view->width >> 1)) * pixel_of(view);
    view->c_im = strtod(view->center_im.text, NULL) + (y - (view->height >> 1)) * pixel_of(view);
    if (view->kind == MANDELBROT) show_whole(view);
    view->kind = JULIA;
}

static void step_variant(controls *c, int by) {
    c->variant = (c->variant - 1 + by + FRACTAL_VARIANTS) % FRACTAL_VARIANTS + 1;
    apply_variant(&c->view, c->variant);
    show_whole(&c->view);
    c->home = c->view;
}

static void reset(controls *c) {
    int width = c->view.width, height = c->view.height;
    c->view = c->home;
    controls_resize(c, width, height);
}

bool controls_key(controls *c, unsigned char key) {
    fractal_view *view = &c->view;
    switch (key) {
    case 'n': step_variant(c, 1); break;
    case 'b': step_variant(c, -1); break;
    case '+':
    case '=': view->iterations = (uint32_t)fmin(MOST_ITERATIONS, 2.0 * view->iterations); break;
    case '-': view->iterations = (view->iterations + 1) / 2; break;
    case 'p': c->chosen = (c->chosen + 1) % (can_go_deep(view) ? DEEP + 1 : DEEP); break;
    case 'c': view->palette = (view->palette + 1) % PALETTES; break;
    case 'k':
        if (!c->rung->on_request) c->rung = c->rung[1].on_request ? fractal_ladder : c->rung + 1;
        break;
    case 'r': reset(c); break;
    default: return false;
    }
    return true;
}

void controls_settle(controls *c) {
    fractal_precision highest = can_go_deep(&c->view) ? DEEP : F64;
    fractal_precision precision = c->chosen < highest ? c->chosen : highest;
    while (precision < highest && is_too_fine(&c->view, precision)) precision++;
    c->view.precision = precision;
}
