#include "frame.h"

#include <math.h>
#include <stdlib.h>

#include "../driver/canvas.h"
#include "host.h"

enum { COARSE = 8, SLICE_MS = 30 };

void frame_begin(frame *f, const fractal_view *view) {
    bool resized = view->width != f->surface.width || view->height != f->surface.height;
    if (resized) {
        surface_close(&f->surface);
        canvas_close(&f->call);
        f->surface = surface_open(view->width, view->height);
        f->call = canvas_open(view, true);
    } else {
        canvas_aim(&f->call, view);
    }
    /* Panning a quick view should not flicker through the coarse picture. */
    bool quick = f->last_was_quick && !resized && f->stride == 0;
    f->stride = quick ? 1 : COARSE;
    f->slice_rows = quick ? view->height / 4 + 1 : 2;
    f->next_row = 0;
    f->pass_ms = 0;
}

static void draw_slice(frame *f, const fractal_view *view, const lab_rung *rung) {
    fractal_call call = f->call;
    int rows_left = (view->height - f->next_row + f->stride - 1) / f->stride;
    if (rung->on_request) call.d_ends = NULL; /* solve gives only counts */
    call.stride = f->stride;
    call.first_row = f->next_row;
    call.columns = (view->width + f->stride - 1) / f->stride;
    call.rows = f->slice_rows < rows_left ? f->slice_rows : rows_left;
    device_timer_start();
    device_must(((const fractal_rung *)rung->code)->run(&call));
    double ms = device_timer_stop_ms();
    device_must(paint_fractal(&call, view->palette, surface_acquire(&f->surface), view->width,
                              view->height));
    int painted = (int)fmin(call.rows * f->stride, view->height - f->next_row);
    surface_release(&f->surface, f->next_row, painted);

    f->next_row += painted;
    f->pass_ms += ms;
    /* A launch lasts as long as its slowest pixel, so very thin slices would only add up to more.
     */
    double growth = fmax(0.5, fmin(4, SLICE_MS / ms));
    f->slice_rows = (int)fmax(2, fmin(view->height, ceil(f->slice_rows * growth)));
}

void frame_continue(frame *f, const fractal_view *view, const lab_rung *rung) {
    double start = host_clock_ms();
    if (rung->on_request && f->stride)
        f->stride = 1, f->slice_rows = view->height; /* solve has no slices */
    while (f->stride && host_clock_ms() - start < SLICE_MS) {
        draw_slice(f, view, rung);
        if (f->next_row < view->height) continue;
        f->next_row = 0;
        if (f->stride == 1) {
            f->last_was_quick = f->pass_ms < SLICE_MS;
            f->stride = 0;
        } else {
            /* A fine row costs COARSE times a coarse one. */
            f->slice_rows = (int)fmax(
                2, fmin(view->height, SLICE_MS * view->height / (COARSE * COARSE * f->pass_ms)));
            f->stride = 1;
            f->pass_ms = 0;
        }
    }
}

void frame_write(const frame *f, FILE *out) {
    size_t bytes = (size_t)f->surface.width * (size_t)f->surface.height * sizeof(uint32_t);
    uint32_t *image = host_alloc(bytes, 1);
    device_download(image, surface_acquire(&f->surface), bytes);
    surface_release(&f->surface, 0, 0);
    write_image(out, image, f->surface.width, f->surface.height);
    free(image);
}
