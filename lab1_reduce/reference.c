#include "reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "progress.h"

#define ROUNDOFF 0x1p-24
#define SIGMAS 8

static inline void take(running_result *r, reduce_function function, double x) {
    double *value = &r->value.mantissa;
    if (function == MUL) {
        int shift;
        *value = frexp(r->count ? *value * x : x, &shift);
        r->value.exponent = *value == 0 ? 0 : r->value.exponent + shift;
    } else if (function == MAX || function == MIN) {
        if (r->count == 0 || (function == MAX ? x > *value : x < *value)) *value = x;
    } else {
        *value += x;
        r->squares += x * x;
        r->positives += (fabs(x) + x) / 2;
        r->negatives += (fabs(x) - x) / 2;
        r->any_fraction = r->any_fraction || x != floor(x);
    }
    r->count++;
}

static wide value_of(const running_result *r, reduce_function function) {
    return function == MEAN ? (wide){r->value.mantissa / (double)r->count, 0} : r->value;
}

/* Every product of n values rounds n - 1 times, whatever the order. In a sum each value goes
 * through at most `depth` roundings, of partial sums that are about the size of the total or of a
 * random walk. Sums of small whole numbers do not round at all. */
static double tolerance_of(const reduce_reference *reference, const running_result *r,
                           size_t depth) {
    reduce_function function = reference->problem->function;
    if (function == MAX || function == MIN) return 0;
    double n = (double)r->count, value = r->value.mantissa, worst, usual;
    if (function == MUL) {
        worst = fabs(value) * expm1((n - 1) * ROUNDOFF);
        usual = fabs(value) * SIGMAS * ROUNDOFF * sqrt((n - 1) / 3);
    } else {
        double d = (double)depth < n - 1 ? (double)depth : n - 1;
        bool exact = !r->any_fraction && r->positives <= 0x1p24 && r->negatives <= 0x1p24;
        double growth =
            d * ROUNDOFF < 0.5 ? d * ROUNDOFF / (1 - d * ROUNDOFF) : expm1(d * ROUNDOFF);
        worst = exact ? 0 : growth * (r->positives + r->negatives);
        usual = SIGMAS * ROUNDOFF * sqrt(d * (r->squares + value * value) / 3);
    }
    double tolerance = reference->worst_case || worst < usual ? worst : usual;
    /* A mean also rounds its count and its quotient. */
    return function == MEAN ? (tolerance + 2 * ROUNDOFF * fabs(value)) / n + FLT_TRUE_MIN
                            : tolerance;
}

static size_t end_of_part(const reduce_problem *problem, int part) {
    return problem->count * (size_t)(part + 1) / REFERENCE_PARTS;
}

reduce_reference reference_compute(const reduce_problem *problem) {
    lab_range range = problem->range;
    bool near_constant = range.high - range.low <= 0.01 * fmax(fabs(range.low), fabs(range.high));
    reduce_reference reference = {.problem = problem,
                                  .worst_case = problem->from_file || near_constant};
    running_result whole = {0};
    progress_begin("CPU reference");
    for (int part = 0; part < REFERENCE_PARTS; part++) {
        reference.before[part] = whole;
        for (size_t i = whole.count, end = end_of_part(problem, part); i < end; i++)
            take(&whole, problem->function, problem->values[i]);
    }
    progress_end();
    double reach = fmax(whole.positives, whole.negatives);
    if (reach > FLT_MAX)
        die(EXIT_BAD_INPUT,
            "the sum overflows float32 in some orders: the values of one sign add up to %.2g, and "
            "float32 ends at %.2g.\nUse smaller values, or fewer.",
            reach, FLT_MAX);
    reference.whole = whole;
    return reference;
}

wide reference_value(const reduce_reference *reference) {
    return value_of(&reference->whole, reference->problem->function);
}

bool reference_is_blunt(const reduce_reference *reference) {
    const running_result *whole = &reference->whole;
    return reference->problem->function == MUL &&
           tolerance_of(reference, whole, 0) > 0.01 * fabs(whole->value.mantissa);
}

wide result_at(reduce_function function, const void *results, size_t i) {
    if (function != MUL) return (wide){((const float *)results)[i], 0};
    scaled product = ((const scaled *)results)[i];
    return (wide){product.mantissa, product.exponent};
}

/* The mantissa that `value` would have with another exponent. One far too small stays above zero,
 * so that it cannot pass for a zero. */
static double with_exponent(wide value, int64_t exponent) {
    if (value.exponent == exponent) return value.mantissa;
    return ldexp(value.mantissa,
                 (int)fmax(-900, fmin(2000, (double)value.exponent - (double)exponent)));
}

double reference_error(const reduce_reference *reference, wide actual) {
    wide expected = reference_value(reference);
    double error = fabs(with_exponent(actual, expected.exponent) - expected.mantissa);
    return reference->problem->function == MUL && error > 0 ? error / fabs(expected.mantissa)
                                                            : error;
}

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
        if (results > 1) take(&r, function, problem->values[i]);
        else r = reference->whole;
        wide actual = read_result(s, function, i), expected = value_of(&r, function);
        double tolerance = tolerance_of(reference, &r, depth);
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
                                 size_t depth, fact *notes) {
    size_t results = count_results(reference->problem);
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

short_text format_wide(wide value, int digits) {
    if (llabs(value.exponent) < 900 || !isfinite(value.mantissa) || value.mantissa == 0)
        return format_short("%.*g", digits, with_exponent(value, 0));
    long double logarithm = log10l(fabs(value.mantissa)) + (long double)value.exponent * log10l(2);
    long double decade = floorl(logarithm), leading = powl(10, logarithm - decade);
    if (leading >= 10 - 5 * powl(10, -digits)) leading = 1, decade++;
    return format_short("%s%.*Lge%+.0Lf", value.mantissa < 0 ? "-" : "", digits, leading, decade);
}
