/* Checking counts. Near the boundary rounding decides a count, so a pixel that differs is excused
 * if the reference's own count changes when it is disturbed by as much. */
#pragma once

#include "reference.h"

/* Every pixel, or for deep zoom a sample of them. */
typedef struct {
    const fractal_view *view;
    size_t size;
    size_t *indices; /* NULL if there is every pixel */
    uint32_t *counts;
} fractal_reference;

fractal_reference make_reference(const fractal_view *view, lab_record *record);
void free_reference(fractal_reference *reference);

/* `counts` has the picture's shape. The verdict's error is the number of wrong pixels. */
lab_verdict check_counts(const fractal_reference *reference, const lab_array *counts,
                         size_t *excused);

void describe_check(const fractal_reference *reference, size_t excused, lab_record *record);
