#include "reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "progress.h"
#include "text.h"

/* Multiply-adds that take a few seconds: in plain C for the expression itself, and in OpenBLAS
 * with the error model's products, which are about eight times as many. */
static const double plain_limit = 2.5e9, blas_limit = 1e11, blas_most_bytes = 0x1p32;

static double full_bytes(const mat_problem *problem) {
    mat_expr expanded;
    int buffers = problem->plan.buffers;
    if (mat_multiply_out(&problem->expr, &expanded))
        buffers = (int)fmax(buffers, mat_make_plan(&expanded).buffers);
    /* A value and a variance in each buffer, two operands squared, and the answer kept aside. */
    return (2.0 * buffers + 4) * sizeof(double) * pow((double)problem->width, 2);
}

static mat_method choose_method(const mat_problem *problem) {
    if (problem->method != MAT_AUTO) return problem->method;
    double work = problem->plan.products * pow((double)problem->width, 3);
    if (work > blas_limit || full_bytes(problem) > blas_most_bytes) return MAT_PROBES;
    return work > plain_limit ? MAT_BLAS : MAT_PLAIN;
}

double mat_reference_bytes(const mat_problem *problem) {
    if (choose_method(problem) != MAT_PROBES) return full_bytes(problem);
    return (3.0 * problem->expr.root + 16) * MAT_BANDS * sizeof(double) * (double)problem->width;
}

bool mat_reference_compute(const mat_problem *problem, uint64_t seed, mat_reference *reference,
                           lab_error *error) {
    *reference = (mat_reference){.method = choose_method(problem),
                                 .worst_case = mat_needs_worst_case(problem),
                                 .width = problem->width,
                                 .cpu_ms = NAN,
                                 .seed = seed};
    progress_begin("CPU reference");
    double largest = reference->method == MAT_PROBES ? mat_compute_probed(problem, reference)
                                                     : mat_compute_full(problem, reference);
    progress_end();
    if (largest <= FLT_MAX) return true;
    mat_reference_free(reference);
    return fail(error, EXIT_BAD_INPUT,
                "at W = %zu, D = %s overflows float32: a value reaches %s, and float32 ends at "
                "%.2g.\nUse smaller elements, a smaller size or a lower power.",
                problem->width, problem->expression,
                isfinite(largest) ? format_short("%.2g", largest).text : "beyond 1e308", FLT_MAX);
}

/* Whether the usual tolerance is above 1% of the usual element. */
static bool is_blunt(const mat_reference *reference) {
    size_t width = reference->width, cols = reference->method == MAT_PROBES ? MAT_BANDS : width;
    double values = 0, tolerances = 0;
    for (size_t i = 0; i < width * cols; i++) {
        values += reference->expected[i] * reference->expected[i];
        tolerances += reference->tolerance[i] * reference->tolerance[i];
    }
    return !(tolerances / (double)cols <= 1e-4 * values / (double)width);
}

void mat_reference_describe(const mat_reference *reference, lab_record *record) {
    static const char *const keys[] = {"", "plain", "blas", "probes"};
    static const char *const words[] = {"", "plain C in double", "OpenBLAS in double",
                                        "random probes that cover every element"};
    record->cpu_ms = reference->cpu_ms;
    record->baseline = reference->method == MAT_PLAIN ? "one plain C thread" : "OpenBLAS";
    const char *model = reference->worst_case ? "worst-case" : "statistical";
    fact_text(&record->result, "reference", NULL, "%s", keys[reference->method]);
    fact_text(&record->result, "error_model", NULL, "%s", model);
    fact_text(&record->result, NULL, "reference", "%s, with a %s tolerance",
              words[reference->method], model);
    if (is_blunt(reference))
        fact_text(&record->result, "warning", "warning",
                  "rounding alone could move this result by over 1%%, so the check is weak");
}

lab_verdict mat_reference_check(const mat_reference *reference, const lab_array *result) {
    if (reference->method == MAT_PROBES) return mat_check_probed(reference, result);
    return check_array(result, reference->expected, reference->tolerance);
}

void mat_reference_free(mat_reference *reference) {
    free(reference->expected);
    free(reference->tolerance);
    reference->expected = reference->tolerance = NULL;
}
