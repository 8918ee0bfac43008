#include "view.h"

const char *const kind_names[] = {"mandelbrot", "julia", "newton", NULL};

static const struct {
    fractal_kind kind;
    int power;
    double c_re, c_im;
} table[FRACTAL_VARIANTS] = {
    {MANDELBROT, 2, 0, 0},   /* 1 */
    {JULIA, 2, -0.8, 0.156}, /* 2 */
    {NEWTON, 4, 0, 0},       /* 3 */
    {MANDELBROT, 3, 0, 0},   /* 4 */
    {JULIA, 3, -0.28, 0.75}, /* 5 */
    {NEWTON, 3, 0, 0},       /* 6 */
    {MANDELBROT, 4, 0, 0},   /* 7 */
    {JULIA, 4, -0.18, 0.61}, /* 8 */
    {NEWTON, 4, 0, 0},       /* 9 */
    {MANDELBROT, 5, 0, 0},   /* 10 */
    {JULIA, 5, -0.71, 0.83}, /* 11 */
    {NEWTON, 5, 0, 0},       /* 12 */
    {MANDELBROT, 6, 0, 0},   /* 13 */
    {JULIA, 6, 0.7, 0.44},   /* 14 */
    {NEWTON, 6, 0, 0},       /* 15 */
    {MANDELBROT, 7, 0, 0},   /* 16 */
    {JULIA, 7, 0.88, 0.36},  /* 17 */
    {NEWTON, 7, 0, 0},       /* 18 */
    {MANDELBROT, 8, 0, 0},   /* 19 */
    {JULIA, 8, 0.55, 0.54},  /* 20 */
    {NEWTON, 8, 0, 0},       /* 21 */
    {MANDELBROT, 9, 0, 0},   /* 22 */
    {JULIA, 9, 0.43, 0.71},  /* 23 */
    {NEWTON, 9, 0, 0},       /* 24 */
    {MANDELBROT, 10, 0, 0},  /* 25 */
};

void apply_variant(fractal_view *view, int variant) {
    view->kind = table[variant - 1].kind;
    view->power = table[variant - 1].power;
    view->c_re = table[variant - 1].c_re;
    view->c_im = table[variant - 1].c_im;
}

void list_fractals(FILE *out) {
    fputs("variant  kind        power  C\n", out);
    for (int row = 0; row < FRACTAL_VARIANTS; row++) {
        fprintf(out, "%7d  %-10s  %5d", row + 1, kind_names[table[row].kind], table[row].power);
        if (table[row].kind == JULIA) fprintf(out, "  %g,%g", table[row].c_re, table[row].c_im);
        fputc('\n', out);
    }
}
