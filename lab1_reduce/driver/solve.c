#include "solve.h"

#include <stdlib.h>
#include <string.h>

#include "experiment.h"
#include "host.h"
#include "job.h"
#include "progress.h"
#include "solution.h"
#include "trace.h"
#include "verdict.h"

static void require_room(const lab_session *lab, const reduce_problem *problem) {
    if (problem->traced && problem->count > MOST_TRACED)
        die(EXIT_BAD_INPUT, "--trace draws up to %d values, not %zu.", MOST_TRACED, problem->count);
    double input = (double)problem->count * sizeof(float);
    double results = (double)count_results(problem) * (double)value_bytes(problem->function);
    /* --verify reads its file as doubles. */
    double host = (problem->from_file ? 0 : input) + (lab->verifying ? 2 * results : results);
    if (!lab->verifying && !solution_is_remote()) host += experiment_bytes(problem);
    lab_require_room(lab, host, input + results, format_short("N = %zu", problem->count).text);
}

static void describe(const reduce_problem *problem, lab_record *record) {
    const char *algorithm = algorithm_names[problem->algorithm],
               *function = function_names[problem->function];
    int k = ceil_log2(problem->count);
    short_text size = k >= 10 && problem->count == (size_t)1 << k
                          ? format_short("2^%d", k)
                          : format_short("%zu", problem->count);
    snprintf(record->summary, sizeof record->summary, "%s %s of %.24s", algorithm, function,
             size.text);
    fact_text(&record->problem, "algorithm", "algorithm", "%s", algorithm);
    fact_text(&record->problem, "function", "function", "%s", function);
    fact_show_as(fact_whole(&record->problem, "size", "size", (int64_t)problem->count),
                 "%s, so k = %d", size.text, k);
}

static void make_input(const lab_session *lab, reduce_problem *problem, lab_record *record) {
    progress_begin("making the input");
    problem->values = host_alloc(problem->count, sizeof(float));
    double start = host_clock_ms();
    random_fill(problem->values, problem->count, lab->seed, 0, problem->range);
    double ms = host_clock_ms() - start;
    progress_end();
    fact_pair(&record->problem, "range", problem->range.low, problem->range.high);
    fact_text(&record->problem, NULL, "values", "random in [%g, %g]", problem->range.low,
              problem->range.high);
    fact_show_as(fact_number(&record->result, "generator_ms", "generator", ms), "%s ms",
                 format_figure(ms).text);
}

static void add_value(fact *parent, const char *key, const char *label,
                      const reduce_problem *problem, wide value) {
    short_text text = format_wide(value, problem->function == MUL ? 7 : 9);
    if (problem->function == MUL) {
        fact *product = fact_group(parent, key, NULL);
        fact_number(product, "mantissa", NULL, value.mantissa);
        fact_whole(product, "exponent", NULL, value.exponent);
        fact_text(product, "decimal", NULL, "%s", text.text);
    } else {
        fact_number(parent, key, NULL, value.mantissa);
    }
    fact_text(parent, NULL, label, "%s%s", text.text,
              count_results(problem) > 1 ? " (the last prefix)" : "");
}

/* A product becomes two doubles, m and e, in the bytes that it had. */
static lab_array as_array(const reduce_problem *problem, void *results) {
    size_t rows = count_results(problem);
    if (problem->function != MUL) return array_vector(ARRAY_F32, results, rows);
    _Static_assert(sizeof(scaled) == 2 * sizeof(double), "the conversion is in place");
    for (scaled *product = results; product < (scaled *)results + rows; product++) {
        double pair[2] = {product->mantissa, (double)product->exponent};
        memcpy(product, pair, sizeof pair);
    }
    return array_matrix(ARRAY_F64, results, rows, 2);
}

static void verify(const lab_session *lab, const reduce_reference *reference, lab_record *record) {
    lab_array answer = lab_read_shaped_answer(
        lab, record,
        (array_shape){.rows = count_results(reference->problem),
                      .cols = 1,
                      .other_cols = reference->problem->function == MUL ? 2 : 0});
    lab_add_verify_run(lab, record)->verdict =
        reference_check_file(reference, &answer, &record->result);
    free(answer.data);
}

static void run(const lab_session *lab, const reduce_reference *reference, lab_record *record) {
    const reduce_problem *problem = reference->problem;
    size_t count = count_results(problem);
    void *results = host_alloc(count, value_bytes(problem->function));
    if (!solution_is_remote() && !lab->sampling) run_experiment(reference, results, record);
    if (run_rungs(lab, reference, results, record) && !lab->sampling) {
        add_value(&record->result, "kernel_value", "last kernel", problem,
                  result_at(problem->function, results, count - 1));
        lab_array array = as_array(problem, results);
        lab_save_result(lab, record, "the result", &array);
    }
    free(results);
}

lab_record *solve_reduction(lab_session *lab, int variant, reduce_problem problem) {
    lab_record *record = lab_new_record(lab, variant);
    problem.values = lab_read_vector(lab, variant, &problem.count, record);
    problem.from_file = problem.values != NULL;
    require_room(lab, &problem);
    warn_if_slow(lab, &problem);

    describe(&problem, record);
    if (!problem.from_file) make_input(lab, &problem, record);
    reduce_reference reference = reference_compute(&problem);
    add_value(&record->result, "value", "in double", &problem, reference_value(&reference));
    if (reference_is_weak(&reference))
        fact_text(&record->result, "weak_check", "warning",
                  "rounding alone could move this product by over 1%%, so the check is weak");
    lab_array input = array_vector(ARRAY_F32, problem.values, problem.count);
    lab_save_input(lab, variant, "x", &input);
    if (lab->verifying) verify(lab, &reference, record);
    else run(lab, &reference, record);
    free(problem.values);
    return record;
}
