/* Drawing a view in slices short enough for the window to keep answering: coarse first if the view
 * is slow, and then fine. */
#pragma once

#include "../driver/view.h"
#include "surface.h"

typedef struct {
    surface surface;
    fractal_call call;
    int stride, next_row; /* of the pass under way; the stride is 0 when the picture is complete */
    int slice_rows;
    double pass_ms; /* the kernel's time so far in this pass */
    bool last_was_quick;
} frame;

/* Starts over, at the view's size. */
void frame_begin(frame *f, const fractal_view *view);
void frame_continue(frame *f, const fractal_view *view, const lab_rung *rung);

/* Writes what is shown. */
void frame_write(const frame *f, FILE *out);
