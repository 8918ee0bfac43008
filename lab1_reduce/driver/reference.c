#include "reference.h"

#include <float.h>
#include <math.h>

#include "progress.h"

#define SIGMAS 8

void take_value(running_result *r, reduce_function function, double x) {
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

wide value_of(const running_result *r, reduce_function function) {
    return function == MEAN ? (wide){r->value.mantissa / (double)r->count, 0} : r->value;
}

/* Every product of n values rounds n - 1 times, whatever the order. In a sum each value goes
 * through at most `depth` roundings, of partial sums that are about the size of the total or of a
 * random walk. Sums of small whole numbers do not round at all. */
double tolerance_of(const reduce_reference *reference, const running_result *r, size_t depth) {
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

size_t end_of_part(const reduce_problem *problem, int part) {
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
            take_value(&whole, problem->function, problem->values[i]);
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

double reference_error(const reduce_reference *reference, wide actual) {
    wide expected = reference_value(reference);
    double error = fabs(with_exponent(actual, expected.exponent) - expected.mantissa);
    return reference->problem->function == MUL && error > 0 ? error / fabs(expected.mantissa)
                                                            : error;
}
