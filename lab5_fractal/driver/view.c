#include "view.h"

#include <math.h>
#include <stdlib.h>

#include "text.h"

const char *const precision_names[] = {"f32", "f64", "deep", NULL};

const char *const palette_names[] = {"ocean", "ember", "moss", "paper", NULL};

/* Wherever the view lies, z itself is of the order of 1. */
bool is_too_fine(const fractal_view *view, fractal_precision precision) {
    double reach = fmax(1, fmax(fabs(strtod(view->center_re.text, NULL)),
                                fabs(strtod(view->center_im.text, NULL))));
    return precision != DEEP &&
           view->span / view->width < 16 * reach * (precision == F32 ? 0x1p-24 : 0x1p-53);
}

char *view_as_flags(const fractal_view *view) {
    short_text c =
        format_short(" --c=%s,%s", format_exact(view->c_re).text, format_exact(view->c_im).text);
    return text_format("--kind %s --power %d%s --center=%s,%s --span %s --size %dx%d --iterations "
                       "%u --precision %s --palette %s",
                       kind_names[view->kind], view->power, view->kind == JULIA ? c.text : "",
                       view->center_re.text, view->center_im.text, format_exact(view->span).text,
                       view->width, view->height, view->iterations,
                       precision_names[view->precision], palette_names[view->palette]);
}
