/* The counts in plain C and double. */
#pragma once

#include "view.h"

/* The count of the point (x, y) pixels from the centre. With a `trial` above 0, every value on the
 * way is disturbed at random by a few roundings of the view's precision. */
uint32_t reference_count(const fractal_view *view, double x, double y, unsigned trial);

/* The same for a pixel, by its row-major index. */
uint32_t pixel_count(const fractal_view *view, size_t index, unsigned trial);

/* Whether any of `trials` disturbed runs gives pixel `index` a count other than `count`. */
bool is_unstable(const fractal_view *view, size_t index, uint32_t count, unsigned trials);

/* Every pixel's count. Small pictures take one thread and large ones all; `record` says which, and
 * how long they took. The caller frees the result. */
uint32_t *reference_counts(const fractal_view *view, lab_record *record);

/* About how many steps the whole picture takes, from a sample. */
double estimate_steps(const fractal_view *view);

static inline double steps_taken(const fractal_view *view, uint32_t count) {
    return (count ? count : view->iterations) - 1.0;
}

/* Pixel `index` lies this far from the centre. */
static inline double offset_x(const fractal_view *view, size_t index) {
    return (int)(index % (size_t)view->width) - (view->width >> 1);
}
static inline double offset_y(const fractal_view *view, size_t index) {
    return (int)(index / (size_t)view->width) - (view->height >> 1);
}

/* Sample `i` of a fixed scatter over `count` items. */
static inline size_t scattered(size_t i, size_t count) { return random_bits(0, 5, i) % count; }
