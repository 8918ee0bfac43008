#include "verdict.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* A kernel's results, or those of a file. */
typedef struct {
    const void *results;
    const lab_array *file;
    bool plain_products; /* one column, as a float holds them */
    bool underflowed, overflowed;
} source;

static wide read_result(const source *s, reduce_function function, size_t i) {
    if (!s->file) return result_at(function, s->results, i);
    if (function != MUL || s->plain_products) return (wide){array_get(s->file, i), 0};
    double exponent = array_get(s->file, 2 * i + 1);
    if (!(fabs(exponent) < 0x1p62) || exponent != floor(exponent)) return (wide){NAN, 0};
    return (wide){array_get(s->file, 2 * i), (int64_t)exponent};
}

static void check_plain_product(lab_check *check, source *s, size_t i, double actual, wide expected,
                                double tolerance) {
    double rounded = (float)with_exponent(expected, 0);
    if (isinf(rounded)) {
        s->overflowed = true;
        if (actual / copysign(FLT_MAX, rounded) >= 1) actual = rounded = 0;
        check_value(check, i, actual, rounded, 0);
        return;
    }
    tolerance = with_exponent((wide){tolerance, expected.exponent}, 0) + ROUNDOFF * fabs(rounded);
    if (expected.mantissa != 0 && fabs(rounded) < FLT_MIN)
        s->underflowed = true, tolerance = FLT_MIN;
    check_value(check, i, actual, rounded, tolerance);
}

/* The prefixes after `r` up to `end`, or the one result of a reduction. */
static lab_check compare_from(const reduce_reference *reference, source *s, size_t depth,
                              running_result r, size_t end) {
    const reduce_problem *problem = reference->problem;
    reduce_function function = problem->function;
    size_t results = count_results(problem);
    lab_check check = check_begin(results, 1, s->file ? s->file->digits : (array_digits){0});
    for (size_t i = r.count; i < end; i++) {
        if (results > 1) take_value(&r, function, problem->values[i]);
        else r = reference->whole;
        wide actual = read_result(s, function, i), expected = value_of(&r, function);
        double tolerance = tolerance_of(&r, function, depth, reference->worst_case);
        if (s->plain_products)
            check_plain_product(&check, s, i, actual.mantissa, expected, tolerance);
        else
            check_value(&check, i, with_exponent(actual, expected.exponent), expected.mantissa,
                        tolerance);
    }
    return check;
}

static lab_verdict compare(const reduce_reference *reference, source *s, size_t depth) {
    const reduce_problem *problem = reference->problem;
    lab_check check =
        compare_from(reference, s, depth, (running_result){0}, count_results(problem));
    bool mantissas =
        problem->function == MUL && !s->plain_products && check.unwritten < check.wrong;
    return check_end(&check,
                     mantissas
                         ? "These are mantissas: each pair is divided by the expected power of two."
                         : NULL);
}

/* Prefixes are checked part by part on every core. Only a failure needs one pass in order, for its
 * report. */
lab_verdict reference_check(const reduce_reference *reference, const void *results, size_t depth) {
    source s = {.results = results};
    if (count_results(reference->problem) < 1 << 18) return compare(reference, &s, depth);
    lab_check parts[REFERENCE_PARTS];
#pragma omp parallel for schedule(dynamic)
    for (int part = 0; part < REFERENCE_PARTS; part++)
        parts[part] = compare_from(reference, &s, depth, reference->before[part],
                                   end_of_part(reference->problem, part));
    const lab_check *worst = parts;
    for (const lab_check *part = parts; part < parts + REFERENCE_PARTS; part++) {
        if (part->wrong) return compare(reference, &s, depth);
        if (part->worst_ratio > worst->worst_ratio) worst = part;
    }
    return check_end(worst, NULL);
}

/* Says so if the answer is right for a less accurate order than the one it was held to. */
static void excuse_serial_order(const reduce_reference *reference, source *s, size_t depth,
                                lab_verdict *verdict) {
    lab_verdict lenient = compare(reference, s, SIZE_MAX);
    free(lenient.mismatch);
    if (!lenient.passed) return;
    char *longer = text_format("%sThat is too much for a scheme %zu additions deep, but a long "
                               "serial sum could round so.\n"
                               "If that is what the program does, give its length with --depth.\n",
                               verdict->mismatch, depth);
    free(verdict->mismatch);
    verdict->mismatch = longer;
}

lab_verdict reference_check_file(const reduce_reference *reference, const lab_array *answer,
                                 fact *notes) {
    size_t results = count_results(reference->problem), depth = reference->problem->student_depth;
    bool is_product = reference->problem->function == MUL,
         is_list = answer->rows == 1 || answer->cols == 1;
    bool one_column = is_list && array_count(answer) == results;
    bool pairs =
        is_product && array_count(answer) == 2 * results && (answer->cols == 2 || results == 1);
    if (!one_column && !pairs)
        return verdict_failure(
            "The shape is wrong: the file holds %zux%zu values, and the result is %zux%d.",
            answer->rows, answer->cols, results, is_product ? 2 : 1);
    source s = {.file = answer, .plain_products = is_product && one_column};
    lab_verdict verdict = compare(reference, &s, depth);
    if (!verdict.passed) excuse_serial_order(reference, &s, depth, &verdict);
    if (s.underflowed || s.overflowed)
        fact_text(notes, "warning", "warning",
                  "the product %s float32, so one column shows little; write m and e for m * 2^e",
                  s.underflowed ? "underflowed" : "overflowed");
    return verdict;
}
