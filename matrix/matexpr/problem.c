#include "problem.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "ladder.h"
#include "progress.h"
#include "variants.h"

const flag_spec mat_flags[] = {
    {"size", "W", "The matrices are W x W; W may be written 2^k"},
    {"expr", "TEXT", "Any function of A, B and I, such as '2(A - B)A^2 + 3B'"},
    {"range", "a:b", "Of the random elements"},
    {"input-a", "FILE", "Read A from .npy, .mtx or text. The file decides W"},
    {"input-b", "FILE", "Read B likewise. A matrix without a file is random"},
    {"reference", "METHOD", "How the CPU checks: auto, plain, blas or probes"},
    {"limits", NULL, "Find, and confirm by launching, the largest sizes this device can run"},
    {0}};

static const char *const file_flags[] = {"input-a", "input-b"};

static void plan_expression(mat_problem *problem, const char *text) {
    lab_error error;
    if (!mat_parse(text, &problem->expr, &error)) die_of(&error);
    problem->plan = mat_make_plan(&problem->expr);
    const char *equals = strchr(text, '='); /* it may open with "D =" */
    problem->expression = equals ? equals + 1 : text;
    while (isspace((unsigned char)*problem->expression)) problem->expression++;
}

mat_problem mat_read_flags(const lab_session *lab, size_t usual_width) {
    static const char *const methods[] = {"auto", "plain", "blas", "probes", NULL};
    const lab_flags *flags = &lab->flags;
    flags_exclude(flags, "limits", "size verify output save-input input-a input-b brief");
    mat_problem problem = {
        .range = flag_range(flags, "range", (lab_range){NAN, NAN}),
        .width = flag_whole(flags, "size", usual_width, 1, UINT64_MAX),
        .method = flag_choice(flags, "reference", methods, MAT_AUTO),
        .files = {flag_text(flags, file_flags[MAT_A]), flag_text(flags, file_flags[MAT_B])},
        .has_size = flag_text(flags, "size"),
        .finds_limits = flag_text(flags, "limits"),
        .saves_inputs = flag_text(flags, "save-input"),
        .runs_starter = ladder_includes(lab, ladder_find(lab->info->ladder, "starter"))};
    const char *expression = flag_text(flags, "expr");
    if (expression) plan_expression(&problem, expression);
    return problem;
}

mat_problem mat_for_variant(mat_problem problem, int variant) {
    mat_variant row = mat_variant_number(variant);
    problem.variant = variant;
    if (isnan(problem.range.low)) problem.range = row.range;
    if (!problem.expression) plan_expression(&problem, row.expression);
    return problem;
}

void mat_read_files(const lab_session *lab, mat_problem *problem) {
    const char *decided_by = problem->has_size ? "--size" : NULL;
    for (int i = MAT_A; i <= MAT_B; i++) {
        const char *path = problem->files[i];
        if (!path) continue;
        lab_array matrix =
            lab_read_input(lab, file_flags[i], problem->variant, ARRAY_F32, WANT_SQUARE);
        if (matrix.rows != matrix.cols)
            die(EXIT_BAD_INPUT, "%s is %zux%zu, and the matrices must be square.", path,
                matrix.rows, matrix.cols);
        if (decided_by && matrix.rows != problem->width)
            die(EXIT_BAD_INPUT, "the sizes differ: %s is %zux%zu, but %s is %zux%zu.", path,
                matrix.rows, matrix.cols, decided_by, problem->width, problem->width);
        decided_by = path;
        problem->width = matrix.rows;
        problem->inputs[i] = matrix.data;
    }
    for (int i = MAT_A; i <= MAT_B; i++)
        if (problem->files[1 - i] && !problem->files[i] && problem->plan.input[i] != MAT_NONE &&
            problem->variant == lab->first_variant)
            notice("there is no --%s, so %c is random.", file_flags[i], 'A' + i);
}

static bool is_missing(const mat_problem *problem, int input) {
    bool wants_both = problem->saves_inputs || problem->runs_starter;
    bool needed = problem->plan.input[input] != MAT_NONE || (wants_both && input != MAT_I);
    return needed && !problem->inputs[input];
}

int mat_inputs_to_make(const mat_problem *problem) {
    return is_missing(problem, MAT_A) + is_missing(problem, MAT_B) + is_missing(problem, MAT_I);
}

void mat_make_inputs(const lab_session *lab, mat_problem *problem) {
    size_t width = problem->width;
    progress_begin("making the inputs");
    for (int i = 0; i < MAT_INPUTS; i++) {
        if (!is_missing(problem, i)) continue;
        float *values = problem->inputs[i] = host_alloc(width * width, sizeof(float));
        if (i != MAT_I) random_fill(values, width * width, lab->seed, (uint64_t)i, problem->range);
        else
            for (size_t k = 0; k < width; k++) values[k * width + k] = 1;
    }
    progress_end();
}

void mat_save_inputs(const lab_session *lab, const mat_problem *problem) {
    for (int i = MAT_A; i <= MAT_B; i++) {
        lab_array matrix = mat_as_array(problem->inputs[i], problem->width);
        lab_save_input(lab, problem->variant, i == MAT_A ? "a" : "b", &matrix);
    }
}

void mat_free_inputs(mat_problem *problem) {
    for (int i = 0; i < MAT_INPUTS; i++) {
        free(problem->inputs[i]);
        problem->inputs[i] = NULL;
    }
}

lab_record *mat_new_record(const lab_session *lab, const mat_problem *problem) {
    lab_record *record = lab_new_record(lab, problem->variant);
    size_t width = problem->width;
    fact *facts = &record->problem;
    fact_text(facts, "expression", NULL, "%s", problem->expression);
    fact_text(facts, NULL, "function", "D = %s", problem->expression);
    if (width) {
        snprintf(record->summary, sizeof record->summary, "W = %zu", width);
        fact_show_as(fact_whole(facts, "size", "size", (int64_t)width), "%zu x %zu", width, width);
    }
    fact_pair(facts, "range", problem->range.low, problem->range.high);
    bool any_random = false;
    for (int i = MAT_A; i <= MAT_B; i++) {
        if (problem->files[i])
            fact_text(facts, i == MAT_A ? "input_a" : "input_b", i == MAT_A ? "A" : "B", "%s",
                      problem->files[i]);
        else any_random |= problem->plan.input[i] != MAT_NONE;
    }
    if (any_random && width)
        fact_text(facts, NULL, "elements", "random in [%g, %g]", problem->range.low,
                  problem->range.high);
    const mat_plan *plan = &problem->plan;
    int sums = plan->count - plan->products;
    fact_whole(facts, "products", NULL, plan->products);
    fact_whole(facts, "buffers", NULL, plan->buffers);
    fact_text(facts, NULL, "plan", "%d product%s and %d sum%s, in %d buffer%s", plan->products,
              plan->products == 1 ? "" : "s", sums, sums == 1 ? "" : "s", plan->buffers,
              plan->buffers == 1 ? "" : "s");
    record->rate_unit = "GFLOP/s";
    record->rate_key = "gflops";
    return record;
}

lab_array mat_as_array(float *values, size_t width) {
    return array_matrix(ARRAY_F32, values, width, width);
}
