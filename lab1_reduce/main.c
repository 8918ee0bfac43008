/* Lab 1: parallel sums. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "experiment.h"
#include "host.h"
#include "ladder.h"
#include "progress.h"
#include "rungs.h"
#include "solution.h"
#include "trace.h"

enum { USUAL_TRACED = 8, USUAL_DEPTH = 64 };

static const flag_spec flags[] = {
    {"size", "N", "How many values, as N or 2^k"},
    {"range", "a:b", "Of the random values"},
    {"algorithm", "NAME", "cas (cascade), mcas (modified cascade) or part (all prefixes)"},
    {"function", "NAME", "sum, mul, max, min or mean"},
    {"input", "FILE", "Read the values from a row or column in .npy, .mtx or text"},
    {"trace", NULL, "Draw the scheme, for up to 32 values (default 8)"},
    {"depth", "D",
     "For --verify and the starter: the most additions that one value goes through in your "
     "program, which sets the tolerance (default 64)"},
    {0}};

static const lab_info info = {
    .name = "lab1_reduce",
    .title = "parallel sums",
    .flags = {flags},
    .ladder = reduce_ladder,
    .variants = REDUCE_VARIANTS,
    .list_variants = list_variants,
    .examples =
        "  lab1_reduce --variant 5                       the experiment and the ladder\n"
        "  lab1_reduce --algorithm mcas --trace          draw the scheme\n"
        "  lab1_reduce --variant 5 --save-input in       write in/x.txt for your program\n"
        "  lab1_reduce --variant 5 --verify result.txt   check what it made of that\n"
        "  lab1_reduce --input data.csv --algorithm part --function mean --output means.csv\n"};

static reduce_problem read_flags(const lab_session *lab, int variant) {
    const lab_flags *given = &lab->flags;
    reduce_problem row = reduce_variant(variant);
    return (reduce_problem){
        .count = flag_whole(given, "size", flag_text(given, "trace") ? USUAL_TRACED : row.count, 1,
                            UINT64_MAX),
        .range = flag_range(given, "range", row.range),
        .algorithm = flag_choice(given, "algorithm", algorithm_names, (int)row.algorithm),
        .function = flag_choice(given, "function", function_names, (int)row.function)};
}

static void require_room(const lab_session *lab, const reduce_problem *problem) {
    if (flag_text(&lab->flags, "trace") && problem->count > MOST_TRACED)
        die(EXIT_BAD_INPUT, "--trace draws up to %d values, not %zu.", MOST_TRACED, problem->count);
    double input = (double)problem->count * sizeof(float);
    double results = (double)count_results(problem) * (double)value_bytes(problem->function);
    /* --verify reads its file as doubles. */
    double host = (problem->from_file ? 0 : input) + (lab->verifying ? 2 * results : results);
    if (!lab->verifying && !solution_is_remote()) host += experiment_bytes(problem);
    lab_error error;
    if (!lab_has_room(lab, host, input + results, format_short("N = %zu", problem->count).text,
                      &error))
        die(error.status, "%s", error.message);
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
    if (problem->function != MUL)
        return (lab_array){
            .type = ARRAY_F32, .rows = rows, .cols = 1, .is_vector = true, .data = results};
    _Static_assert(sizeof(scaled) == 2 * sizeof(double), "the conversion is in place");
    for (scaled *product = results; product < (scaled *)results + rows; product++) {
        double pair[2] = {product->mantissa, (double)product->exponent};
        memcpy(product, pair, sizeof pair);
    }
    return (lab_array){.type = ARRAY_F64, .rows = rows, .cols = 2, .data = results};
}

static void verify(const lab_session *lab, const reduce_reference *reference, size_t depth,
                   lab_record *record) {
    lab_array answer = lab_read_answer(
        lab, record->variant, reference->problem->function == MUL ? WANT_ANY : WANT_VECTOR);
    record_add_run(record, "verify", flag_text(&lab->flags, "verify"))->verdict =
        reference_check_file(reference, &answer, depth, &record->result);
    free(answer.data);
}

static void run(const lab_session *lab, const reduce_reference *reference, size_t depth,
                lab_record *record) {
    const reduce_problem *problem = reference->problem;
    size_t count = count_results(problem);
    void *results = host_alloc(count, value_bytes(problem->function));
    if (!solution_is_remote())
        run_experiment(reference, results, flag_text(&lab->flags, "trace") != NULL, record);
    if (run_rungs(lab, reference, depth, results, record)) {
        add_value(&record->result, "kernel_value", "last kernel", problem,
                  result_at(problem->function, results, count - 1));
        lab_array array = as_array(problem, results);
        lab_save_result(lab, record, "the result", &array);
    }
    free(results);
}

static lab_record *solve_variant(lab_session *lab, int variant, uint64_t rungs, size_t depth) {
    lab_record *record = lab_new_record(lab, variant);
    reduce_problem problem = read_flags(lab, variant);
    problem.values = lab_read_vector(lab, variant, &problem.count, record);
    problem.from_file = problem.values != NULL;
    require_room(lab, &problem);
    lab->rungs = rungs_for(lab, rungs, &problem);
    ladder_warn_if_slow(lab, (double)problem.count * (problem.algorithm == PARTIAL_SUMS ? 2 : 1),
                        INT_MAX);

    describe(&problem, record);
    if (!problem.from_file) make_input(lab, &problem, record);
    reduce_reference reference = reference_compute(&problem);
    add_value(&record->result, "value", "in double", &problem, reference_value(&reference));
    if (reference_is_blunt(&reference))
        fact_text(&record->result, "weak_check", "warning",
                  "rounding alone could move this product by over 1%%, so the check is weak");
    lab_save_input(lab, variant, "x",
                   &(lab_array){ARRAY_F32, problem.count, 1, true, problem.values, {0}, 0});
    if (lab->verifying) verify(lab, &reference, depth, record);
    else run(lab, &reference, depth, record);
    free(problem.values);
    return record;
}

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&info, argc, argv);
    flags_exclude(&lab->flags, "trace", "verify brief");
    flags_exclude(&lab->flags, "input", "range");
    size_t depth = flag_whole(&lab->flags, "depth", USUAL_DEPTH, 1, UINT64_MAX);
    read_flags(lab, lab->first_variant); /* bad flags are refused first */
    lab_start(lab);
    uint64_t rungs = lab->rungs;
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++)
        lab_report(lab, solve_variant(lab, variant, rungs, depth));
    return lab_finish(lab);
}
