#include "solve.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "canvas.h"
#include "host.h"
#include "job.h"
#include "ladder.h"
#include "precise.h"
#include "text.h"

static void verify(const lab_session *lab, const fractal_reference *reference, lab_record *record) {
    const fractal_view *view = reference->view;
    lab_array answer = lab_read_shaped_answer(
        lab, record,
        (array_shape){.rows = (size_t)view->height, .cols = (size_t)view->width, .is_whole = true});
    lab_run *run = lab_add_verify_run(lab, record);
    run->verdict = check_shape(&answer, (size_t)view->height, (size_t)view->width);
    if (run->verdict.passed) {
        size_t excused;
        run->verdict = check_counts(reference, &answer, &excused);
        describe_check(reference, excused, record);
        lab_save_result(lab, record, "The file's counts", &answer);
    }
    free(answer.data);
}

static void describe_view(const fractal_view *view, lab_record *record) {
    fact *problem = &record->problem;
    snprintf(record->summary, sizeof record->summary, "%s z^%d, %s", kind_names[view->kind],
             view->power, precision_names[view->precision]);
    fact_text(problem, "kind", "kind", "%s", kind_names[view->kind]);
    fact_whole(problem, "power", "power", view->power);
    if (view->kind == JULIA) {
        fact_pair(problem, "c", view->c_re, view->c_im);
        fact_text(problem, NULL, "C", "%s,%s", format_exact(view->c_re).text,
                  format_exact(view->c_im).text);
    }
    fact_text(problem, "center", "center", "%s,%s", view->center_re.text, view->center_im.text);
    fact_show_as(fact_number(problem, "span", "span", view->span), "%g", view->span);
    fact_whole(problem, "width", NULL, view->width);
    fact_whole(problem, "height", NULL, view->height);
    fact_text(problem, NULL, "size", "%d x %d", view->width, view->height);
    fact_whole(problem, "iterations", "iterations", view->iterations);
    fact_text(problem, "precision", "precision", "%s", precision_names[view->precision]);
    if (!is_too_fine(view, view->precision)) return;
    const char *advice = !is_too_fine(view, F64) ? "; use --precision f64"
                         : can_go_deep(view)     ? "; use --precision deep"
                                                 : "";
    fact_text(&record->result, "warning", "warning",
              "this view is too fine for %s, and rounding will show%s",
              precision_names[view->precision], advice);
}

/* The only inputs are the coordinates of the columns and the rows. */
static void save_axes(const lab_session *lab, int variant, const fractal_view *view) {
    for (int up = 0; up < 2; up++) {
        size_t count = (size_t)(up ? view->height : view->width);
        double *values = host_alloc(count, sizeof *values),
               center = strtod(up ? view->center_im.text : view->center_re.text, NULL);
        for (size_t i = 0; i < count; i++)
            values[i] =
                center + (up ? offset_y(view, i * (size_t)view->width) : offset_x(view, i)) *
                             view->span / view->width;
        lab_array axis = array_vector(ARRAY_F64, values, count);
        lab_save_input(lab, variant, up ? "im" : "re", &axis);
        free(values);
    }
}

lab_record *solve_view(lab_session *lab, int variant, const fractal_view *view) {
    double pixels = (double)count_pixels(view);
    bool coloured = lab_wants_picture(lab);
    /* The host holds the reference, the result, and either the picture or the file as doubles. */
    lab_require_room(lab, (coloured || lab->verifying ? 12 : 8) * pixels + orbit_bytes(view),
                     (coloured ? CANVAS_BYTES_A_PIXEL : 4) * pixels + orbit_bytes(view),
                     format_short("a %dx%d picture", view->width, view->height).text);
    if (lab->emulated)
        ladder_warn_if_slow(
            lab, estimate_steps(view) * (view->kind == NEWTON ? 3 : 1) * log2(view->power),
            INT_MAX);

    lab_record *record = lab_new_record(lab, variant);
    describe_view(view, record);
    save_axes(lab, variant, view);
    fractal_reference reference = make_reference(view, record);
    if (lab->verifying) verify(lab, &reference, record);
    else run_ladder(lab, &reference, record);
    free_reference(&reference);
    return record;
}
