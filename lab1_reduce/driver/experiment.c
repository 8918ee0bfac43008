#include "experiment.h"

#include <math.h>
#include <stdlib.h>

#include "progress.h"
#include "schemes.h"
#include "verdict.h"

/* Past this a scheme on one thread takes over several seconds. */
static const double most_operations = 0x1p30;

enum { OPERATIONS, STEPS, PROCESSORS, SPEEDUP, EFFICIENCY, TIME, ERROR, ROWS };

static const char *const row_keys[ROWS] = {"operations", "steps", "processors", "speedup",
                                           "efficiency", "ms",    "error"};

typedef struct {
    double of[ROWS];
} column;

static column estimate(const reduce_problem *problem) {
    double n = (double)problem->count, k = ceil_log2(problem->count);
    if (problem->count == 1) return (column){{0, 0, 0, NAN, NAN, NAN, NAN}};
    switch (problem->algorithm) {
    case CASCADE: return (column){{n - 1, k, n / 2, (n - 1) / k, (n - 1) / (k * n / 2), NAN, NAN}};
    case MODIFIED_CASCADE:
        return (column){{n - 1, 2 * k, n / k, (n - 1) / (2 * k), (n - 1) / (2 * n), NAN, NAN}};
    default: return (column){{n * k, k, n, (n - 1) / k, 1 / k, NAN, NAN}};
    }
}

static bool is_affordable(const reduce_problem *problem) {
    return estimate(problem).of[OPERATIONS] <= most_operations;
}

double experiment_bytes(const reduce_problem *problem) {
    return is_affordable(problem) ? parallel_bytes(problem) : 0;
}

static column counted(const reduce_reference *reference, const void *results, work_count work,
                      work_count serial) {
    const reduce_problem *problem = reference->problem;
    double speedup = work.steps ? (double)serial.steps / (double)work.steps : NAN;
    double error = reference_error(
        reference, result_at(problem->function, results, count_results(problem) - 1));
    return (column){{(double)work.operations, (double)work.steps, (double)work.processors, speedup,
                     speedup / (double)work.processors, work.ms, error}};
}

static short_text cell(const column *c, int row) {
    double value = c->of[row];
    if (isnan(value)) return format_short("-");
    if (row == ERROR && value != 0) return format_short("%.1e", value);
    return value == floor(value) ? format_short("%.0f", value) : format_figure(value);
}

static void add_table(const reduce_problem *problem, const column columns[3], fact *parent) {
    static const char *const column_keys[] = {"serial", "parallel", "estimate"};
    const char *const labels[ROWS] = {"operations",
                                      "steps",
                                      "processors",
                                      "speed-up",
                                      "efficiency",
                                      "time, ms",
                                      problem->function == MUL ? "relative error"
                                                               : "float32 error"};
    char *text;
    size_t size;
    FILE *table = text_open(&text, &size);
    fprintf(table, "%-14s %12s %12s %12s", "", "serial", algorithm_names[problem->algorithm],
            "estimate");
    for (int row = 0; row < ROWS; row++) {
        fprintf(table, "\n%-14s", labels[row]);
        for (int c = 0; c < 3; c++) fprintf(table, " %12s", cell(&columns[c], row).text);
    }
    text_close(table);
    fact_text(parent, NULL, "on one thread", "%s", text);
    free(text);
    fact *experiment = fact_group(parent, "experiment", NULL);
    for (int c = 0; c < 3; c++) {
        fact *group = fact_group(experiment, column_keys[c], NULL);
        for (int row = 0; row < ROWS; row++)
            fact_number(group, row_keys[row], NULL, columns[c].of[row]);
    }
}

static void add_trace(const reduce_problem *problem, void *results, fact *parent) {
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    trace drawing = trace_begin(out, problem);
    run_parallel(problem, results, &drawing);
    if (problem->function == MEAN) fputs("\nEach sum is then divided by its number of terms.", out);
    text_close(out);
    fact_text(parent, "trace", "trace", "%s", text);
    free(text);
}

void run_experiment(const reduce_reference *reference, void *results, lab_record *record) {
    const reduce_problem *problem = reference->problem;
    progress_begin("CPU experiment");
    work_count serial = run_serial(problem, results);
    record->cpu_ms = serial.ms;
    record->baseline = "one plain C thread";
    column columns[3] = {counted(reference, results, serial, serial), {{0}}, estimate(problem)};
    if (is_affordable(problem)) {
        work_count parallel = run_parallel(problem, results, NULL);
        columns[1] = counted(reference, results, parallel, serial);
        lab_verdict verdict =
            reference_check(reference, results, scheme_depth(problem->algorithm, problem->count));
        if (!verdict.passed)
            record_add_run(record, "cpu", "the scheme on one CPU thread")->verdict = verdict;
    } else {
        for (int row = 0; row < ROWS; row++) columns[1].of[row] = NAN;
        fact_text(&record->result, NULL, "note",
                  "the scheme is not run on the CPU, as it takes over 2^30 operations");
    }
    add_table(problem, columns, &record->result);
    if (problem->traced) add_trace(problem, results, &record->result);
    progress_end();
}
