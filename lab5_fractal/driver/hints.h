/* Guessing why a picture is wrong. */
#pragma once

#include "view.h"

enum { HINT_SAMPLES = 500 };

/* `wrong` is a sample of the wrong pixels. The caller frees the result, which may be NULL. */
char *find_hint(const fractal_view *view, const lab_array *counts, const size_t *wrong,
                size_t wrong_count);
