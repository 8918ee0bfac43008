#include "solve.h"

#include <stdlib.h>

#include "describe.h"
#include "drawing.h"
#include "outfile.h"
#include "reference.h"
#include "text.h"
#include "verdict.h"

enum { USUAL_POINTS = 16 };

/* Why the array is not a configuration, which the caller frees, or NULL. */
static char *wrong_shape(const lab_array *xy, int points) {
    if (xy->cols != 2 || xy->rows < 2 || xy->rows > MOST_POINTS)
        return text_format("it has %zu row%s of %zu, and a configuration is P rows of x and y, "
                           "with P from 2 to %d",
                           xy->rows, xy->rows == 1 ? "" : "s", xy->cols, MOST_POINTS);
    return points && xy->rows != (size_t)points
               ? text_format("it has %zu points, not %d", xy->rows, points)
               : NULL;
}

static double *read_start(const lab_session *lab, const char *path, int *points,
                          lab_record *record) {
    lab_array xy = lab_read_rows(lab, 2);
    char *objection = wrong_shape(&xy, *points);
    if (objection) die(EXIT_BAD_INPUT, "%s: %s.", path, objection);
    *points = (int)xy.rows;
    const double *values = xy.data;
    int outside = first_outside(values, *points);
    if (outside >= 0)
        die(EXIT_BAD_INPUT,
            "%s: point %d, counted from 0, is at (%s, %s), outside the unit square.", path, outside,
            format_exact(values[2 * outside]).text, format_exact(values[2 * outside + 1]).text);
    fact_text(&record->problem, "input", "input", "%s", path);
    fact_show_as(fact_number(&record->problem, "start_distance", "its distance",
                             least_distance(values, *points)),
                 "%.15f", least_distance(values, *points));
    return xy.data;
}

static void describe_points(int points, lab_record *record) {
    snprintf(record->summary, sizeof record->summary, "%d points", points);
    fact_whole(&record->problem, "points", "points", points);
}

static void verify(const lab_session *lab, const packing_options *options, lab_record *record) {
    lab_array xy = lab_read_shaped_answer(
        lab, record, (array_shape){.rows = (size_t)options->points, .cols = 2});
    lab_run *run = lab_add_verify_run(lab, record);
    char *objection = wrong_shape(&xy, options->points);
    describe_points(options->points ? options->points : (int)xy.rows, record);
    if (!objection && first_outside(xy.data, (int)xy.rows) < 0)
        describe_packing(xy.data, (int)xy.rows, lab->report_path != NULL, record);
    run->verdict = objection ? verdict_failure("The shape is wrong: %s.", objection)
                             : judge_packing(&xy, options->target, record);
    free(objection);
    free(xy.data);
}

static void write_picture(FILE *out, const char *path, void *context) {
    const lab_array *xy = context;
    draw_packing(out, path, xy->data, (int)xy->rows);
}

static void save_start(const lab_session *lab, const packing_options *options) {
    if (!lab->inputs_folder) return;
    packing_task task = task_for(lab, options, packing_ladder, false);
    lab_array xy = array_matrix(ARRAY_F32, starting_points(&task),
                                (size_t)task.configs * (size_t)task.points, 2);
    lab_save_input(lab, -1, "points", &xy);
    outfile_commit();
    free(xy.data);
}

static void search(const lab_session *lab, packing_options *options, lab_record *record) {
    double *start =
        options->input ? read_start(lab, options->input, &options->points, record) : NULL;
    options->start = start;
    if (!options->points) options->points = USUAL_POINTS;
    describe_points(options->points, record);
    describe_options(options, record);
    require_room(lab, options);
    save_start(lab, options);
    catch_interrupts();

    packing_run runs[MOST_RUNS];
    int count = run_searches(lab, options, runs, record);
    if (count > 0) {
        lab_array xy = array_matrix(ARRAY_F64, runs[count - 1].best, (size_t)options->points, 2);
        describe_packing(xy.data, options->points, lab->report_path != NULL, record);
        describe_searches(runs, count, lab->report_path != NULL, record);
        lab_save_outputs(lab, record, &xy, write_picture, &xy);
    }
    for (int i = 0; i < count; i++) free(runs[i].gains);
    free(start);
}

lab_record *solve_packing(const lab_session *lab, packing_options options) {
    lab_record *record = lab_new_record(lab, -1);
    if (lab->verifying) verify(lab, &options, record);
    else search(lab, &options, record);
    return record;
}
